"""The words of a Markdown text, as a reader sees them, with their places in the original."""

import html
from collections.abc import Iterator
from dataclasses import dataclass

import nh3
import regex
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from records.text import maths
from records.text.html_layout import BLOCKS, keep_what_is_said, mend, parsed_html
from records.text.markdown_visible import as_comment, line_starts, visible
from records.text.unspaced_markdown import unspaced_scripts, unwrapped
from records.text.words import storable

CODE = r"(?:^[ \t]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$.*?(?:^[ \t]*(?P=fence)|\Z)|(?P<ticks>`++)[^\n]{1,500}?(?P=ticks))"
_TAGS = (
    r"\{%-?\s*comment\b.*?(?:\{%-?\s*endcomment\s*-?%\}|\Z)",  # Liquid
    r"\{%(?:(?!\{%).){0,2000}?%\}",
    r"\{\{(?:(?!\{\{).){0,2000}?\}\}",  # Liquid values and Hugo shortcodes
    r"\{:[^{}\n]{0,500}\}",  # kramdown attributes
    r"\{/\*(?:(?!\{/\*).){0,2000}?\*/\}",  # MDX
    r"^import [^\n]{1,300} from ['\"][^\n]*$",
    r"^export const [^\n]*$",
    r"</?[A-Z][a-z]\w*+(?:\s[^<>]{0,2000})?/?>",
    r"^:{2,}+\w*+(?:[\[{][^\n]*)?$",  # remark directives
)
_UNSEEN = r"<!--.*?(?:-->|\Z)|<(?P<element>script|style|template)\b.*?(?:</(?P=element)>|\Z)"
_TAG = regex.compile(rf"(?:{CODE}|{_UNSEEN})(*SKIP)(*FAIL)|{'|'.join(_TAGS)}", regex.S | regex.M)
_NAME_IN_BRACKETS = regex.compile(r"<(?=/?([A-Z][a-z]\w*+))")
_MORE_THAN_EMPHASIS = regex.compile(r"<(?!/|(?:em|strong|code|a|img)\b)")
_NEW_LINE = regex.compile(rf"(?=</?(?:br|hr|{'|'.join(BLOCKS)})\b)")
_MAY_BE_MARKUP = regex.compile(r"[*_`\[<&\\~$]")
_NOTE_MARK = regex.compile(r"`[^`]*+`(*SKIP)(*FAIL)|(?<=\S)\[\^\w++\]")
_WORDED = ("paragraph_open", "tr_open", "fence", "code_block", "html_block", *maths.BLOCKS)
_MARKER = regex.compile(r"(?:[ \t]*+(?:>|[-*+][ \t]|\d{1,9}[.)][ \t]))*+\s*+")


def _show_names_in_brackets(state: StateCore) -> None:
    """`List<String>` holds no HTML element, and the sanitiser would drop the name."""
    for token in (inner for outer in state.tokens for inner in [outer, *(outer.children or [])]):
        if token.type in ("html_inline", "html_block"):
            token.content = _NAME_IN_BRACKETS.sub(
                lambda found: "<" if found[1].lower() in nh3.ALLOWED_TAGS else "&lt;", token.content
            )


def markdown_parser(html: bool = True) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"])
    parser.core.ruler.push("show_names_in_brackets", _show_names_in_brackets)
    return parser.use(unspaced_scripts).use(maths.find_maths)


def _words_parser(markup: bool) -> MarkdownIt:
    parser = markdown_parser(markup)
    for name in maths.INLINE:
        parser.add_render_rule(name, lambda _, tokens, index, *__: html.escape(tokens[index].content))
    return parser


_parser, _parser_without_html = _words_parser(True), _words_parser(False)
_block_parser = markdown_parser()
_block_parser.core.ruler.enableOnly(["normalize", "block"])


def template_tags(markdown: str) -> list[str]:
    """What a site generator would take for its own tags, outside code and comments."""
    return [found[0] for found in _TAG.finditer(markdown)]


def comment_out_tags(markdown: str) -> str:
    """A generator's tags become comments, which the owner can still read, and which are neither shown nor indexed."""
    return _TAG.sub(lambda found: as_comment(found[0]), markdown)


def words_in(rendered: str) -> str:
    """What a piece of HTML says."""
    if _MORE_THAN_EMPHASIS.search(rendered):
        mend(page := parsed_html(rendered))
        keep_what_is_said(page)
        rendered = _NEW_LINE.sub(" ", str(page))
    return html.unescape(nh3.clean(rendered, tags=set()))


def plain(markdown: str, *, tags: bool = True) -> str:
    """A fragment without its markup, on one line. Without `tags`, HTML is text, as it is in a CV entry."""
    unmarked = unwrapped("\n".join(_MARKER.sub("", line, count=1) for line in markdown.splitlines()))
    if _MAY_BE_MARKUP.search(unmarked):
        parser = _parser if tags else _parser_without_html
        unmarked = words_in(parser.renderInline(_NOTE_MARK.sub("", storable(unmarked))))
    return " ".join(unmarked.split())


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row or piece of code."""

    section: str
    start: int
    end: int
    prose: bool  # False: it is not made of sentences


def blocks(markdown: str) -> Iterator[Block]:
    """The blocks that hold words, each under its nearest heading."""
    return blocks_in(visible(markdown), visible(markdown, blank=""))


def code_spans(markdown: str) -> list[tuple[int, int]]:
    starts, tokens = line_starts(markdown), _block_parser.parse(visible(markdown, blank=""))
    lines = (token.map for token in tokens if token.map and token.type in ("fence", "code_block"))
    return [(starts[first], starts[min(last, len(starts) - 1)]) for first, last in lines]


def blocks_in(shown: str, bare: str) -> Iterator[Block]:
    """`bare` has the same lines without the blanks, which would turn the text after a tag into indented code."""
    starts = line_starts(shown)
    section = ""
    tokens = _block_parser.parse(bare)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            section = plain(tokens[index + 1].content)
        elif token.map and token.type in _WORDED:
            first, last = token.map
            start, end = starts[first], starts[min(last, len(starts) - 1)]
            if token.type == "fence":
                start = starts[first + 1]
                end = starts[first + 1 + token.content.count("\n")]
            marker = _MARKER.match(shown, start, end)
            start, end = marker.end() if marker else start, start + len(shown[start:end].rstrip())
            if regex.search(r"\w", plain(shown[start:end])):
                yield Block(section, start, end, prose=token.type in ("paragraph_open", "html_block"))
