"""HTML as Markdown, with its headings, lists, tables and code."""

from typing import Any

import regex
from bs4 import BeautifulSoup, Tag
from markdownify import ATX, MarkdownConverter

from records.text.unseen import is_unseen

_LANGUAGE = regex.compile(r"(?:language|lang)-([\w+#-]++)")


def _code_language(pre: Tag) -> str:
    holders = [*pre.find_all("code", limit=1), pre, *list(pre.parents)[:2]]
    classes = " ".join(name for tag in holders for name in tag.get_attribute_list("class") if name)
    return found[1] if (found := _LANGUAGE.search(classes)) else ""


class _Converter(MarkdownConverter):
    within_markdown = False

    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        return "" if is_unseen(node.name, node.attrs) else str(super().process_tag(node, parent_tags))  # type: ignore[misc]

    def escape(self, text: str, parent_tags: Any) -> str:
        if self.within_markdown:
            return regex.sub(r"<(?=[a-zA-Z/!])", "&lt;", text)
        # Only what could be taken for markup, so that the owner and the model still read ordinary text.
        marks = r"[\\*`]|(?<!\w)_|_(?!\w)|\](?=[(\[:])|<(?=[a-zA-Z/!])|&(?=#?\w++;)|^[#>](?= )|~(?=~)"
        return regex.sub(
            rf"\$\$[^$]++\$\$(*SKIP)(*FAIL)|\$[^\s$][^$\n]*+(?<!\s)\$(*SKIP)(*FAIL)|{marks}", r"\\\g<0>", text
        )

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        source, alt = (
            str(el.get("src") or "").strip(),
            " ".join(regex.sub(r"[\[\]]", "", str(el.get("alt") or "")).split()),
        )
        width = regex.fullmatch(r"(\d{1,3})(?:px)?", str(el.get("width")))
        if width and self.within_markdown and "//" not in source:
            return str(BeautifulSoup("", "html.parser").new_tag("img", src=source, alt=alt, width=width[1]))
        return f"![{alt}]({source.replace(' ', '%20')})" if source else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["href"] = str(el.get("href") or "").strip().replace(" ", "%20")
        return str(super().convert_a(el, regex.sub(r"\s*\n\s*+", " ", text), parent_tags))  # type: ignore[misc]

    def convert_iframe(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A page here loads nothing from elsewhere, so what was embedded becomes a link."""
        source = str(el.get("src") or next((inner.get("src") for inner in el.find_all("source")), "") or "").strip()
        return f"\n\n[{el.get('title') or source}]({source.replace(' ', '%20')})\n\n" if source else ""

    convert_video = convert_audio = convert_embed = convert_iframe

    def convert_figcaption(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n"

    convert_figure = convert_summary = convert_center = convert_dd = convert_figcaption

    def convert_svg(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    convert_button = convert_svg


def markdown_of(element: Tag, within_markdown: bool = False) -> str:
    """`within_markdown`: the HTML stood in a Markdown text, so its text may be Markdown already."""
    converter = _Converter(
        heading_style=ATX,
        bullets="-",
        autolinks=False,
        sub_symbol="<sub>",
        sup_symbol="<sup>",
        table_infer_header=True,
        code_language_callback=_code_language,
    )
    converter.within_markdown = within_markdown
    return str(converter.convert_soup(element)).strip()
