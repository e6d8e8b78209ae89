"""`python -m benchmarks.fit_same_question`: refit the model that tells a paraphrase from a look-alike.

Each group of the tuning file is also scored by a model that was fitted on other groups. Those scores set the bar.
"""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, cycle
from pathlib import Path
from typing import TYPE_CHECKING

import django
import numpy as np
from sklearn.linear_model import LogisticRegression

from assistant.weights import Features, Row
from tests import bootstrap  # a scratch home, and none of the owner's settings

if TYPE_CHECKING:  # Django is not set up yet
    from assistant.evidence.phrasings import Phrasing

TUNING, HELD_OUT = (Path(__file__).parent / folder / "same_questions" for folder in ("tuning", "heldout"))
# Set by hand. The share of the tuning file's look-alikes that may be taken for the same question:
WRONG_MATCHES = {"all": 0.0125, "another entailer": 0.01, "no entailment": 0.004}


@dataclass(frozen=True)
class Pair:
    group: str
    asked: "Phrasing"
    known: "Phrasing"
    same: bool
    written: bool = True  # False where it follows from two written pairs


def pairs(file: Path) -> Iterator[Pair]:
    """Two paraphrases of a question are also the same, and its look-alikes also differ from them."""
    from assistant.evidence.same_question import phrasing
    from assistant.questions import Context

    def phrased(one: dict) -> "Phrasing":
        return phrasing(": ".join(filter(None, [one.get("about"), one["question"]])), one["lang"], Context())

    for group in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        name, same, different = group["id"], [*map(phrased, group["same"])], [*map(phrased, group["different"])]
        yield from (Pair(name, asked, phrased(group), True) for asked in same)
        yield from (Pair(name, asked, phrased(group), False) for asked in different)
        yield from (Pair(name, *two, True, written=False) for two in combinations(same, 2))
        for others in (same, same[::-1]):
            yield from (Pair(name, *two, False, written=False) for two in zip(different, cycle(others)))


def fit_row(row: str, seen: Sequence[Features], cases: Sequence[Pair], folds: np.ndarray, every: Sequence[Pair]) -> Row:
    """`every` also has the pairs that no model may match, which count in the shares."""
    names = [name for name in seen[0] if name != "bias"]
    inputs, same = np.array([[one[name] for name in names] for one in seen], float), np.array([p.same for p in cases])
    model, scores = LogisticRegression(solver="newton-cholesky"), np.zeros(len(cases))
    written = np.array([pair.written for pair in cases])
    for fold in set(folds):
        others = written & (folds != fold)  # only a written pair has an owner's wording on its second side
        scores[folds == fold] = model.fit(inputs[others], same[others]).decision_function(inputs[folds == fold])
    paraphrases, look_alikes = (sum(pair.written and pair.same == label for pair in every) for label in (True, False))
    bar = np.sort(scores[written & ~same])[::-1][int(WRONG_MATCHES[row] * look_alikes)]
    right, wrong = ((scores[written & (same == label)] > bar).sum() for label in (True, False))
    print(f"tuning, by group ({row}): {right} of {paraphrases} paraphrases, {wrong} of {look_alikes} look-alikes")
    model.fit(inputs[written], same[written])
    weights = zip(["bias", *names], [model.intercept_[0] - bar, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 3) for name, weight in weights}


def fit() -> None:
    from assistant.evidence import same_question
    from assistant.evidence.question_pairs import doubt_features, entailment_features, query_features, side_by_side
    from benchmarks.fit_weights import word_networks
    from content.local_models.model_cache import ENTAILER

    every = [Pair(pair.group, *side_by_side(pair.asked, pair.known), pair.same, pair.written) for pair in pairs(TUNING)]
    queries = {pair: found for pair in every if (found := query_features(pair.asked, pair.known))}
    cases, judged = list(queries), [entailment_features(pair.asked, pair.known, ENTAILER) for pair in queries]
    examples = [
        word_networks.Example(np.vstack(states).astype(np.float16), not pair.same, pair.group)
        for pair, (_, states) in zip(cases, judged, strict=True)
    ]
    networks = word_networks.by_fold(examples)
    rows = {"no entailment": list(queries.values())}
    rows["another entailer"] = [{**queries[pair], **found} for pair, (found, _) in zip(cases, judged, strict=True)]
    rows["all"] = [
        {**known, **doubt_features(states, [networks[example.fold]])}
        for known, (_, states), example in zip(rows["another entailer"], judged, examples, strict=True)
    ]
    folds = np.array([example.fold for example in examples])
    same_question.WEIGHTS = {row: fit_row(row, seen, cases, folds, every) for row, seen in rows.items()}
    same_question.FILE.write_text(json.dumps(same_question.WEIGHTS, indent=2) + "\n", encoding="utf-8")
    word_networks.save(networks, same_question.NETWORKS)


def measure(file: Path) -> None:
    from django.conf import settings
    from django.test import override_settings

    from assistant.evidence.same_question import same_as

    written = [pair for pair in pairs(file) if pair.written]
    for row, model in (("all", settings.ENTAILMENT_MODEL), ("no entailment", "")):
        with override_settings(ENTAILMENT_MODEL=model):
            found = [(pair.same, same_as(pair.asked, [pair.known]) is not None) for pair in written]
        for name, label in (("paraphrases", True), ("look-alikes", False)):
            matched = [match for same, match in found if same == label]
            print(f"{file.parent.name} ({row}): {sum(matched)} of {len(matched)} {name} matched")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", type=Path, metavar="FILE", help="fit nothing, and print the figures for this file")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    if not options.measure:
        fit()
    measure(options.measure or HELD_OUT)


if __name__ == "__main__":
    try:
        main()
    finally:
        bootstrap.pytest_unconfigure()
