"""A crowd of questions: who is told `busy`, and what those who ask the same share."""

import json

import pytest
from asgiref.sync import async_to_sync
from django.test import RequestFactory

from assistant.answering import understanding
from assistant.models import Turn
from assistant.turn import thread_pools
from assistant.web import admission
from tests.web import shown

pytestmark = pytest.mark.django_db(transaction=True)
QUESTION = "What has she written?"


@async_to_sync
async def visit(question):
    admitted = await admission.admit(RequestFactory().post("/api/chat"), question, "en")
    return admitted if isinstance(admitted, admission.Rejection) else await admission.answer(admitted)


@pytest.fixture
def searches(monkeypatch, write):
    write(title="Otters", embed=True)
    made, decide = [], understanding.decide
    monkeypatch.setattr(understanding, "decide", lambda asked, *rest: made.append(asked) or decide(asked, *rest))
    monkeypatch.setattr(admission.throttle, "seconds_to_wait", lambda visitor: 0)
    return made


def test_a_repeated_first_question_is_worked_out_once_until_the_site_changes(searches, write):
    first, second = visit(QUESTION), visit(QUESTION)
    assert (shown(first.events), len(searches)) == (shown(second.events), 1)
    assert Turn.objects.values("conversation").distinct().count() == 2
    write(title="Herons", embed=True)
    assert "Herons" in shown(visit(QUESTION).events)


def test_under_load_a_new_question_is_busy_at_once_and_a_known_one_is_answered(searches, monkeypatch):
    visit(QUESTION)
    monkeypatch.setattr(thread_pools.visitors.load, "seconds", lambda: admission.LONGEST_WAIT + 1)
    rejection = visit("Do otters hold hands?")
    assert (rejection.status, rejection.code, len(searches)) == (429, "busy", 1)
    assert "Otters" in json.dumps(visit(QUESTION).events)
