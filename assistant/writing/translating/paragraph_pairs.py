"""A field as paragraphs, and which paragraphs of a translation stand for which of its original."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from records.text import maths
from records.text.markdown_plain import plain
from records.text.markdown_visible import block_starts, visible
from records.text.words import ascii_digits

Value = str | list[str]  # of a text's field
_MARKDOWN_FIELDS = ("summary", "body")
_WORDLESS = ("fence", "code_block", "hr", "definition", *maths.BLOCKS)
# How many paragraphs of the original may go with how many of the translation, and what each pairing costs.
_PAIRINGS = {(1, 1): 0.0, (1, 2): 1.0, (2, 1): 1.0, (1, 0): 1.5, (1, 3): 2.0, (3, 1): 2.0}
_OTHER_KIND, _OTHER_FIGURES = 2.0, 0.7  # further costs
_SLACK = 12  # characters added to each length, since short paragraphs vary most
_DRIFT = 10  # paragraphs by which the two may be out of step, beyond the difference in their number


@dataclass(frozen=True)
class Paragraph:
    """Or a heading, a list's item, a table, a block of code or a tag."""

    text: str
    kind: str = ""
    gap: str = "\n\n"  # what follows it

    @cached_property
    def has_prose(self) -> bool:
        return self.kind not in _WORDLESS and any(map(str.isalpha, plain(self.text)))

    @cached_property
    def digits(self) -> frozenset[str]:
        return frozenset(regex.findall("[0-9]+", ascii_digits(self.text)))


Run = tuple[Paragraph, ...]


def paragraphs(field: str, value: Value) -> Run:
    """Without what readers are not shown, such as comments."""
    if isinstance(value, list):
        return tuple(Paragraph(shown) for item in value if (shown := visible(item, blank="").strip()))
    if field not in _MARKDOWN_FIELDS:
        return (Paragraph(value),) if value else ()
    shown, found = visible(value.replace("\r\n", "\n"), blank=""), []
    for (start, kind), (end, _next) in pairwise([*block_starts(shown), (len(shown), "")]):
        if text := shown[start:end].rstrip():
            tight = shown[start + len(text) : end].count("\n") == 1 and end < len(shown)
            found.append(Paragraph(text, kind, "\n" if tight else "\n\n"))
    return tuple(found)


def joined(run: Run) -> str:
    return "".join(one.text + one.gap for one in run).rstrip()


def _size(run: Run) -> int:
    return sum(len(one.text) for one in run if one.kind not in _WORDLESS)


def _misfit(ours: Run, theirs: Run, ratio: float) -> float:
    if not theirs:
        return 0.0
    lengths = abs(math.log((_size(theirs) / ratio + _SLACK) / (_size(ours) + _SLACK)))
    kinds = {one.kind for one in ours} != {one.kind for one in theirs}
    digits = [{figure for one in run for figure in one.digits} for run in (ours, theirs)]
    return 2 * lengths + _OTHER_KIND * kinds + _OTHER_FIGURES * (digits[0] != digits[1])


def aligned(original: Run, translation: Run) -> list[tuple[Run, Run]]:
    """By kinds, lengths and figures, after Gale and Church. A translator may have split, joined or left out some."""
    ratio = (_size(translation) or 1) / (_size(original) or 1)
    drift = _DRIFT + abs(len(original) - len(translation))
    best = {(0, 0): (0.0, (0, 0))}  # by how many of each are paired: the least cost, and the step before
    for done in range(len(original)):
        for used in range(max(0, done - drift), done + drift):
            for (ours, theirs), cost in _PAIRINGS.items() if (done, used) in best else ():
                end = done + ours, used + theirs
                if end[0] <= len(original) and end[1] <= len(translation):
                    cost += best[done, used][0] + _misfit(original[done : end[0]], translation[used : end[1]], ratio)
                    best[end] = min(best.get(end, (math.inf, end)), (cost, (done, used)))
    pairs, end = [], (len(original), len(translation))
    if end not in best:
        return [(original, translation)]
    while end != (0, 0):
        start = best[end][1]
        pairs.append((original[start[0] : end[0]], translation[start[1] : end[1]]))
        end = start
    return pairs[::-1]
