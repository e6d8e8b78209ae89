"""A row remembers a hash of each field as the files last gave it.

So an import can tell what the files have changed since from what the owner has, and writes only the former.
"""

from typing import Any

from django.utils.translation import gettext as _

from records.importable import fingerprint
from records.models import Look, MenuItem, PrivateDetails, Record, Redirect, Translation
from records.transfer.read.site_file import LOOK_FIELDS
from records.transfer.report import Report, printable
from records.transfer.schema import PRIVATE, READERS, SECTIONS, SHARED

Row = Record | Translation | PrivateDetails | Look | MenuItem | Redirect

CONTENT: dict[type, tuple[str, ...]] = {
    Record: (*SHARED, "unlisted", "expires_at", "speaks", "overrides_refusal", "not_for"),
    Translation: (*Translation.TEXT_FIELDS, "extra", "origin", "anchors"),
    PrivateDetails: tuple(PRIVATE),
    Look: LOOK_FIELDS,
    MenuItem: ("labels", "position", "hidden"),
    Redirect: ("new",),
}
GATHERED = "gathered"  # a key among a row's hashes: it came from a site's settings or pages, and not from a resume
HELD = "held"  # a key among a text's hashes: the import made it a draft, and its file did not ask for that
SOURCE = "source"  # a key among a row's hashes: it is an accepted suggestion, and this is the source of its review
RETIRED = "retired"  # a key among a row's hashes: they are the demo's, and not those of the owner's files


def value_of(row: Row, name: str) -> Any:
    """As a file would give it: a browser's line ends and stray spaces are no difference."""
    value = getattr(row, name)
    if name in ("image", "file", "logo"):
        return value.name or ""
    return READERS[name](value) if name in Translation.TEXT_FIELDS else value


def blank(row: Row, name: str) -> Any:
    return None if name in ("expires_at", "speaks") else type(value_of(row, name))()


def _last_given(row: Row, name: str) -> str | None:
    """None for a setting that no file has given."""
    return row.imported.get(name, fingerprint(blank(row, name)) if name in CONTENT[type(row)] else None)


def is_edited(row: Row, name: str) -> bool:
    return _last_given(row, name) not in (None, fingerprint(value_of(row, name)))


def edited(row: Row) -> list[str]:
    """The content that is something other than the last import gave."""
    return [name for name in CONTENT[type(row)] if is_edited(row, name)]


def holds_own_work(record: Record) -> bool:
    return bool(edited(record)) or any(map(edited, record.translations.all()))


def from_files(row: Row) -> bool:
    return bool(row.imported) and RETIRED not in row.imported


def _whole(row: Row, given: dict[str, Any]) -> dict[str, Any]:
    """Content that is not given is blank; a setting that is not given stays."""
    return {name: blank(row, name) for name in CONTENT[type(row)]} | given


def hashes(row: Row, given: dict[str, Any]) -> dict[str, str]:
    return {name: fingerprint(value) for name, value in _whole(row, given).items()}


def differences(row: Row, given: dict[str, Any]) -> dict[str, Any]:
    """What the files have changed since the last import, and the row does not hold already."""
    return {
        name: value
        for name, value in _whole(row, given).items()
        if value_of(row, name) != value and fingerprint(value) != _last_given(row, name)
    }


def write(row: Row, changes: dict[str, Any], imported: dict[str, str]) -> None:
    """`imported` is the hashes of what the files give."""
    for name, value in changes.items():
        setattr(row, name, value)
    row.imported = imported
    row.save()


def warn_of_replacing(fields: list[str], file: str, place: str, report: Report, private: bool = False) -> None:
    message = _("It replaces an edit made in the admin. The record's history has the earlier text.")
    message = (
        _("The private details that were typed in the admin stay. Check them against the file.") if private else message
    )
    if fields:
        report.warn(file, place, " ".join([message, _("Both changed: %s.") % ", ".join(fields)]))


def label(record: Record) -> str:
    return printable(record.doc if record.is_document else f"{SECTIONS[record.kind]}: {record}")
