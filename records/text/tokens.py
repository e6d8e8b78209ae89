"""Text as a row of tokens, and the phrase patterns that the language files list.

In a pattern, `a|b` is either word, `a_b` is two words as one choice, `(a)` is optional, `*` stands for any letters,
`#` for a number, `^` and `$` for the ends of the text, and `~` for up to four words within a clause.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import regex

from records.languages import language, languages
from records.text.mentions import affixes, unspaced
from records.text.words import normalise, stop_words

_TOKEN = regex.compile(
    rf"[{unspaced()}]|\p{{Latin}}[\p{{Latin}}\p{{M}}\u00ad]*(?:\+\+|#(?!\d))?"
    rf"|(?:(?![{unspaced()}\p{{Latin}}])[\p{{L}}\p{{M}}\u200d])+"
    r"|\d+(?:[.,٫٬]\d+|(?<=(?<!\d)\d{1,3})[،'’]\d{3}(?!\d))*|[\p{Sc}%٪％.,;:!?()|/—–\n،؛؟।。，、；：！？（）]"
)
_PUNCTUATION = str.maketrans("،、؛؟।。٪–", ",,;?..%—")
_UNSPACED = regex.compile(f"[{unspaced()}]")
_GAP_WORDS = 4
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


def _choice(written: str) -> str:
    parts = re.split(r"([*#_])", written)
    special = {"*": "[^ ]*", "#": r"\d[^ ]*", "_": " "}
    return "".join(
        special.get(part) or " ".join(re.escape(_fold(token)) for token in _TOKEN.findall(part)) for part in parts
    )


def _source(pattern: str, lang: str) -> str:
    prefixes = "|".join(affixes(lang, "prefixes"))
    reach = _GAP_WORDS * (1 if language(lang).table("text")["segmenter"] == "spaces" else 2)
    special = {"~": rf"(?:[^ ,;:.]+ ){{0,{reach}}}?", "^": "(?<=^ )", "$": r"(?=(?:\W )*$)"}
    source = ""
    for slot in pattern.split():
        choices = "|".join(map(_choice, sorted(slot.strip("()").split("|"), key=len, reverse=True)))
        word = f"(?:{prefixes})??(?:{choices}) " if prefixes else f"(?:{choices}) "
        source += special.get(slot) or (f"(?:{word})?" if slot.startswith("(") else word)
    return source


def compile_patterns(patterns: Iterable[str], lang: str) -> re.Pattern[str]:
    """One expression for all the patterns; where several start at one word, the one with most parts wins."""
    sources = [_source(pattern, lang) for pattern in sorted(patterns, key=lambda found: -len(found.split()))]
    return re.compile(f"(?<= )(?:{'|'.join(sources) or '(?!)'})")


def listed(lang: str, table: str, key: str) -> list[str]:
    """A list from a language file, which may write one of single choices as a string."""
    found = language(lang).table(table).get(key, [])
    return found.split() if isinstance(found, str) else list(found)


@cache
def word_set(lang: str, table: str, key: str) -> frozenset[str]:
    return frozenset(normalise(word) for word in listed(lang, table, key))


@cache
def _listed_patterns(lang: str, table: str, key: str) -> re.Pattern[str]:
    found = listed(lang, table, key)
    single = [pattern for pattern in found if " " not in pattern]
    return compile_patterns([*(p for p in found if " " in p), *(["|".join(single)] if single else [])], lang)


class Tokens:
    def __init__(self, text: str, lang: str) -> None:
        self.text, self.lang = text, lang
        self.tokens = [Token(found[0], _fold(found[0]), *found.span()) for found in _TOKEN.finditer(text)]
        self.folded = [token.folded for token in self.tokens]
        self._line = f" {' '.join(self.folded)} "
        self._found: dict[tuple[str, str, str], list[Span]] = {}

    def at(self, index: int) -> str:
        """The folded token; empty beyond either end."""
        return self.folded[index] if 0 <= index < len(self.folded) else ""

    def touches_previous(self, index: int) -> bool:
        return 0 < index < len(self.tokens) and self.tokens[index - 1].end == self.tokens[index].start

    def written(self, span: Span) -> str:
        return self.text[self.tokens[span[0]].start : self.tokens[span[1] - 1].end]

    def search(self, pattern: re.Pattern[str]) -> list[Span]:
        spans: list[Span] = []
        index, position = 0, 1
        for match in pattern.finditer(self._line):
            index += self._line.count(" ", position, match.start())
            position = match.start()
            spans.append((index, index + match[0].count(" ")))
        return spans

    def find(self, table: str, key: str, lang: str = "") -> list[Span]:
        """Where the patterns occur that a language, by default the text's own, lists under `table` and `key`."""
        which = (lang or self.lang, table, key)
        if which not in self._found:
            self._found[which] = self.search(_listed_patterns(*which))
        return self._found[which]

    def find_except(self, table: str, key: str, innocent: str) -> list[Span]:
        """The same, leaving out what overlaps a pattern of the list `innocent`."""
        spans = self.find(table, key)
        excused = covered(self.find(table, innocent)) if spans else set()
        return [span for span in spans if excused.isdisjoint(range(*span))]


def covered(spans: Iterable[Span]) -> set[int]:
    return {index for span in spans for index in range(*span)}


@cache
def _script_runs(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"\p{{{script}}}[\p{{{script}}}\p{{M}}]*")


def guess_language(text: str, expected: str) -> str:
    """The language that a text is in, by its script, small words and letters. `expected` wins a close call."""
    runs = {script: _script_runs(script).findall(text) for script in {found.script for found in languages().values()}}
    # Names and technical terms keep their Latin letters in every language, so capitalised ones say nothing.
    weight = {script: sum(len(run) for run in found if not run[0].isupper()) for script, found in runs.items()}
    weight = {script: size * (1 if script == "Latin" else 3) + bool(runs[script]) for script, size in weight.items()}
    script = max(sorted(weight), key=lambda name: (weight[name], name == language(expected).script))
    words = [_fold(run) for run in runs[script]]

    def likeness(code: str) -> float:
        small, telling = stop_words(code), word_set(code, "recognition", "words")
        letters = sum(map(text.count, language(code).table("recognition").get("letters", "")))
        return (
            sum((word in small) + (word in telling) for word in words)
            + min(letters, len(words) / 2)
            + 1.5 * (code == expected)
        )

    return max((code for code, found in languages().items() if found.script == script), key=likeness)
