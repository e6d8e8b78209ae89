"""The example questions of the language files, and the words that they use."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import regex

from records.languages import language, languages
from records.text.words import normalise, stop_words, words

_RUN = regex.compile(r"\p{Han}|[[\p{L}\p{M}]--\p{Han}]+", regex.V1)
_INFLECTED = regex.compile(r"\{\w+\}|\[[^\]]*\]|(?<=\w)\([^()]*\)|\b\w{1,3}\b")  # not words, or too short to tell


def examples(lang: str) -> Iterator[tuple[str, str]]:
    """Each example question with its label."""
    for label, lines in language(lang).table("examples").items():
        yield from ((label, line.strip()) for line in lines.splitlines() if line.strip())


def letter_runs(normalised: str) -> list[str]:
    """Words, and single Chinese characters: no dictionary is needed to find them."""
    return _RUN.findall(normalised)


def _rules(lang: str) -> Iterator[str]:
    for table in ("refusals", "overviews", "follow_ups"):
        yield from (_INFLECTED.sub(" ", patterns) for patterns in language(lang).table(table).values())


@cache
def word_counts(lang: str) -> Counter[str]:
    """How often the language's examples use each word. Its stop words and its patterns' words count too."""
    counts = Counter(letter_runs(normalise(" ".join(text for _, text in examples(lang)))))
    counts.update(set(letter_runs(normalise(" ".join(_rules(lang))))))
    counts.update(3 * letter_runs(" ".join(stop_words(lang))))
    return counts


@cache
def everyday_words() -> frozenset[str]:
    """Words that several examples of one language use, and that therefore name no record."""
    found: set[str] = set()
    for lang in languages():
        counts = Counter(words(" ".join(text for _, text in examples(lang))))
        found |= stop_words(lang) | {word for word, count in counts.items() if count > 1}
    return frozenset(found)
