"""Where a text names the owner: by any part of the name, in any of its spellings, with any of its endings."""

from functools import cache, lru_cache
from itertools import pairwise

import regex

from records.languages import FALLBACK, language, languages
from records.text.language_detection import word_counts
from records.text.sounds import sound
from records.text.tokens import Span, Tokens, is_unspaced
from records.text.words import languages_writing, normalise, stop_words

_BETWEEN_PARTS = regex.compile(r"[\s·・-]")
_HALF_SPACE = "\u200c"
_SHORTEST_PART = 2  # letters; one is an initial
_SHORTEST_STEM = 3  # letters, for a part to take endings
_UNSPACED_FULL_NAME = 3  # characters: one for the family, and two for the given name
_EVERYDAY_USES = 3  # a word that the example questions use this often is an everyday word


def _parts(name: str) -> list[str]:
    """O'Brien is a part, and so is Brien."""
    parts = []
    for written in _BETWEEN_PARTS.split(name):
        pieces = [piece for piece in Tokens(written, FALLBACK).folded if piece[0].isalpha()]
        parts += ["".join(pieces), *pieces]
    return [part for part in dict.fromkeys(parts) if len(part) >= _SHORTEST_PART]


def _inflections(part: str) -> set[str]:
    forms = {part}
    for lang in languages_writing(part):
        rules = language(lang).table("names")
        stems = {part, part.rstrip(normalise(rules.get("dropped_letters", "")))}
        endings = normalise(rules.get("endings", "")).split()
        forms |= {stem + ending for stem in stems for ending in endings if len(stem) >= _SHORTEST_STEM}
        forms |= {prefix + part for prefix in normalise(rules.get("prefixes", "")).split()}
    return forms


@cache
def _function_words() -> frozenset[str]:
    return frozenset().union(*map(stop_words, languages()))


def _typed_as_name(word: str, written: str, opens_text: bool) -> bool:
    """Visitors leave out capitals. "Will" and "Price" are names, but "will" and "price" are mostly not."""
    if word in _function_words():
        return written.istitle() and not opens_text
    everyday = any(word_counts(lang)[word] >= _EVERYDAY_USES for lang in languages_writing(word))
    return not (everyday and written.islower())


class OwnerName:
    def __init__(self, spellings: tuple[str, ...]) -> None:
        names = [_parts(name) for name in spellings]
        self._parts = {part for parts in names for part in parts}
        self._parts |= {part[1:] for part in self._parts if is_unspaced(part) and len(part) == _UNSPACED_FULL_NAME}
        fused = {first + second for parts in names for first, second in pairwise(parts) if not is_unspaced(first)}
        self.forms = frozenset(form for part in self._parts | fused for form in _inflections(part))
        self._beginnings = {form[:length] for form in self.forms for length in range(1, len(form) + 1)}

    def _end(self, text: Tokens, start: int) -> int | None:
        """Where the longest form that begins at a token ends."""
        found, letters, one_word = None, "", True
        for index in range(start, len(text.tokens)):
            letters += text.folded[index]
            if letters not in self._beginnings:
                break
            one_word &= index == start or _follows_half_space(text, index)
            # A part may be written as two words, but an ending that stands apart is a word of its own.
            if letters in (self.forms if one_word else self._parts):
                found = index + 1
        return found

    def find(self, text: Tokens, typed: bool = False) -> list[Span]:
        """Each part of the name in a text. It needs its capital, unless a visitor `typed` the text."""
        spans: list[Span] = []
        for start, token in enumerate(text.tokens):
            end = self._end(text, start)
            if not end or (spans and start < spans[-1][1]) or _follows_half_space(text, start):
                continue
            if typed and not is_unspaced(token.text):
                named = _typed_as_name("".join(text.folded[start:end]), token.text, opens_text=token.start == 0)
            else:
                named = not token.text.islower()
            if named:
                spans.append((start, end))
        return spans

    def parts_to_hear(self, lang: str) -> list[str]:
        """The parts of the name, where a language may write it otherwise than the site does.

        One spelling settles a script with capitals. Arabic and Persian share their letters, but not their spellings.
        """
        spelled = regex.search(rf"\p{{{language(lang).script}}}", "".join(self._parts))
        return [] if spelled and not language(lang).table("proper_names").get("caseless") else sorted(self._parts)

    def sounds_like(self, word: str) -> bool:
        """Whether a normalised word is a part of the name, in a script that the site does not spell it in."""
        return any(part.isascii() != word.isascii() and sound(word) == sound(part) for part in self._parts)


def _follows_half_space(text: Tokens, index: int) -> bool:
    return text.text.endswith(_HALF_SPACE, 0, text.tokens[index].start)


@lru_cache(maxsize=64)
def owner_name(spellings: tuple[str, ...]) -> OwnerName:
    return OwnerName(spellings)
