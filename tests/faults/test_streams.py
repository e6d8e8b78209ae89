"""Answers as they reach a visitor: through a proxy, and beside many others."""

import asyncio
import threading

import httpx2

from tests import web
from tests.faults.conftest import CAREER, true_sentence, true_sentences, types
from tests.faults.deployment import PATIENCE, stranger
from tests.scripted import Reply

QUESTION = {"question": CAREER, "lang": "en"}


def client_at(address):
    """All of 127.0.0.0/8 is this machine, so nginx sees each such client as another visitor."""
    return httpx2.Client(transport=httpx2.HTTPTransport(local_address=address), trust_env=False, timeout=PATIENCE)


def test_nginx_passes_on_each_sentence_as_it_comes(site, nginx):
    first_is_shown = threading.Event()
    site.model.reply = lambda call: Reply([true_sentences(call)[0], first_is_shown, *true_sentences(call)[1:]])
    with client_at("127.0.0.2") as client, client.stream("POST", f"{nginx}/api/chat", json=QUESTION) as response:
        assert "gzip" in response.request.headers["Accept-Encoding"]
        events = web.events_in(response.iter_lines())
        assert next(events)["text"] == "She reduced false fraud alerts by 34%."
        assert len(site.model.calls[0].sent) == 1
        first_is_shown.set()
        assert [event.get("outcome", event["type"]) for event in events] == ["sentence", "sentence", "answered"]


def test_heartbeats_outlast_the_proxy_and_a_fragment_is_withheld(site, nginx):
    site.model.reply = lambda call: Reply([8, true_sentence(call), " She joined in 20"], finish=None)
    with client_at("127.0.0.3") as client:
        events = list(web.events_in(client.post(f"{nginx}/api/chat", json=QUESTION).text.split("\n")))
    assert web.shown(events) == "She reduced false fraud alerts by 34%."
    assert (types(events), events[-1]["outcome"]) == ("sentence notice done", "truncated")
    assert site.one("SELECT cost FROM assistant_turn") == site.one("SELECT spent FROM assistant_month") > 0


def test_visitors_behind_one_proxy_have_separate_limits_and_forging_changes_nothing(site, nginx):
    def statuses(address, headers):
        with client_at(address) as client:
            asked = {"question": "What is her day rate?", "lang": "en"}
            return [client.post(f"{nginx}/api/chat", json=asked, headers=headers()).status_code for _ in range(5)]

    def forged():
        return stranger() | {"X_Forwarded_For": stranger()["X-Forwarded-For"], "X-Real-IP": "198.18.0.1"}

    assert statuses("127.0.0.4", lambda: {"X-Forwarded-For": "127.0.0.5"}) == [200] * 4 + [429]
    assert statuses("127.0.0.5", dict) == [200] * 4 + [429]
    assert statuses("127.0.0.6", forged) == [200] * 4 + [429]


def test_two_hundred_slow_answers_hold_no_connection_and_the_next_is_refused(site):
    go_on = threading.Event()
    site.model.reply = lambda call: Reply([go_on, true_sentence(call)])

    async def until(condition):
        await asyncio.to_thread(web.wait_for, condition, PATIENCE)

    async def visit(client):
        turns = [
            asyncio.create_task(client.post(f"{url}/api/chat", json=QUESTION, headers=stranger()))
            for url in site.urls * 100
        ]
        await until(lambda: len(site.model.calls) == 200)
        refused = await client.post(f"{site.url}/api/chat", json=QUESTION, headers=stranger())
        assert (refused.status_code, refused.json()["code"], refused.headers["Retry-After"]) == (429, "busy", "5")
        assert "Brindlewick" in (await client.get(f"{site.url}/en/cv/")).text  # on a pool of five
        assert not any(turn.done() for turn in turns)  # so neither reply waited for an answer to end
        for turn in turns[:100]:
            turn.cancel()
        await until(lambda: sum(call.hung_up.is_set() for call in site.model.calls) == 100)
        go_on.set()
        return await asyncio.gather(*turns[100:])

    async def crowd():
        async with httpx2.AsyncClient(trust_env=False, timeout=PATIENCE, limits=httpx2.Limits()) as client:
            return await visit(client)

    try:
        replies = asyncio.run(crowd())
    finally:
        go_on.set()
    assert [list(web.events_in(reply.text.split("\n")))[-1]["outcome"] for reply in replies] == ["answered"] * 100
    web.wait_for(
        lambda: site.one("SELECT count(*) FROM assistant_turn") == 200 and not site.redis.zcard("vouchfolio:turns")
    )
    assert site.one("SELECT count(*) FROM assistant_turn WHERE abandoned AND cost > 0") == 100
    searches = site.one("SELECT coalesce(sum(cost), 0) FROM assistant_charge WHERE purpose = 'embedding'")
    assert site.one("SELECT sum(cost) FROM assistant_turn") == site.one("SELECT spent FROM assistant_month") - searches
