"""The chooser's two thresholds, which part `answered`, `related` and `unknown` in quote mode."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.answering.chooser import ANSWER_THRESHOLD, RELATED_THRESHOLD

MOST_MISLEADING = 0.05  # the share of all questions that may get a wrong reply as the answer
MOST_HIDDEN = 0.05  # the share of right but unsure replies that may be withheld, and not shown under a warning
FEWEST_WRITTEN = 10  # answerable questions, and as many others, before a threshold may fall
STEPS = [step / 20 for step in range(8, 19)]  # a reply is never the answer under the first, and always from the last


@dataclass(frozen=True)
class Tried:
    """A labelled question with the reply that the chooser thinks best."""

    question: str
    probability: float  # 0 for a reply that cannot be the answer
    right: bool
    answerable: bool
    written: bool  # by a person, and not made from the records


@dataclass(frozen=True)
class ChoiceFit:
    tried: Sequence[Tried] = ()
    answer: float = ANSWER_THRESHOLD
    related: float = RELATED_THRESHOLD

    def given_at(self, threshold: float, right: bool) -> list[Tried]:
        return [one for one in self.tried if one.probability >= threshold and one.right == right]

    def misleading_at(self, threshold: float) -> float:
        return len(self.given_at(threshold, right=False)) / max(len(self.tried), 1)

    def curve(self) -> list[tuple[float, int, int]]:
        """Each threshold, with how many right and how many misleading replies it gives as the answer."""
        steps = sorted({*(step / 20 for step in range(1, 20)), self.answer})
        return [(step, len(self.given_at(step, True)), len(self.given_at(step, False))) for step in steps]


def fit_choice_thresholds(tried: Sequence[Tried]) -> ChoiceFit:
    """The lowest that keeps to the target. Questions made from the records are easy, so they can only raise it."""
    written = [one.answerable for one in tried if one.written]
    enough = min(written.count(True), written.count(False)) >= FEWEST_WRITTEN
    fits = [ChoiceFit(tried), *[ChoiceFit([one for one in tried if one.written])] * enough]
    steps = [step for step in STEPS if enough or step >= ANSWER_THRESHOLD]
    answer = next(
        (step for step in steps if all(fit.misleading_at(step) <= MOST_MISLEADING for fit in fits)), steps[-1]
    )
    unsure = sorted(one.probability for one in tried if one.right and 0 < one.probability < answer)
    related = unsure[int(MOST_HIDDEN * len(unsure))] / 2 if enough and unsure[FEWEST_WRITTEN:] else RELATED_THRESHOLD
    return ChoiceFit(tried, answer, related)
