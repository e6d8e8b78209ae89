"""The history of records, the look, the menu and the redirects, kept by django-reversion.

A record's version holds all its translations. Reversion's own restore brings back a whole revision, which after an
import is the whole site, so we restore one row. Private details have no history: editors can read it.
"""

from dataclasses import dataclass
from typing import Any

import reversion
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _
from reversion.models import Version

from records import deletions
from records.models import FormerSlug, Kind, Look, MenuItem, Record, Redirect, Translation

Arranged = Look | MenuItem | Redirect
NAMED_BY: dict[type, str] = {Look: "id", MenuItem: "target", Redirect: "old"}  # the field that an import knows it by


def register_models() -> None:
    reversion.register(Record, follow=["translations", "former_slugs"])
    reversion.register(FormerSlug)
    reversion.register(Translation, follow=["record"])
    for model in NAMED_BY:
        reversion.register(model)


def row_key(row: Arranged) -> str:
    return deletions.key_of(row._meta.model_name, getattr(row, NAMED_BY[type(row)]))


def text_key(record: Record, lang: str) -> str:
    return deletions.key_of("text", record.pk, lang)


class Occupied(Exception):
    """Another record has taken the place that this version had."""


@dataclass(frozen=True)
class Snapshot:
    version: Version
    record: Any  # a Record, or a row with no texts
    texts: list[Translation]

    @property
    def name(self) -> str:
        texts = sorted(self.texts, key=lambda text: text.lang != self.record.original)
        return texts[0].heading if texts else str(getattr(self.record, "slug", self.record))


def versions_of(pk: object, model: type[Model] = Record) -> QuerySet[Version]:
    found: QuerySet[Version] = Version.objects.get_for_object_reference(model, pk)
    return found.select_related("revision__user")


def remember(pk: int, user: Any = None, comment: str = "", model: Any = Record) -> None:
    with reversion.create_revision(manage_manually=True):
        reversion.add_to_revision(model.objects.get(pk=pk))
        reversion.set_user(user)
        reversion.set_comment(comment)


def remember_first_state(pk: int, model: Any = Record) -> None:
    """Call it before an edit, so that a row made outside the admin can be put back as it was."""
    if not versions_of(pk, model).exists() and model.objects.filter(pk=pk).exists():
        remember(pk, model=model)


def translated_from(text: Translation) -> Translation | None:
    """The original as it stood when the translation last matched it."""
    rows = Version.objects.get_for_model(Translation).filter(serialized_data__contains=f'"record": {text.record_id},')
    earlier = (Translation(**row.field_dict) for row in rows.iterator())
    return next((old for old in earlier if old.digest() == text.original_digest), None)


def _beside(version: Version, model: Any) -> list[Any]:
    """The rows that belonged to the version's record."""
    rows = Version.objects.get_for_model(model).filter(
        revision_id=version.revision_id, serialized_data__contains=f'"record": {version.object_id},'
    )
    return [model(**row.field_dict) for row in rows.order_by("pk")]


def snapshot(version: Version) -> Snapshot:
    record = version.content_type.model_class()(**version.field_dict)
    texts = _beside(version, Translation)
    for text in texts:
        text.record = record
    return Snapshot(version, record, texts)


def deleted(kinds: list[str]) -> QuerySet[Version]:
    found: QuerySet[Version] = Version.objects.get_deleted(Record)
    # What the demo's removal deleted is nobody's work, unless someone had changed it.
    found = found.exclude(serialized_data__contains='"demo": true', revision__user=None)
    return found.filter(serialized_data__regex=f'"kind": "({"|".join(kinds)})"').select_related("revision__user")


def _restore_row(row: Arranged) -> None:
    model, name = type(row), NAMED_BY[type(row)]
    # What stands under its name now is the same item, whichever row holds it.
    row.pk = model.objects.filter(**{name: getattr(row, name)}).values_list("pk", flat=True).first() or row.pk
    row.imported = model.objects.filter(pk=row.pk).values_list("imported", flat=True).first() or row.imported
    row.save()
    deletions.forget([row_key(row)])


def _restore_record(old: Snapshot) -> None:
    record = old.record
    rivals = Record.objects.filter(kind=record.kind).exclude(pk=record.pk)
    if record.kind == Kind.PROFILE and rivals.exists():
        raise Occupied(_("The site already has a profile."))
    if record.slug and rivals.filter(slug=record.slug).exists():
        raise Occupied(_("Another page already has the address “%s”.") % record.slug)
    # Bringing back old words must not hand the assistant a record that has since been kept from it.
    record.excluded |= Record.objects.filter(pk=record.pk, excluded=True).exists()
    record.save()
    for former in _beside(old.version, FormerSlug):
        FormerSlug.objects.get_or_create(kind=former.kind, slug=former.slug, defaults={"record": record})
    deletions.forget(deletions.record_keys(record, old.texts))
    stored = Translation.objects.filter(record=record)
    for later in stored.exclude(lang__in=[text.lang for text in old.texts]):
        discard_text(later)
    rows = dict(stored.values_list("lang", "pk"))
    for text in old.texts:
        text.pk = rows.get(text.lang)
        text.save()


@transaction.atomic
def restore(old: Snapshot, user: Any) -> None:
    if isinstance(old.record, Record):
        _restore_record(old)
    else:
        _restore_row(old.record)
    remember(old.record.pk, user, _("Restored an earlier version."), type(old.record))


def discard_text(text: Translation) -> None:
    deletions.remember([text_key(text.record, text.lang)])
    text.delete()


@transaction.atomic
def discard(rows: QuerySet[Any], user: Any, *, by_import: bool = False) -> None:
    """Delete rows, leaving a version of each to restore. No import brings them back, unless one removed them."""
    for row in rows.all():
        remember(row.pk, user, _("Removed by an import.") if by_import else _("Deleted."), row._meta.concrete_model)
        if not isinstance(row, Record):
            deletions.remember([row_key(row)])
        elif not (by_import or row.demo):
            former = row.former_slugs.values_list("slug", flat=True)
            deletions.remember(deletions.record_keys(row, row.translations.all(), former))
    rows.delete()
