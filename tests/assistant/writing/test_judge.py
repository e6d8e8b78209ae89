"""The chat model as judge, in a turn, in `evaluate` and in `doctor`."""

import json
import threading
from decimal import Decimal

import pytest
from django.core.management import call_command

from assistant import diagnosis
from assistant.models import Charge, Month
from assistant.pipeline import ask
from tests.scripted import Reply

pytestmark = pytest.mark.django_db(transaction=True)
QUESTION = "How much did food waste fall in the bakery trial?"
OWN_WORDS, REWORDED = "Food waste fell by 23%.", "The trial cut food waste by 23%."


@pytest.fixture(autouse=True)
def site(write, model):
    write(title="Otters", body="Otters hold hands while they sleep.")
    write(title="Bread", body=f"We ran a 12-week trial at the bakery. {OWN_WORDS}", embed=True)
    model.reply = lambda call: f"{REWORDED} {call.citing('23%')}"


def said(trace):
    return [(event["type"], event["text"]) for event in trace.events[:-1]]


def test_it_sees_one_sentence_with_its_sources_and_is_paid_for(model):
    trace = ask(QUESTION, "en")
    [call] = model.judged
    assert said(trace) == [("sentence", REWORDED)] and call.sentence == REWORDED
    assert OWN_WORDS in call.prompt and "Otters" not in call.prompt and QUESTION not in call.prompt
    assert [charge.settled for charge in Charge.objects.all()] == [True, True]
    assert (trace.cost, trace.input_tokens) == (Month.objects.get().spent, 200)


@pytest.mark.parametrize(
    "verdict", ["No.", "**no**", "Yesterday it did", "Maybe", Reply(status=500), Reply([5, "Yes"])]
)
def test_anything_but_a_yes_withholds(model, settings, verdict):
    settings.CHAT_TIMEOUT_SECONDS, model.verdict = 1, verdict
    trace = ask(QUESTION, "en")
    assert (said(trace), trace.doubts[0]["check"]) == ([("quote", OWN_WORDS)], "judge")


def test_it_is_not_asked_of_the_sites_own_words_nor_of_a_doubted_sentence_nor_when_off(model, settings):
    settings.CHAT_JUDGE = False
    assert said(ask(QUESTION, "en")) == [("sentence", REWORDED)]
    settings.CHAT_JUDGE = True
    model.reply = lambda call: f"{OWN_WORDS} {call.citing('23%')} It was a 12-month trial {call.citing('23%')}."
    assert [kind for kind, _ in said(ask(QUESTION, "en"))] == ["sentence", "quote"]
    assert model.judged == []


def test_a_cap_with_no_room_for_it_is_a_doubt(model, settings):
    def reply(call):
        settings.MONTHLY_BUDGET_USD = Decimal("0.0001")
        return f"{REWORDED} {call.citing('23%')}"

    model.reply = reply
    assert (said(ask(QUESTION, "en")), model.judged) == ([("quote", OWN_WORDS)], [])


def test_the_next_sentence_is_written_and_judged_meanwhile_and_the_order_is_kept(model):
    both = threading.Event()

    def verdict(call):
        if call.sentence != REWORDED:
            both.set()
        return Reply([both, "Yes"])

    second = "The bakery trial lasted 12 weeks."
    model.reply = lambda call: f"{REWORDED} {call.citing('23%')} {second} {call.citing('23%')}"
    model.verdict = verdict
    assert said(ask(QUESTION, "en")) == [("sentence", REWORDED), ("sentence", second)]


def test_doctor_tells_a_judge_from_one_that_always_says_the_same(model):
    for verdict in ("Yes", "No", "Well…", Reply(status=500)):
        model.verdict = verdict
        finding = diagnosis._judge()
        assert finding.level == "warning" and "no use as a judge" in finding.text
    model.verdict = lambda call: "No" if any(word in call.sentence for word in ("built", "glass", "months")) else "Yes"
    assert diagnosis._judge().level == "ok"


def test_evaluate_counts_what_it_catches_and_what_it_loses(model, tmp_path, capsys):
    case = {"id": 1, "lang": "en", "sources": [{"text": f"We ran a trial. {OWN_WORDS}"}]}
    answers = {f"{REWORDED} [1]": "pass", "Food waste rose by 23% [1].": "stop", "Waste fell by 23% a day [1].": "stop"}
    (file := tmp_path / "cases.jsonl").write_text(
        "\n".join(json.dumps(case | {"answer": answer, "expect": expect}) for answer, expect in answers.items())
    )
    model.verdict = lambda call: "No" if "rose" in call.sentence else "Yes"
    call_command("evaluate", file)
    report = " ".join(capsys.readouterr().out.split())
    assert "false: the judge withheld 50.0% (1/2)" in report and "true: the judge withheld 0.0% (0/1)" in report
