"""Whether a question leans on the one before it."""

from collections.abc import Mapping

from assistant.questions.wording import Wording, without
from assistant.sources import Exchange

_WORLDLY = 0.6  # the classifier's belief that a question is general knowledge, past which the subject has changed
_LEANING = 0.5


def _subject_size(question: Wording) -> int:
    return len(question.subject_words(without(question.own, question.lang, "follow_ups", "pointer")[0]))


def presses(question: Wording) -> bool:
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


def depends(question: Wording, previous: Exchange, beliefs: Mapping[str, float]) -> bool:
    """After an answer: the question has no subject of its own, or points back to that answer's."""
    size = _subject_size(question)
    if question.has("follow_ups", "courtesy") and size <= 1:
        return False
    if size == 0:
        return True
    discussed = question.names.records_named(f"{previous.question} {previous.answer}")
    if question.records - discussed and not question.records & discussed:
        return False
    if question.has("follow_ups", "new_subject"):
        return False
    pointer, connective = question.has("follow_ups", "pointer"), question.has("follow_ups", "connective")
    if beliefs.get("world", 0) > (0.9 if pointer or size == 1 else _WORLDLY):
        return False
    if pointer:
        return True
    if beliefs.get("owner", 0) > _LEANING:
        return False
    if beliefs.get("leaning", 0) > _LEANING:
        return size <= 4
    return size <= (2 if connective or beliefs else 1) or (connective and size <= 3)
