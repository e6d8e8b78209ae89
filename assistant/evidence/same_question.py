"""Whether two questions ask the same thing, in any wording or language.

A cosine cannot tell: "Has she worked with Azure?" is nearer to "…with AWS?" than to "any Azure experience?".
Each must follow from the other, and name the same things. docs/answers.md has the figures.
"""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import regex
from django.conf import settings

from assistant.questions.owner_and_titles import Context, names
from assistant.questions.question import impersonal
from assistant.weights import Features, Table, weighed
from config.errors import SetupError
from content.local_models.entailment import entailment_model
from content.local_models.runtime import sentence_encoder, unit
from records.languages import language
from records.text.sounds import alike
from records.text.tokenizer import TOKEN
from records.text.words import keywords, normalise, stop_words, words

FILE = Path(__file__).with_suffix(".json")  # `python -m benchmarks.fit_same_question` writes it
WEIGHTS: Table = json.loads(FILE.read_text(encoding="utf-8"))
# Set by hand:
LONGEST = 300  # characters; a longer text must be worded the same
MOST_COMPARED = 3  # the nearest, of those that a question might be the same as
FARTHEST = 0.4  # the cosine under which the slow entailment model is not asked
TRANSLATED_NAME = 0.85  # the cosine of two names, from which they are one
_SURE = 0.99  # the entailment model's chances say little beyond this, either way
_EXACT = regex.compile(r"\d+|[a-z]+(?:\+\+|#)")


@dataclass(frozen=True)
class Phrasing:
    """A question with one pronoun for the owner, whether it said "she", "you" or their name."""

    text: str
    lang: str

    @cached_property
    def wording(self) -> str:
        return " ".join(words(self.text)) or self.text

    def words_apart(self, other: "Phrasing") -> int:
        return len(set(self.wording.split()) - set(other.wording.split()))

    @cached_property
    def meaning(self) -> np.ndarray:
        # Whole questions that share a frame look alike. Their keywords part them.
        return unit(sentence_encoder().embed([self.text, " ".join(keywords(self.text, self.lang))]).sum(axis=0))

    @cached_property
    def exact(self) -> frozenset[str]:
        """Figures, and names such as C#, which the models hardly see."""
        return frozenset(_EXACT.findall(normalise(self.text)))

    @cached_property
    def names(self) -> list[str]:
        """Words with a capital that grammar does not explain, and Latin words in another script's text."""
        own = language(self.lang)
        typed = [word for word in TOKEN.findall(self.text) if word[0].isalpha()]
        if own.script != "Latin":
            found = [word for word in typed if word.isascii()]
        else:
            start = 1 if own.table("proper_names").get("capitalised_nouns") else 0
            found = [word for word in typed[1:] if word[start:] != word[start:].lower()]
        return [name for name in map(normalise, found) if name not in stop_words(self.lang)]

    def holds(self, name: str) -> bool:
        return any(
            name.removesuffix("s") == word.removesuffix("s") if word.isascii() else alike(name, word)
            for word in words(self.text)
        )


@lru_cache(maxsize=4096)
def phrasing(question: str, lang: str, context: Context) -> Phrasing:
    pairs = (pair.partition("=") for pair in language(lang).table("names").get("same_person", "").split())
    usual = {normalise(other): word for other, _, word in pairs}
    text = impersonal(question, lang, names(context))
    return Phrasing(TOKEN.sub(lambda word: usual.get(normalise(word[0]), word[0]), text), lang)


def _strange_names(one: Phrasing, other: Phrasing) -> int:
    """How many of the two name something that the other does not. "Germany" and "Alemania" are one name."""
    ours, theirs = ([name for name in a.names if not b.holds(name)] for a, b in ((one, other), (other, one)))
    if ours and theirs and one.lang != other.lang:
        first, second = sentence_encoder().embed([" ".join(ours), " ".join(theirs)])
        return 0 if first @ second >= TRANSLATED_NAME else 2
    return bool(ours) + bool(theirs)


def surface_features(one: Phrasing, other: Phrasing) -> Features | None:
    """None where the two differ in a figure, or each has a name of its own. No model may overrule that."""
    if one.exact != other.exact or (strange := _strange_names(one, other)) == 2:
        return None
    return {
        "bias": 1,
        "cosine": float(one.meaning @ other.meaning),
        "one_word_apart": one.lang == other.lang and one.words_apart(other) == other.words_apart(one) == 1,
        "across_languages": one.lang != other.lang,
        "strange_name": strange,
    }


def entailment_features(one: Phrasing, other: Phrasing, model: str) -> Features:
    judge = entailment_model(model).judge
    chances = np.clip([judge(a.text, b.text).entailment for a, b in ((one, other), (other, one))], 1 - _SURE, _SURE)
    weaker, stronger = sorted(np.log(chances / (1 - chances)).tolist())
    return {"weaker": weaker, "stronger": stronger}


@lru_cache(maxsize=4096)
def _log_odds(one: Phrasing, other: Phrasing, model: str) -> float:
    if not (features := surface_features(one, other)):
        return -math.inf
    if not model:
        return weighed(WEIGHTS["no entailment"], features)
    return weighed(WEIGHTS["all"], {**features, **entailment_features(one, other, model)})


def _likeliest(asked: Phrasing, known: Mapping[int, Phrasing], model: str) -> int | None:
    cosines = {index: float(other.meaning @ asked.meaning) for index, other in known.items()}
    nearest = [index for index in sorted(known, key=lambda index: -cosines[index]) if cosines[index] >= FARTHEST]
    odds = {index: _log_odds(asked, known[index], model) for index in nearest[:MOST_COMPARED]}
    return max((index for index in odds if odds[index] > 0), key=odds.__getitem__, default=None)


def same_as(asked: Phrasing, known: Sequence[Phrasing]) -> int | None:
    """The index of the known question that asks the same thing. With no local models, only the same words do."""
    for index, other in enumerate(known):
        if other.wording == asked.wording:
            return index
    short = {index: other for index, other in enumerate(known) if max(len(other.text), len(asked.text)) <= LONGEST}
    for model in dict.fromkeys([settings.ENTAILMENT_MODEL, ""]) if settings.LOCAL_MODELS else ():
        with suppress(SetupError):  # a model cannot be loaded, and `doctor` says why
            return _likeliest(asked, short, model)
    return None
