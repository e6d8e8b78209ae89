"""Whether a question depends on the one before it."""

from collections.abc import Mapping

from assistant.questions.question import Question, without
from assistant.questions.routing import Route
from assistant.sources import Exchange
from records.text.words import stem, terms

WORLDLY = 0.6  # the classifier's belief that a question is general knowledge, past which the subject has changed
WORLDLY_DESPITE_FORM = 0.9  # the same, for a question shaped like a follow-up
_LIKELY = 0.5  # the belief past which a question is about the owner, or points at the last answer
_UNWORLDLY = 0.3  # the belief in general knowledge under which a request for a detail may be one word longer
_SHORT_SUBJECT = 2  # words
_LONG_SUBJECT = 5  # words; a question with more stands alone


def _subject_size(question: Question) -> int:
    return len(question.subject_words(without(question.own, question.lang, "follow_ups", "pointer")[0]))


def _shares_a_word(question: Question, previous: Exchange) -> bool:
    said = set(terms(f"{previous.question} {previous.answer}", question.lang))
    return any(stem(word, question.lang) in said for word in question.subject_words())


def asks_price(question: Question, previous: Exchange) -> bool:
    """A bare "how much?" is innocent after a case study, and asks for the fee after a service."""
    if (
        not question.has("follow_ups", "price")
        or _subject_size(question) > _SHORT_SUBJECT
        or question.has("cues", "past")
    ):
        return False
    return Question(previous.question, question.lang, question.names).has("follow_ups", "offer")


def presses(question: Question) -> bool:
    """After a refusal: the question only asks again, as "roughly?" or "and per week?" do."""
    rest, pressing = without(question.own, question.lang, "follow_ups", "pressing")
    rest = without(rest, question.lang, "follow_ups", "pointer")[0]
    size = len(question.subject_words(rest))
    if question.records or question.has("follow_ups", "courtesy"):
        return False
    if size == 0:
        return pressing or not (question.names_owner or question.has("owner", "mention"))
    own_question = question.has("owner", "mention") or question.names_owner or question.has("follow_ups", "asking")
    return size == 1 and not own_question and (pressing or question.has("follow_ups", "connective"))


def depends(question: Question, routed: Route, previous: Exchange, beliefs: Mapping[str, float]) -> bool:
    """After an answer: the question has no subject of its own, or points back to that answer's."""
    size = _subject_size(question)
    if question.has("follow_ups", "courtesy") and size <= 1:
        return False
    if size == 0 or (routed.topic and routed.points_back and not routed.unexplained):
        return True
    discussed = question.names.records_named(f"{previous.question} {previous.answer}")
    if question.records - discussed and not question.records & discussed:
        return False
    if question.has("follow_ups", "new_subject"):
        return False
    pointer, connective = question.has("follow_ups", "pointer"), question.has("follow_ups", "connective")
    echo = _shares_a_word(question, previous)
    if not echo and beliefs.get("world", 0) > (WORLDLY_DESPITE_FORM if pointer or size == 1 else WORLDLY):
        return False
    unowned = not (question.names_owner or question.has("owner", "mention"))
    if pointer or (size == 1 and unowned and question.has("follow_ups", "asking")):
        return True
    detail = question.has("follow_ups", "detail")
    if beliefs.get("owner", 0) > _LIKELY:
        # "How many people did she lead?" goes on with the last answer; "when did she finish her PhD?" does not.
        return detail and size <= _SHORT_SUBJECT and routed.topic in (None, "current", "career")
    if beliefs.get("leaning", 0) > _LIKELY or echo:
        return size <= _LONG_SUBJECT
    return size <= 1 + (connective or bool(beliefs)) + (detail and beliefs.get("world", 1) < _UNWORLDLY)
