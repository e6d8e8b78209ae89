"""Whether a text holds a phrase, however either was typed or inflected."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

import regex

from records.languages import language
from records.text.tokenizer import UNSPACED
from records.text.words import languages_writing, normalise

_RUN = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:\+\+|#)?")
_GAP = r"[^\p{L}\p{M}\p{N}]{0,3}"
_SHORTEST_HALF = 3  # letters; "lawsuit" may be typed as "law suit", but "met a" is not Meta
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_SUBSCRIBER_DIGITS = 9  # a phone number is the same with a country code, a leading zero or neither


@cache
def affixes(lang: str, kind: str) -> tuple[str, ...]:
    """A language's `prefixes`, `endings`, or the endings `replaced` by others; the longest first."""
    listed = normalise(language(lang).table("affixes").get(kind, "")).split()
    return tuple(sorted(listed, key=len, reverse=True))


def unspaced() -> str:
    """The inside of a character class for the scripts that put no space between words."""
    return UNSPACED[1:-1]


def _affixes_of(word: str, kind: str) -> list[str]:
    return [affix for lang in languages_writing(word) for affix in affixes(lang, kind)]


def _replaced_ending(word: str) -> str:
    return next((end for end in _affixes_of(word, "replaced") if word.endswith(end) and word[2 : -len(end)]), "")


def _inflected(word: str) -> str:
    replaced = _replaced_ending(word)
    root = word.removesuffix(replaced)
    pattern = regex.escape(root[0])
    for position, pair in enumerate(map("".join, pairwise(root)), 1):
        if regex.search(rf"[\d{unspaced()}]", pair):
            pattern += _GAP
        else:
            pattern += "[ -]?" if _SHORTEST_HALF <= position <= len(word) - _SHORTEST_HALF else "-?"
        pattern += regex.escape(pair[1])
    if len(word) == 1 and word.isascii() and word.isalpha():
        return pattern + r"(?!\+\+|#(?!\d))"  # C is neither C++ nor C#
    return f"{pattern}(?:{'|'.join([replaced, *_affixes_of(word, 'endings')])})?"


def _edge(character: str) -> str:
    """What may not touch a phrase that starts or ends with this character."""
    if character.isdigit():
        return r"\d"
    if regex.match(f"[+#{unspaced()}]", character):
        return r"(?!)"
    return rf"[^\W\d_{unspaced()}]"


@lru_cache(maxsize=2048)
def _pattern(phrase: str) -> regex.Pattern[str] | None:
    runs = _RUN.findall(normalise(phrase))
    if not runs:
        return None
    joined = "".join(runs)
    if joined.isdigit() and len(joined) >= _SUBSCRIBER_DIGITS:
        return regex.compile(_GAP.join(joined[-_SUBSCRIBER_DIGITS:]) + r"(?!\d)")
    prefixes = "|".join(_affixes_of(joined, "prefixes"))
    body = _GAP.join(map(_inflected, runs))
    return regex.compile(f"(?<!{_edge(joined[0])})(?:{prefixes})?{body}(?!{_edge(joined[-1])})")


@lru_cache(maxsize=2048)
def run_together(text: str) -> str:
    """Its letters and digits alone, normalised."""
    return _NO_LETTER.sub("", normalise(text))


@lru_cache(maxsize=2048)
def _core(phrase: str) -> str:
    """Letters that every match holds. Looking for them is many times quicker than trying the pattern."""
    roots = (run.removesuffix(_replaced_ending(run)) for run in _RUN.findall(normalise(phrase)))
    return max((run_together(root) for root in roots if not root.isdigit()), key=len, default="")


@lru_cache(maxsize=8)
def _forms(text: str) -> tuple[set[str], str]:
    # A half-space may stand for a space or for nothing.
    forms = {normalise(form) for form in {text, text.replace("\u200c", "")}}
    return forms, " ".join(_NO_LETTER.sub("", form) for form in forms)


def mentions(text: str, phrases: Iterable[str]) -> bool:
    """Whether any phrase stands in the text as whole words."""
    patterns = (_pattern(phrase) for phrase in phrases if _core(phrase) in _forms(text)[1])
    return any(pattern.search(form) for pattern in patterns if pattern for form in _forms(text)[0])
