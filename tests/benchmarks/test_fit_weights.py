"""The fit finds weights that are known, and its signals are the ones that the product weighs."""

import math
import random
import subprocess

import pytest

from assistant.evaluation.case_files import GateCase, QuestionCase
from assistant.evidence.score import Signals
from assistant.gate import Blocked, Rules, check_answer
from assistant.pipeline import ask
from assistant.turn.site_state import site_state
from assistant.weights import WEIGHTS, weighed
from benchmarks.fit_weights import collecting, fitters, sentence_signals
from benchmarks.fit_weights.choices import fit, yes_or_no
from config import folders, processes


def labelled_by(truth):
    """Each point is labelled both ways, in the true proportions, so that the fit has no noise to excuse it."""
    for x in range(-10, 11):
        features = {"bias": 1, "x": x / 5, "unseen": 0}
        likelihood = 1 / (1 + math.exp(-weighed(truth, features)))
        yield from (yes_or_no(features, True, likelihood), yes_or_no(features, False, 1 - likelihood))


def test_labels_decide_against_a_weak_prior_and_a_strong_one_holds():
    truth, prior = {"bias": -1, "x": 2, "unseen": 5}, {"bias": 1, "x": -1, "unseen": 5}
    choices = list(labelled_by(truth))
    assert fit(choices, prior, prior_votes=0.0001) == pytest.approx(truth, abs=0.01)
    assert fit(choices, prior, prior_votes=10000) == pytest.approx(prior, abs=0.01)
    assert fit([], prior, prior_votes=1) == prior


def test_relevance_learns_to_prefer_what_holds_the_answer_in_the_rerankers_units():
    chance = random.Random(2)

    def question():
        signals = [Signals(chance.random(), chance.gauss(0, 3), chance.random()) for _ in range(4)]
        best = max(signals, key=lambda one: one.logit + 12 * one.coverage + chance.gauss(0, 2))
        seen = [fitters.SeenPassage(one, {**one.features, "summary": 0}, one is best) for one in signals]
        return fitters.SeenQuestion(True, seen)

    seen = [question() for _ in range(300)]
    order = fitters.relevance(seen, fitters.PRIORS["relevance"], votes=0.01)["order"]
    assert order["logit"] == 1
    assert order["coverage"] == pytest.approx(12, abs=2)
    assert order["cosine"] == pytest.approx(0, abs=2)


def test_the_data_file_has_the_tables_rows_and_features_that_the_script_writes():
    def names(tables):
        return {(table, name, feature) for table, rows in tables.items() for name in rows for feature in rows[name]}

    gate = {
        table: {name: row.split() for name, row in rows.items()} for table, rows in sentence_signals.FEATURES.items()
    }
    assert names(WEIGHTS) == names(fitters.PRIORS | gate)
    assert set(WEIGHTS) == {*fitters.FITTERS, *gate}
    assert all(abs(weight) > 1e-6 for table in gate for row in WEIGHTS[table].values() for weight in row.values())


def test_a_question_gives_the_signals_that_a_turn_weighs(demo):
    question = "How many shops does Marlowick Bakeries run?"
    case = QuestionCase(id=1, lang="en", question=question, expect="answer", facts=["140 shops"])
    [seen] = collecting.seen_question(case, site_state())
    best = max(seen.passages, key=lambda passage: weighed(WEIGHTS["relevance"]["order"], passage.features))
    assert best.holds_answer
    assert not all(passage.holds_answer for passage in seen.passages)
    assert best.signals.score == pytest.approx(ask(question, "en").retrieval.found[0].signals.score, abs=0.01)


@pytest.mark.parametrize(
    ("answer", "expect"),
    [("The shelves are stocked with goods baked at night [1].", "pass"), ("The owner breeds racehorses [1].", "stop")],
)
def test_a_sentence_gives_the_signals_that_the_gate_weighs(entailment, answer, expect):
    sources = [{"text": "The bakery runs many shops, and everything on their shelves is baked overnight."}]
    case = GateCase(id=1, lang="en", sources=sources, answer=answer, expect=expect)
    [seen] = sentence_signals.of_case(case, [case.sources[0].source()], Rules("en"))
    [(_, verdict)] = check_answer(answer, [case.sources[0].source()], Rules("en"))
    doubt = weighed(WEIGHTS["support"]["entailment"], seen.features)
    assert (doubt > 0) == isinstance(verdict, Blocked) == seen.false


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--questions", "benchmarks/heldout"], "never fitted on it"), (["--gate", "absent.jsonl"], "Cannot read")],
)
def test_a_wrong_set_is_refused_before_any_work(arguments, message, tmp_path):
    command = processes.python("benchmarks.fit_weights", *arguments, "--output", str(tmp_path / "weights.json"))
    run = subprocess.run(command, env=processes.environment(), cwd=folders.PROJECT, capture_output=True, text=True)
    assert run.returncode and message in run.stderr
    assert not (tmp_path / "weights.json").exists()
