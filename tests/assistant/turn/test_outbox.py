"""What the owner takes back after a question was admitted is not sent, in any mode."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from asgiref.sync import async_to_sync
from django.db import connection

from assistant.llm.client import close_client
from assistant.models import Controls, Turn
from assistant.pipeline import run_turn
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace
from records.models import Kind, Record, Translation
from tests.scripted import Reply
from tests.web import shown

pytestmark = pytest.mark.django_db(transaction=True)
QUESTION = "Who were the ferry delays cut for?"
TAKE_BACK = {
    "never-say": lambda: Controls.objects.create(pk=1, never_say="Marrowby"),
    "draft": lambda: Translation.objects.filter(title__contains="Marrowby").update(draft=True),
    "excluded": lambda: Record.objects.filter(slug="ferries").update(excluded=True),
    "off": lambda: Controls.objects.create(pk=1, enabled=False),
}


@pytest.fixture(autouse=True)
def ferries(write):
    write(title="Otters", body="Otters hold hands while they sleep.")
    body = "I cut ferry delays for Marrowby Lines by 31 percent."
    write(title="Ferry delays at Marrowby", body=body, record={"slug": "ferries"}, embed=True)


def finish(trace, deliver=lambda event: None):
    async def turn():
        await run_turn(trace, deliver)
        await close_client()

    async_to_sync(turn, force_new_loop=True)()
    return json.dumps([trace.events, [vars(source) for source in trace.considered]])


def meanwhile(change):
    """For the model server's thread, which must not keep a connection."""
    change()
    connection.close()


@pytest.mark.parametrize("how", TAKE_BACK)
def test_a_queued_turn_quotes_lists_and_links_nothing_that_was_taken_back(how):
    questions = [QUESTION, "What has she written?", "Which harbour in Peru has the most trains?"]
    assert all("Marrowby" in finish(Trace(question, "en", site_state())) for question in questions)
    queued = [Trace(question, "en", site_state()) for question in questions]
    TAKE_BACK[how]()
    assert not any("Marrowby" in finish(trace) for trace in queued)


def test_a_queued_turn_sends_the_model_nothing_that_was_taken_back(model):
    trace = Trace(QUESTION, "en", site_state())
    TAKE_BACK["draft"]()
    finish(trace)
    assert not any("Marrowby" in source for call in model.calls for source in call.sources.values())


@pytest.mark.parametrize("how", TAKE_BACK)
def test_a_models_sentence_is_not_sent_once_its_source_is_taken_back(model, how):
    def reply(call):
        meanwhile(TAKE_BACK[how])
        return f"She cut ferry delays for Marrowby Lines {call.citing('31 percent')}."

    model.reply = reply
    assert "Marrowby" not in finish(Trace(QUESTION, "en", site_state(), channel="chat"))
    assert len(model.calls) == 1
    assert Turn.objects.get().reason.startswith("retracted:")


def test_an_edit_to_something_else_costs_the_answer_nothing(model, write):
    def reply(call):
        meanwhile(lambda: write(Kind.SKILL, title="Knots"))
        return f"She cut ferry delays for Marrowby Lines {call.citing('31 percent')}."

    model.reply = reply
    finish(trace := Trace(QUESTION, "en", site_state()))
    assert (trace.outcome, shown(trace.events)) == ("answered", "She cut ferry delays for Marrowby Lines.")
    assert len(model.calls) == 1


def test_the_lab_takes_back_a_sentence_that_it_has_not_yet_shown(model):
    model.reply = lambda call: Reply([f"She cut ferry delays for Marrowby Lines {call.citing('31 percent')}."])

    def deliver(event):
        if event["type"] == "sentence":
            with ThreadPoolExecutor() as pool:
                pool.submit(meanwhile, TAKE_BACK["draft"]).result()

    trace = Trace(QUESTION, "en", site_state(), channel="lab")
    assert "Marrowby" not in finish(trace, deliver)
    assert (trace.outcome, trace.verdicts) == ("truncated", [])


@pytest.mark.parametrize("cited", [False, True])
def test_a_page_that_was_only_in_the_prompt_matters_once_it_is_cited(model, cited):
    def reply(call):
        meanwhile(lambda: Translation.objects.filter(title="Otters").update(draft=True))
        sentence = f"Otters hold hands while they sleep {call.citing('hold hands')}." * cited
        return f"She cut ferry delays for Marrowby Lines {call.citing('31 percent')}. {sentence}"

    model.reply = reply
    finish(trace := Trace(QUESTION, "en", site_state()))
    assert (trace.outcome, "Otters" in shown(trace.events)) == ("truncated" if cited else "answered", False)
