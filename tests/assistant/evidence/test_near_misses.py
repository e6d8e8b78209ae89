"""Quote mode, with the real models: what is quoted, and whether it is given as the answer."""

from dataclasses import replace

import pytest

from assistant.calibration.answer_threshold import AnswerFit
from assistant.calibration.run import Run, store
from assistant.evidence.score import DEFAULT_ANSWER_THRESHOLD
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
    assert (trace.outcome, trace.retrieval.answer) == ("answered", None)
    assert "painted" not in shown(trace.events)
    settings.RERANKER_MODEL = ""
    assert BUOYS in shown(ask(ANSWERABLE, "en").events)


def test_quotations_that_stand_in_for_a_model_are_as_short(buoys, model):
    model.reply = "The network has 99 tide buoys [7]."
    trace = ask(ANSWERABLE, "en")
    assert (trace.outcome, shown(trace.events)) == ("stopped", "The network has 46 tide buoys.")


def test_a_fitted_threshold_holds_until_its_model_changes(buoys, entailment, owner, settings):  # noqa: F811
    store(replace(Run(0.5, [], [], 0, {}, []), answers=AnswerFit(threshold=0.999)))
    page = owner.save(CONSOLE, question=ANSWERABLE)
    assert "Answer threshold" in page and "may only be on the subject" in page
    settings.ENTAILMENT_MODEL = "another/model"
    assert site_state().answer_threshold == DEFAULT_ANSWER_THRESHOLD
