"""Whether a source has a name in another language or script, going by its sound."""

from collections.abc import Iterator
from functools import lru_cache

from assistant.gate.parsing.parsed_text import ParsedText
from records.text.owner_name import OwnerName
from records.text.sounds import alike, sound
from records.text.tokens import Span, is_unspaced
from records.text.words import stop_words

_LONGEST_UNSPACED = 7  # characters of one name
_FEWEST_CONSONANTS = 3  # a shorter name is heard in ordinary words, so it counts only where a name is expected
_OPENING_TOKENS = 3


@lru_cache(maxsize=256)
def _spoken_words(text: ParsedText) -> dict[tuple[bool, int], set[str]]:
    """What may be a name in a text, by kind of script and number of consonants. It may be several tokens long."""
    found: dict[tuple[bool, int], set[str]] = {}
    for index, token in enumerate(text.tokens):
        longest = _LONGEST_UNSPACED if is_unspaced(token.text) else 1 if token.text[0].isupper() else 2
        for end in range(index + 1, index + longest + 1):
            if token.text.islower() or not text.at(end - 1)[:1].isalpha():
                break
            word = "".join(text.folded[index:end])
            found.setdefault((word.isascii(), len(sound(word))), set()).add(word)
    return found


def heard_in(word: str, lang: str, text: ParsedText) -> bool:
    """Whether a text has the word by sound. That counts only between languages or scripts: Kohn is not Cohen."""
    size, spoken = len(sound(word)), _spoken_words(text)
    scripts = [not word.isascii()] if lang == text.lang else [True, False]
    kinds = ((latin, length) for latin in scripts for length in (size, size - 1, size + 1))
    return any(alike(word, other) for kind in kinds for other in spoken.get(kind, ()))


def _possible_names(text: ParsedText, start: int) -> Iterator[Span]:
    """The longest first. A name may be written as two words, and in Chinese it is several characters."""
    longest, shortest = (_LONGEST_UNSPACED, 2) if is_unspaced(text.at(start)) else (2, 1)
    if text.at(start) in stop_words(text.lang):
        return
    for end in range(min(start + longest, len(text.tokens)), start + shortest - 1, -1):
        if all(token.text[0].isalpha() and not token.text.islower() for token in text.tokens[start:end]):
            yield start, end


def heard_as_owner(text: ParsedText, name: OwnerName) -> list[Span]:
    """Where a text names the owner in a spelling that the site does not have."""
    parts = name.parts_to_hear(text.lang)
    spans: list[Span] = []
    for start in range(len(text.tokens) if parts else 0):
        after_name = bool(spans) and start - spans[-1][1] <= 1
        expected = start < _OPENING_TOKENS or after_name or text.tokens[start].text.istitle()
        for span in _possible_names(text, start) if not spans or start >= spans[-1][1] else ():
            word = "".join(text.folded[slice(*span)])
            heard = sound(word)
            near = expected and (span[1] - span[0] == 1 or is_unspaced(word))
            ends_on_it = span[1] - span[0] == 1 or is_unspaced(word) or bool(sound(text.at(span[1] - 1)))
            same = any(alike(word, part) if near else heard == sound(part) for part in parts)
            if same and ends_on_it and not word.isascii() and (expected or len(heard) >= _FEWEST_CONSONANTS):
                spans.append(span)
                break
    return spans
