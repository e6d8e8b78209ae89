"""The site's languages. Each is one TOML file in this folder, which names its own strategies."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from records.languages.file_format import FORMAT, LanguageFileError, faults

FOLDER = Path(__file__).parent
FALLBACK = "en"
_CHECKS = [FOLDER / "file_format.py", FOLDER.parent / "text" / "pattern_syntax.py"]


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


def _read(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise LanguageFileError(f"{path} must be saved as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise LanguageFileError(f"{path} is not valid TOML: {error}") from None
    # The first format gave some of today's symbols another meaning, so such a file must never be read as it stands.
    if (found := tables.pop("format", None)) is None:
        raise LanguageFileError(
            f"{path} does not start with `format = {FORMAT}`, so it is taken to be in the earlier pattern syntax. "
            f"Convert it with `.venv/bin/python -m records.languages.first_format {path}`; see CHANGELOG.md."
        )
    if found != FORMAT:
        raise LanguageFileError(f"{path} has `format = {found!r}`, and this version reads only `format = {FORMAT}`.")
    return tables


def _language(path: Path, tables: Mapping[str, Any]) -> Language:
    return Language(code=path.stem, tables=tables, **tables["locale"])


def load(path: Path, english: Language | None = None) -> Language:
    """A file, checked against the schema and the keys of English. Raises LanguageFileError."""
    tables = _read(path)
    if found := faults(tables, english.tables if english else tables):
        raise LanguageFileError("\n".join(f"{path}: {fault}" for fault in found))
    return _language(path, tables)


def load_folder(folder: Path) -> list[Language]:
    """Checking every pattern takes a third of a second, so it is done again only when a file or the checks change."""
    paths, stamp = sorted(folder.glob("*.toml")), folder / "__pycache__" / "checked.sha256"
    digest = sha256(b"".join(path.name.encode() + path.read_bytes() for path in [*paths, *_CHECKS])).digest()
    with suppress(OSError):
        if stamp.read_bytes() == digest:
            return [_language(path, _read(path)) for path in paths]
    english = load(folder / f"{FALLBACK}.toml")
    loaded = [english if path.stem == FALLBACK else load(path, english) for path in paths]
    with suppress(OSError):  # a read-only installation checks at each start
        stamp.parent.mkdir(exist_ok=True)
        stamp.write_bytes(digest)
    return loaded


@cache
def languages() -> Mapping[str, Language]:
    """Every language by its code, in menu order."""
    return {found.code: found for found in sorted(load_folder(FOLDER), key=lambda found: found.order)}


def language(code: str) -> Language:
    return languages()[code]


def language_choices() -> list[tuple[str, str]]:
    return [(found.code, found.name) for found in languages().values()]
