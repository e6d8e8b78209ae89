"""Rows that are written only when they change, and that know which of their fields the owner has edited."""

import hashlib
import json
from typing import Any

from records.models import PrivateDetails, Record, Translation
from records.transfer.report import printable
from records.transfer.schema import PRIVATE, READERS, SECTIONS, SHARED

Row = Record | Translation | PrivateDetails

CONTENT: dict[type, tuple[str, ...]] = {
    Record: SHARED,
    Translation: (*Translation.TEXT_FIELDS, "extra"),
    PrivateDetails: tuple(PRIVATE),
}


def value_of(row: Row, name: str) -> Any:
    """As a file would give it: a browser's line ends and stray spaces are no difference."""
    value = getattr(row, name)
    if name == "image":
        return value.name or ""
    return READERS[name](value) if name in Translation.TEXT_FIELDS else value


def blank(row: Row, name: str) -> Any:
    return type(value_of(row, name))()


def _fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def edited(row: Row) -> list[str]:
    """The fields that hold something other than the last import gave them."""
    return [
        name
        for name in CONTENT[type(row)]
        if _fingerprint(value_of(row, name)) != row.imported.get(name, _fingerprint(blank(row, name)))
    ]


def differences(row: Row, given: dict[str, Any]) -> dict[str, Any]:
    """What would change. Content that is not given is blank; a setting that is not given stays."""
    wanted = {name: blank(row, name) for name in CONTENT[type(row)]} | given
    return {name: value for name, value in wanted.items() if value_of(row, name) != value}


def write(row: Row, changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        setattr(row, name, value)
    row.imported = {name: _fingerprint(value_of(row, name)) for name in CONTENT[type(row)]}
    row.save()


def label(record: Record) -> str:
    return printable(record.doc if record.is_document else f"{SECTIONS[record.kind]}: {record}")
