"""A PDF's characters as fragments: runs of words on one baseline, with no wide gap among them."""

import statistics
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import regex

from records.transfer.career.lines import Run, Style
from records.transfer.career.pdf_scripts import (
    Character,
    Word,
    as_drawn,
    drawn_spaces,
    right_to_left,
    with_whole_syllables,
    words_in,
)

WIDE_GAP = 0.9  # in font sizes: more than a justified line leaves between words
TAB_GAP = 0.45
_BOLD = regex.compile(r"bold|black|heavy|demi|medi(?!um)|^(?:cm|sf|ec)\w{0,2}(?:bx|sx)|^cmb|[-,]bd?$|tb$", regex.I)
_ITALIC = regex.compile(r"ital|obli|slant|[-,]\w*it$|^(?:cm|sf|ec)\w{0,2}(?:ti|sl|si)\d", regex.I)
_ICONS = regex.compile(r"awesome|icon(?!d)|marvo|dings|dingbat|wasy|emoji", regex.I)
# Ligatures, the joined forms of Arabic letters, and the radicals that some fonts give for Chinese characters.
_GLYPH_FORMS = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\u2e80-\u2fdf]")
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚˘", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a\u0306", strict=True))


@dataclass(frozen=True, eq=False)
class Fragment:
    runs: tuple[Run, ...]
    left: float
    right: float
    baseline: float
    size: float
    depth: float = 0  # from its first baseline to its last, if it was wrapped

    @cached_property
    def text(self) -> str:
        return "".join(text for text, _style in self.runs)

    @property
    def style(self) -> Style:
        return next((style for text, style in self.runs if any(map(str.isalnum, text))), self.runs[0][1])


@cache
def _style(font: str, size: float, colour: int) -> Style:
    return Style(round(size * 2) / 2, bool(_BOLD.search(font)), bool(_ITALIC.search(font)), f"{font} {colour:x}")


@cache
def _is_icon(font: str) -> bool:
    return bool(_ICONS.search(font))


def _spelled(word: Word) -> str:
    """TeX's older fonts draw an accent as a character of its own, over its letter."""
    letters = [one.text for one in word]
    for index, one in enumerate(word):
        if one.text in _ACCENTS and word[1:]:
            near = (at for at in range(len(word)) if at != index)
            under = min(near, key=lambda at: abs(word[at].left + word[at].right - one.left - one.right))
            if word[under].left < (one.left + one.right) / 2 < word[under].right:
                letters[index], letters[under] = "", letters[under].replace("ı", "i") + _ACCENTS[one.text]
    text = "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _GLYPH_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    return unicodedata.normalize("NFC", regex.sub("[\x02\ufffe‐‑]", "-", text))


def _unspaced(words: list[Word]) -> list[Word]:
    """In letter-spaced text, only the wider gaps part words."""
    letters = [one for word in words for one in word]
    gaps = [after.left - before.right for before, after in pairwise(letters)]
    cased = sum(one.text.lower() != one.text.upper() for one in letters)
    if (
        cased < max(4, len(letters) / 2)
        or len(words) < 2
        or (usual := statistics.median(gaps)) < letters[0].size * 0.06
    ):
        return words
    joined, widest = [[letters[0]]], usual + letters[0].size * 0.15
    for letter, gap in zip(letters[1:], gaps, strict=True):
        joined += [[]] * (gap > widest)
        joined[-1].append(letter)
    return joined


def _fragment(characters: list[Character]) -> Fragment:
    words, spaces = words_in(characters), drawn_spaces(characters)
    runs = []
    for word in right_to_left(with_whole_syllables(_unspaced(words), spaces), spaces):
        # A word keeps one look, whether its first letters are coloured or are full capitals among small ones.
        first = next((one for one in word if one.text.isalnum()), word[0])
        runs.append((_spelled(word) + " ", _style(first.font, max(one.size for one in word), first.colour)))
    drawn = [one for word in words for one in word]
    main = sorted(drawn, key=lambda one: (one.text.isalnum(), one.size))[-1 - len(drawn) // 3]
    left, right = min(one.left for one in drawn), max(one.right for one in drawn)
    return Fragment((*runs[:-1], (runs[-1][0][:-1], runs[-1][1])), left, right, main.baseline, main.size)


def _runs(characters: list[Character], stops: Collection[int]) -> Iterator[list[Character]]:
    held: list[Character] = []
    left = right = 0.0
    for one in characters:
        if one.text == " ":
            held += [one] * bool(held)
            continue
        one = one._replace(text="•") if _is_icon(one.font) or unicodedata.category(one.text) == "Co" else one
        if held:
            size = max(one.size, held[0].size)
            apart = max(one.left - right, left - one.right) > size * (TAB_GAP if round(one.left) in stops else WIDE_GAP)
            if apart or abs(one.baseline - held[0].baseline) > size * 0.55:
                yield held
                held = []
        left, right = (min(left, one.left), max(right, one.right)) if held else (one.left, one.right)
        held.append(one)
    if held:
        yield held


def fragments(characters: list[Character]) -> list[Fragment]:
    """Where many of them begin, as a column's lines do, a smaller gap begins one too."""
    characters = list(as_drawn(characters))
    edges = Counter(round(run[0].left) for run in _runs(characters, ()))
    return [_fragment(run) for run in _runs(characters, {edge for edge, count in edges.items() if count > 3})]
