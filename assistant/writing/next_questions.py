"""What to offer after a reply: questions that the records are sure to answer, and that were not asked yet."""

from itertools import islice

from assistant.answering.catalogue import catalogue
from assistant.conversation import State
from assistant.turn.inquiry import Inquiry
from records.languages import language
from records.models import Kind
from records.text.words import words

MOST_NEXT = 3
_NEEDS = {
    "current": {Kind.WORK},
    "projects": {Kind.CASE_STUDY, Kind.PROJECT},
    "skills": {Kind.SKILL},
    "career": {Kind.WORK},
    "services": {Kind.SERVICE},
    "writing": {Kind.ARTICLE},
    "education": {Kind.EDUCATION},
    "research": {Kind.PUBLICATION},
}


def _onward(asked: Inquiry, lang: str, state: State) -> list[str]:
    """The follow-ups that the one record in focus can answer."""
    records = catalogue(asked.site) if len(state.focus) == 1 else None
    if not (records and (entry := records.by_id.get(state.focus[0])) and entry.card(lang)) or entry.kind == Kind.PAGE:
        return []
    job = entry.kind == Kind.WORK
    more = state.operation != "summary" and (entry.record.is_document or (job and entry.having("highlights", lang)))
    earlier = job and any("" < other.began < entry.began for other in records.of([Kind.WORK], lang))
    return [key for key, holds in (("more", more), ("before", earlier)) if holds]


def next_questions(asked: Inquiry, lang: str, state: State, answered: bool) -> list[str]:
    site = asked.site
    if not site.enabled:
        return []
    topics = [topic for topic, kinds in _NEEDS.items() if kinds & site.kinds]
    keys = (*(_onward(asked, lang, state) if answered else ()), *topics, "contact")
    offers = (language(lang).phrase("suggestions", key) for key in keys if key not in state.told)
    fresh = (offer for offer in offers if words(offer) != words(asked.question))
    return list(islice((offer for offer in fresh if site.offers(offer, lang)), MOST_NEXT))
