"""Words as Arabic, Persian and Hindi are read. A PDF holds them as they are drawn."""

from itertools import accumulate, chain, groupby
from typing import NamedTuple

import regex

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=AL}\p{Bidi_Class=R}]")
_LEFT_TO_RIGHT = regex.compile(r"[#+]*+\d*+\p{Latin}(?:[\p{Latin}\d .@/:_+#&-]*[\p{Latin}\d])?|\d(?:[./:,٫٬]?\d)*+")
NARROW_SPACE, WIDE_SPACE = 0.1, 0.26  # in font sizes
# In font sizes: what a cluster's box leaves out, with half a space. The sign is drawn before or after its letter.
_SIGN_WIDTHS = {"ि": 0.32, **dict.fromkeys("ाीोौॉ", 0.4)}


class Character(NamedTuple):
    text: str
    left: float = 0
    right: float = 0
    baseline: float = 0
    size: float = 0
    font: str = ""
    colour: int = 0


Word = list[Character]


def _from_the_right(letters: list[Character], spaces: int) -> list[Character]:
    """pdfium knows how many spaces there are, and the widest gaps tell where. In a ligature, lam comes first."""
    ordered = sorted(letters, key=lambda one: (-round(one.left + one.right, 1), one.text != "ل"))
    edges = accumulate((one.left for one in ordered), min)
    gaps = [(edge - one.right) / one.size for edge, one in zip(edges, ordered[1:], strict=False)]
    narrowest = min([*sorted(gaps, reverse=True)[:spaces], WIDE_SPACE])
    spaced = (
        [Character(" "), one] if gap >= max(narrowest, NARROW_SPACE) else [one]
        for gap, one in zip(gaps, ordered[1:], strict=True)
    )
    return [ordered[0], *chain.from_iterable(spaced)]


def words_in(characters: list[Character]) -> list[Word]:
    return [list(word) for is_space, word in groupby(characters, lambda one: one.text == " ") if not is_space]


def right_to_left(words: list[Word]) -> list[Word]:
    """By their places alone, since pdfium turns some words round and not others. Numbers and Latin text turn back."""
    letters = [one for word in words for one in word]
    if not _RIGHT_TO_LEFT.search("".join(one.text for one in letters)):
        return words
    ordered = _from_the_right(letters, len(words) - 1)
    for stretch in _LEFT_TO_RIGHT.finditer("".join(one.text for one in ordered)):
        ordered[stretch.start() : stretch.end()] = ordered[stretch.start() : stretch.end()][::-1]
    return words_in(ordered)


def with_whole_syllables(words: list[Word]) -> list[Word]:
    """Browsers give a syllable the box of its first glyph alone, so its vowel sign looks like a space."""
    joined = words[:1]
    for word in words[1:]:
        *_earlier, letter, sign = [joined[-1][0], *joined[-1]]
        shares_a_box = abs((letter.right - letter.left) - (sign.right - sign.left)) < 0.25
        if shares_a_box and word[0].left - sign.right < _SIGN_WIDTHS.get(sign.text, -1) * sign.size:
            joined[-1] = joined[-1] + word
        else:
            joined.append(word)
    return joined
