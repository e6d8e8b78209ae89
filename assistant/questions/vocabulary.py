"""The words that visitors use every day, going by the example questions of the language files."""

from collections import Counter
from functools import cache

from records.languages import languages
from records.text.language_detection import examples
from records.text.words import stop_words, words


@cache
def everyday_words() -> frozenset[str]:
    """Words that several examples of one language use, and that therefore name no record."""
    found: set[str] = set()
    for lang in languages():
        counts = Counter(words(" ".join(text for _, text in examples(lang))))
        found |= stop_words(lang) | {word for word, count in counts.items() if count > 1}
    return frozenset(found)
