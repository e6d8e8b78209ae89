"""A record's history, kept by django-reversion. A version is the record with all its translations.

Reversion's own restore brings back a whole revision, which after an import is the whole site, so we restore one record.
Private details have no history: editors can read it.
"""

from dataclasses import dataclass
from typing import Any

import reversion
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from reversion.models import Version

from records.models import Kind, Record, Translation


def register_models() -> None:
    reversion.register(Record, follow=["translations"])
    reversion.register(Translation, follow=["record"])


class Occupied(Exception):
    """Another record has taken the place that this version had."""


@dataclass(frozen=True)
class Snapshot:
    version: Version
    record: Record
    texts: list[Translation]

    @property
    def name(self) -> str:
        texts = sorted(self.texts, key=lambda text: text.lang != self.record.original)
        return texts[0].heading if texts else self.record.slug


def versions_of(pk: object) -> QuerySet[Version]:
    found: QuerySet[Version] = Version.objects.get_for_object_reference(Record, pk)
    return found.select_related("revision__user")


def remember(pk: int, user: Any = None, comment: str = "") -> None:
    with reversion.create_revision(manage_manually=True):
        reversion.add_to_revision(Record.objects.get(pk=pk))
        reversion.set_user(user)
        reversion.set_comment(comment)


def remember_first_state(pk: int) -> None:
    """Call it before an edit, so that a record made outside the admin can be put back as it was."""
    if not versions_of(pk).exists():
        remember(pk)


def snapshot(version: Version) -> Snapshot:
    record = Record(**version.field_dict)
    rows = Version.objects.get_for_model(Translation).filter(
        revision_id=version.revision_id, serialized_data__contains=f'"record": {record.pk},'
    )
    texts = [Translation(**row.field_dict) for row in rows.order_by("pk")]
    for text in texts:
        text.record = record
    return Snapshot(version, record, texts)


def deleted(kinds: list[str]) -> QuerySet[Version]:
    found: QuerySet[Version] = Version.objects.get_deleted(Record)
    # What the demo's removal deleted is nobody's work, unless someone had changed it.
    found = found.exclude(serialized_data__contains='"demo": true', revision__user=None)
    return found.filter(serialized_data__regex=f'"kind": "({"|".join(kinds)})"').select_related("revision__user")


@transaction.atomic
def restore(old: Snapshot, user: Any) -> None:
    record = old.record
    rivals = Record.objects.filter(kind=record.kind).exclude(pk=record.pk)
    if record.kind == Kind.PROFILE and rivals.exists():
        raise Occupied(_("The site already has a profile."))
    if record.slug and rivals.filter(slug=record.slug).exists():
        raise Occupied(_("Another page already has the address “%s”.") % record.slug)
    # Bringing back old words must not hand the assistant a record that has since been kept from it.
    record.excluded |= Record.objects.filter(pk=record.pk, excluded=True).exists()
    record.save()
    stored = Translation.objects.filter(record=record)
    stored.exclude(lang__in=[text.lang for text in old.texts]).delete()
    rows = dict(stored.values_list("lang", "pk"))
    for text in old.texts:
        text.pk = rows.get(text.lang)
        text.save()
    remember(record.pk, user, _("Restored an earlier version."))


@transaction.atomic
def discard(records: QuerySet[Any], user: Any) -> None:
    """Delete records, leaving a version of each to restore."""
    for pk in records.values_list("pk", flat=True):
        remember(pk, user, _("Deleted."))
    records.delete()
