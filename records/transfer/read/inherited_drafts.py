"""Drafts that are marked outside their own file: by Jekyll's `defaults` or Hugo's `cascade`."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import regex

from records.transfer.formats import parse_markdown, parse_settings
from records.transfer.read.files import Files
from records.transfer.read.generators import is_machinery
from records.transfer.report import Invalid, Report

_FLAGS = ("draft", "published", "build", "_build", "headless", "publishdate", "expirydate")
_SETTINGS = regex.compile(r"(?:config/_default/)?(?:_?config|hugo)\.(?:ya?ml|toml|json)")
_SECTION = regex.compile(r"(?:.*/)?_index(?:\.[\w-]+)?\.md")


@dataclass(frozen=True)
class Rule:
    folder: str  # with its slash; a deeper one wins
    pattern: str  # over the whole path, with a leading slash
    flags: dict[str, Any]


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _flags(values: Any) -> dict[str, Any]:
    return {key.lower(): value for found in _mappings(values) for key, value in found.items() if key.lower() in _FLAGS}


def _rules(data: dict[str, Any], folder: str) -> Iterator[Rule]:
    for default in _mappings(data.get("defaults")):
        scope = next(iter(_mappings(default.get("scope"))), {})
        path = str(scope.get("path") or "").strip("/")
        pattern = f"*/_{scope['type']}/*" if scope.get("type") else "*"
        yield Rule(f"{path}/".lstrip("/"), pattern, _flags(default.get("values")))
    for cascade in reversed(_mappings(data.get("cascade"))):  # in Hugo the first match wins
        target = next(iter(_mappings(cascade.get("target") or cascade.get("_target"))), {})
        # A condition that we cannot check, such as an environment, counts as met: hiding a page is the safer error.
        path = str(target.get("path") or "")
        kinds = str(target.get("kind") or "page")
        if "page" in kinds or "*" in kinds:
            yield Rule(folder, "*" if "{" in path else f"*{path}*", _flags(cascade))


def inherited_rules(files: Files, report: Report) -> list[Rule]:
    rules: list[Rule] = []
    for file in files.openers:
        try:
            if _SETTINGS.fullmatch(file):
                rules += _rules(parse_settings(file, files.text(file)), "")
            elif _SECTION.fullmatch(file) and not is_machinery(file):
                front, _ = parse_markdown(files.text(file), lambda key: None)
                folder = f"{posixpath.dirname(file)}/".lstrip("/")
                # Hugo's releases differ on whether a draft section takes its pages with it.
                rules += [Rule(folder, "*", {"draft": True})] if (front or {}).get("draft") is True else []
                rules += _rules(front or {}, folder)
        except Invalid as error:
            report.warn(file, error.field, str(error))
    return sorted((rule for rule in rules if rule.flags), key=lambda rule: len(rule.folder))


def with_inherited(front: dict[str, Any], file: str, rules: list[Rule]) -> dict[str, Any]:
    """The file's own flags win."""
    flags: dict[str, Any] = {}
    for rule in rules:
        if fnmatchcase(f"{file}/", f"{rule.folder}*") and fnmatchcase(f"/{file}".lower(), rule.pattern.lower()):
            flags |= rule.flags
    own = {key.lower() for key in front}
    return front | {key: value for key, value in flags.items() if key not in own}
