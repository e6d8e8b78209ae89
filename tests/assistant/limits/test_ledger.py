from datetime import date
from decimal import Decimal

import pytest
from django.db import connection

from assistant.limits import budget
from assistant.models import Charge, Month
from assistant.pipeline import ask
from assistant.tasks import warn_owner
from content.vectors.embedder import PROBE, EmbedderDown, embed
from tests import web
from tests.faults.conftest import CAREER, types

pytestmark = pytest.mark.django_db


def pay(dollars):
    budget.settle(budget.reserve("chat", Decimal(dollars)), Decimal(dollars))


def test_the_last_cent_can_be_reserved_and_no_more(settings):
    assert not budget.reserve("chat", Decimal("5.01"))
    assert budget.reserve("chat", Decimal("4.99"))
    assert not budget.reserve("chat", Decimal("0.02"))
    assert budget.reserve("chat", Decimal("0.01"))
    settings.MONTHLY_BUDGET_USD = Decimal(0)
    assert budget.reserve("chat", Decimal(0))  # a free local model


def test_a_turn_settles_once_and_in_its_own_month(monkeypatch):
    monkeypatch.setattr(budget, "this_month", lambda: date(2030, 1, 1))
    january = budget.reserve("chat", Decimal(5))
    monkeypatch.setattr(budget, "this_month", lambda: date(2030, 2, 1))
    assert budget.reserve("chat", Decimal(2))
    budget.settle(january, Decimal(1))
    budget.settle(january, Decimal(1))
    assert list(Month.objects.order_by("first_day").values_list("spent", flat=True)) == [1, 2]


def test_a_burst_of_reservations_is_not_the_end_of_the_budget():
    running = budget.reserve("chat", Decimal("4.9"))
    assert not budget.reserve("chat", Decimal(1))
    assert budget.standing().level == 0
    Charge.objects.update(created="2020-01-01T00:00Z")  # its process died
    assert budget.standing().level == 80
    budget.settle(running, Decimal("4.5"))
    assert not budget.reserve("chat", Decimal(1))
    assert budget.standing().level == 100


def test_when_the_spend_cannot_be_known_no_model_is_called(demo, model, caplog):
    def broken_ledger(execute, sql, *rest):
        return execute(sql.replace("assistant_month", "no_such_table"), *rest)

    with connection.execute_wrapper(broken_ledger):
        trace = ask(CAREER, "en")
    assert (trace.outcome, types(trace.events), model.calls) == ("over-budget", "notice quote done", [])
    assert "The spend cannot be known" in caplog.text


def test_hosted_embedding_calls_count(model, settings):
    settings.EMBEDDING_MODEL, settings.EMBEDDING_PRICE = "scripted", Decimal(100_000)  # ten cents a token
    embed(["three short words"])
    assert budget.standing().spent == Decimal(3 + len(PROBE.split())) / 10
    model.embedder_down = True
    with pytest.raises(EmbedderDown, match="HTTP 503"):
        embed(["unpaid"])
    assert budget.standing().spent == Decimal("0.7")
    model.embedder_free.clear()
    with pytest.raises(EmbedderDown, match="time-out"):
        embed(["paid"], seconds=0.2)
    assert budget.standing().spent == Decimal("0.7") + Decimal(len("paid" + PROBE)) / 10
    calls = len(web.wait_for(lambda: model.embedding_calls[2:] and model.embedding_calls))
    with pytest.raises(EmbedderDown, match="monthly cap"):
        embed(["over"])
    assert len(model.embedding_calls) == calls


def test_a_warning_is_retried_and_comes_again_under_a_raised_cap(settings, mailoutbox, caplog):
    settings.EMAIL_URL, settings.OWNER_EMAIL, in_memory = "smtp://", "owner@example.com", settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", web.free_port()
    pay(5)
    warn_owner()
    assert "check EMAIL_URL" in caplog.text
    settings.EMAIL_BACKEND = in_memory
    warn_owner()
    warn_owner()
    settings.MONTHLY_BUDGET_USD = Decimal(10)
    warn_owner()
    pay(3)
    warn_owner()
    assert [mail.subject.split()[5] for mail in mailoutbox] == ["100%", "80%"]
    assert "$8.00 of the $10.00 cap" in mailoutbox[1].body
