"""`python -m benchmarks.fit_same_question`: refit the model that tells a paraphrase from a look-alike.

The adapter learns from most groups of the tuning files. The rest, which are new to it, set its bar.
"""

import argparse
import json
import os
import random
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations, cycle
from pathlib import Path
from typing import TYPE_CHECKING

import django
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from assistant.weights import Features, Row
from benchmarks import peers
from tests import bootstrap  # a scratch home, and none of the owner's settings

if TYPE_CHECKING:  # Django is not set up yet
    from assistant.evidence.phrasings import Phrasing

TUNING = Path(__file__).parent / "tuning" / "same_questions"
# Set by hand. The share of the tuning files' look-alikes that may match. They are harder than visitors' usually are.
WRONG_MATCHES = {"adapted": 0.01, "another entailer": 0.01, "no entailment": 0.004}
KEPT_BACK = 6  # one group in so many


@dataclass(frozen=True)
class Pair:
    group: str
    asked: "Phrasing"
    known: "Phrasing"
    same: bool
    written: bool = True  # False where it follows from written pairs

    @property
    def kept_back(self) -> bool:
        return zlib.crc32(self.group.encode()) % KEPT_BACK == 0


def pairs(file: Path) -> Iterator[Pair]:
    """Two paraphrases of a question are also the same. Its look-alikes and other groups' questions differ from them."""
    from assistant.evidence.same_question import phrasing
    from assistant.questions import Context

    def phrased(one: dict) -> "Phrasing":
        return phrasing(": ".join(filter(None, [one.get("about"), one["question"]])), one["lang"], Context())

    groups, draw = [*map(json.loads, file.read_text(encoding="utf-8").splitlines())], random.Random(0)
    for group in groups:
        name, same, different = group["id"], [*map(phrased, group["same"])], [*map(phrased, group["different"])]
        yield from (Pair(name, asked, phrased(group), True) for asked in same)
        yield from (Pair(name, asked, phrased(group), False) for asked in different)
        yield from (Pair(name, *two, True, written=False) for two in combinations(same, 2))
        strangers = [phrased(other) for other in draw.sample(groups, len(same)) if other is not group]
        for one, others in ((different, same), (different, same[::-1]), (strangers, same)):
            yield from (Pair(name, *two, False, written=False) for two in zip(one, cycle(others)))


def train_adapter(cases: Sequence[Pair]) -> None:
    from assistant.evidence.same_question import ADAPTER
    from content.local_models.entailment import entailment_model
    from content.local_models.model_cache import ENTAILER, REVISIONS

    ids = entailment_model().token_ids
    written, derived = (
        [(ids(pair.asked.text), ids(pair.known.text), pair.same) for pair in cases if pair.written == kind]
        for kind in (True, False)
    )
    job = {"name": ENTAILER, "revision": REVISIONS[ENTAILER], "written": written, "derived": derived}
    print(f"The adapter's loss: {peers.run('train_adapter', **job, file=str(ADAPTER)):.3f}")


def bar_for(row: str, scores: dict[Pair, float], every: Sequence[Pair]) -> float:
    """`every` also has the pairs that no model may match, which count in the shares."""
    paraphrases, look_alikes = (sum(pair.same == label for pair in every) for label in (True, False))
    bar = sorted(score for pair, score in scores.items() if not pair.same)[::-1][int(WRONG_MATCHES[row] * look_alikes)]
    right, wrong = (sum(pair.same == label and scores[pair] > bar for pair in scores) for label in (True, False))
    print(f"tuning, by group ({row}): {right} of {paraphrases} paraphrases, {wrong} of {look_alikes} look-alikes")
    return bar


def fit_row(row: str, seen: dict[Pair, Features], every: Sequence[Pair]) -> Row:
    names = [name for name in next(iter(seen.values())) if name != "bias"]
    inputs = np.array([[one[name] for name in names] for one in seen.values()], float)
    same, groups = np.array([pair.same for pair in seen]), [pair.group for pair in seen]
    model = LogisticRegression(C=0.3, solver="newton-cholesky")
    scores = cross_val_predict(model, inputs, same, groups=groups, cv=GroupKFold(), method="decision_function")
    bar = bar_for(row, dict(zip(seen, scores, strict=True)), every)
    model.fit(inputs, same)
    weights = zip(["bias", *names], [model.intercept_[0] - bar, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 3) for name, weight in weights}


def fit(train: bool) -> None:
    from assistant.evidence import same_question
    from assistant.evidence.question_pairs import both_ways, entailment_features, query_features, side_by_side
    from content.local_models.entailment import adapter_from
    from content.local_models.model_cache import ENTAILER

    def compared(pair: Pair) -> Pair:
        asked, known = side_by_side(pair.asked, pair.known)
        return replace(pair, asked=asked, known=known)

    every = [compared(pair) for file in sorted(TUNING.glob("*.jsonl")) for pair in pairs(file)]
    if train:
        train_adapter([pair for pair in every if not pair.kept_back])
    written = [pair for pair in every if pair.written]
    queries = {pair: found for pair in written if (found := query_features(pair.asked, pair.known))}
    new = [pair for pair in written if pair.kept_back]
    asked, adapter = [pair for pair in new if pair in queries], adapter_from(same_question.ADAPTER)
    with ThreadPoolExecutor() as threads:
        plain = threads.map(lambda pair: queries[pair] | entailment_features(pair.asked, pair.known, ENTAILER), asked)
        adapted = threads.map(lambda pair: min(both_ways(pair.asked, pair.known, ENTAILER, adapter)), asked)
    same_question.WEIGHTS = {
        "no entailment": fit_row("no entailment", queries, written),
        "another entailer": fit_row("another entailer", dict(zip(asked, plain, strict=True)), new),
        "adapted": {"bias": -round(bar_for("adapted", dict(zip(asked, adapted, strict=True)), new), 3)},
    }
    same_question.FILE.write_text(json.dumps(same_question.WEIGHTS, indent=2) + "\n", encoding="utf-8")


def measure(file: Path) -> None:
    from django.conf import settings
    from django.test import override_settings

    from assistant.evidence.same_question import same_as

    written = [pair for pair in pairs(file) if pair.written]
    for row, model in (("adapted", settings.ENTAILMENT_MODEL), ("no entailment", "")):
        with override_settings(ENTAILMENT_MODEL=model):
            found = [(pair.same, same_as(pair.asked, [pair.known]) is not None) for pair in written]
        for name, label in (("paraphrases", True), ("look-alikes", False)):
            matched = [match for same, match in found if same == label]
            print(f"{file.name} ({row}): {sum(matched)} of {len(matched)} {name} matched")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-adapter", action="store_true", help="fit all but the adapter, which needs no torch")
    parser.add_argument("--measure", type=Path, metavar="FILE", help="fit nothing, and print the figures for this file")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    if options.measure:
        measure(options.measure)
    else:
        fit(train=not options.keep_adapter)


if __name__ == "__main__":
    try:
        main()
    finally:
        bootstrap.pytest_unconfigure()
