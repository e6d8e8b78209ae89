"""Charts as the shapes of an SVG image, 100 units each way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from math import ceil

MOST_STEPS = 5


@dataclass(frozen=True)
class Bar:
    # Text, because a template would write a number with the reader's decimal mark.
    x: str
    y: str
    width: str
    height: str
    tone: str
    title: str


@dataclass(frozen=True)
class Axis:
    """From 0 to a round number, with a few whole ticks."""

    ticks: range

    @classmethod
    def reaching(cls, most: float) -> "Axis":
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if step * MOST_STEPS >= most)
        return cls(range(0, max(ceil(most / step), 1) * step + 1, step))

    def across(self, value: float) -> str:
        return share(value, self.ticks[-1])

    def up(self, value: float) -> str:
        return share(self.ticks[-1] - value, self.ticks[-1])


def dollars(amount: Decimal) -> str:
    """A turn costs a fraction of a cent, which must not read as nothing."""
    return f"${amount:,.2f}" if not amount or amount >= Decimal("0.1") else f"${amount:.4f}"


def share(part: float | Decimal, whole: float | Decimal) -> str:
    return f"{min(100 * float(part) / float(whole), 100) if whole else 0:.2f}"


def columns(stacks: Sequence[tuple[str, Mapping[str, float]]], top: float = 0) -> list[Bar]:
    """Each stack is a title and the size of each tone in it. The tallest, or `top`, fills the height."""
    top = max([top, *(sum(sizes.values()) for _, sizes in stacks)])
    bars, places = [], len(stacks)
    for place, (title, sizes) in enumerate(stacks):
        reached = 0.0
        for tone, size in sizes.items():
            reached += size
            if size:
                x, width = share(place + 0.1, places), share(0.8, places)
                bars.append(Bar(x, share(top - reached, top), width, share(size, top), tone, title))
    return bars


def histogram(scores: Sequence[float], bins: int) -> list[int]:
    counts = [0] * bins
    for score in scores:
        counts[min(max(int(score * bins), 0), bins - 1)] += 1
    return counts
