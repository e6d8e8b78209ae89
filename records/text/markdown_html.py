"""The owner's Markdown as safe HTML: tables, footnotes, highlighted code and linkable headings."""

from collections.abc import Iterator, Sequence
from html import escape, unescape
from typing import Any

import nh3
import regex
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from records.text import maths
from records.text.html_layout import LANDMARKS, mend, parsed_html
from records.text.html_stretches import stretches
from records.text.markdown_plain import markdown_parser, visible, words_in

_ELSEWHERE = regex.compile(r"(?:https?:)?//", regex.I)
# An address ends before Chinese text or another script's punctuation, where no space need follow it.
BARE_ADDRESS = regex.compile(
    r"(https?://\w(?:[[\w/?#@!$&*+,;=%~.:-]--\p{Han}]|\([\w-]{1,80}\)){1,2000}(?<![?!*,;.:]))", regex.V1
)
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_ALIGNMENTS = {"align-left", "align-center", "align-right"}
_SECTION = regex.compile(r'<h2 id="([^"]++)">((?:(?!</?h2).)*+)</h2>', regex.S)
_FORMATTER = HtmlFormatter(nowrap=True)


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [] if child.type in ("text", "code_inline"))


def _name_headings(state: StateCore) -> None:
    # The page's title is its one h1, so a text that has its own moves down a level.
    shift = any(token.tag == "h1" for token in state.tokens)
    seen: dict[str, int] = {}
    for index, token in enumerate(state.tokens):
        if token.type == "heading_open":
            slug = "-".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", _words(state.tokens[index + 1]).lower())) or "section"
            seen[slug] = seen.get(slug, 0) + 1
            closing = state.tokens[index + 2]
            token.attrs["id"] = closing.meta["id"] = slug if seen[slug] == 1 else f"{slug}--{seen[slug]}"
            token.tag = closing.tag = f"h{min(int(token.tag[1]) + shift, 6)}"


def _align_cells(state: StateCore) -> None:
    """The content security policy allows no style attribute."""
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).replace("text-align:", "align-")


def _link(address: str, words: str) -> list[Token]:
    return [
        Token("link_open", "a", 1, {"href": address}),
        Token("text", "", 0, content=words),
        Token("link_close", "a", -1),
    ]


def _linked(tokens: list[Token]) -> Iterator[Token]:
    """Bare addresses become links. So do pictures kept elsewhere, because a page loads nothing from another site."""
    in_link = False
    for token in tokens:
        if token.tag == "a" or (token.type == "html_inline" and regex.match(r"</?a\b", token.content, regex.I)):
            in_link = not in_link
        if token.type == "image" and _ELSEWHERE.match(source := str(token.attrs["src"])):
            link = _link(source, _words(token) or source)
            yield from link[1:2] if in_link else link
        elif token.type == "text" and not in_link:
            for index, part in enumerate(BARE_ADDRESS.split(token.content)):
                yield from _link(part, part) if index % 2 else [Token("text", "", 0, content=part)]
        else:
            yield token


def _make_links(state: StateCore) -> None:
    for token in state.tokens:
        token.children = token.children and list(_linked(token.children))


def _heading_close(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    return f'<a class="anchor" href="#{token.meta["id"]}" aria-hidden="true" tabindex="-1"></a></{token.tag}>\n'


def _code(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    name = regex.split(r"[\s{:,]", token.info.strip(), maxsplit=1)[0]
    try:
        code = highlight(token.content, get_lexer_by_name(name), _FORMATTER)
    except ClassNotFound:
        code = escape(token.content)
    return f"<pre><code>{code}</code></pre>\n"


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    # Kramdown writes every formula with two dollars, so these set it apart only where it has a line to itself.
    alone = all(other.type == "softbreak" for other in [*tokens[index - 1 : index], *tokens[index + 1 : index + 2]])
    return maths.mathml(token.content, token.type in maths.BLOCKS or (token.markup == "$$" and alone))


def _parser(html: bool) -> MarkdownIt:
    parser = markdown_parser(html).use(footnote_plugin)
    for name in (*maths.INLINE, *maths.BLOCKS):
        parser.add_render_rule(name, _formula)
    parser.core.ruler.push("name_headings", _name_headings)
    parser.core.ruler.push("make_links", _make_links)
    parser.core.ruler.push("align_cells", _align_cells)
    for name, rule in {"heading_close": _heading_close, "fence": _code, "code_block": _code}.items():
        parser.add_render_rule(name, rule)
    return parser


def _attribute(_: str, name: str, value: str) -> str | None:
    # The ids of the page around the text all hold an underscore, and so cannot be taken.
    return None if name == "id" and "_" in value else value


_PARSER, _SHORT_PARSER = _parser(html=True), _parser(html=False).disable(["heading", "lheading", "code"])
_SHORT_PARSER.options["breaks"] = True
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {*LANDMARKS, "map", "area"} | {"section", "tfoot"} | maths.ELEMENTS,
    attributes={
        "*": {"lang", "dir", "title"},
        "a": {"href", "id", "aria-hidden", "tabindex"},
        "img": {"src", "alt", "width", "height"},
        "ol": {"start"},
        "details": {"open"},
        **dict.fromkeys(maths.ELEMENTS, maths.ATTRIBUTES),
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        **{tag: {"id"} for tag in (*_HEADINGS, "li")},
    },
    allowed_classes={
        "span": set(STANDARD_TYPES.values()) - {""},
        "a": {"anchor", "footnote-backref"},
        "sup": {"footnote-ref"},
        "section": {"footnotes"},
        "td": _ALIGNMENTS,
        "th": _ALIGNMENTS,
    },
    attribute_filter=_attribute,
    # What scrolls sideways must be reachable by keyboard.
    set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}, "img": {"loading": "lazy"}},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel=None,
)


sanitised = _CLEANER.clean


def mended(html: str) -> str:
    """The sanitiser drops styles, players and landmarks, so what they told the reader is put into markup first."""
    mend(page := parsed_html(html))
    for element in page.find_all(LANDMARKS):
        element.name = "div"
    return str(page)


def render(markdown: str) -> str:
    env: dict[str, Any] = {}
    pieces = []
    for stretch in stretches(_PARSER.parse(visible(markdown, blank=""), env)):
        html = _PARSER.renderer.render(stretch.tokens, _PARSER.options, env)
        pieces.append(mended(html) if stretch.has_html else html)
    return sanitised("".join(pieces))


def render_short(markdown: str, inline: bool = False) -> str:
    """A summary or a highlight. Its line breaks are kept, and HTML in it is text."""
    markdown = visible(markdown, blank="", html=False)
    return _CLEANER.clean(_SHORT_PARSER.renderInline(markdown) if inline else _SHORT_PARSER.render(markdown))


def outline(html: str) -> list[tuple[str, str]]:
    """The id and the words of each main heading of a rendered text."""
    return [(unescape(name), words_in(inner)) for name, inner in _SECTION.findall(html)]
