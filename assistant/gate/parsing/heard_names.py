"""Whether a source has a name in another language or script, going by its sound."""

from functools import lru_cache

from assistant.gate.parsing.parsed_text import ParsedText
from records.text.sounds import alike, sound
from records.text.tokens import is_unspaced

_LONGEST_UNSPACED = 7  # characters of one name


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
