"""The classifier that names a question's intent. It sees no subject, so its examples carry over to any site."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from assistant.questions import classifier, periods, regression, tech_names
from assistant.questions import phrasing as phrasing_module
from assistant.questions.phrasing import SUBJECT, Phrasing, Word, labelled_requests, phrasing
from assistant.questions.refusal import CATEGORIES
from assistant.questions.routing import TOPICS
from records.languages import FALLBACK, language, languages
from records.text.language_detection import examples
from records.text.patterns import OWNER, spaced

OTHER, REFUSED = "other", "refused"
_BORROWED = {"work": OTHER, "world": OTHER} | dict.fromkeys(TOPICS, "list")
# Subjects that no site is assumed to know, for the examples to be read with.
_STRANGERS = (
    *("figma", "siemens", "revit", "kanban", "zendesk", "unilever", "solidworks", "hubspot", "catia", "deloitte"),
    *("webflow", "stata", "morgan stanley", "general motors", "premiere pro", "crisis communications", "red cross"),
    *("six sigma", "water treatment", "acme holdings"),
)
_AS_STRANGER = 0.5  # the share of examples whose subject is one of those
_FORGOTTEN = 0.3  # how often a word that only one example uses is hidden, as a visitor's new word would be
_CUE_SCALE = 2  # hints say more of an intent than cues do of a refusal
_NEARLY_AN_EXAMPLE = 90  # per cent alike; with no local model, only such a question is understood
_CUES = (("request_words", "first"), ("request_words", "latest"), ("request_words", "here"), ("owner", "mention"))


def _read(text: str, lang: str) -> Phrasing:
    marked = spaced(text.replace(OWNER, " xownerx ")).replace("xownerx", OWNER)
    return phrasing(marked, lang, {SUBJECT}, date.today())


def _seen(phrased: Phrasing, lang: str) -> classifier.Seen:
    meaning = classifier.plain(phrased.unnamed.replace(OWNER, language(lang).table("names")["pronoun"]), lang)
    keys = [*_CUES, *(("kinds", kind) for kind in language(FALLBACK).table("kinds"))]
    keys += [("hints", key) for key in language(FALLBACK).table("hints")]
    shape = [SUBJECT in phrased.frame.split(), phrased.period is not None, phrased.unknown > 1, phrased.unknown > 3]
    cues = np.concatenate([classifier.cues(meaning, lang, keys), shape], dtype=np.float32) * _CUE_SCALE
    return classifier.Seen(meaning, phrased.frame, cues)


def _examples(borrowed: Mapping[str, str]) -> Iterator[tuple[classifier.Seen, str]]:
    for lang in languages():
        own = [(label, _read(text, lang)) for label, text in labelled_requests(lang)]
        uses = Counter(word.text for _, phrased in own for word in phrased.words)
        for label, phrased in own:
            chance = random.Random(phrased.unnamed)
            stranger = chance.choice(_STRANGERS).split() if chance.random() < _AS_STRANGER else []
            varied: list[Word] = []
            for word in phrased.words:
                if word.text == SUBJECT:
                    varied += [Word(part, "unknown") for part in stranger] or [word]
                else:
                    forgotten = uses[word.text] == 1 and chance.random() < _FORGOTTEN
                    varied.append(Word(word.text, "unknown") if forgotten else word)
            yield _seen(Phrasing(tuple(varied), phrased.period), lang), label
        for label, text in examples(lang):
            if label in borrowed:
                yield _seen(_read(text, lang), lang), borrowed[label]


def _recipe() -> object:
    tables = [
        "requests",
        "examples",
        "request_words",
        "hints",
        "kinds",
        "fields",
        "overviews",
        "phrases",
        "owner",
        "text",
    ]
    modules = (__file__, phrasing_module.__file__, periods.__file__, tech_names.__file__)
    rules = [language(lang).table(table) for lang in languages() for table in tables]
    return rules, [Path(module).read_bytes() for module in modules]


MODEL = classifier.Model("requests", lambda: _examples(_BORROWED), _recipe)
# Apart, because with its subject masked "is she a mum?" is "is she an architect?", and would blur that intent.
SECOND_OPINION = classifier.Model("refusals", lambda: _examples(dict.fromkeys(CATEGORIES, REFUSED)), _recipe)


@cache
def _frames(lang: str) -> dict[str, str]:
    return {_read(text, lang).frame: label for label, text in labelled_requests(lang)}


def intent_beliefs(phrased: Phrasing, lang: str, classify: bool) -> Mapping[str, float]:
    """The probability of each intent."""
    weights: regression.Weights | None = classifier.loaded(MODEL) if classify else None
    if weights:
        return classifier.predicted(weights, _seen(phrased, lang))
    close = process.extractOne(phrased.frame, list(_frames(lang)), scorer=fuzz.ratio, score_cutoff=_NEARLY_AN_EXAMPLE)
    return {_frames(lang)[close[0]]: close[1] / 100} if close else {}


def suspicion(phrased: Phrasing, lang: str) -> float:
    """How far the question is more like those that are refused than like any request."""
    weights = classifier.loaded(SECOND_OPINION)
    return classifier.predicted(weights, _seen(phrased, lang)).get(REFUSED, 1) if weights else 1
