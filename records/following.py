"""A translation that took its status from the original follows it. One with a status of its own can be held back."""

from datetime import datetime

from django.utils import timezone

from records.models import Translation

Status = tuple[bool, datetime | None]


def status_of(text: Translation) -> Status:
    """A time that has passed is no different from none."""
    return text.draft, text.publish_at if text.publish_at and text.publish_at > timezone.now() else None


def _others(original: Translation) -> list[Translation]:
    return list(Translation.objects.filter(record=original.record_id).exclude(pk=original.pk))


def followers(original: Translation) -> list[Translation]:
    """Ask before the original changes. The very same schedule was taken from it, however the text was made."""
    status = status_of(original)
    return [text for text in _others(original) if status_of(text) == status and (text.follows or status[1])]


def is_ahead(text: Translation, original: Translation) -> bool:
    """Whether it is public, or will be, while the original is not."""
    (draft, due), own = status_of(original), status_of(text)[1]
    return not text.draft and (draft or bool(due and (not own or own < due)))


def ahead_of(original: Translation) -> list[Translation]:
    return [text for text in _others(original) if is_ahead(text, original)]


def follow(original: Translation, texts: list[Translation]) -> None:
    for text in texts:
        if status_of(text) != status_of(original):
            text.draft, text.publish_at, text.follows = original.draft, original.publish_at, True
            text.save()


def behind(original: Translation) -> list[Translation]:
    """The translations that are public, or will be, and were written against an earlier original."""
    return [text for text in _others(original) if text.superseded and not text.draft]


def withdraw(texts: list[Translation]) -> None:
    for text in texts:
        text.draft, text.follows = True, False
        text.save()


def is_taken_to_follow(text: Translation, original: Translation) -> bool:
    """Where a file does not say. A draft is not, or publishing the original could publish unfinished words."""
    return not text.draft and status_of(text) == status_of(original)
