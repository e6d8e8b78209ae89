"""A text's HTML. It is kept under its Markdown and under no revision, so it outlasts edits to the rest of the site."""

import hashlib
import sys

from records.revision_cache import RevisionCache
from records.text.markdown_html import render

_kept = RevisionCache[str](most=16 * 2**20, size=sys.getsizeof)


def rendered(markdown: str) -> str:
    return _kept.get(None, hashlib.sha256(markdown.encode()).digest(), lambda: render(markdown))
