"""Which item of the last list "the second one" means."""

import re
from functools import cache

from assistant.questions.question import Question, without
from records.text.patterns import compile_phrases, phrases

_ORDINALS = {"next_to_last": -2, "last": -1, "first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5}


@cache
def _ordinal(lang: str, name: str) -> re.Pattern[str]:
    return compile_phrases([f"{{{name}}}"], lang)


def position(question: Question) -> int | None:
    """From 0, or from -1 at the end."""
    text = without(question.own, question.lang, "follow_ups", "no_position", mark=" … ")
    if not (found := phrases(question.lang, "follow_ups", "position").search(text)):
        return None
    phrase = f" {found[0].strip()} "
    number = re.search("[1-9][0-9]?", phrase)
    named = (index for name, index in _ORDINALS.items() if _ordinal(question.lang, name).search(phrase))
    return next(named, int(number[0]) - 1 if number else None)
