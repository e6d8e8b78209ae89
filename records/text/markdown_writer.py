"""HTML as Markdown, with its headings, lists, tables and code."""

from typing import Any

import regex
from bs4 import Tag
from markdownify import ATX, MarkdownConverter

from records.text.html_layout import BETWEEN_BOXES, BLOCKS, LANDMARKS
from records.text.html_tables import grid_of
from records.text.unseen import is_unseen

_LANGUAGE = regex.compile(r"(?:language|lang)-([\w+#-]++)")
_FORMULA = r"\$\$[^$]++\$\$|\$[^\s$][^$\n]*+(?<!\s)\$"
# Only what could be taken for markup, so that the owner and the model still read ordinary text.
_MARKS = regex.compile(
    rf"(?:{_FORMULA})(*SKIP)(*FAIL)|[\\*`]|(?<!\w)_|_(?!\w)|\](?=[(\[:])|<(?=[a-zA-Z/!])|&(?=#?\w++;)|^[#>](?= )|~(?=~)"
)
_NEW_BLOCK = regex.compile(r"\s*\n(?:\s*+(?:-|\d++\.|#++|>) |\s*\n\s*+)|  \n(?=[ *\[]*+[\p{Lu}\d])")
_WORD_AND_SIGN = regex.compile(r"\w[^\w\s]")
_FIRST_LINE = regex.compile(r"(\s*+(?:!\[[^\n]*+\n\s*+(?=\S))*(?:#++ |- |> )?)(?![|`])([^\n]*+)(.*+)", regex.S)
_MARKED = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_PLAIN_BLOCKS = {*LANDMARKS, "figure", "figcaption", "details", "summary", "center", "caption", "tr", "table"}
_LONG_DEFINITION = ["ul", "ol", "dl", "table", "pre", "blockquote", "h2", "h3", "h4"]


def fenced(code: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, regex.findall("`++", code)), default=0))
    return f"{fence}{language}\n{code.strip(chr(10)).rstrip()}\n{fence}"


def _code_language(pre: Tag) -> str:
    holders = [*pre.find_all("code", limit=1), pre, *list(pre.parents)[:2]]
    classes = " ".join(name for tag in holders for name in tag.get_attribute_list("class") if name)
    return found[1] if (found := _LANGUAGE.search(classes)) else ""


def _touches_word(element: Tag, inner: str) -> bool:
    """Markdown's marks do not count between a letter and punctuation, as in `**Role:**Engineer`."""
    before, after = (one.get_text() if one else "" for one in (element.previous_sibling, element.next_sibling))
    return bool(_WORD_AND_SIGN.search(f"{before[-1:]}{inner[0]} {after[:1]}{inner[-1]}"))


class MarkdownWriter(MarkdownConverter):
    """It expects HTML that `html_layout.mend` has been through."""

    def __init__(self, tags: bool = True) -> None:
        """With `tags`, what Markdown has no marks for stays HTML."""
        self.tags = tags
        super().__init__(heading_style=ATX, bullets="-", autolinks=False)

    def written(self, element: Tag) -> str:
        return self.process_tag(element, set()).strip()

    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        if is_unseen(node.name, node.attrs):
            return ""
        if node.name == "table" and (grid := grid_of(node, self._cell)):
            rows = [grid.header, ["---"] * len(grid.header), *(row for row in grid.rows if any(row))]
            caption = "".join(map(self.written, node.find_all("caption", limit=1)))
            return f"\n\n{caption}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"
        if node.name in ("td", "th"):  # the library would put all that a cell holds on one line
            node.name, name = "div", node.name
            text, node.name = self.process_tag(node, parent_tags), name
            return text
        return str(super().process_tag(node, parent_tags))  # type: ignore[misc]

    def _cell(self, cell: Tag) -> str:
        text = "\n" * bool(cell.find(BLOCKS)) + self.written(cell)
        parts = (" ".join(part.split()) for part in _NEW_BLOCK.split(text))
        return regex.sub(r"(?<!\\)\|", r"\\|", BETWEEN_BOXES.join(filter(None, parts)))

    def get_conv_fn(self, tag_name: str) -> Any:
        if tag_name in _MARKED or tag_name in ("sup", "sub", "ruby", "rt"):
            return self._inline
        return super().get_conv_fn("div" if tag_name in _PLAIN_BLOCKS else tag_name)  # type: ignore[misc]

    def _inline(self, el: Tag, text: str, parent_tags: Any) -> str:
        mark, inner = _MARKED.get(el.name, ""), text.strip()
        if "_noformat" in parent_tags or not inner or "\n\n" in inner:
            return "" if mark == "~~" and inner else text
        if mark and any(_MARKED.get(name) == mark for name in parent_tags):
            return text
        if mark and not _touches_word(el, text):
            return text.replace(inner, f"{mark}{inner}{mark}", 1)
        return text.replace(inner, f"<{el.name}>{inner}</{el.name}>", 1) if self.tags else text

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{fenced(text, _code_language(el))}\n\n" if text.strip() else ""

    def escape(self, text: str, parent_tags: Any) -> str:
        return _MARKS.sub(r"\\\g<0>", text)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        source, alt = str(el.get("src") or "").strip(), regex.sub(r"[\[\]]", "", str(el.get("alt") or ""))
        return f"![{' '.join(alt.split())}]({source.replace(' ', '%20')})" if source else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["href"] = str(el.get("href") or "").strip().replace(" ", "%20")
        # A card that is one link keeps its headings and paragraphs, and the first of them holds the link.
        card = _FIRST_LINE.fullmatch(text) if "\n\n" in text.strip() or el.find(BLOCKS) else None
        before, words, after = card.groups() if card else ("", regex.sub(r"\s*\n\s*+", " ", text), "")
        return f"{before}{super().convert_a(el, words, parent_tags)}{after}"  # type: ignore[misc]

    def convert_dt(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A short definition says nothing without its term, so the two share a line."""
        term, after = text.strip(), el.find_next_sibling()
        if not (term and after and after.name == "dd" and not after.find(_LONG_DEFINITION)):
            return f"\n\n{term}\n\n"
        return f"\n\n{term}{' ' if term.rstrip('*').endswith((':', '：', '?', '？')) else ': '}"

    def convert_dd(self, el: Tag, text: str, parent_tags: Any) -> str:
        if el.find(_LONG_DEFINITION):
            return f"\n\n{text.strip()}\n\n"
        after = el.find_next_sibling()
        return text.strip() + (BETWEEN_BOXES if after and after.name == "dd" else "\n\n")

    def convert_svg(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    convert_button = convert_svg
