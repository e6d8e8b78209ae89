"""A text as a row of tokens that remember their place, so that a check can point at what it found."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import regex

from records.languages import language
from records.text.patterns import phrases
from records.text.tokenizer import TOKEN, UNSPACED
from records.text.words import normalise

_PUNCTUATION = str.maketrans("،、؛؟।。٪–", ",,;?..%—")
_UNSPACED = regex.compile(UNSPACED)
Span = tuple[int, int]  # the first token and the one after the last


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a number, a punctuation mark, or one character of a script without spaces."""

    text: str
    folded: str
    start: int
    end: int


@lru_cache(maxsize=30_000)
def _fold(text: str) -> str:
    return normalise(text).replace(" ", "").translate(_PUNCTUATION) or "|"


@lru_cache(maxsize=30_000)
def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.match(text))


def listed(lang: str, table: str, key: str) -> list[str]:
    """The entries of a key that holds words: a list, or a string of them between spaces."""
    found = language(lang).table(table).get(key, [])
    return found.split() if isinstance(found, str) else list(found)


@cache
def word_set(lang: str, table: str, key: str) -> frozenset[str]:
    return frozenset(normalise(word) for word in listed(lang, table, key))


class Tokens:
    def __init__(self, text: str, lang: str) -> None:
        self.text, self.lang = text, lang
        self.tokens = [Token(found[0], _fold(found[0]), *found.span()) for found in TOKEN.finditer(text)]
        self.folded = [token.folded for token in self.tokens]
        self._found: dict[tuple[str, str, str], list[Span]] = {}

    def at(self, index: int) -> str:
        """The folded token; empty beyond either end."""
        return self.folded[index] if 0 <= index < len(self.folded) else ""

    def touches_previous(self, index: int) -> bool:
        return 0 < index < len(self.tokens) and self.tokens[index - 1].end == self.tokens[index].start

    def written(self, span: Span) -> str:
        return self.text[self.tokens[span[0]].start : self.tokens[span[1] - 1].end]

    @cached_property
    def _line(self) -> tuple[str, list[int]]:
        """The form that patterns are matched against, and where in it each token starts."""
        line, starts, was_unspaced = "", [], False
        for token in self.folded:
            unspaced = is_unspaced(token)
            line += "" if unspaced and was_unspaced else " "
            starts.append(len(line))
            line += token
            was_unspaced = unspaced
        return f"{line} ", starts

    def search(self, pattern: re.Pattern[str]) -> list[Span]:
        """Where an expression from records.text.patterns matches."""
        (line, starts), spans, position = self._line, [], 0
        while match := pattern.search(line, position):
            # A match may take a space on either side, and the next match needs the one after it.
            start, end = match.start() + match[0].startswith(" "), match.end() - match[0].endswith(" ")
            if start < end:
                spans.append((bisect_right(starts, start) - 1, bisect_left(starts, end)))
            position = max(end, match.start() + 1)
        return spans

    def find(self, table: str, key: str, lang: str = "") -> list[Span]:
        """Where the patterns occur that a language, by default the text's own, lists under `table` and `key`."""
        which = (lang or self.lang, table, key)
        if which not in self._found:
            self._found[which] = self.search(phrases(*which))
        return self._found[which]

    def find_except(self, table: str, key: str, innocent: str) -> list[Span]:
        """The same, leaving out what overlaps a pattern of the list `innocent`."""
        spans = self.find(table, key)
        excused = covered(self.find(table, innocent)) if spans else set()
        return [span for span in spans if excused.isdisjoint(range(*span))]


def covered(spans: Iterable[Span]) -> set[int]:
    return {index for span in spans for index in range(*span)}
