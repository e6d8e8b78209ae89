"""The words that visitors use every day, going by the example questions of the language files."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from records.languages import languages
from records.text.language_detection import example_frames
from records.text.words import stem, stop_words, words


@cache
def everyday_words() -> frozenset[str]:
    """Words that several examples of one language use, and that therefore name no record."""
    found: set[str] = set()
    for lang in languages():
        counts = Counter(words(example_frames(lang)))
        found |= stop_words(lang) | {word for word, count in counts.items() if count > 1}
    return frozenset(found)


@cache
def frame_words(lang: str) -> frozenset[str]:
    return frozenset(words(example_frames(lang))) | stop_words(lang)


@cache
def _stems_of(lang: str, operation: str) -> frozenset[str]:
    return frozenset(stem(word, lang) for word in words(example_frames(lang, operation)))


def foreign_words(frame: Iterable[str], lang: str, operation: str) -> list[str]:
    """The words that no example of the operation has. "Were any papers retracted?" asks for more than a list."""
    telling = (word for word in frame if word not in stop_words(lang) and not word.isdigit())
    return [word for word in telling if stem(word, lang) not in _stems_of(lang, operation)]
