"""The second threshold, which separates `answered` from `related` in quote mode. It is fitted on near-misses."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.calibration import fitting
from assistant.calibration.fitting import Point, Quality
from assistant.evidence.score import DEFAULT_ANSWER_THRESHOLD, AnswerSignals

FEWEST_OF_EACH = 10  # answerable questions and near-misses


@dataclass(frozen=True)
class Judged:
    """A written case that clears the evidence threshold."""

    signals: AnswerSignals
    near_miss: bool

    @property
    def point(self) -> Point:
        return Point(self.signals.score, unanswerable=self.near_miss)


@dataclass(frozen=True)
class AnswerFit:
    judged: Sequence[Judged] = ()
    threshold: float | None = None  # None: too few cases, so the default is used
    held_out: Quality | None = None

    @property
    def in_force(self) -> float:
        return self.threshold or DEFAULT_ANSWER_THRESHOLD


def _best_separating(points: Sequence[Point]) -> float:
    """Maximise Youden's J. It uses rates, so the number of near-misses that the owner wrote does not matter."""

    def separation(threshold: float) -> float:
        quality = fitting.quality_at(points, threshold)
        return quality.recall - quality.given_up

    return max(fitting.midpoints([point.score for point in points]), key=separation)


def fit_answer_threshold(judged: Sequence[Judged]) -> AnswerFit:
    near_misses = sum(case.near_miss for case in judged)
    if min(near_misses, len(judged) - near_misses) < FEWEST_OF_EACH:
        return AnswerFit(judged)
    points = [case.point for case in judged]
    hedged = fitting.held_out(points, _best_separating)
    return AnswerFit(judged, _best_separating(points), fitting.quality(list(zip(points, hedged, strict=True))))
