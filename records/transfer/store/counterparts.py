"""Which stored record each entry of an import updates."""

from typing import Any

from django.utils.text import slugify

from records import deletions
from records.importable import fingerprint
from records.models import OCCUPATIONS, Kind, Record
from records.transfer.entries import Entry
from records.transfer.matching import FIELDS, Clues, clues, pair
from records.transfer.schema import SECTIONS
from records.transfer.store.edit_tracking import Row, from_files


def _stored_clues(record: Record, given: dict[str, Any]) -> Clues:
    """What it says now, and what it said when imported: `given` has the files' values by their hashes."""
    texts = sorted(record.translations.all(), key=lambda text: text.lang != record.original)
    found = clues(vars(record) | (vars(texts[0]) if texts else {}))
    rows: list[Row] = [record, *texts]
    for row in rows:
        found |= clues({name: given.get(row.imported.get(name, "")) for name in FIELDS})
    return found


def deletion_keys(entry: Entry) -> set[str]:
    keys: set[str] = set()
    for text in entry.texts.values():
        given = {name: fingerprint(value) for name, value in (entry.shared | text.own).items()}
        keys |= deletions.entry_keys(entry.kind, [entry.slug, *entry.former_slugs], given)
    return keys


def earlier_names(entry: Entry) -> list[tuple[str, str]]:
    """What release 39b54c1 stored it as: without vowel signs, and as an article whatever its Hugo section."""
    undated = entry.slug.lstrip("0123456789-")
    return [(entry.kind, slugify(entry.slug, True)), (Kind.ARTICLE, entry.slug), (Kind.ARTICLE, undated)]


def _was_imported_as(record: Record, entry: Entry) -> bool:
    titles = {fingerprint(text.own.get("title")) for text in entry.texts.values()}
    return from_files(record) and any(text.imported.get("title") in titles for text in record.translations.all())


def _match_documents(entries: list[Entry], stored: list[Record]) -> dict[int, Record]:
    by_slug = {(record.kind, record.slug): record for record in stored if record.is_document}
    matches = {i: by_slug[key] for i, entry in enumerate(entries) if (key := (entry.kind, entry.slug)) in by_slug}
    # A file also matches a page through a former slug: one that the admin recorded, or one that the file lists.
    renamed = {(old.kind, old.slug): record for record in by_slug.values() for old in record.former_slugs.all()}
    taken = set(matches.values())
    for index, entry in enumerate(entries):
        if index in matches or not entry.slug:
            continue
        earlier = [
            renamed.get((entry.kind, entry.slug)),
            *(by_slug.get((entry.kind, old)) for old in entry.former_slugs),
        ]
        candidates = [record for record in earlier if record and record.kind == entry.kind]
        candidates += [
            by_slug[key] for key in earlier_names(entry) if key in by_slug and _was_imported_as(by_slug[key], entry)
        ]
        if record := next((record for record in candidates if record not in taken), None):
            matches[index] = record
            taken.add(record)
    return matches


def _is_enough(entry: Entry, record: Record, shared: set[str]) -> bool:
    """A suggestion need not be on the site at all, so a job title alone does not make it a record's."""
    translates = entry.original != record.original  # then its names may all differ
    if entry.kind not in OCCUPATIONS:
        return entry.kind == Kind.PROFILE or "title" in shared or translates
    if translates and "start" in shared and entry.shared.get("end", "") == record.end:
        return True
    return len(shared & {"title", "organisation"}) + bool(shared & {"year", "end", "highlights"}) > 1


def match(entries: list[Entry], stored: list[Record]) -> dict[int, Record]:
    """By the entry's index."""
    matches = _match_documents(entries, stored)
    taken = set(matches.values())
    for kind in SECTIONS:
        indexes = [index for index, entry in enumerate(entries) if entry.kind == kind and index not in matches]
        records = [record for record in stored if record.kind == kind and record not in taken]
        given = [entries[i].shared | next(iter(entries[i].texts.values())).own for i in indexes]
        values = {fingerprint(fields[name]): fields[name] for fields in given for name in FIELDS if name in fields}
        left, right = list(map(clues, given)), [_stored_clues(record, values) for record in records]
        pairs = pair(left, right)
        if kind == Kind.PROFILE and indexes and records:
            pairs = {0: 0}
        for i, j in pairs.items():
            entry, record = entries[indexes[i]], records[j]
            shared = {name for name, _value in left[i] & right[j]}
            # Two papers share a year and a venue too often for that to make a page of the one into the other.
            if (entry.slug or record.slug) and "title" not in shared:
                continue
            if not entry.source or _is_enough(entry, record, shared):
                matches[indexes[i]] = record
    return matches
