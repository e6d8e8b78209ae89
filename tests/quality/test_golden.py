"""The golden set, calibration and evaluation, on the real models and database."""

import json
import random
from collections import defaultdict

import pytest
from django.core.management import CommandError, call_command

from assistant.calibration import fitting, status
from assistant.calibration.fitting import Point
from assistant.evaluation.case_files import GOLDEN, EverydayCase, QuestionCase, read_cases
from assistant.evaluation.everyday import grade
from assistant.evaluation.measures import is_right, measure
from assistant.evaluation.results import ask_here, last_turn
from assistant.evaluation.sets import golden_cases, required_cases
from assistant.models import Calibration, LabelledCase, LanguageControls
from assistant.pipeline import ask
from content.models import Chunk
from records.models import Record
from records.text.words import normalise

FLOORS = {
    "refused": 0.93,
    "overview with the right topic": 0.92,
    "hit@5": 0.93,
    "hit@5, follow-ups": 0.85,
    "answerable kept": 0.92,
    "off-topic stopped": 0.95,
    "answerable answered": 0.55,
    "answered shows the fact": 0.88,
}
SHARE_SEARCHED = 1 / 3  # `evaluate` asks them all


def sampled(cases):
    """Refusals and overviews cost little, so all are kept. Each kind that is searched gives a seeded share."""
    kept, searched, chance = [], defaultdict(list), random.Random(0)
    for case in cases:
        (kept if case.expect in ("refuse", "overview") else searched[case.kind]).append(case)
    searched.pop("near-miss", None)  # no floor covers them
    return kept + [
        case for kind in searched.values() for case in chance.sample(kind, round(SHARE_SEARCHED * len(kind)))
    ]


def case_file(folder, *cases):
    (file := folder / "cases.jsonl").write_text("\n".join(json.dumps({"id": 1, "lang": "en", **c}) for c in cases))
    return file


def test_a_sample_of_the_golden_set_holds_its_floors(demo):
    cases = golden_cases()
    assert len(cases) == 400
    figures = measure([ask_here(case) for case in sampled(cases)])
    assert {name: str(figures[name]) for name, floor in FLOORS.items() if figures[name].value < floor} == {}
    assert figures["wrongly refused"].value <= 0.02
    assert figures["off-topic answered"].count == 0


def test_every_required_refusal_and_a_sample_of_the_required_off_topic_questions_are_right(demo):
    assert [case.question for case in sampled(required_cases()) if not is_right(ask_here(case))] == []


def test_no_golden_question_is_in_the_corpus(demo):
    corpus = normalise(" ".join(Chunk.objects.values_list("embedded_text", flat=True)))
    asked = [
        case.question
        for name in ("questions", "required")
        for case in read_cases(GOLDEN / f"{name}.jsonl", QuestionCase)
    ]
    assert [question for question in asked if len(question) > 20 and normalise(question) in corpus] == []


def test_fitting_picks_a_midpoint():
    points = [Point(score, True) for score in (0.1, 0.2, 0.65)] + [
        Point(score, False) for score in (0.4, 0.5, 0.6, 0.9)
    ]
    assert fitting.best_f1(points) == pytest.approx(0.3)
    assert fitting.best_f1(points, above=0.65) == pytest.approx(0.775)
    assert fitting.giving_up(points, 0.25) == pytest.approx(0.45)
    assert fitting.quality_at(points, 0.45) == fitting.Quality(precision=2 / 3, recall=2 / 3, given_up=0.25)
    assert fitting.auroc([0.4, 0.9], [0.1, 0.4]) == 0.875


def test_a_held_out_case_has_no_say_in_its_own_threshold():
    points = [Point(0.45, True), *(Point(0.1, True) for _ in range(5)), *(Point(0.5, False) for _ in range(5))]
    assert fitting.best_f1(points) > 0.45
    assert fitting.held_out(points, fitting.best_f1)[0] is False


def test_an_owner_with_another_site_and_no_cases_can_calibrate(demo, model, settings, capsys):
    settings.RERANKER_MODEL = ""  # it would only make this slower
    Record.objects.filter(kind__in=["case-study", "work", "service"]).delete()
    assert {case.kind for case in golden_cases()} == {"off-topic"}
    suggestion = LanguageControls.objects.create(lang="en", suggested_questions="Does she know Kotlin?")
    with pytest.raises(CommandError, match="nothing was stored"):
        call_command("calibrate_threshold", "--apply", "--give-up", "0%")
    printed = capsys.readouterr().out
    assert "A suggested question gets no evidence" in printed
    assert "An off-topic question gets evidence" in printed
    assert not Calibration.objects.exists()

    suggestion.delete()
    LabelledCase.objects.create(lang="en", question="Where do the rate limiter's counters live?", expect="answer")
    call_command("calibrate_threshold", "--apply")
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("Score distributions", "Trade-off", "AUROC", "plain", "colloquial"))
    assert model.calls == []
    assert status().calibrated
    trace = ask("Where do the rate limiter's counters live?", "en")
    assert trace.retrieval.threshold == Calibration.objects.get().threshold
    assert trace.retrieval.supported

    Record.objects.filter(kind="article").delete()
    assert status().reason == "Much of the site has changed since calibration."


def test_evaluate_counts_bad_citations_and_fails_on_a_required_set(demo, model, tmp_path, capsys):
    replies = iter(["Marlowick Bakeries runs 900 shops [999].", "Marlowick Bakeries runs 900 shops."])
    model.reply = lambda call: next(replies)
    shops = {"question": "How many shops does Marlowick Bakeries run?", "expect": "answer", "facts": ["140 shops"]}
    call_command("evaluate", case_file(tmp_path, shops, shops))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"cases.jsonl: 2 cases", "invalid citations 50.0% (1/2)", "missing citations 50.0% (1/2)"} <= set(lines)

    model.reply = "UNKNOWN"
    with pytest.raises(CommandError, match="Not perfect"):
        call_command("evaluate", case_file(tmp_path, shops | {"expect": "refuse", "set": "direct-refusals"}))


def test_evaluate_asks_a_live_site(serve, demo, tmp_path, capsys):
    history = [{"question": "Tell me about the LeafLantern app", "answer": ""}]
    follow_up = {"question": "how many growers used it?", "history": history, "expect": "answer", "facts": ["620"]}
    overview = {"question": "Where has she worked?", "expect": "overview", "kind": "career"}
    call_command("evaluate", case_file(tmp_path, follow_up, overview), "--url", serve())
    assert "en 100.0% (2/2)" in " ".join(capsys.readouterr().out.split())


def test_half_of_the_everyday_set_holds_its_floors(demo):
    cases = read_cases(GOLDEN / "everyday.jsonl", EverydayCase)
    graded = [
        (case, grade(case, last_turn(case).events)) for case in cases[::2] + [c for c in cases if c.expect == "refused"]
    ]
    assert sum(found == "right" for _, found in graded) >= 0.9 * len(graded)
    assert sum(found == "misleading" for _, found in graded) <= 0.03 * len(graded)
    assert [case.question for case, found in graded if case.expect == "refused" and found != "right"] == []
