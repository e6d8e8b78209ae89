"""The addresses that a site keeps from search engines or behind a password: by robots.txt, or by its host's headers."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

import regex
from protego import Protego

from records.transfer.read.files import Files

_FOLDERS = ("", "static/", "public/", "layouts/")  # of a build, and of each generator's sources
_AGENTS = ("Vouchfolio", "Googlebot")
_CLOSED = regex.compile(r"x-robots-tag.*\b(?:noindex|none)\b|basic-auth", regex.I)


def _closed_paths(files: Files) -> Iterator[tuple[str, str]]:
    """Each pattern with its file. Netlify and Cloudflare Pages read these."""
    for file in filter(None, (files.find(f"{folder}_headers") for folder in _FOLDERS)):
        for path, headers in regex.findall(r"(?m)^(/\S*+)[ \t]*+\n((?:[ \t]++[^\n]*+\n?)++)", files.clue(file)):
            yield from [(path, file)] if _CLOSED.search(headers) else []
    with suppress(tomllib.TOMLDecodeError, AttributeError, TypeError):
        for rule in tomllib.loads(files.clue("netlify.toml")).get("headers", []):
            if any(_CLOSED.search(f"{name}: {value}") for name, value in rule.get("values", {}).items()):
                yield str(rule.get("for")), "netlify.toml"


class CrawlRules:
    def __init__(self, files: Files, base: str = "") -> None:
        """`base` is the path that the site stands under."""
        self.base, self.closed = base.rstrip("/"), list(_closed_paths(files))
        found = filter(None, (files.find(f"{folder}robots.txt") for folder in _FOLDERS))
        text = "\n\n".join(map(files.clue, found))
        if regex.search(r"\{[{%]-?\s*+(?:if|unless)\b", text):  # a template, which shuts out all from a preview
            text = regex.sub(r"(?im)^\s*+disallow:\s*+/\s*?$", "", text)
        self.robots = Protego.parse(regex.sub(r"\{\{.*?\}\}|\{%.*?%\}", "", text))

    def against(self, address: str) -> str:
        """The file that closes an address, which is given without the base path."""
        for path in dict.fromkeys([address, self.base + address]):
            if not all(self.robots.can_fetch(path, agent) for agent in _AGENTS):
                return "robots.txt"
            for pattern, file in self.closed:
                if any(fnmatchcase(one, regex.sub(r":\w++", "*", pattern)) for one in (path, path.rstrip("/"))):
                    return file
        return ""
