"""A changed slug leaves a redirect behind, a changed original marks its translations, and a text gets a feed id."""

from typing import Any

from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver

from records.feed_ids import settled_id
from records.models import DOCUMENT_FOLDERS, FormerSlug, Kind, Record, Translation
from records.presentation.left_out import follow_page
from records.superseded import mark_superseded


@receiver(pre_save)  # no sender: a proxy model sends its own class
def remember_former_slug(instance: object, **_: Any) -> None:
    if isinstance(instance, Record) and instance.pk:
        stored = Record.objects.filter(pk=instance.pk, kind__in=DOCUMENT_FOLDERS).values_list("kind", "slug").first()
        if stored and stored[1] and stored != (instance.kind, instance.slug):
            FormerSlug.objects.update_or_create(kind=stored[0], slug=stored[1], defaults={"record_id": instance.pk})
            if stored[0] == Kind.PAGE:
                follow_page(f"{stored[1]}/", f"{instance.slug}/")


@receiver(pre_save, sender=Translation)
def give_feed_id(instance: Translation, **_: Any) -> None:
    instance.feed_id = settled_id(instance)


@receiver(post_save)
def compare_with_original(instance: object, **_: Any) -> None:
    if isinstance(instance, Translation):
        mark_superseded(instance.record_id, instance.lang)
    elif isinstance(instance, Record):
        mark_superseded(instance.pk)
