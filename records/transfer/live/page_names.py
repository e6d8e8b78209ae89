"""A page keeps its record for good. If two swapped names, what the owner held back or deleted would come back."""

from typing import Any

from django.db.models import QuerySet

from records.live_sites import LiveSite
from records.models import Kind, Record, Translation
from records.transfer.built.served_files import Served

Names = dict[str, dict[str, Any]]  # by a page's address: its `kind` and `slug`, and whether it is `held` back


def _stored() -> Names:
    texts = Translation.objects.exclude(origin="").exclude(record__kind=Kind.PROFILE).select_related("record")
    return {
        text.origin: {
            "kind": text.record.kind,
            "slug": text.record.slug,
            "held": text.standing != "published" or text.record.excluded,
        }
        for text in texts.defer("body")
    }


def _own_pages() -> QuerySet[Record]:
    return Record.objects.exclude(slug="").exclude(translations__origin__gt="")


def remembered(files: Served, is_refresh: bool) -> Names:
    """Tells `files` the names that its pages had, and those that no new page may take."""
    row = LiveSite.objects.filter(base=files.name).first()
    own = set(_own_pages().values_list("kind", "slug"))
    earlier = {at: name for at, name in (row.names if row else {}).items() if (name["kind"], name["slug"]) not in own}
    names: Names = earlier | _stored()
    for old, name in list(names.items()):  # a page that redirects to a new address has moved there
        names.setdefault(files.final(old), name)
    files.names.update({address: (name["kind"], name["slug"]) for address, name in names.items()})
    files.taken.update(files.names.values())
    if is_refresh:  # nobody reviews it, so it must not overwrite a page that was written here
        files.taken.update(own)
    return names


def held_and_gone(names: Names) -> set[str]:
    """The keys of the pages that were held back when the site dropped them. They return as drafts."""
    stored = set(Record.objects.values_list("kind", "slug"))
    held = {(name["kind"], name["slug"]) for name in names.values() if name["held"]}
    return {f"{kind}/{slug}" for kind, slug in held - stored}


def after_import(names: Names, files: Served) -> Names:
    given = {address: {"kind": kind, "slug": slug, "held": False} for address, (kind, slug) in files.names.items()}
    return given | names | _stored()


def were_replaced(row: LiveSite) -> bool:
    """Whether another import has since taken the pages over, as when the owner moved in from the site's sources."""
    stored, names = _stored(), {(name["kind"], name["slug"]) for name in row.names.values()}
    taken_over = names & set(_own_pages().exclude(imported={}).values_list("kind", "slug"))
    return bool(taken_over) or not stored.keys() & row.names.keys()
