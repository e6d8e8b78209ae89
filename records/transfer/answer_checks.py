"""What an import does about the owner's own answers: it dates those on availability, and warns of unusable ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC

from django.utils import timezone
from django.utils.translation import gettext as _

from records.availability import is_on_availability, usual_lapse
from records.models import Kind, Translation
from records.transfer.entries import Entry, Text
from records.transfer.report import Report


@dataclass
class Hook:
    """Only the assistant can tell why it would not use an answer, and its app lies above this one."""

    obstacle: Callable[[Translation], str] = lambda text: ""


hook = Hook()


def _answers(entries: Iterable[Entry]) -> Iterator[Entry]:
    return (entry for entry in entries if entry.kind == Kind.ANSWER)


def _words(text: Text) -> tuple[str, str, str]:
    return text.own.get("title", ""), text.own.get("summary", ""), text.lang


def _stored(text: Text) -> Translation | None:
    same = dict(zip(("title", "summary", "lang"), _words(text), strict=True))
    return Translation.objects.filter(record__kind=Kind.ANSWER, **same).select_related("record").order_by("pk").last()


def date_availability(entries: Sequence[Entry], report: Report) -> None:
    """The same words keep the date that they have, so that importing again renews no old promise."""
    for entry in _answers(entries):
        undated = entry.shared.get("overrides_refusal") and not entry.shared.get("expires_at")
        if undated and any(is_on_availability(*_words(text)) for text in entry.texts.values()):
            first = next(iter(entry.texts.values()))
            stored = _stored(first)
            entry.shared["expires_at"] = lapses = (stored and stored.record.expires_at) or usual_lapse().astimezone(UTC)
            message = _("An answer on availability needs a date, and the file gives none. It lapses on %s.")
            report.warn(first.file, f"{first.place}expires_at", message % timezone.localdate(lapses).isoformat())


def warn_of_obstacles(entries: Sequence[Entry], report: Report) -> None:
    """Call it once the entries are stored, since the same files may bring the owner's name and private details."""
    for text in (text for entry in _answers(entries) for text in entry.texts.values()):
        if (stored := _stored(text)) and (obstacle := hook.obstacle(stored)):
            report.warn(text.file, f"{text.place}question", obstacle)
