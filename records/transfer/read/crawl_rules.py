"""The addresses that a site keeps from search engines or behind a password: by robots.txt, or by its host's headers."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from urllib.parse import urljoin

import regex
from protego import Protego

from records.transfer.read.files import TEXT_LIMIT, Files
from records.transfer.report import Invalid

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


def _text(files: Files, file: str) -> str:
    """A comment in another encoding must not void the rules."""
    with suppress(Invalid):
        data = files.read(file, TEXT_LIMIT)
        return "\n".join(data.decode(json.detect_encoding(data), "replace").splitlines())
    return ""


class CrawlRules:
    def __init__(self, files: Files, base: str = "") -> None:
        """`base` is the path that the site stands under."""
        self.base, self.closed = base.rstrip("/"), list(_closed_paths(files))
        found = filter(None, (files.find(f"{folder}robots.txt") for folder in _FOLDERS))
        text = "\n\n".join(_text(files, file) for file in found)
        if regex.search(r"\{[{%]-?\s*+(?:if|unless)\b", text):  # a template, which shuts out all from a preview
            text = regex.sub(r"(?im)^\s*+disallow:\s*+/\s*?$", "", text)
        self.robots = Protego.parse(regex.sub(r"\{\{.*?\}\}|\{%.*?%\}", "", text))
        # What is kept from Google is unlisted, unless the owner has written rules for us by name.
        self.agents = (
            _AGENTS[:1] if regex.search(r"(?im)^[ \t]*+user-agent[ \t]*+:[ \t]*+vouchfolio", text) else _AGENTS
        )

    @property
    def delay(self) -> float:
        """The seconds between two requests."""
        return self.robots.crawl_delay(_AGENTS[0]) or 0

    def sitemaps(self, origin: str) -> Iterator[str]:
        for address in self.robots.sitemaps:
            with suppress(ValueError):
                yield urljoin(origin, address)

    def against(self, address: str) -> str:
        """The file that closes an address, which is given without the base path."""
        for path in dict.fromkeys([address, self.base + address]):
            if not all(self.robots.can_fetch(path, agent) for agent in self.agents):
                return "robots.txt"
            for pattern, file in self.closed:
                if any(fnmatchcase(one, regex.sub(r":\w++", "*", pattern)) for one in (path, path.rstrip("/"))):
                    return file
        return ""
