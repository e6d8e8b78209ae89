"""A turn knows the earlier ones only by the last state, and does a bounded amount of work, off the event loop."""

import asyncio
import threading

import pytest
from asgiref.sync import async_to_sync
from django.test import RequestFactory

from assistant.answering import from_search, understanding
from assistant.answering.understanding import understand
from assistant.models import Turn
from assistant.pipeline import ask
from assistant.questions import reading
from assistant.turn import effort, events
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import site_state
from assistant.web import admission
from tests.assistant.answering.test_from_records import last_of
from tests.assistant.turn.test_log import visit
from tests.web import shown

LIST = "and Kafka, and Flink, and Spark, and Rust?"


@pytest.fixture
def unlimited(monkeypatch):
    monkeypatch.setattr(admission.throttle, "seconds_to_wait", lambda visitor: 0)


def watched(monkeypatch, module, name):
    calls, real = [], getattr(module, name)

    def watching(*arguments, **options):
        calls.append((threading.current_thread().name, arguments))
        return real(*arguments, **options)

    monkeypatch.setattr(module, name, watching)
    return calls


def test_a_late_turn_reads_only_its_own_message(transactional_db, write, unlimited, monkeypatch):
    write("skill", title="Streaming", tags=["Kafka"], embed=True)
    parsed, conversation, counts = watched(monkeypatch, reading, "parse"), "", []
    for question in ["does she know Scala?", *[LIST] * 6]:
        parsed.clear()
        conversation = (trace := visit(question, conversation)).conversation
        counts.append(len(parsed))
        assert all(arguments[0] in question for _, arguments in parsed)
    assert len(set(counts[1:])) == 1 and len(trace.history) == 3 and "Kafka" in shown(trace.events)
    stored = Turn.objects.latest("created")
    assert stored.state["operation"] == "has" and stored.choices[0]["candidates"][0]["source"] == "mentions"


def test_the_replys_events_are_made_in_a_thread(transactional_db, write, unlimited, monkeypatch):
    write(title="Otters", embed=True)
    quoted = watched(monkeypatch, events, "quote")
    visit("What has she written?")
    assert {name.partition("_")[0] for name, _ in quoted} == {"question"}


def test_the_work_stops_when_the_visitor_leaves(transactional_db, write, unlimited, monkeypatch):
    write(title="Otters", body="Otters hold hands.", embed=True)
    begun, left, real = threading.Event(), threading.Event(), understanding.decide
    searches = watched(monkeypatch, from_search, "retrieve")
    monkeypatch.setattr(understanding, "decide", lambda *given: (begun.set(), left.wait(10), real(*given))[2])

    @async_to_sync
    async def leave():
        admitted = await admission.admit(RequestFactory().post("/api/chat"), "Why do otters hold hands?", "en")
        turn = asyncio.create_task(admission.answer(admitted))
        await asyncio.to_thread(begun.wait, 10)
        turn.cancel()
        await asyncio.gather(turn, return_exceptions=True)
        left.set()
        return admitted.job

    assert isinstance(leave().future.exception(10), effort.Abandoned) and searches == []


def test_no_message_gets_more_than_a_turns_work(write, monkeypatch):
    write(title="Otters", body="Otters hold hands.", embed=True)
    searches = watched(monkeypatch, from_search, "retrieve")
    crafts = "weaving pottery welding fencing baking sailing brewing tanning glazing roofing milling dyeing forging"
    needs = [f"- Experience of {first} and {second}" for first in crafts.split() for second in ("carving", "mending")]
    reply = understand(Inquiry("\n".join(["Requirements:", *needs]), "en", site_state()))[1].choices[0].reply
    assert 0 < len(searches) <= effort.A_TURN // effort.SEARCH
    assert reply.lines[-2].requirement[1] == "unsure"


def test_a_list_stays_in_view_and_a_courtesy_changes_nothing(write):
    for year, title in [("2020", "On piers"), ("2023", "On quays")]:
        write(title=title, summary=f"Notes of {year}.", record={"date": year}, embed=True)
    trace = last_of("What has she written?", "the second one", "thanks", "and the first one?")
    assert trace.events[0]["citations"][0]["title"] == "On quays"


def test_another_subject_changes_no_answer(demo, entailment):
    for question in ["where did she study?", "Who was the client for the library project?", "does she know Kafka?"]:
        alone = shown(ask(question, "en").events)
        for before in ("tell me about the bakery project", "What's her latest paper?"):
            assert shown(last_of(before, question).events) == alone, (before, question)
