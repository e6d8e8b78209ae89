"""`python -m benchmarks.fit_chooser`: fit the chooser on what the product proposes for the sites in benchmarks/sites.

Each site is also scored by a chooser that was fitted on the others. The candidates that are made depend on the chooser
that is in place, so after a large change run it twice.
"""

import argparse
import json
import os
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from assistant.answering import chooser
from config import folders

if TYPE_CHECKING:  # Django is set up only in the processes that collect
    from assistant.answering.choose import Weighed

SITES = [*sorted((folders.PROJECT / "benchmarks" / "sites").iterdir()), folders.PROJECT / "benchmarks" / "tuning"]
# A signal can only raise the probability, or only lower it. That keeps so few cases from teaching it nonsense.
RISING = {
    *("probability", "operation", "match", "meaning", "evidence", "logit", "sentence_logit", "entailment", "coverage"),
    *("closeness", "worst_word", "mean_word", "right_type", "in_period", "speaks", "topic", "on_topic", "lead"),
    *("sentence_lead", "agreed", "missing", "announced"),
}
FALLING = {
    *("left_over", "left_over_name", "doubtful", "place", "apart", "other_kind", "lacking", "lacking_share"),
    *(
        "lacking_in_record",
        "lacking_on_site",
        "asks_world",
        "asks_rank",
        "asks_reason",
        "foreign_words",
        "foreign_share",
        "excepts",
        "of_a_sentence",
        "disowned",
        "disowned_share",
        "contradiction",
    ),
}
# What is missing when a local model is off. A copy of some of the cases goes without each, so that the trees can too.
RERANKERS = {"logit", "sentence_logit", "sentence_lead"}
EMBEDDERS = {"closeness", "worst_word", "mean_word"}
ENTAILERS = {"entailment", "contradiction"}
WITHOUT = [ENTAILERS, RERANKERS, ENTAILERS | RERANKERS, ENTAILERS | RERANKERS | EMBEDDERS]


@dataclass(frozen=True)
class Seen:
    """One candidate."""

    signals: dict[str, float]
    right: bool
    barred: bool
    abstains: bool  # it says "no mention"
    shown: str


@dataclass(frozen=True)
class Asked:
    site: str
    case: dict
    candidates: list[Seen]
    grade: str  # of the product's own reply, which stands where nothing was weighed


def _seen(weighed: "Weighed", right: bool) -> Seen:
    from assistant.answering.choose import signals_of

    candidate = weighed.candidate
    said = " / ".join(getattr(line, "text", None) or getattr(line, "words", "") for line in candidate.reply.lines)
    shown = f"{candidate.source} [{candidate.query}] {[one.text for one in candidate.left_over] or ''} {said[:200]}"
    return Seen(signals_of(candidate), right, bool(weighed.barred), not candidate.reply.found, shown)


def _questions(folder: Path) -> Iterator[Asked]:
    from assistant.answering.understanding import understand
    from assistant.evaluation.case_files import EverydayCase, read_cases
    from assistant.evaluation.everyday import grade, is_right
    from assistant.sources import Exchange
    from assistant.turn.inquiry import Inquiry
    from assistant.turn.site_state import site_state
    from assistant.writing.closing import close, events_of

    for case in read_cases(next(folder.glob("everyday.jsonl")), EverydayCase):
        history: tuple[Exchange, ...] = ()
        for question in [*case.before, case.question]:
            asked = Inquiry(question, case.lang, site_state(), history, page=case.page)
            reading, grounds = understand(asked)
            history = (Exchange(question, "", grounds.state),)
        closing = close(asked, reading, grounds, None)
        weighed = grounds.choices[0].weighed if len(grounds.choices) == 1 and not reading.requirements else ()
        replies = [(one, one.candidate.reply) for one in weighed if one.candidate.reply.lines]
        seen = [
            _seen(one, is_right(case, reply.found, [*events_of(asked, case.lang, reply)])) for one, reply in replies
        ]
        yield Asked(
            folder.name,
            case.model_dump() | {"read": grounds.kind or ""},
            seen,
            grade(case, [*closing.events, {"type": "done", "outcome": closing.outcome}]),
        )


def _advert_items(folder: Path) -> Iterator[Asked]:
    """An item's evidence is right if it holds what the label shows, and "no mention" if none should be found."""
    from assistant.answering.adverts import item_queries
    from assistant.answering.candidates import Scene
    from assistant.answering.catalogue import catalogue
    from assistant.answering.choose import weigh
    from assistant.conversation import State
    from assistant.evaluation.everyday import holds
    from assistant.questions import read
    from assistant.turn.effort import Effort
    from assistant.turn.inquiry import Inquiry
    from assistant.turn.site_state import site_state

    for case in (
        json.loads(line) for file in folder.glob("adverts.jsonl") for line in file.read_text("utf-8").splitlines()
    ):
        asked = Inquiry(case["question"], case["lang"], site := site_state())
        reading = read(asked.question, asked.page_lang, (), site.context)
        for requirement in reading.requirements:
            label = next((one for one in case["requirements"] if holds(one["key"], requirement.text)), None)
            scene = Scene(asked, catalogue(site), State(), Effort(asked.abandoned))
            each = list(item_queries(requirement, reading.lang, scene)) if label else []
            wanted = [text for group in label.get("shows", []) for text in group] if label else []
            for queries in each:
                weighed = [one for one in weigh(queries, scene) if one.candidate.reply.lines]
                quoted = [
                    " ".join(f"{line.passage.source.title} {line.words}" for line in one.candidate.reply.quotations[:1])
                    for one in weighed
                ]
                shows = [
                    one.candidate.reply.found and any(holds(text, words) for text in wanted)
                    for one, words in zip(weighed, quoted, strict=True)
                ]
                absent = label["found"] == "no" or (bool(each[1:]) and not any(shows))
                seen = [
                    _seen(one, right if one.candidate.reply.found else absent)
                    for one, right in zip(weighed, shows, strict=True)
                ]
                yield Asked(
                    folder.name,
                    {"question": queries[0].text, "kind": "advert", "expect": "absent" if absent else "answered"},
                    seen,
                    "missed",
                )


def collect(folder: Path) -> list[Asked]:
    """In a process of its own, with a scratch database."""
    import django

    from tests import bootstrap

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from benchmarks.fit_weights import collecting, model_calls

    try:
        with model_calls.remembered(), collecting.loaded(folder / "site"):
            return [*_questions(folder), *_advert_items(folder)]
    finally:
        bootstrap.pytest_unconfigure()


def _exported(trees: HistGradientBoostingClassifier, names: Sequence[str]) -> chooser.Chooser:
    each = [tree.nodes for (tree,) in trees._predictors]
    roots = np.cumsum([0, *map(len, each[:-1])])
    nodes, offsets = np.concatenate(each), np.repeat(roots, [*map(len, each)])
    children = np.where(
        nodes["is_leaf"][:, None],
        np.arange(len(nodes))[:, None],
        np.c_[nodes["left"], nodes["right"]] + offsets[:, None],
    )
    tests = nodes["feature_idx"], nodes["num_threshold"], nodes["missing_go_to_left"].astype(bool)
    return chooser.Chooser(
        np.array(names),
        roots,
        *tests,
        children,
        nodes["value"],
        trees._baseline_prediction.ravel()[0],
        nodes["depth"].max(),
    )


def fit(asked: Sequence[Asked]) -> chooser.Chooser:
    chance, seen = random.Random(0), [candidate for one in asked for candidate in one.candidates]
    rows = [(one.signals, one.right, 1.0) for one in seen]
    for one in seen:
        missing = chance.choice(WITHOUT)
        if any(name.removeprefix("rival_") in missing for name in one.signals):
            rows.append(
                (
                    {name: value for name, value in one.signals.items() if name.removeprefix("rival_") not in missing},
                    one.right,
                    0.5,
                )
            )
    names = sorted({name for signals, _, _ in rows for name in signals})
    trees = HistGradientBoostingClassifier(
        learning_rate=0.04,
        max_iter=400,
        max_depth=5,
        min_samples_leaf=25,
        l2_regularization=5,
        max_features=0.25,
        monotonic_cst=[(name in RISING) - (name in FALLING or name.startswith("rival_")) for name in names],
        early_stopping=False,
        random_state=0,
    )
    matrix = np.array([[signals.get(name, np.nan) for name in names] for signals, _, _ in rows], float)
    return _exported(trees.fit(matrix, [right for _, right, _ in rows], [weight for _, _, weight in rows]), names)


def regraded(one: Asked, chances: Sequence[float], sure: float) -> str:
    """As `assistant.answering.choose` would decide with these probabilities."""
    if not one.candidates:
        return one.grade
    chance, best = max(
        zip(chances, one.candidates, strict=True), key=lambda pair: (pair[0] >= sure and not pair[1].barred, pair[0])
    )
    if chance >= sure and not (best.barred or best.abstains):
        return "right" if best.right else "misleading"
    silent = best.abstains or chance < chooser.RELATED_THRESHOLD
    if one.case["expect"] == "unsaid" or (one.case["expect"] == "absent" and silent):
        return "right"
    return "hedged" if best.right and not silent else "missed"


def validated(asked: Sequence[Asked]) -> list[tuple[Asked, list[float]]]:
    """The probabilities that each site's candidates get from a chooser that was fitted without that site."""
    models = {site: fit([one for one in asked if one.site != site]) for site in {one.site for one in asked}}
    return [(one, [models[one.site].probability(seen.signals) for seen in one.candidates]) for one in asked]


def report(scored: Sequence[tuple[Asked, list[float]]]) -> Iterator[str]:
    def row(label: str, pairs: Sequence[tuple[Asked, list[float]]], sure: float) -> str:
        grades = Counter(regraded(one, chances, sure) for one, chances in pairs)
        shares = "".join(f"{grades[name] / len(pairs):>12.1%}" for name in ("right", "hedged", "misleading", "missed"))
        return f"{label:<16}{len(pairs):>6}{shares}"

    questions = [pair for pair in scored if pair[0].case["kind"] != "advert"]
    yield f"{'':<16}{'asked':>6}{'right':>12}{'hedged':>12}{'misleading':>12}{'missed':>12}"
    for site in dict.fromkeys(one.site for one, _ in questions):
        yield row(site, [pair for pair in questions if pair[0].site == site], chooser.ANSWER_THRESHOLD)
    for sure in sorted({0.5, 0.6, 0.7, 0.8, chooser.ANSWER_THRESHOLD}):
        yield row(f"all, at {sure}", questions, sure)


def collected(sites: Sequence[Path]) -> list[Asked]:
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        return [one for found in pool.map(collect, sites) for one in found]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_chooser", description=__doc__)
    parser.add_argument("--output", type=Path, default=chooser.FILE, metavar="FILE")
    output, asked = parser.parse_args().output, collected(SITES)
    print(*report(validated(asked)), sep="\n")
    np.savez_compressed(output, allow_pickle=False, **vars(fit(asked)))
    print(f"Wrote {output}.", file=sys.stderr)


if __name__ == "__main__":
    main()
