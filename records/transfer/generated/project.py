"""A generator's site: its files, settings and data."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

import regex

from records.transfer.formats import parse_data
from records.transfer.read.files import Files
from records.transfer.report import Invalid, Report
from records.transfer.schema import folded

T = TypeVar("T")
JEKYLL, HUGO, ASTRO = "jekyll", "hugo", "astro"
DATA = r"\.(?:ya?ml|toml|json)"
_DATA_FILE = regex.compile(rf"(?:_data|data|src/data)/(?P<name>.+){DATA}")
_TEMPLATE = regex.compile(
    r"(?:_layouts|_includes|_pages|(?:themes/[^/]+/)?layouts|src)/.+\.(?:html|liquid|md|astro)|[^/]+\.(?:html|md)"
)
_CONSTANTS = regex.compile(
    r"src/(?:[\w-]+/)?[\w.-]*(?:config|const|site|settings|nav|menu|social)[\w.-]*\.(?:[mc]?[jt]s|json)", regex.I
)
_CONSTANT = regex.compile(r"""(\w++)["']?[ \t]*+(?::[ \t]*+string[ \t]*+)?[:=]\s*+(["'`])((?:(?!\2)[^\\\n$])*+)\2""")
_SCRIPT_COMMENT = regex.compile(
    r"""(?:"[^"\n]*+"|'[^'\n]*+'|`[^`]*+`)(*SKIP)(*FAIL)|/\*.*?\*/|(?<![:\\])//[^\n]*+""", regex.S
)
_TEMPLATE_COMMENT = regex.compile(
    r"<!--.*?-->|\{%-?\s*+comment\b.*?endcomment\s*+-?%\}|\{\{-?\s*+/\*.*?\*/\s*+-?\}\}", regex.S
)
_zones = cache(available_timezones)  # each call opens every zone's file
_SWITCHED_OFF = regex.compile(r"\{[^{}]*?\b(?:(?:active|enabled?|show|visible):\s*+false|hidden:\s*+true)[^{}]*+\}")


def at(data: Any, path: str) -> Any:
    """The value at a dotted path, however its keys are spelt. A list stands for its first item."""
    for key in path.split("."):
        data = data[0] if isinstance(data, list) and data else data
        if not isinstance(data, dict):
            return None
        wanted = folded(key)
        data = next((value for name, value in data.items() if folded(name) == wanted), None)
    return data


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in listed(value) if isinstance(item, dict)]


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def is_on(value: Any) -> bool:
    return str(value).lower() in ("true", "yes")


def without_comments(source: str, file: str) -> str:
    """Of a template or a script. What is commented out neither shows a thing nor sets it."""
    if regex.search(r"\.(?:[mc]?[jt]sx?|astro)$", file):
        source = _SCRIPT_COMMENT.sub("", source)
    return _TEMPLATE_COMMENT.sub("", source)


def constants(source: str) -> dict[str, str]:
    """The strings that a script gives names to. It is never run."""
    found: dict[str, str] = {}
    for name, _quote, value in _CONSTANT.findall(source):
        found.setdefault(name, value)
    return found


@dataclass
class Project:
    files: Files
    report: Report
    generator: str = ""  # empty when no settings file tells
    settings: dict[str, Any] = field(default_factory=dict)
    file: str = ""  # of the settings
    doubt: str = ""  # a file that may govern every page, and that we do not understand
    has_build: bool = False
    addresses: set[str] = field(default_factory=set)  # that its build or its sitemap has, as `old_address` spells them
    hidden: set[str] = field(default_factory=set)  # the content files that are not shown
    shown: set[str] = field(default_factory=set)  # Jekyll's free pages that are, each of which is a template too
    _found: dict[Any, list[Any]] = field(default_factory=dict)

    def setting(self, path: str) -> Any:
        return at(self.settings, path)

    def once(self, find: Callable[["Project"], Iterable[T]]) -> list[T]:
        """For what is the same for every page."""
        if find not in self._found:
            self._found[find] = list(find(self))
        return self._found[find]

    def source(self, file: str) -> str:
        return without_comments(self.files.clue(file), file)

    def parsed(self, file: str) -> Any:
        try:
            return parse_data(file, self.files.text(file))
        except Invalid as error:
            self.report.warn(file, error.field, str(error))
            return None

    @cached_property
    def data_files(self) -> dict[str, str]:
        """By name, such as `cv` or `authors/me`."""
        return {found["name"]: file for file in self.files.openers if (found := _DATA_FILE.fullmatch(file))}

    def data(self, name: str) -> Any:
        return self.parsed(self.data_files[name]) if name in self.data_files else None

    @cached_property
    def templates(self) -> str:
        files = (file for file in self.files.openers if _TEMPLATE.fullmatch(file) or file in self.shown)
        return "\n".join(map(self.source, (file for file in files if file not in self.hidden)))

    def scripts(self) -> Iterator[str]:
        """Astro keeps its settings in code."""
        files = filter(_CONSTANTS.fullmatch, self.files.openers) if self.generator == ASTRO else ()
        return (_SWITCHED_OFF.sub("", self.source(file)) for file in files if "content" not in file)

    @cached_property
    def _address(self) -> str:
        keys = {JEKYLL: ("url", "baseurl"), HUGO: ("baseURL",), ASTRO: ("site", "base")}.get(self.generator, ())
        return "/".join(str(self.setting(key) or "").strip("/") for key in keys)

    @cached_property
    def zone(self) -> tzinfo | None:
        """Of a time that names none. Hugo's default is UTC, and Jekyll's that of the machine which built the site."""
        name = str(self.setting("timezone"))
        return ZoneInfo(name) if name in _zones() else UTC if self.generator in (HUGO, ASTRO) else None

    @cached_property
    def hosts(self) -> set[str]:
        """Links to these are links within the site."""
        names = regex.findall(r"^https?://([^/:]++)", self._address)
        names += self.source("CNAME").split()[:1] if self.files.find("CNAME") else []
        return {name.lower().removeprefix("www.") for name in names}

    @cached_property
    def base(self) -> str:
        """The path that the site is published under, such as /blog, or nothing."""
        return urlsplit(regex.sub(r"^https?://[^/]*+", "", self._address).replace("//", "/")).path.rstrip("/")


def stem(file: str) -> str:
    return PurePosixPath(file).stem
