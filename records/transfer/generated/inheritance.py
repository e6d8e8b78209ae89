"""Front matter that a page is given from elsewhere: by Jekyll's `defaults`, or by Hugo's `cascade` and sections."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from records.transfer.generated import hugo, jekyll
from records.transfer.generated.globs import glob_matches
from records.transfer.generated.project import HUGO, Project, at, table, tables
from records.transfer.generated.source_page import SourcePage
from records.transfer.schema import folded

_TARGETS = ("target", "_target")
_OF_A_SECTION = ("draft", "expirydate", "publishdate")  # Hugo's releases differ on whether its pages share these


@dataclass(frozen=True)
class Inherited:
    values: dict[str, Any]
    sure: bool = True  # False: we cannot tell whether the rule covers the page
    selective: bool = True  # False: the rule covers every page of a type


def _defaults(project: Project, page: SourcePage) -> Iterator[Inherited]:
    """The longest path wins, then the rule that names a type, then the later one."""
    found = []
    for place, default in enumerate(tables(project.setting("defaults"))):
        scope = table(default.get("scope"))
        written, kind = str(scope.get("path") or ""), scope.get("type")
        path = written.removeprefix("./").lstrip("/").removeprefix(f"{project.setting('collections_dir')}/")
        file = page.file.removeprefix(f"{project.setting('collections_dir')}/")
        covered = path in ("", ".") or file.startswith(path) or fnmatchcase(file, f"{path}*")
        if covered and (not kind or jekyll.type_of(project, page) in (kind, f"{kind}s")):
            sure = not (written.startswith("./") or "*" in path or scope.keys() - {"path", "type"})
            found.append(((len(path), bool(kind), place), Inherited(table(default.get("values")), sure, bool(path))))
    return (rule for _rank, rule in sorted(found, key=lambda pair: pair[0], reverse=True))


def _cascades(project: Project, page: SourcePage, cascades: Any, sure: bool, selective: bool) -> Iterator[Inherited]:
    facts = {"path": hugo.logical_path(project, page), "kind": hugo.kind_of(page), "environment": "production"}
    facts["lang"] = page.location.tag or str(project.setting("defaultContentLanguage") or "en")
    for cascade in tables(cascades):
        target = next((table(at(cascade, key)) for key in _TARGETS if at(cascade, key)), {})
        met = [
            glob_matches(str(pattern), facts[key.lower()]) if key.lower() in facts else None
            for key, pattern in target.items()
            if pattern
        ]
        # Older releases matched the file's path, and people write one with no slash in front.
        written = str(at(target, "path") or "").lstrip("/")
        spellings = (facts["path"][1:], hugo.content_path(project, page.file) or "")
        if met.count(False) == 1 and glob_matches(str(at(target, "path")), facts["path"]) is False:
            met = [None] if written and any(glob_matches(written, path) for path in spellings) else met
        if False not in met:
            values = {key: value for key, value in cascade.items() if key.lower() not in _TARGETS}
            yield Inherited(values, sure and None not in met, selective or bool(written))


class Inheritance:
    def __init__(self, project: Project, pages: list[SourcePage]) -> None:
        self.project, self.sections = project, defaultdict[str, list[SourcePage]](list)
        for page in pages:
            if posixpath.basename(page.file).startswith("_index."):
                self.sections[posixpath.dirname(page.file)].append(page)

    def _of_sections(self, page: SourcePage) -> Iterator[Inherited]:
        folder = page.file
        while folder:
            folder = posixpath.dirname(folder)
            for section in self.sections.get(folder, []):
                same = section.location.tag == page.location.tag
                if same or not section.location.tag:
                    below_top = hugo.kind_of(section) != "home"
                    yield from _cascades(self.project, page, section.get("cascade"), same, below_top)
                    shared = {key: value for key, value in section.front.items() if folded(key) in _OF_A_SECTION}
                    yield Inherited(shared if below_top else {}, sure=False)

    def rules(self, page: SourcePage) -> list[Inherited]:
        """The strongest first."""
        project = self.project
        found = [*self._of_sections(page), *_defaults(project, page)]
        if project.generator == HUGO:
            for cascades in (
                project.setting(f"languages.{page.location.tag or page.lang}.cascade"),
                project.setting("cascade"),
            ):
                found += _cascades(project, page, cascades, sure=True, selective=False)
        return [rule for rule in found if rule.values]


def with_inherited(front: dict[str, Any], rules: list[Inherited]) -> dict[str, Any]:
    """The file's own fields win. Hugo keeps a page's own under `params`, or beside it."""
    merged: dict[str, tuple[str, Any]] = {}
    for values in [front, *(rule.values for rule in rules)]:
        for key, value in [*values.items(), *table(at(values, "params")).items()]:
            merged.setdefault(key.lower(), (key, value))
    return {key: value for key, value in merged.values() if key.lower() != "params"}
