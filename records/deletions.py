"""What was deleted in the admin, so that an import does not bring it back. Only hashes of its names are kept."""

from collections.abc import Iterable
from typing import Any

from django.db import models

from records.importable import fingerprint
from records.record_kinds import FOLDERS


class Deletion(models.Model):
    key = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.key


def key_of(*names: Any) -> str:
    return fingerprint(list(map(str, names)))


def entry_keys(kind: str, slugs: Iterable[str], hashes: dict[str, str]) -> set[str]:
    """A page goes by its addresses, and a CV entry by two of its fields. `hashes` has their fingerprints."""
    keys = {key_of(kind, "slug", slug) for slug in slugs if slug}
    if kind in FOLDERS:
        return keys
    blank = fingerprint("")
    title, organisation, start = (hashes.get(name, blank) for name in ("title", "organisation", "start"))
    named = hashes.get("summary", blank) if title == organisation == blank else title
    dated = [] if blank in (organisation, start) else [key_of(kind, "start", organisation, start)]
    return {*keys, *dated, key_of(kind, "title", named, organisation)}


def record_keys(record: Any, texts: Iterable[Any], former_slugs: Iterable[str] = ()) -> set[str]:
    """By what it says now, and by what the files said when they were last imported."""
    keys: set[str] = set()
    for text in texts:
        now = {name: fingerprint(getattr(text, name)) for name in ("title", "organisation", "summary")}
        now["start"] = fingerprint(record.start)
        for hashes in (now, now | record.imported | text.imported):
            keys |= entry_keys(record.kind, [record.slug, *former_slugs], hashes)
    return keys


def remember(keys: Iterable[str]) -> None:
    Deletion.objects.bulk_create([Deletion(key=key) for key in keys], ignore_conflicts=True)


def forget(keys: Iterable[str]) -> None:
    Deletion.objects.filter(key__in=keys).delete()
