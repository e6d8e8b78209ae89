"""HTML, Markdown and Word's text as lines."""

from dataclasses import replace

import regex
from bs4 import BeautifulSoup, NavigableString, Tag

from records.text.markdown_plain import markdown_parser, visible, words_in
from records.text.unseen import is_unseen
from records.transfer.built.html_page import HEADINGS, HtmlPage, words_of
from records.transfer.career.lines import Line, Run, Style

DEEPEST = 150  # elements
_BLOCKS = {
    *HEADINGS,
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "tr", "table", "section", "article", "header", "aside", "main"),
    *("blockquote", "pre", "address", "figure", "figcaption", "details", "summary", "center", "hr", "caption"),
}
_NO_TEXT = ("nav", "footer", "form", "svg", "button", "select", "dialog", "del", "s", "strike")


def _style_of(tag: Tag, outer: Style) -> Style:
    return Style(
        size=22 - 2 * HEADINGS.index(tag.name) if tag.name in HEADINGS else outer.size,
        bold=outer.bold or tag.name in (*HEADINGS, "b", "strong", "th", "dt", "summary"),
        italic=outer.italic or tag.name in ("i", "em", "cite"),
        face=next(iter(tag.get_attribute_list("class")), None) or outer.face,
    )


def _is_one_line(cell: Tag) -> bool:
    inner = cell.find_all([*_BLOCKS, "br"], limit=2)
    return not inner or (len(inner) == 1 and words_of(inner[0]) == words_of(cell))


def _stands_apart(tag: Tag) -> bool:
    """Whether a style sheet is likely to set it apart, as it does a date beside a title."""
    if tag.name == "span" and isinstance(tag.previous_sibling, Tag) and len(tag.get_text()) > 3:
        return True
    in_a_sentence = all(isinstance(one, str) and one.strip() for one in (tag.previous_sibling, tag.next_sibling))
    return not in_a_sentence and (tag.name in ("time", "small") or bool(tag.get("class") and tag.name != "a"))


def _is_skipped(tag: Tag) -> bool:
    ignored = tag.attrs.keys() & {"data-pagefind-ignore", "data-vouchfolio-ignore"}
    return tag.name in _NO_TEXT or bool(ignored) or is_unseen(tag.name, tag.attrs)


class _Walker:
    def __init__(self, as_typed: bool) -> None:
        self.lines: list[Line] = []
        self.runs: list[Run] = []
        self.links: list[str] = []
        self.shape, self.as_typed = Line(()), as_typed

    def end_line(self, gap: float) -> None:
        if any(text.strip() for text, _style in self.runs) or self.links:
            self.lines.append(replace(self.shape, runs=tuple(self.runs), links=tuple(self.links)))
            self.shape = replace(self.shape, bullet=False, gap=0)
        self.runs, self.links, self.shape = [], [], replace(self.shape, gap=max(gap, self.shape.gap))

    def walk(self, tag: Tag, style: Style, depth: int = 0) -> None:
        for child in tag.children:
            if type(child) is NavigableString:
                self.write(child, style)
            elif isinstance(child, Tag) and depth < DEEPEST and not _is_skipped(child):
                self.element(child, style, depth + 1)

    def write(self, text: str, style: Style) -> None:
        for number, line in enumerate(text.split("\n") if self.as_typed else [regex.sub(r"[ \t\n]++", " ", text)]):
            if number:
                self.end_line(0 if any(words.strip() for words, _style in self.runs) else 1)
                self.shape = replace(self.shape, indent=5 * (len(line) - len(line.lstrip())))
            self.runs.append((regex.sub(r"[\xa0 ]{3,}+|\u2003++", "\t", line), style))

    def element(self, tag: Tag, style: Style, depth: int) -> None:
        style, is_cell = _style_of(tag, style), tag.name in ("td", "th")
        if tag.name in ("sup", "sub"):
            self.write(words_in(str(tag)), style)
        elif tag.name == "br":
            self.end_line(0)
        elif is_cell and _is_one_line(tag):
            self.runs.append(("\t", style))
            self.walk(tag.find(["p", "div"]) or tag, style, depth)
        elif is_cell or tag.name in _BLOCKS:
            self.block(tag, style, depth)
        else:
            edge = [("\t", style)] * _stands_apart(tag)
            self.links += [str(tag["href"])] if tag.name == "a" and tag.get("href") else []
            self.runs += edge
            self.walk(tag, style, depth)
            self.runs += edge

    def block(self, tag: Tag, style: Style, depth: int) -> None:
        self.end_line(0.1 if tag.name in ("p", "div", "dd", "td") else 0.5)
        outer = self.shape
        self.shape = replace(
            outer,
            level=HEADINGS.index(tag.name) + 1 if tag.name in HEADINGS else 0,
            bullet=outer.bullet or tag.name == "li",
            indent=outer.indent + 20 * (tag.name in ("ul", "ol")),
        )
        was_typed, self.as_typed = self.as_typed, self.as_typed or tag.name == "pre"
        self.walk(tag, style, depth)
        self.as_typed = was_typed
        self.end_line(0.1)
        self.shape = replace(
            self.shape, level=outer.level, indent=outer.indent, bullet=self.shape.bullet and outer.bullet
        )


def html_lines(soup: Tag, as_typed: bool = False) -> list[Line]:
    """`as_typed`: its white space is as its writer typed it, and sets cells apart."""
    walker = _Walker(as_typed)
    walker.walk(soup, Style())
    walker.end_line(0)
    return walker.lines


def markdown_lines(markdown: str) -> list[Line]:
    """A line break counts, since CVs are typed as if it did."""
    text = regex.sub(r"\A---\n.*?\n---\n", "", markdown, flags=regex.S)
    text = regex.sub(r"(?m)^(#{1,6})\xa0", r"\1 ", text)  # on a Mac, the key for # makes the next space unbreakable
    parser = markdown_parser().disable("code")
    parser.options["breaks"] = True
    return html_lines(BeautifulSoup(parser.render(visible(text)), "lxml"))


def shown_lines(page: HtmlPage) -> list[Line]:
    """Of a page whose unseen parts are gone already."""
    return html_lines(page.soup.body or page.soup)
