"""A text's HTML. It is kept under its Markdown, so it outlasts edits to the rest of the site."""

import zlib

from config.web import shelves
from records.text.markdown_html import render


def rendered(markdown: str) -> str:
    key = shelves.key_of("markdown", markdown)
    if compressed := shelves.kept(key):
        return zlib.decompress(compressed).decode()
    html = render(markdown)
    compressed = zlib.compress(html.encode())
    shelves.keep(key, compressed, len(compressed))
    return html
