"""The language that a question is typed in: naive Bayes over each language's examples and stop words."""

import math
from collections import Counter
from functools import cache, lru_cache

from assistant.questions.vocabulary import letter_runs, word_counts
from records.languages import language, languages
from records.text.words import languages_writing, stop_words

CLEAR_MARGIN = 4.0  # how much likelier than the page's language, as a natural logarithm
_WORDS_READ = 40
_UNSEEN = 0.25  # the share of a question's words that no example uses
_FOREIGN = 7.0  # no word counts for more than this against a language: it may be a name or a loan


def _trigrams(word: str) -> list[str]:
    padded = f"  {word} "
    return [padded[start : start + 3] for start in range(len(word) + 1)]


@cache
def _spelling_counts(lang: str) -> Counter[str]:
    grams = (gram for word in word_counts(lang) for gram in _trigrams(word))
    return Counter(part for gram in grams for part in (gram, f"{gram[:2]}*", gram[1:], f"{gram[1]}*", gram[2], "*"))


def _spelling_chance(word: str, lang: str) -> float:
    counts, chance = _spelling_counts(lang), 1.0
    for gram in _trigrams(word[:16]):
        letter = (counts[gram[2]] + 0.05) / (counts["*"] + 5)
        pair = (counts[gram[1:]] + 8 * letter) / (counts[f"{gram[1]}*"] + 8)
        chance *= (counts[gram] + 8 * pair) / (counts[f"{gram[:2]}*"] + 8)
    return chance


@cache
def _total(lang: str) -> int:
    return word_counts(lang).total()


@lru_cache(maxsize=20_000)
def _votes(word: str, candidates: tuple[str, ...]) -> tuple[float, ...]:
    scores = [
        math.log(word_counts(lang)[word] / _total(lang) + _UNSEEN * _spelling_chance(word, lang)) for lang in candidates
    ]
    # Spelling alone is weak evidence: most words that no example uses are names and technical terms.
    weight = 1.0 if any(word in word_counts(lang) for lang in candidates) else 0.4
    return tuple(weight * max(score - max(scores), -_FOREIGN) for score in scores)


@cache
def _romanised() -> tuple[str, ...]:
    return tuple(code for code, found in languages().items() if found.table("phrases").get("romanised"))


@lru_cache(maxsize=4096)
def _writers(letter: str) -> tuple[str, ...]:
    return tuple(languages_writing(letter))


def _grammar(run: list[str], candidates: tuple[str, ...]) -> int:
    return sum(any(word in stop_words(lang) for lang in candidates) for word in run)


def typed_language(text: str, page_lang: str) -> str:
    """The language of a spaced-out text when that is clear, else the page's."""
    by_script: dict[tuple[str, ...], list[str]] = {}
    for word in letter_runs(text)[:_WORDS_READ]:
        if _writers(word[0]):
            by_script.setdefault(_writers(word[0]), []).append(word)
    if not by_script:
        return page_lang
    # Latin names turn up in every script, so another script wins unless the Latin words carry the grammar.
    latin = _writers("a")
    candidates = max(by_script, key=lambda group: _grammar(by_script[group], group) + 1.5 * (group != latin))
    run = by_script[candidates]
    if candidates == latin:
        if language(page_lang).script != language(latin[0]).script and len(run) < 2:
            return page_lang
        candidates += _romanised()
    totals = dict(zip(candidates, map(sum, zip(*(_votes(word, candidates) for word in run), strict=True)), strict=True))
    best = max(totals, key=totals.__getitem__)
    if page_lang in totals:
        return best if totals[best] - totals[page_lang] >= CLEAR_MARGIN else page_lang
    # Latin words on a page in another script are a language only if some are everyday words, not just names.
    return best if candidates[0] not in latin or any(word_counts(best)[word] > 1 for word in run) else page_lang
