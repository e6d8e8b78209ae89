"""Names across scripts, by their consonants: Marrowby, ماروبی, मैरोबी and Марроуби are all "mrp"."""

import re
from functools import lru_cache

from anyascii import anyascii

from assistant.gate.parsing.parsed_text import Reading
from records.text.tokens import is_unspaced

# Each script lacks some of these distinctions, and vowels, h, v, w and y come and go with the transcriber.
_LETTERS = str.maketrans("bfcgqdjz", "ppkkktss", "aeiouhvwy")
_PAIRS = re.compile(r"ph|t?ch|sch|c(?=[eiy])|ti(?=on)|t[sz]|d[jz]|x|m(?=[dtkgsj])")
_PAIR_SOUNDS = {"ph": "p", "x": "ks", "m": "n"}
_LONGEST_UNSPACED = 7


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    letters = re.sub("[^a-z]", "", anyascii(word).lower())
    if is_unspaced(word):
        letters = letters.replace("ng", "n").replace("x", "s").replace("q", "s").replace("r", "l")
    letters = _PAIRS.sub(lambda pair: _PAIR_SOUNDS.get(pair[0], "s"), letters)
    return re.sub(r"(.)\1+", r"\1", letters.translate(_LETTERS))


def _one_apart(first: str, second: str) -> bool:
    first, second = sorted([first, second], key=len)
    same = next(
        (index for index, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), len(first)
    )
    return second[same + 1 :] in (first[same:], first[same + 1 :])


def alike(first: str, second: str) -> bool:
    """Whether two words may be one name."""
    ours, theirs = sound(first), sound(second)
    if is_unspaced(first) or is_unspaced(second):
        ours, theirs = (re.sub("[lr]+", "l", found) for found in (ours, theirs))
    if ours == theirs:
        return bool(ours)
    return abs(len(ours) - len(theirs)) <= 1 and max(len(ours), len(theirs)) >= 4 and _one_apart(ours, theirs)


@lru_cache(maxsize=256)
def _spoken_words(text: Reading) -> dict[tuple[bool, int], set[str]]:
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


def heard_in(word: str, lang: str, text: Reading) -> bool:
    """Whether a text has the word by sound. That counts only between languages or scripts: Kohn is not Cohen."""
    size, spoken = len(sound(word)), _spoken_words(text)
    scripts = [not word.isascii()] if lang == text.lang else [True, False]
    kinds = ((latin, length) for latin in scripts for length in (size, size - 1, size + 1))
    return any(alike(word, other) for kind in kinds for other in spoken.get(kind, ()))
