"""The inbox's questions are asked again, at no cost. One leaves when it gets a better reply than it had."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db import DatabaseError
from django.db.models import Q, QuerySet
from django.utils import timezone

from assistant.admin.question_groups import wordings
from assistant.answering.grounds import Choice, Grounds
from assistant.answering.replies import FACT, Fact
from assistant.answering.understanding import understand
from assistant.evidence.retrieval import unpaid
from assistant.models import Turn
from assistant.questions import Reading
from assistant.sources import Exchange, Source
from assistant.turn import log
from assistant.turn.events import Event
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import site_state
from assistant.writing.closing import without_model
from content.vectors.pending import pending_count
from records.languages import languages
from records.models import Translation
from records.revision import revision

logger = logging.getLogger(__name__)
Said = Mapping[str, Any]  # a reply as it is stored: its "reply" events and its "sources"


@dataclass(frozen=True)
class Retry:
    """What quote mode replies now."""

    reading: Reading
    grounds: Grounds
    events: list[Event]

    def stored(self) -> dict[str, Any]:
        sources = [{"record": source.record, "text": source.text} for source in self.grounds.sources]
        return {"outcome": self.grounds.outcome, "reply": self.events, "sources": sources}

    def choices_for(self, turn: Turn) -> list[Choice]:
        """For the part of the message that waits in the inbox."""
        left = [choice for text, choice in log.parts(self.reading, self.grounds) if text in turn.unanswered]
        return left or list(self.grounds.choices)


def _words(events: Iterable[Event]) -> list[object]:
    return [(event["text"], event.get("links")) for event in events if event.get("text")]


def _shown(choices: Iterable[Choice]) -> list[tuple[Source, str]]:
    """The site's words that a reply quotes or counts. A computed fact is none of them: time alone changes it."""
    replies = [choice.reply for choice in choices]
    quoted = [(line.passage.source, slice(*line.span)) for reply in replies for line in reply.quotations]
    facts = (line for reply in replies for line in reply.lines if isinstance(line, Fact))
    cited = [(passage.source, slice(None)) for fact in facts for passage, _ in fact.cited]
    return [(source, source.text[span]) for source, span in quoted + cited if source.part != FACT]


def _fresh(choices: Iterable[Choice], before: Said) -> list[Source]:
    had = [source.get("text", "") for source in before["sources"]]
    return [source for source, words in _shown(choices) if not any(words in text for text in had)]


def _corrects(now: Retry, choices: list[Choice], disliked: Said) -> bool:
    """One of its records now says something else, or none of it is left. A reply that has only grown is no better."""
    fresh, records = _fresh(choices, disliked), {source.get("record") for source in disliked["sources"]}
    corrected = len(fresh) == len(_shown(choices)) or any(source.record in records for source in fresh)
    return corrected and _words(now.events) != _words(disliked["reply"])


def _edited_since(turn: Turn, sources: Iterable[Source]) -> bool:
    later = Q(updated__gt=turn.created) | Q(publish_at__gt=turn.created)
    return Translation.objects.filter(later, record__in=[source.record for source in sources]).exists()


def _mends(now: Retry, turn: Turn) -> bool:
    put_back = turn.new_reply if turn.new_reply and turn.new_reply.get("put_back") else None
    if now.grounds.outcome == "refused":  # the owner has since barred the subject
        return now.grounds.kind == "custom" and turn.outcome != "refused" and not put_back
    choices, before = now.choices_for(turn), {"reply": turn.reply or [{"text": turn.shown}], "sources": turn.sources}
    if any(choice.outcome != "answered" for choice in choices) or (put_back and not _corrects(now, choices, put_back)):
        return False
    unanswered = turn.unanswered or turn.outcome in ("unknown", "refused")
    if turn.vote < 0 and not unanswered and not _corrects(now, choices, before):
        return False
    # A model's reply differs from a quotation anyway, and so may a search without vectors. Then only an edit counts.
    searches = [choice.retrieval for choice in choices if choice.retrieval]
    no_vectors = any(search.signals and search.signals.cosine is None for search in searches)
    if turn.outcome != "refused" and (no_vectors or turn.input_tokens or turn.outcome == "stopped"):
        return _edited_since(turn, _fresh(choices, before))
    return _words(now.events) != _words(before["reply"])


def _retry(question: str, lang: str, page: str, history: tuple[Exchange, ...]) -> Retry:
    asked = Inquiry(question, lang, site_state(), history, page=page)
    with unpaid():
        reading, grounds = understand(asked)
    return Retry(reading, grounds, log.kept(without_model(asked, reading, grounds).events))


def _changes(now: Retry, turn: Turn) -> dict[str, Any]:
    if _mends(now, turn):
        return {"handled": True, "mended": timezone.now(), "new_reply": now.stored()}
    if turn.new_reply and turn.new_reply.get("put_back"):
        return {}
    # A question that is no longer refused may still go unanswered, and the owner should see that.
    return {"new_reply": now.stored() if turn.outcome == "refused" != now.grounds.outcome else None}


def _marks() -> list[str]:
    """What a turn's `tried_at` may be if it is up to date. A page that still lacks its vectors earns another try."""
    edition = log.edition(revision())
    return [f"{edition} unindexed", edition] if pending_count() else [edition]


def untried(waiting: QuerySet[Turn]) -> QuerySet[Turn]:
    return waiting.filter(lang__in=languages()).exclude(tried_at__in=_marks())


def ask_again(waiting: QuerySet[Turn], may_go_on: Callable[[], bool]) -> bool:
    """Those that this state of the site has not seen, the most asked first. Returns whether there were any."""
    marks, retry, due = _marks(), cache(_retry), untried(waiting)
    asked = [turn.pk for turns in wordings(due) for turn in turns]
    for pk in asked:
        if not may_go_on():
            break
        if not (turn := waiting.filter(pk=pk).first()):
            continue
        try:
            changes = _changes(
                retry(turn.question, turn.lang, turn.page, log.history(turn.conversation, turn.created)), turn
            )
        except DatabaseError:
            raise
        except Exception:  # or one question would hold up all the others for ever
            logger.exception("Turn %s could not be asked again", pk)
            changes = {}
        if _marks() != marks:  # the reply may be to a site that is gone
            return ask_again(waiting, may_go_on) or True
        waiting.filter(pk=pk, vote=turn.vote).update(tried_at=marks[0], **changes)
    return bool(asked)


def put_back(turns: QuerySet[Turn]) -> None:
    """The reply that took a question out counts as disliked from now on."""
    for turn in turns.filter(mended__isnull=False).only("new_reply"):
        turns.filter(pk=turn.pk).update(mended=None, new_reply=(turn.new_reply or {}) | {"put_back": True})
    turns.filter(handled=True).update(handled=False)
