"""Which generator builds the files, and its settings and data."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import regex

from records.transfer.formats import parse_data
from records.transfer.read.files import Files
from records.transfer.report import Invalid, Report
from records.transfer.schema import folded

JEKYLL, HUGO, ASTRO = "jekyll", "hugo", "astro"
_DATA = r"\.(?:ya?ml|toml|json)"
_SETTINGS = {
    JEKYLL: regex.compile(r"_config\.(?:ya?ml|toml)"),
    HUGO: regex.compile(
        rf"(?:config|hugo){_DATA}|config/(?:_default|production)/(?P<key>\w+)(?:\.(?P<lang>[\w-]+))?{_DATA}"
    ),
    ASTRO: regex.compile(r"astro\.config\.\w+"),
}
_DATA_FILE = regex.compile(rf"(?:_data|data|src/data)/(?P<name>.+){_DATA}")
_TEMPLATE = regex.compile(r"(?:_layouts|_includes|_pages|layouts|src)/.+\.(?:html|liquid|md|astro)|[^/]+\.(?:html|md)")
_CONSTANTS = regex.compile(
    r"src/(?:[\w-]+/)?[\w.-]*(?:config|const|site|settings|nav|menu|social)[\w.-]*\.(?:[mc]?[jt]s|json)", regex.I
)
_CONSTANT = regex.compile(r"""(\w++)["']?[ \t]*+(?::[ \t]*+string[ \t]*+)?[:=]\s*+(["'`])((?:(?!\2)[^\\\n$])*+)\2""")


def at(data: Any, path: str) -> Any:
    """The value at a dotted path, however its keys are spelt. A list stands for its first item."""
    for key in path.split("."):
        data = data[0] if isinstance(data, list) and data else data
        if not isinstance(data, dict):
            return None
        data = next((value for name, value in data.items() if folded(name) == folded(key)), None)
    return data


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in listed(value) if isinstance(item, dict)]


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def is_on(value: Any) -> bool:
    return str(value).lower() in ("true", "yes")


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

    def setting(self, path: str) -> Any:
        return at(self.settings, path)

    def source(self, file: str) -> str:
        """Of a file that is only searched for clues."""
        try:
            return self.files.text(file)
        except Invalid:
            return ""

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
        return "\n".join(map(self.source, filter(_TEMPLATE.fullmatch, self.files.openers)))

    def scripts(self) -> Iterator[str]:
        """Astro keeps its settings in code."""
        files = filter(_CONSTANTS.fullmatch, self.files.openers) if self.generator == ASTRO else ()
        return (self.source(file) for file in files if "content" not in file)

    @cached_property
    def _address(self) -> str:
        keys = {JEKYLL: ("url", "baseurl"), HUGO: ("baseURL",), ASTRO: ("site", "base")}.get(self.generator, ())
        return "/".join(str(self.setting(key) or "").strip("/") for key in keys)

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


def _add_hugo_settings(settings: dict[str, Any], name: regex.Match[str], data: Any) -> None:
    """In config/_default/, a file's name is the key that it stands under."""
    if name["key"] in (None, "config", "hugo"):
        settings.update(table(data))
        return
    if name["lang"]:
        languages = settings["languages"] = table(settings.get("languages"))
        settings = languages[name["lang"]] = table(languages.get(name["lang"]))
    merged = table(settings.get(name["key"]))
    for key, value in table(data).items():
        merged[key] = table(merged.get(key)) | value if isinstance(value, dict) else value
    settings[name["key"]] = merged


def read_project(files: Files, report: Report) -> Project:
    project = Project(files, report)
    for generator, pattern in () if files.find("site.json") or files.lone else _SETTINGS.items():
        for name in filter(None, map(pattern.fullmatch, files.openers)):
            project.generator, project.file = generator, project.file or name[0]
            if generator == HUGO:
                _add_hugo_settings(project.settings, name, project.parsed(name[0]))
            else:
                project.settings = (
                    constants(project.source(name[0])) if generator == ASTRO else table(project.parsed(name[0]))
                )
        if project.generator:
            break
    if not (project.generator or files.find("site.json")) and any(
        file.startswith("_layouts/") for file in files.openers
    ):
        project.generator = JEKYLL  # it needs no settings
    return project


def stem(file: str) -> str:
    return PurePosixPath(file).stem
