"""The monthly cap, under many visitors and two web processes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import httpx2
import pytest

from assistant.limits import budget
from tests import web
from tests.faults.conftest import CAREER, true_sentence, true_sentences, types
from tests.faults.deployment import PATIENCE, stranger
from tests.scripted import Reply

CAP = Decimal(5)


def spend(site, dollars):
    site.sql(
        "INSERT INTO assistant_month (first_day, spent, refused_at_cap, warned) VALUES (%s, %s, 0, 0)"
        " ON CONFLICT (first_day) DO UPDATE SET spent = excluded.spent",
        budget.this_month(),
        dollars,
    )


def spent(site):
    return site.one("SELECT coalesce(sum(spent), 0) FROM assistant_month")


def spent_on_chat(site):
    """The question is also embedded, to find passages for the prompt."""
    return spent(site) - site.one("SELECT coalesce(sum(cost), 0) FROM assistant_charge WHERE purpose = 'embedding'")


def asking(url):
    return web.stream("POST", f"{url}/api/chat", json={"question": CAREER, "lang": "en"}, headers=stranger())


def test_a_hundred_visitors_over_two_processes_never_overrun_it(site):
    room, go_on = Decimal("0.2"), threading.Event()
    spend(site, CAP - room)
    # The dearest honest reply: a token for each byte, and the whole output limit.
    site.model.reply = lambda call: Reply([go_on, true_sentence(call)], usage=(len(call.prompt.encode()), 800))
    with ThreadPoolExecutor(100) as visitors:
        turns = [visitors.submit(web.chat, url, CAREER, headers=stranger()) for url in site.urls * 50]
        try:
            web.wait_for(lambda: sum(turn.done() for turn in turns) + len(site.model.calls) == 100, PATIENCE)
            assert CAP - room / 5 < spent(site) <= CAP
        finally:
            go_on.set()
    replies = [turn.result() for turn in turns]
    billed = sum(Decimal(len(call.prompt.encode()) + 2 * 800) / 10**6 for call in site.model.calls)
    assert room / 2 < billed <= room
    assert spent_on_chat(site) == CAP - room + billed
    assert sum(events[-1]["outcome"] == "answered" for events in replies) == len(site.model.calls)
    turned_away = [events for events in replies if events[-1]["outcome"] != "answered"]
    assert {(events[0]["code"], types(events)) for events in turned_away} == {("over-budget", "notice quote done")}


def test_two_workers_send_each_warning_once(site):
    def subjects_after_a_sweep():
        beat = site.redis.get("vouchfolio:heartbeat")
        for task in ["assistant.tasks.warn_owner"] * 6 + ["assistant.tasks.heartbeat"]:
            site.send(task)
        web.wait_for(lambda: site.redis.get("vouchfolio:heartbeat") != beat and site.mail.received, PATIENCE)
        return [mail["Subject"].split()[5] for mail in site.mail.received]

    spend(site, CAP * Decimal("0.8"))
    assert subjects_after_a_sweep() == ["80%"]
    spend(site, CAP - Decimal("0.001"))
    assert site.chat(CAREER)[-1]["outcome"] == "over-budget"
    web.wait_for(lambda: len(subjects_after_a_sweep()) > 1, PATIENCE)
    assert subjects_after_a_sweep() == ["80%", "100%"]
    assert site.mail.received[0]["To"] == "owner@example.com"


def test_a_visitor_who_leaves_closes_the_stream_and_is_charged(site):
    site.model.reply = lambda call: Reply([true_sentences(call)[0], threading.Event()])
    with asking(site.url) as response:
        assert next(web.events_in(response.iter_lines()))["type"] == "sentence"
    assert site.model.calls[0].hung_up.wait(10)
    turn = web.wait_for(lambda: site.sql("SELECT abandoned, input_tokens, output_tokens, cost FROM assistant_turn"))
    abandoned, input_tokens, output_tokens, cost = turn[0]
    assert abandoned
    assert input_tokens >= len(site.model.calls[0].prompt.encode())
    assert output_tokens == 800  # the model may have reasoned unseen
    assert spent_on_chat(site) == cost == Decimal(input_tokens + 2 * output_tokens) / 10**6


def test_a_web_process_killed_mid_answer_leaves_the_reservation_charged(site):
    site.model.reply = lambda call: Reply([true_sentences(call)[0], threading.Event()])
    with asking(site.urls[1]) as response:
        events = web.events_in(response.iter_lines())
        assert next(events)["type"] == "sentence"
        with site.webs[1].dead(), pytest.raises(httpx2.TransportError):
            next(events)
    [(cost, settled)] = site.sql("SELECT cost, settled FROM assistant_charge WHERE purpose = 'chat'")
    assert not settled
    assert spent_on_chat(site) == cost >= Decimal(len(site.model.calls[0].prompt.encode()) + 2 * 800) / 10**6
    site.redis.delete("vouchfolio:turns")  # its place would lapse in half a minute
