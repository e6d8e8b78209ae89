"""The site's languages. Each is one TOML file in this folder, which names its own strategies."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
FALLBACK = "en"


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    english_name: str
    order: int
    direction: str
    script: str  # a Unicode script name
    locale: str  # Babel's identifier
    django: str  # Django's language code, for the admin
    digits: str
    calendar: str
    tables: Mapping[str, Any]

    def table(self, name: str) -> Mapping[str, Any]:
        """A top-level table of the language's file; empty when the file has none."""
        found: Mapping[str, Any] = self.tables.get(name, {})
        return found

    def phrase(self, table: str, key: str) -> str:
        """Fixed text in this language, or in English where the file lacks it."""
        return str(self.table(table).get(key) or language(FALLBACK).table(table)[key])


def _load(path: Path) -> Language:
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    return Language(code=path.stem, tables=tables, **tables["locale"])


@cache
def languages() -> Mapping[str, Language]:
    """Every language by its code, in menu order."""
    return {found.code: found for found in sorted(map(_load, FOLDER.glob("*.toml")), key=lambda found: found.order)}


def language(code: str) -> Language:
    return languages()[code]


def language_choices() -> list[tuple[str, str]]:
    return [(found.code, found.name) for found in languages().values()]
