"""What to offer after a reply: questions that the records are sure to answer, and that were not asked yet."""

from collections.abc import Iterable
from itertools import islice

from assistant.questions.owner_and_titles import names
from assistant.questions.question import Question
from assistant.questions.routing import route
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


def next_questions(asked: Inquiry, lang: str, answered: str | None, onward: Iterable[str]) -> list[str]:
    """`answered` is this turn's kind, and `onward` names the follow-ups that its records can answer."""
    site = asked.site
    if not site.enabled:
        return []
    earlier = [asked.question, *(exchange.question for exchange in asked.history)]
    routes = (route(Question(question, lang, names(site.context))) for question in earlier)
    done = {answered, *(routed.topic for routed in routes if routed.certain)}
    topics = [topic for topic, kinds in _NEEDS.items() if kinds & site.kinds]
    offers = (language(lang).phrase("suggestions", key) for key in (*onward, *topics, "contact") if key not in done)
    fresh = (offer for offer in offers if words(offer) not in map(words, earlier))
    return list(islice((offer for offer in fresh if site.offers(offer, lang)), MOST_NEXT))
