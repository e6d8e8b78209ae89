"""The addresses in a sitemap: XML or plain text, gzipped or not."""

import html
import json
import zlib
from dataclasses import dataclass

import regex

SITEMAP_LIMIT = 50 * 2**20  # unpacked, as the protocol sets it
# An extension's image:loc or video:loc names no page. No XML parser is used, so no entity is ever expanded.
_LOCATION = regex.compile(
    r"<!--.*?(?:-->|\Z)|<(?!image:|video:)(?:\w++:)?loc>\s*+(?:<!\[CDATA\[(?P<raw>[^\]<]*+)|(?P<escaped>[^<]++))",
    regex.S,
)
_ENTITY = regex.compile(r"&#?\w++;")


@dataclass(frozen=True)
class Sitemap:
    addresses: list[str]
    is_index: bool  # its addresses are those of other sitemaps


def read_sitemap(data: bytes) -> Sitemap:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, SITEMAP_LIMIT)
        except zlib.error:
            data = b""
    text = data.decode(json.detect_encoding(data), "replace")
    if not text.lstrip().startswith("<"):
        return Sitemap(regex.findall(r"(?m)^[ \t]*+(https?://\S++)", text), False)
    written = (
        raw or _ENTITY.sub(lambda entity: html.unescape(entity[0]), escaped) for raw, escaped in _LOCATION.findall(text)
    )
    return Sitemap(list(filter(None, map(str.strip, written))), bool(regex.search(r"<(?:\w++:)?sitemapindex\b", text)))
