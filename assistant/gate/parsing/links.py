"""Web and e-mail addresses."""

from urllib.parse import unquote

import regex

from records.text.mentions import unspaced

_DOMAINS = "com|org|net|edu|gov|info|io|ai|dev|app|co|me|xyz|tech|site|online|eu|uk|de|fr|es|pt|br|ru|cn|in|ir|us|ca"
_TAIL = rf"[^\s<>\"“”«»()\[\]【】（）|`，。、；！？،؛؟।{unspaced()}]*+"
_HOST = r"[a-zA-Z0-9-]{1,63}+(?:\.[a-zA-Z0-9-]{1,63}){0,6}"
LINK = regex.compile(
    rf"(?<![a-zA-Z0-9_.+-])(?:(?i:[a-z]{{3,5}}://|www\.){_TAIL}"
    rf"|[a-zA-Z0-9_.+-]{{1,64}}+@[^\W{unspaced()}][^\s@.]{{0,62}}(?:\.[a-zA-Z0-9-]+|\.\p{{Cyrillic}}+)+"
    rf"|{_HOST}\.(?:[a-z]{{2,12}}(?<!\.js)/{_TAIL}|(?:{_DOMAINS})(?![a-zA-Z0-9])))"
)
_SCHEME = regex.compile(r"(?i)^(?:https?://)?(?:www\.)?")


def canonical(link: str) -> str:
    host, _, path = _SCHEME.sub("", link.rstrip(".,;:!?'*_\u200e\u200f")).partition("/")
    return f"{host.lower()}/{unquote(path)}".rstrip("/")


def stands_in(link: str, known: frozenset[str]) -> bool:
    """The same address, or the bare host of one."""
    return link in known or any(other.partition("/")[0] == link for other in known)
