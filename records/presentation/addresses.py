"""Two spellings of an old address that a static host would have served alike are one address."""

import posixpath
import unicodedata
from urllib.parse import unquote

import regex

_HOST = regex.compile(r"(?:https?:)?//[^/?#]*+", regex.I)


def same_page(path: str) -> str:
    """Of a path that is no longer escaped. /A/, /a, /a.html and /a/index.html give /a."""
    path = posixpath.normpath("/" + unicodedata.normalize("NFC", path).lower().lstrip("/"))
    return regex.sub(r"(?:/index)?\.html?$", "", path) or "/"


def old_address(written: str) -> str:
    """Of a path or a whole address, as people paste it."""
    written = written.strip()
    path = written[found.end() :] if (found := _HOST.match(written)) else written
    return same_page(unquote(regex.split(r"[?#]", path)[0]))


def is_target(address: str) -> bool:
    """A path of this site, or a web address."""
    return bool(regex.fullmatch(r"(?:/(?![/\\])|https?://[^\s/?#\[\]\\]++)[^\s\p{Control}]*+", address, regex.I))
