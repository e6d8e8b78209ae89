"""A question leaves the inbox when the site comes to answer it. Trying it again calls no chat model."""

import time

from django.db.models import QuerySet

from assistant.admin.question_groups import open_turns, wordings
from assistant.evidence.gather import Grounds, gather
from assistant.evidence.near_misses import narrowed
from assistant.models import Turn
from assistant.pipeline import understand
from assistant.turn import log
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState, site_state
from content.vectors.pending import pending_count
from records.languages import languages


def _answering(grounds: Grounds, lang: str) -> set[str]:
    """The texts that quote mode would give as the answer. None of them, if it would hedge or leave a part open."""
    if grounds.parts:
        each = [_answering(part, lang) for part in grounds.parts]
        return set().union(*each) if all(each) else set()
    if reply := grounds.reply:  # a greeting has no source, while "no mention" has the skills that it lists
        return ({source.text for source in grounds.sources} or {reply.kind}) if reply.found else set()
    if retrieval := grounds.retrieval:
        return {grounds.sources[0].text} if retrieval.supported and narrowed(retrieval, lang).answers else set()
    return {source.text for source in grounds.sources}


def _answer_now(turn: Turn, site: SiteState) -> set[str]:
    asked = Inquiry(turn.question, turn.lang, site, log.history(turn.conversation, turn.created), page=turn.page)
    reading = understand(asked)
    return _answering(gather(asked, reading), reading.lang)


def _is_news(texts: set[str], turn: Turn) -> bool:
    """What the turn already had mends nothing: the visitor, the model or the gate found it wanting."""
    return not texts <= {turn.kind, *(source.get("text") for source in turn.sources)}


def untried() -> QuerySet[Turn]:
    return open_turns().filter(lang__in=languages()).exclude(tried_at=str(site_state().revision))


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
            left += same.filter(pk__in=answered).update(handled=True, tried_at=str(site.revision))
        if indexed:
            same.update(tried_at=str(site.revision))
    return left
