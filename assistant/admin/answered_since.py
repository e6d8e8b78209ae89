"""A question leaves the inbox when the site comes to answer it. Trying it again calls no chat model."""

import time

from django.db.models import QuerySet

from assistant.admin.question_groups import open_turns, wordings
from assistant.answering.understanding import understand
from assistant.models import Turn
from assistant.turn import log
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState, site_state
from content.vectors.pending import pending_count
from records.languages import languages


def _answer_now(turn: Turn, site: SiteState) -> set[str]:
    """The texts that quote mode would give as the answer. None of them, if it would hedge or leave a part open."""
    asked = Inquiry(turn.question, turn.lang, site, log.history(turn.conversation, turn.created), page=turn.page)
    choices = understand(asked)[1].choices
    if any(choice.outcome != "answered" for choice in choices):
        return set()
    # A greeting has no source.
    return {
        text for one in choices for text in [passage.source.text for passage in one.reply.passages] or [one.reply.kind]
    }


def _is_news(texts: set[str], turn: Turn) -> bool:
    """What the turn already had mends nothing: the visitor, the model or the gate found it wanting."""
    had = [turn.kind, *(source.get("text", "") for source in turn.sources)]
    return not all(any(text in one for one in had) for text in texts)


def untried() -> QuerySet[Turn]:
    return open_turns().filter(lang__in=languages()).exclude(tried_at=log.edition(site_state()))


def clear_answered(seconds: float) -> int:
    """Try the most asked questions that this state of the site has not seen, for so long. Returns how many left."""
    site, deadline, left = site_state(), time.monotonic() + seconds, 0
    indexed = not pending_count()  # until then a new page is found only by its words, and deserves another try
    for turns in wordings(untried()):
        if time.monotonic() > deadline:
            break
        same = Turn.objects.filter(pk__in=[turn.pk for turn in turns])
        if texts := _answer_now(turns[0], site):
            answered = [turn.pk for turn in same.only("kind", "sources") if _is_news(texts, turn)]
            left += same.filter(pk__in=answered).update(handled=True, tried_at=log.edition(site))
        if indexed:
            same.update(tried_at=log.edition(site))
    return left
