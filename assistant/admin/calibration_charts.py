"""A calibration's figures, as its templates draw them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from assistant.admin import charts
from assistant.calibration.choice_thresholds import MOST_MISLEADING

BINS = 20


@dataclass(frozen=True)
class Dot:
    threshold: float
    right: int
    misleading: int
    x: str
    y: str


def trade_off(figures: Mapping[str, Any], name: str) -> dict[str, Any] | None:
    """Right against misleading replies. `name` tells it from another plot on the page."""
    if not figures.get("asked"):
        return None
    curve, limit = figures["curve"], MOST_MISLEADING * figures["asked"]
    across = charts.Axis.reaching(max(limit, *(misleading for _step, _right, misleading in curve)))
    up = charts.Axis.reaching(max(right for _step, right, _misleading in curve))
    dots = [Dot(step, right, wrong, across.across(wrong), up.up(right)) for step, right, wrong in curve]
    return {
        "name": name,
        "asked": figures["asked"],
        "dots": dots,
        "segments": list(pairwise(dots)),
        "chosen": next(dot for dot in dots if dot.threshold == figures["chosen"]),
        "limit": across.across(limit),
        "across": [(across.across(tick), tick) for tick in across.ticks],
        "up": [(up.up(tick), tick) for tick in up.ticks],
    }


def _distribution(label: str, tone: str, scores: list[float], threshold: float) -> dict[str, object]:
    counts = charts.histogram(scores, BINS)
    stacks = [(f"{at / BINS:.2f}–{(at + 1) / BINS:.2f}: {size}", {tone: size}) for at, size in enumerate(counts)]
    passed = sum(score >= threshold for score in scores)
    return {"label": label, "tone": tone, "bars": charts.columns(stacks), "passed": passed, "count": len(scores)}


def distributions(figures: Mapping[str, Any], threshold: float) -> dict[str, Any]:
    sets = [
        (_("Questions that the site answers"), "good", "answerable"),
        (_("Other questions"), "warn", "unanswerable"),
    ]
    drawn = [_distribution(label, tone, figures.get(key, []), threshold) for label, tone, key in sets]
    return {"x": charts.share(threshold, 1), "sets": drawn}
