"""A name that the site lacks cannot tell which page is nearest, but its letters sway the models."""

import regex

from assistant.answering.catalogue import Catalogue
from assistant.answering.concordance import concordance
from assistant.answering.subjects import by_words
from assistant.questions.query import Subject
from assistant.questions.vocabulary import everyday_words
from records.text.words import words

_CAPITALISED = regex.compile(r"(?<![\p{Lu}\p{Ll}])\p{Lu}[\p{Lu}\p{Ll}\p{M}]++")


def without_unknown_names(question: str, records: Catalogue) -> str:
    """Each gives way to the same mark, so that questions which differ only in such a name become one."""

    def masked(name: regex.Match[str]) -> str:
        spelled = tuple(words(name[0]))
        known = everyday_words().issuperset(spelled) or by_words(concordance(records), Subject(spelled))
        return name[0] if known else "…"

    return regex.sub(r"…(?: …)+", "…", _CAPITALISED.sub(masked, question))
