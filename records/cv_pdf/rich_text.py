"""A page's sanitised HTML as the tree that cv.typ draws. A node is a string, or a dict with a `kind` and `parts`."""

from collections.abc import Iterable
from typing import Any

import regex
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from django.conf import settings

from records.pages.excerpts import web_address

Node = str | dict[str, Any]
DEEPEST = 12  # elements within elements. Typst refuses much more, so what lies deeper is set as plain text.
_KINDS = {
    **dict.fromkeys(("p", "div", "section", "details", "summary", "figure", "figcaption", "dt", "dd"), "block"),
    **dict.fromkeys(("h1", "h2"), "heading"),
    **dict.fromkeys(("h3", "h4", "h5", "h6"), "label"),
    **dict.fromkeys(("strong", "b"), "strong"),
    **dict.fromkeys(("em", "i", "cite"), "emph"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **{"br": "break", "sub": "sub", "sup": "super", "blockquote": "quote"},
}
_BLOCKS = ("block", "heading", "label", "quote", "code", "table", "list", "enum", "break")


def reachable(address: str) -> str:
    """A link that works in a file, or nothing. The site's own paths need SITE_URL."""
    if address.startswith("/") and not address.startswith("//") and settings.SITE_URL:
        address = settings.SITE_URL.rstrip("/") + address
    return address if address.startswith("mailto:") else web_address(address)


def _table(table: Tag, depth: int) -> Node:
    rows = [
        row.find_all(("th", "td"), recursive=False) for row in table.select("tr") if row.find_parent("table") is table
    ]
    columns = max([1, *map(len, rows)])
    cells = [[*({"kind": "inline", "parts": _nodes(cell, depth)} for cell in row), *[""] * columns] for row in rows]
    return {"kind": "table", "columns": columns, "parts": [cell for row in cells for cell in row[:columns]]}


def _node(element: PageElement, depth: int) -> Node:
    if not isinstance(element, Tag) or depth > DEEPEST:
        is_text = isinstance(element, Tag) or type(element) is NavigableString
        return regex.sub(r"[ \t\r\n]++", " ", element.get_text()) if is_text else ""
    if element.get("aria-hidden") or element.name in ("img", "annotation"):
        return ""
    if element.name == "pre":
        return {"kind": "code", "parts": [element.get_text().rstrip()]}
    if element.name == "table":
        return _table(element, depth)
    if element.name in ("ul", "ol"):
        items = [{"kind": "inline", "parts": _nodes(item, depth)} for item in element.find_all("li", recursive=False)]
        return {"kind": "list" if element.name == "ul" else "enum", "parts": items}
    if element.name == "a" and (url := reachable(str(element.get("href", "")))):
        return {"kind": "link", "url": url, "parts": _nodes(element, depth)}
    return {"kind": _KINDS.get(element.name, "inline"), "parts": _nodes(element, depth)}


def _stands_alone(node: Node) -> bool:
    return isinstance(node, dict) and node["kind"] in _BLOCKS


def _nodes(parent: Tag, depth: int) -> list[Node]:
    """A browser shows no space beside a block, and Typst would give it a line."""
    found = [_node(child, depth + 1) for child in parent.children]
    after_a_block = [False, *map(_stands_alone, found)]
    before_a_block = [*map(_stands_alone, found[1:]), False]
    for index, node in enumerate(found):
        if isinstance(node, str):
            node = node.lstrip(" ") if after_a_block[index] else node
            found[index] = node.rstrip(" ") if before_a_block[index] else node
    return list(filter(None, found))


def rich_text(pieces: Iterable[str]) -> list[Node]:
    return _nodes(BeautifulSoup("".join(pieces), "html.parser"), 0)
