"""What an import writes to one row. A resume outranks a site's settings, and both outrank a suggestion.

Among suggestions, a CV that the owner gave outranks what was read from their site.
"""

from dataclasses import dataclass
from typing import Any

from records.career_reviews import SITE
from records.transfer.entries import Entry
from records.transfer.store.edit_tracking import (
    CONTENT,
    GATHERED,
    RETIRED,
    SOURCE,
    Row,
    blank,
    differences,
    hashes,
    is_edited,
    value_of,
)


@dataclass(frozen=True)
class Change:
    row: Row
    values: dict[str, Any]  # to write
    imported: dict[str, str]  # the hashes of all that the files give


def _is_gap(row: Row, name: str) -> bool:
    """A start with no end says that a job goes on, so that end is no gap."""
    return name in CONTENT[type(row)] and not value_of(row, name) and not (name == "end" and value_of(row, "start"))


def _gaps(row: Row, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if _is_gap(row, name)}


def _without_blanks(row: Row, values: dict[str, Any]) -> dict[str, Any]:
    content = CONTENT[type(row)]
    return {name: value for name, value in values.items() if name not in content or value != blank(row, name)}


def _outranks(entry: Entry, row: Row) -> bool:
    """Whether a suggestion may do more to the row than fill its gaps. What is left of the demo may be replaced."""
    if not row.pk or RETIRED in row.imported:
        return True
    translates = getattr(row, "original", entry.original) != entry.original
    return row.imported.get(SOURCE) in (entry.source, SITE) and not translates


def withstands(row: Row, name: str, entry: Entry) -> bool:
    """Whether a field stays as it is, whatever the suggestion says. A guess never replaces an edit."""
    if not row.pk or RETIRED in row.imported:
        return False
    return is_edited(row, name) or not (_outranks(entry, row) or _is_gap(row, name))


def _suggested(row: Row, given: dict[str, Any], entry: Entry) -> Change:
    """The hashes are the document's, so a correction counts as an edit too."""
    values = {name: value for name, value in differences(row, given).items() if not withstands(row, name, entry)}
    if row.imported.get(SOURCE, entry.source) != entry.source:  # one document does not blank what another told
        values = _without_blanks(row, values)
    for name, typed in entry.corrections.items():
        if name in CONTENT[type(row)] and (name in values or typed != value_of(row, name)):
            values[name] = typed
    return Change(row, values, hashes(row, given) | {SOURCE: entry.source} if _outranks(entry, row) else row.imported)


def change_of(row: Row, given: dict[str, Any], entry: Entry) -> Change:
    """Between a resume and what a site's settings say of its owner, neither blanks the other, and the resume wins."""
    if entry.source:
        return _suggested(row, given, entry)
    values, imported = differences(row, given), hashes(row, given) | ({GATHERED: ""} if entry.gathered else {})
    if row.pk and entry.gathered and GATHERED not in row.imported and RETIRED not in row.imported:
        return Change(row, _gaps(row, values), row.imported)
    if not entry.gathered and GATHERED in row.imported:
        values = _without_blanks(row, values)
    return Change(row, values, imported)
