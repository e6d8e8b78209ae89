"""What an import writes to one row. A resume outranks a site's settings, and both outrank a suggestion."""

from dataclasses import dataclass
from typing import Any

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
    is_suggested,
    value_of,
)


@dataclass(frozen=True)
class Change:
    row: Row
    values: dict[str, Any]  # to write
    imported: dict[str, str]  # the hashes of all that the files give


def _gaps(row: Row, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in CONTENT[type(row)] and not value_of(row, name)}


def _suggested(row: Row, given: dict[str, Any], entry: Entry) -> Change:
    """A guess never replaces an edit. The hashes are the document's, so a correction counts as an edit too."""
    values = differences(row, given)
    values = {
        name: value
        for name, value in values.items()
        if not (row.pk and is_edited(row, name) and RETIRED not in row.imported)
    }
    typed = {name: value for name, value in entry.corrections.items() if name in CONTENT[type(row)]}
    typed = {name: value for name, value in typed.items() if name in values or value_of(row, name) != value}
    if row.pk and not is_suggested(row, entry.original):
        return Change(row, _gaps(row, values) | typed, row.imported)
    return Change(row, values | typed, hashes(row, given) | {SOURCE: entry.source})


def change_of(row: Row, given: dict[str, Any], entry: Entry) -> Change:
    """Between a resume and what a site's settings say of its owner, neither blanks the other, and the resume wins."""
    if entry.source:
        return _suggested(row, given, entry)
    values, imported = differences(row, given), hashes(row, given) | ({GATHERED: ""} if entry.gathered else {})
    if row.pk and entry.gathered and GATHERED not in row.imported and RETIRED not in row.imported:
        return Change(row, _gaps(row, values), row.imported)
    if not entry.gathered and GATHERED in row.imported:
        values = {
            name: value for name, value in values.items() if name not in CONTENT[type(row)] or value != blank(row, name)
        }
    return Change(row, values, imported)
