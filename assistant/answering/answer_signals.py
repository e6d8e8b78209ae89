"""How well some quotations answer a query: what the local models think, and which of its words they account for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex
from django.conf import settings

from assistant.answering.candidates import Scene
from assistant.answering.replies import Quotation
from assistant.evidence.entailing import judgement
from assistant.evidence.score import coverage
from assistant.questions.parse import cut
from assistant.questions.periods import years_in
from assistant.questions.query import Query
from assistant.questions.topics import DISOWNED, topics
from assistant.turn import effort
from content.bm25 import spellings
from content.local_models.runtime import unit
from records.languages import language
from records.text.numbers import figures
from records.text.patterns import joined, phrases, spaced
from records.text.words import normalise, stop_words, terms

NOT_ENTAILED = -1  # set by hand, in log-odds
SUREST = 0.999  # a probability is held this far from 0 and 1, where its log-odds would be all noise
_NAME = regex.compile(r"(?<=[\p{L},] [“\"«]?)\p{Lu}\p{L}{2,}|\p{Lo}")  # a script without capitals may have one anywhere
_READ = 600  # characters of a reply


def says(text: str, lang: str, key: str) -> bool:
    return phrases(lang, "claims", key).search(joined(spaced(text), lang)) is not None


def _unaccounted(query: Query, scene: Scene, said: str, lang: str, record: int | None) -> dict[str, float]:
    """The subjects' words that the quotation lacks, that its whole record lacks, and that the whole site lacks."""
    asked = [word for subject in query.wanted for word in subject.words if word not in stop_words(query.lang)]
    if not asked:
        return {}
    there = set(terms(said, lang))
    lacking = [word for word in asked if there.isdisjoint(spellings(word))]
    holders = [{line.entry.record.pk for line, _ in scene.index.places(word)} for word in lacking]
    return {
        "lacking": len(lacking),
        "lacking_share": len(lacking) / len(asked),
        "lacking_in_record": sum(record not in held for held in holders),
        "lacking_on_site": sum(not held for held in holders),
    }


def _alignment(query: Query, said: str, lang: str) -> dict[str, float]:
    """Each word of the subjects is matched by meaning with the nearest word of the quotation, in any language."""
    question, answer = (cut(*pair, bool(settings.LOCAL_MODELS)) for pair in ((query.text, query.lang), (said, lang)))
    if question.vectors is None or answer.vectors is None:
        return {}
    closest = (unit(question.vectors) @ unit(answer.vectors).T).max(axis=1)
    subjects = normalise(" ".join(subject.text for subject in query.wanted))
    telling = [
        at
        for at, word in enumerate(question.words)
        if word.text in subjects and word.text not in stop_words(query.lang)
    ]
    whole = float(unit(question.vectors.mean(axis=0)) @ unit(answer.vectors.mean(axis=0)))
    of_subjects = (
        {"worst_word": float(closest[telling].min()), "mean_word": float(np.mean(closest[telling]))} if telling else {}
    )
    return {"closeness": whole, **of_subjects}


def _of_the_right_type(query: Query, said: str, lang: str) -> dict[str, float]:
    """ "How many" needs a figure, "when" a year, "why" a cause, and "which" a name that the question lacks."""
    asked = (
        query.hints - {"why"}
        | {query.operation}
        | ({"why"} if query.beliefs.get("operation:reason", 0) > 0.5 else set())
    )
    wants = {
        ("how_many", "how_long", "length"): lambda: figures(said, lang),
        ("when",): lambda: years_in(normalise(said), lang),
        ("why",): lambda: says(said, lang, "cause"),
        ("name",): lambda: any(normalise(name) not in normalise(query.text) for name in _NAME.findall(said)),
    }
    met = [bool(holds()) for hints, holds in wants.items() if not asked.isdisjoint(hints)]
    named = years_in(normalise(said), lang)
    dated = {"in_period": bool(named and query.period.overlaps(named.first, named.last))} if query.period else {}
    return {**({"right_type": min(met)} if met else {}), **dated}


def asks_of_experience(query: Query) -> bool:
    return bool(query.wanted) and (query.operation == "has" or query.beliefs.get("operation:has", 0) > 0.5)


def _hypothesis(query: Query) -> str:
    """As a question, it asks whether the text has all that it speaks of. As a claim, whether the owner did it."""
    if not asks_of_experience(query):
        return query.text
    return language(query.lang).phrase("probes", "experience").format(words=" ".join(one.text for one in query.wanted))


def _entailed(said: str, query: Query, scene: Scene) -> dict[str, float]:
    """In log-odds. Empty if the turn cannot afford the model."""
    if not (scene.effort.affords(effort.JUDGING) and (found := judgement(said, _hypothesis(query)))):
        return {}
    chances = np.clip([found.entailment, found.contradiction], 1 - SUREST, SUREST)
    return dict(zip(("entailment", "contradiction"), np.log(chances / (1 - chances)).tolist(), strict=True))


def judged(query: Query, scene: Scene, quotations: Sequence[Quotation]) -> dict[str, float]:
    """Of what is quoted from the first passage. What leads up to it may hold the rest of the question."""
    source = quotations[0].passage.source
    said = " ".join(one.words for one in quotations if one.passage == quotations[0].passage)[:_READ]
    lang, entry = source.lang, scene.records.by_id.get(source.record)
    titled = said if source.part == "card" else f"{source.title}. {said}"
    told = topics(said, lang, bool(settings.LOCAL_MODELS))
    signals = {
        "coverage": coverage(query.text, query.lang, titled, lang),
        "other_language": lang != query.lang,
        "speaks": bool(entry and entry.speaks),
        "card": source.part == "card",
        "length": len(said),
        "wants_name": "name" in query.hints,
        "wants_figure": "how_many" in query.hints,
        "quoted": len(quotations),
        "denies": says(said, lang, "negation"),
        "personal": max(chance for topic, chance in told.items() if topic != DISOWNED),
        "disowned": told[DISOWNED] * asks_of_experience(query),
        "on_a_page": source.doc.startswith("pages/"),
        "on_topic": sum(
            chance * query.beliefs.get(f"kind:{topic}", query.beliefs.get(f"operation:{topic}", 0))
            for topic, chance in told.items()
        ),
        **_unaccounted(query, scene, f"{titled} {source.about} {source.section}", lang, source.record),
        **_alignment(query, said, lang),
        **_of_the_right_type(query, said, lang),
    }
    signals |= _entailed(titled, query, scene)
    start, end = quotations[0].span
    if signals.get("entailment", 0) < NOT_ENTAILED and start:
        led_up_to = f"{source.title}. {replace(quotations[0], span=(0, end)).words}"[-_READ:]
        if coverage(query.text, query.lang, led_up_to, lang) > signals["coverage"]:
            signals["in_context"] = _entailed(led_up_to, query, scene).get("entailment", NOT_ENTAILED - 1)
    return signals
