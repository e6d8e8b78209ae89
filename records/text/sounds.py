"""Words across scripts, by their consonants: Marrowby, ماروبی, मैरोबी and Марроуби are all "mrp"."""

import re
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz.distance import Levenshtein

from records.text.tokens import is_unspaced

# Vowels, h, w and y come and go with the transcriber.
_STRICT_LETTERS = str.maketrans("cqz", "kks", "aeiouhwy")
# Each script also lacks some of these distinctions.
_LOOSE_LETTERS = _STRICT_LETTERS | str.maketrans("bfgdj", "ppkts", "v")
_LOOSE_PAIRS = re.compile(r"t?ch|sch|c(?=[eiy])|ti(?=on)|t[sz]|d[jz]|(?P<nasal>m(?=[dtkgsj]))")
_FEWEST_FOR_A_SLIP = 4  # consonants; shorter keys must be equal


@lru_cache(maxsize=20_000)
def sound(word: str, strict: bool = False) -> str:
    """A word's consonants. The `strict` key keeps apart those that only some scripts confuse, such as b and p."""
    letters = re.sub("[^a-z]", "", anyascii(word).lower())
    if is_unspaced(word):
        letters = letters.replace("ng", "n").replace("x", "s").replace("q", "s").replace("r", "l")
    if not strict:
        letters = _LOOSE_PAIRS.sub(lambda pair: "n" if pair["nasal"] else "s", letters)
    letters = letters.replace("ph", "f").replace("x", "ks").translate(_STRICT_LETTERS if strict else _LOOSE_LETTERS)
    return re.sub(r"(.)\1+", r"\1", letters)


def alike(first: str, second: str) -> bool:
    """Whether two words may be one name."""
    ours, theirs = sound(first), sound(second)
    if is_unspaced(first) or is_unspaced(second):
        ours, theirs = (re.sub("[lr]+", "l", found) for found in (ours, theirs))
    if ours == theirs:
        return bool(ours)
    return max(len(ours), len(theirs)) >= _FEWEST_FOR_A_SLIP and Levenshtein.distance(ours, theirs) <= 1
