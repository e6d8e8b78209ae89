"""Imported HTML as Markdown."""

from typing import Any

import regex
from bs4 import BeautifulSoup, Tag

from records.text.html_layout import mend
from records.text.markdown_writer import MarkdownWriter


class _WithinMarkdown(MarkdownWriter):
    def escape(self, text: str, parent_tags: Any) -> str:
        return regex.sub(r"<(?=[a-zA-Z/!])", "&lt;", text)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        source, width = str(el.get("src") or "").strip(), regex.fullmatch(r"(\d{1,3})(?:px)?", str(el.get("width")))
        if width and "//" not in source:
            alt = " ".join(str(el.get("alt") or "").split())
            return str(BeautifulSoup("", "html.parser").new_tag("img", src=source, alt=alt, width=width[1]))
        return super().convert_img(el, text, parent_tags)


def markdown_of(element: Tag, within_markdown: bool = False) -> str:
    """`within_markdown`: the HTML stood in a Markdown text, so its text may be Markdown already.

    The element is changed. Struck words and superscripts keep their marks, which `markdown_plain.plain` reads.
    """
    mend(element)
    return (_WithinMarkdown() if within_markdown else MarkdownWriter()).written(element)
