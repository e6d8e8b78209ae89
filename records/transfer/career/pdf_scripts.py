"""Words as Arabic, Persian and Hindi are read. A PDF holds them as they are drawn."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, chain, groupby, pairwise
from typing import NamedTuple

import regex

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=AL}\p{Bidi_Class=R}]")
_LEFT_TO_RIGHT = regex.compile(r"[#+]*+\d*+\p{Latin}(?:[\p{Latin}\d .,'’@/:_+#&-]*[\p{Latin}\d])?|\d(?:[./:,٫٬]?\d)*+")
_BRACKET = regex.compile(r"(?P<opens>[()])(?=\w)|(?<=\S)[()]")
NARROW_SPACE, WIDE_SPACE = 0.1, 0.22  # in font sizes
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

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


Word = list[Character]


def is_right_to_left(text: str) -> bool:
    return bool(_RIGHT_TO_LEFT.search(text))


def drawn_spaces(characters: list[Character]) -> list[float]:
    """The middle of each, from the left."""
    return sorted(one.middle for one in characters if one.text == " " and one.right > one.left)


def _is_parted(spaces: list[float], one: Character, other: Character) -> bool:
    return bisect(spaces, one.middle) != bisect(spaces, other.middle)


def _lines(characters: list[Character]) -> Iterator[list[Character]]:
    line: list[Character] = []
    last = None
    for one in characters:
        if one.text != " ":
            if last and abs(one.baseline - last.baseline) > max(one.size, last.size) * 0.55:
                yield line
                line = []
            last = one
        line.append(one)
    yield line


def as_drawn(characters: list[Character]) -> Iterator[Character]:
    """From the left, where a line's spaces are drawn too. pdfium shuffles the words of a line that mixes directions."""
    if not is_right_to_left("".join(one.text for one in characters)):
        yield from characters
        return
    for line in _lines(characters):
        drawn = sorted((one for one in line if one.text != " " or one.right > one.left), key=lambda one: one.middle)
        if not drawn_spaces(line):
            yield from line
            continue
        for before, one in pairwise([drawn[0], *drawn]):
            yield from [Character(" ")] * (one.left - before.right > one.size * WIDE_SPACE > 0)
            yield one


def _from_the_right(letters: list[Character], count: int, spaces: list[float]) -> list[Character]:
    """Where no `spaces` were drawn, pdfium knows their `count`, and the widest gaps tell where they are."""
    # The letters of a ligature share a place. Lam comes first, and Latin ones are turned back later.
    ordered = [one for one in letters if is_right_to_left(one.text)]
    ordered += [one for one in reversed(letters) if not is_right_to_left(one.text)]
    ordered.sort(key=lambda one: (-round(2 * one.middle, 1), one.text != "ل"))
    edges = accumulate((one.left for one in ordered), min)
    gaps = [(edge - one.right) / one.size for edge, one in zip(edges, ordered[1:], strict=False)]
    guessed = count - len(spaces)
    narrowest = min([*sorted(gaps, reverse=True)[: count if guessed > 0 else 0], WIDE_SPACE])
    spaced = (
        [Character(" "), one] if gap >= max(narrowest, NARROW_SPACE) or _is_parted(spaces, before, one) else [one]
        for gap, (before, one) in zip(gaps, pairwise(ordered), strict=True)
    )
    return [ordered[0], *chain.from_iterable(spaced)]


def words_in(characters: list[Character]) -> list[Word]:
    return [list(word) for is_space, word in groupby(characters, lambda one: one.text == " ") if not is_space]


def right_to_left(words: list[Word], spaces: list[float]) -> list[Word]:
    """By their places alone, since pdfium turns some words round and not others. Numbers and Latin text turn back."""
    letters = [one for word in words for one in word]
    if not is_right_to_left("".join(one.text for one in letters)):
        return words
    ordered = _from_the_right(letters, len(words) - 1, spaces)
    for stretch in _LEFT_TO_RIGHT.finditer("".join(one.text for one in ordered)):
        ordered[stretch.start() : stretch.end()] = ordered[stretch.start() : stretch.end()][::-1]
    # A bracket may come as it is drawn or as it is meant, so its place beside a word decides.
    for bracket in _BRACKET.finditer("".join(one.text for one in ordered)):
        ordered[bracket.start()] = ordered[bracket.start()]._replace(text="(" if bracket["opens"] else ")")
    return words_in(ordered)


def with_whole_syllables(words: list[Word], spaces: list[float]) -> list[Word]:
    """Browsers give a syllable the box of its first glyph alone, so its vowel sign looks like a space."""
    joined = words[:1]
    for word in words[1:]:
        *_earlier, letter, sign = [joined[-1][0], *joined[-1]]
        shares_a_box = abs((letter.right - letter.left) - (sign.right - sign.left)) < 0.25
        is_near = word[0].left - sign.right < _SIGN_WIDTHS.get(sign.text, -1) * sign.size
        if shares_a_box and is_near and not _is_parted(spaces, sign, word[0]):
            joined[-1] = joined[-1] + word
        else:
            joined.append(word)
    return joined
