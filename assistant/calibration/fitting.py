"""Choosing a threshold. The positive class is "should say I don't know", which a score under the threshold predicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

FOLDS = 5


@dataclass(frozen=True)
class Point:
    score: float
    unanswerable: bool


@dataclass(frozen=True)
class Quality:
    precision: float
    recall: float
    given_up: float  # the share of answerable questions that get "I don't know"

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.recall else 0.0


def quality(predictions: Sequence[tuple[Point, bool]]) -> Quality:
    """Each point comes with whether it was stopped."""
    caught = [stopped for point, stopped in predictions if point.unanswerable]
    lost = [stopped for point, stopped in predictions if not point.unanswerable]
    return Quality(
        precision=sum(caught) / max(sum(caught) + sum(lost), 1),
        recall=sum(caught) / max(len(caught), 1),
        given_up=sum(lost) / max(len(lost), 1),
    )


def quality_at(points: Sequence[Point], threshold: float) -> Quality:
    return quality([(point, point.score < threshold) for point in points])


def midpoints(scores: Sequence[float]) -> list[float]:
    """Midpoints are used because rounding could flip a case whose score equals the threshold."""
    return [(low + high) / 2 for low, high in pairwise(sorted({0.0, *scores, 1.0}))]


def best_f1(points: Sequence[Point], above: float = 0.0, up_to: float = 1.0) -> float:
    """The best midpoint between the bounds, or the best of all if they leave no room. On a tie, the lowest wins."""
    candidates = midpoints([above, up_to, *(point.score for point in points)])
    allowed = [threshold for threshold in candidates if above < threshold <= up_to]
    return max(allowed or candidates, key=lambda threshold: quality_at(points, threshold).f1)


def giving_up(points: Sequence[Point], share: float) -> float:
    """The highest midpoint that gives up no more than this share of the answers."""
    candidates = midpoints([point.score for point in points])
    return max((t for t in candidates if quality_at(points, t).given_up <= share), default=candidates[0])


def held_out(points: Sequence[Point], fit: Callable[[Sequence[Point]], float]) -> list[bool]:
    """Whether each point is stopped by a threshold that was fitted without it."""
    thresholds = [fit([point for n, point in enumerate(points) if n % FOLDS != fold]) for fold in range(FOLDS)]
    return [point.score < thresholds[n % FOLDS] for n, point in enumerate(points)]


def auroc(answerable: Sequence[float], unanswerable: Sequence[float]) -> float:
    """The probability that an answerable question outscores an unanswerable one."""
    wins = sum((high > low) + (high == low) / 2 for high in answerable for low in unanswerable)
    return wins / (len(answerable) * len(unanswerable))
