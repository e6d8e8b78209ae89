"""From collected signals to the tables of weights. This is quick: it loads no model and no database.

A new table is a function here, a line in FITTERS and its rows in priors.toml. A new feature is a key in a prior's row.
"""

import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.evidence.score import Signals
from assistant.weights import Features, Row, Table, weighed
from benchmarks.fit_weights.choices import Choice, fit, yes_or_no

PRIORS: dict[str, Table] = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
# Set by hand:
PRIOR_VOTES = 9  # the priors' weight, where a label's is 1. It is high because the cases are few, and from few sites.
WRONG_ANSWER_COST = 2  # of calling a wrong passage clear, against 1 for calling a right one merely related
DIGITS = 3  # significant ones


@dataclass(frozen=True)
class SeenPassage:
    signals: Signals
    features: Features
    holds_answer: bool


@dataclass(frozen=True)
class SeenQuestion:
    answerable: bool  # otherwise off-topic
    passages: Sequence[SeenPassage]


Seen = Sequence[SeenQuestion]


def evidence(seen: Seen, priors: Table, votes: float) -> Table:
    """Answerable against off-topic, by each question's strongest passage. The two kinds count equally."""
    counts = Counter(question.answerable for question in seen)
    choices: dict[str, list[Choice]] = {name: [] for name in priors}
    for question in seen:
        cost = counts.total() / (2 * counts[question.answerable])
        for lost in ({}, {"logit": None}, {"cosine": None}, {"logit": None, "cosine": None}):
            left = (replace(passage.signals, **lost) for passage in question.passages)
            strongest = max(left, key=lambda signals: weighed(priors[signals.row], signals.features))
            choices[strongest.row].append(yes_or_no(strongest.features, question.answerable, cost))
    return {name: fit(choices[name], prior, votes) for name, prior in priors.items()}


def _fit_in_units_of(unit: str, choices: Sequence[Choice], prior: Row, votes: float) -> Row:
    """For weights that are not log-odds: their scale is fitted first, and divided out again at the end."""
    summed = [replace(c, options=[{"scale": weighed(prior, option)} for option in c.options]) for c in choices]
    scale = fit(summed, {"scale": 1}, prior_votes=0)["scale"]
    fitted = fit(choices, {name: scale * weight for name, weight in prior.items()}, votes)
    return {name: weight / fitted[unit] for name, weight in fitted.items()}


def relevance(seen: Seen, priors: Table, votes: float) -> Table:
    """Fit the order of a question's passages, and then the score above which the first usually holds the answer."""
    picks = [
        Choice([passage.features for passage in question.passages], right)
        for question in seen
        if any(right := [passage.holds_answer for passage in question.passages])
    ]
    order = _fit_in_units_of("logit", picks, priors["order"], votes)
    firsts = [max(q.passages, key=lambda passage: weighed(order, passage.features)) for q in seen]
    verdicts = [
        yes_or_no(
            {"relevance": weighed(order, first.features), "least": -1},
            first.holds_answer,
            1 if first.holds_answer else WRONG_ANSWER_COST,
        )
        for first in firsts
    ]
    clear = _fit_in_units_of("relevance", verdicts, {"relevance": 1, **priors["clear"]}, votes)
    return {"order": order, "clear": {"least": clear["least"]}}


FITTERS: dict[str, Callable[[Seen, Table, float], Table]] = {
    "evidence": evidence,
    "relevance": relevance,
}


def fit_tables(seen: Seen, votes: float = PRIOR_VOTES) -> dict[str, Table]:
    return {
        table: {
            name: {feature: float(f"{weight:.{DIGITS}g}") for feature, weight in row.items()}
            for name, row in fitter(seen, PRIORS[table], votes).items()
        }
        for table, fitter in FITTERS.items()
    }
