"""What styles and players tell the reader of some HTML, put into its markup, since we keep neither."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import regex
from bs4 import BeautifulSoup, NavigableString, Tag

from records.text.raised_text import lowered, raised
from records.text.tokenizer import UNSPACED
from records.text.unseen import STRUCK, is_hidden, is_struck, is_unseen

EMBEDS = ("iframe", "video", "audio", "embed", "object")
LANDMARKS = ("header", "footer", "nav", "article", "aside", "main", "address", "fieldset", "legend")
BLOCKS = (
    *LANDMARKS,
    *("p", "div", "section", "ul", "ol", "dl", "table", "pre", "blockquote", "figure", "details", "li", "dt", "dd"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "tr", "td", "th", "caption", "figcaption", "summary"),
)
BETWEEN_BOXES = " · "
DEEPEST = 80  # elements within each other. What lies deeper stays as it is, since each level reads all its text.
_INLINE = {"span", "a", "b", "strong", "i", "em", "small", "time", "label", "mark", "cite", "abbr", "font", "data"}
_AS_WRITTEN = {"pre", "code", "math", "svg", "ruby", "script", "style"}
_CELLS, _TERMS = ("p", "td", "th"), ("p", "dt", "dd")
_ENDS = {"p": ("p",), "li": ("p", "li"), "tr": ("tr", *_CELLS), "td": _CELLS, "th": _CELLS, "dt": _TERMS, "dd": _TERMS}
_ENDS |= dict.fromkeys(["tbody", "tfoot"], ("thead", "tbody", *_ENDS["tr"]))
_BADGE = regex.compile(r"(?:^|[-_ ])(?:badge|chip|pill|tag|btn|button)(?:$|[-_ ])")
_OWN_BOX = regex.compile(
    r"(?:^|[ :])(?:(?:d-)?(?:inline-)?(?:block|flex)|(?:float|pull)-\w++|[mp][lrxse]-(?:[1-9]|auto))\b"
    r"|display: *+(?:inline-)?(?:block|flex)|float: *+right|(?:margin|padding)-(?:left|right|inline)"
)
_ROW = regex.compile(r"\b(?:flex|grid)\b")
_SPREAD = regex.compile(r"(?:justify|content|space)-between")
_WORD_END, _WORD_START = regex.compile(r"[\w\p{M}+#)%.:]"), regex.compile(r"[\w#(]")
_NEW_WORD = regex.compile(r"[\p{Ll}\d]\p{Lu}|\p{L}\d|\d\p{Han}|:\w")


class _Fragment(BeautifulSoup):
    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        """Python's parser would nest the items, rows and cells whose end tags are left out."""
        while self.currentTag and self.currentTag.name in _ENDS.get(name, ()):
            self.handle_endtag(self.currentTag.name)
        return super().handle_starttag(name, *args, **kwargs)


def parsed_html(html: str) -> BeautifulSoup:
    # The comment keeps the library from warning that a short text looks like a file's name.
    return _Fragment(f"{html}<!---->" if "<" not in html else html, "html.parser")


def _looks(element: Tag | NavigableString) -> str:
    if not isinstance(element, Tag) or not element.attrs:
        return ""
    return " ".join(filter(None, [*element.get_attribute_list("class"), str(element.get("style", ""))])).lower()


def _gap(parent: Tag, left: Tag | NavigableString, right: Tag | NavigableString, in_row: bool) -> str:
    """What the reader sees between two neighbours that have no space between them."""
    before, after = left.get_text(), right.get_text()
    if not (_WORD_END.match(before[-1]) and _WORD_START.match(after[0])):
        return ""
    seam, elements = before[-1] + after[0], [one for one in (left, right) if isinstance(one, Tag)]
    boxed = _ROW.search(_looks(parent)) or any(
        _OWN_BOX.search(_looks(one)) or _BADGE.search(_looks(one)) for one in elements
    )
    # A word processor cuts a paragraph into spans anywhere, and Chinese has no spaces to tell that by.
    if in_row and (boxed or parent.name != "p" or not regex.search(UNSPACED, seam)) and before[-1] != ":":
        return BETWEEN_BOXES
    apart = boxed or (before[-1] == ":" and not after[0].isdigit()) or (len(elements) == 2 and _NEW_WORD.match(seam))
    return " " if apart or (isinstance(right, Tag) and right.name == "time" and seam[0].isalpha()) else ""


def _runs(parent: Tag) -> Iterator[list[Tag | NavigableString]]:
    """The children that share a line."""
    run: list[Tag | NavigableString] = []
    for child in parent.contents:
        if isinstance(child, Tag) and (is_unseen(child.name, child.attrs) or child.name in ("svg", "img")):
            continue
        if type(child) is NavigableString or (isinstance(child, Tag) and child.name in _INLINE):
            run += [child] if child.get_text() else []
        elif isinstance(child, Tag):
            yield run
            run = []
    yield run


def _set_apart(parent: Tag) -> None:
    """Badges, or a title and its date, often have nothing but a stylesheet between them."""
    for run in [run for run in _runs(parent) if len(run) > 1]:
        if len(worded := [one for one in run if one.get_text().strip()]) < 2:
            continue
        only_elements = all(isinstance(one, Tag) for one in worded)
        badges = only_elements and all(_BADGE.search(_looks(one)) for one in worded)
        if badges or (only_elements and _SPREAD.search(_looks(parent))):
            gaps = [(right, BETWEEN_BOXES) for right in worded[1:]]
        elif all(len(one.get_text().strip()) == 1 for one in worded):  # a word that is animated letter by letter
            gaps = []
        else:
            seams = (left.get_text()[-1] + right.get_text()[0] for left, right in pairwise(worded))
            touching = only_elements and all(one.get_text().strip() for one in run[1:-1])
            in_row = touching and all(seam == seam.strip() for seam in seams)
            gaps = [
                (right, _gap(parent, left, right, in_row))
                for left, right in pairwise(run)
                if isinstance(left, Tag) or isinstance(right, Tag)
            ]
        # A drop capital stands in a box of its own, and its word goes on.
        capital = len(worded[0].get_text()) == 1 and worded[1].get_text()[0].islower() and not badges
        for right, gap in gaps:
            if gap and not (capital and right is worded[1]):
                spaced = type(right.previous_sibling) is NavigableString and right.previous_sibling[-1:].isspace()
                right.insert_before(gap.lstrip() if spaced else gap)


def address_of(embed: Tag) -> str:
    holders = [embed, *embed.find_all(["source", *EMBEDS])]
    given = (str(one.get(name) or "").strip() for one in holders for name in ("src", "data-src", "data"))
    return next((one for one in given if one and not regex.match("(?i)about:|data:|blob:|javascript:", one)), "")


def _as_link(embed: Tag) -> None:
    """A page here loads nothing from elsewhere, so what was embedded becomes a link."""
    if not (embed.attrs or address_of(embed)):  # "the <video> element" embeds nothing, and its sentence goes on
        return
    address = "" if is_hidden(embed.attrs) else address_of(embed)
    embed.clear()
    if address:
        embed.append(link := Tag(name="a", attrs={"href": address}))
        link.append(str(embed.get("title") or address))
    beside = (embed.previous_sibling, embed.next_sibling)
    in_line = any(type(one) is NavigableString and one.strip() for one in beside) or embed.find_parent("p")
    embed.name, embed.attrs = "span" if in_line else "p", {}


def _strike(element: Tag) -> None:
    """Each piece of text gets a mark of its own, since Markdown cannot strike out a whole list or table."""
    for words in element.find_all(string=True):
        if type(words) is NavigableString and words.strip() and words.parent and words.parent.name != "del":
            words.wrap(Tag(name="del"))
    element.name = "div" if element.name in STRUCK else element.name


def mend(root: Tag) -> None:
    waiting = [(root, 0)]
    while waiting:
        element, depth = waiting.pop()
        if element.name in EMBEDS:
            _as_link(element)
        elif element.name not in _AS_WRITTEN and depth < DEEPEST:
            if is_struck(element.name, element.attrs) and (element.name not in STRUCK or element.find(BLOCKS)):
                _strike(element)
            if children := [(child, depth + 1) for child in element.contents if isinstance(child, Tag)]:
                _set_apart(element)
                waiting += children


def _is_note_mark(sup: Tag) -> bool:
    linked = sup.find("a") or (sup.parent and sup.parent.name == "a" and sup.parent.get_text() == sup.get_text())
    return bool(linked or regex.fullmatch(r"\s*+\[[^\]]{1,12}\]\s*+", sup.get_text()))


def keep_what_is_said(root: Tag) -> None:
    """Struck words, a footnote's mark and a ruby's reading are seen, but they are no part of their sentence."""
    for element in reversed(root.find_all([*STRUCK, "rt", "rp", "sup", "sub"])):
        if element.name == "sub" or (element.name == "sup" and not _is_note_mark(element)):
            words = element.get_text()
            written = (raised if element.name == "sup" else lowered)(words.strip())
            element.replace_with(words.replace(words.strip(), written, 1))
        else:
            element.extract()
