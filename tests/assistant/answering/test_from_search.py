"""Quote mode, with the real models: what is quoted, and whether it is given as the answer."""

from dataclasses import replace

import pytest

from assistant.answering.chooser import ANSWER_THRESHOLD
from assistant.calibration.choice_thresholds import ChoiceFit
from assistant.calibration.run import Run, store
from assistant.pipeline import ask
from assistant.turn.site_state import site_state
from tests.admin_users import CONSOLE, owner  # noqa: F401
from tests.web import shown

BUOYS = (
    "The harbour asked for a warning of storm surges. The network has 46 tide buoys. "
    "Volunteers painted the hulls yellow. Readings reach the shore by radio every ten minutes."
)
ANSWERABLE = "How many tide buoys does the network have?"
NEAR_MISS = "Which factory supplied the batteries of the tide buoys?"


@pytest.fixture
def buoys(write):
    write(title="Tide buoys", body=BUOYS, embed=True)


def test_the_sentence_that_answers_is_quoted_and_a_near_miss_is_hedged(buoys, entailment):
    trace = ask(ANSWERABLE, "en")
    assert (trace.outcome, shown(trace.events)) == ("answered", "The network has 46 tide buoys.")
    [cited] = trace.events[0]["citations"]
    assert BUOYS[cited["start"] : cited["end"]] == "The network has 46 tide buoys."

    trace = ask(NEAR_MISS, "en")
    assert trace.retrieval.supported
    assert (trace.outcome, trace.events[0]["code"]) == ("related", "related")


def test_each_of_two_questions_is_judged_alone(buoys, entailment):
    answer, warning, *_ = ask(f"{ANSWERABLE} {NEAR_MISS}", "en").events
    assert (answer["text"], warning["code"]) == ("The network has 46 tide buoys.", "related")


def test_sentences_are_chosen_without_entailment_and_passages_without_a_reranker(buoys, settings):
    settings.ENTAILMENT_MODEL = ""
    trace = ask(ANSWERABLE, "en")
    assert trace.outcome == "answered" and "entailment" not in trace.gathered.choices[0].weighed[0].candidate.signals
    assert "painted" not in shown(trace.events)
    settings.RERANKER_MODEL = ""
    assert BUOYS in shown(ask(ANSWERABLE, "en").events)


def test_quotations_that_stand_in_for_a_model_are_as_short(buoys, model):
    model.reply = "The network has 99 tide buoys [7]."
    trace = ask(ANSWERABLE, "en")
    assert (trace.outcome, shown(trace.events)) == ("stopped", "The network has 46 tide buoys.")


def test_a_fitted_threshold_holds_until_its_model_changes(buoys, entailment, owner, settings):  # noqa: F811
    store(replace(Run(0.5, [], [], 0, {}, []), answers=ChoiceFit(answer=0.999)))
    page = owner.save(CONSOLE, question=ANSWERABLE)
    assert "so the first comes with a warning" in page and "Search: <bdi>Tide buoys" in page
    settings.ENTAILMENT_MODEL = "another/model"
    assert site_state().answer_threshold == ANSWER_THRESHOLD


def test_a_title_alone_is_no_answer_and_no_fact_is_quoted_twice(buoys, write):
    write(title="How many tide buoys does the network have?", body="Ask the harbour.")
    write(title="The network", body="The network has 46 tide buoys.", embed=True)
    quoted = [event["text"] for event in ask(ANSWERABLE, "en").events if event["type"] == "quote"]
    assert " ".join(quoted).count("46 tide buoys") == 1 and ANSWERABLE not in quoted


@pytest.mark.parametrize(
    "question", ["How much did food waste fall in the bakery trial?", "How many auditors were in the team in Ghent?"]
)
def test_a_plain_answer_is_not_taken_for_a_near_miss(write, entailment, question):
    write(title="Bread", body="We ran a 12-week trial at the bakery. Food waste fell by 23%.")
    write(title="The audit", body="I led a team of 9 auditors in Ghent.", embed=True)
    assert ask(question, "en").outcome == "answered"
