"""Stop each dependency in turn, while visitors chat and an editor saves. Nothing but the dependency is restarted."""

import json
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psycopg
import pytest

from config.postgres.hang_detection import Server
from content.vectors.embedder import PROBE
from tests import web
from tests.faults.conftest import CAREER, true_sentence, true_sentences, types
from tests.faults.deployment import PATIENCE, Editor, stranger
from tests.scripted import Reply

PENDING = """
    SELECT count(*) FROM content_chunk JOIN records_translation AS text ON text.id = translation_id
    WHERE vector IS NULL AND text.title = %s
"""
FREE = "What is her day rate?"  # refused, and so costs nothing


@pytest.fixture(scope="module")
def editor(deployment):
    return Editor(deployment.urls[1])


def publish(site, editor, animal, body=""):
    """Returns the question that the new article answers."""
    saved = editor.publish(animal, body or f"The {animal} census counted 912 nests on the northern cliffs.")
    assert saved.status_code == 302, saved.text
    return f"How many nests did the {animal} census count?"


def retract(site, editor, animal):
    record = site.one("SELECT record_id FROM records_translation WHERE title = %s", animal)
    assert editor.delete(record).status_code == 302


def wait_until_embedded(site, title):
    assert site.one("SELECT count(*) FROM records_translation WHERE title = %s", title) == 1
    web.wait_for(lambda: not site.one(PENDING, title), PATIENCE)


def embedded_twice(site, word=""):
    texts = Counter(text for call in site.model.embedding_calls for text in call.body["input"])
    return [text for text, times in texts.items() if times > 1 and word in text and text != PROBE]


def quoting(site, question):
    """What a visitor is shown when the model fails, which is the site's own words."""
    site.model.reply = lambda call: true_sentence(call) if CAREER in call.prompt else Reply(status=500)
    return web.shown(site.chat(question))


def limits_are_shared(site):
    regular, asked = stranger(), {"question": FREE, "lang": "en"}
    replies = [web.post(f"{url}/api/chat", json=asked, headers=regular) for url in site.urls * 3]
    return replies[-1].status_code == 429


@contextmanager
def visitors(site):
    """People who chat for as long as the block lasts. Each must get a reply that ends."""
    outcomes, leave = [], threading.Event()

    def chat(url):
        while True:
            outcomes.append(web.chat(url, CAREER, headers=stranger())[-1]["outcome"])
            if leave.wait(0.5):
                return

    with ThreadPoolExecutor() as pool:
        chatting = [pool.submit(chat, url) for url in site.urls]
        try:
            yield outcomes
        finally:
            leave.set()
    for visitor in chatting:
        visitor.result()


@contextmanager
def workers_dead(site):
    with ExitStack() as outage:
        for worker in site.workers:
            outage.enter_context(worker.dead())
        yield


@contextmanager
def embedder_down(site):
    site.model.embedder_down = True
    yield
    site.model.embedder_down = False


OUTAGES = {
    "redis dead": (lambda site: site.valkey.dead(), "gannet", "fulmar"),
    "redis hung": (lambda site: site.valkey.hung(), "shag", "petrel"),
    "workers dead": (workers_dead, "guillemot", "razorbill"),
    "embedder down": (embedder_down, "kittiwake", "skua"),
}


def test_two_workers_and_an_import_embed_no_text_twice(site, editor):
    site.model.embedding_delay = 0.1
    for number in range(5):
        publish(site, editor, f"Tern {number}", "\n\n".join(f"## Colony {n}\n\nTerns nest here." for n in range(20)))
    for number in range(5):
        wait_until_embedded(site, f"Tern {number}")
    site.model.embedding_delay = 0
    assert not embedded_twice(site, "Tern")
    assert not embedded_twice(site, "Forecasting tomorrow's bread ›")  # imported while both workers ran
    assert site.one("SELECT sum(cost) FROM assistant_charge WHERE purpose = 'embedding'") > 0


@pytest.mark.parametrize("name", OUTAGES)
def test_the_site_answers_and_saves_through_an_outage(site, editor, name):
    outage, old, new = OUTAGES[name]
    about_old = publish(site, editor, old)
    wait_until_embedded(site, old)
    assert old in quoting(site, about_old)
    with visitors(site) as outcomes, outage(site):
        retract(site, editor, old)
        about_new = publish(site, editor, new)
        assert site.one(PENDING, new)
        assert old not in quoting(site, about_old)
        assert f"The {new} census counted 912 nests" in quoting(site, about_new)
        if "redis" in name:
            regular, asked = stranger(), {"question": FREE, "lang": "en"}
            assert [web.chat(site.url, FREE, headers=regular)[-1]["outcome"] for _ in range(4)] == ["refused"] * 4
            assert web.post(f"{site.url}/api/chat", json=asked, headers=regular).status_code == 429
    assert set(outcomes) == {"answered"}
    if name in ("redis hung", "embedder down"):
        site.send("content.tasks.embed")  # the other two drills wait for the same sweep
    wait_until_embedded(site, new)
    web.wait_for(lambda: limits_are_shared(site), PATIENCE)
    retract(site, editor, new)


def test_workers_killed_mid_ingest_lose_nothing(site, editor):
    site.model.embedder_free.clear()
    calls = len(site.model.embedding_calls)
    publish(site, editor, "Eider", "\n\n".join(f"## Island {n}\n\nEiders nest here." for n in range(70)))
    web.wait_for(lambda: len(site.model.embedding_calls) > calls, PATIENCE)
    with workers_dead(site):
        site.model.embedder_free.set()
        assert site.one(PENDING, "Eider") > 70
    wait_until_embedded(site, "Eider")
    assert len(embedded_twice(site, "Eider")) == 31  # the batch that was in flight, whose reservation stays charged
    assert site.one("SELECT count(*) FROM assistant_charge WHERE NOT settled AND cost > 0") == 1


@pytest.mark.parametrize("state", ["dead", "hung"])
def test_without_postgresql_pages_say_503_and_no_model_is_called(site, editor, state):
    publish(site, editor, f"Before {state}")
    go_on, logged = threading.Event(), len(site.log)
    site.model.reply = lambda call: Reply([true_sentences(call)[0], go_on, *true_sentences(call)[1:]])
    asked = {"question": CAREER, "lang": "en"}
    with web.stream("POST", f"{site.url}/api/chat", json=asked, headers=stranger()) as under_way:
        events = web.events_in(under_way.iter_lines())
        assert next(events)["type"] == "sentence"
        with getattr(site.postgres, state)():
            go_on.set()
            with ThreadPoolExecutor(30) as pool:
                paths = ["/healthz", "/en/cv/", "/en/no-such-page/", "/sitemap.xml"] * 4
                pages = pool.map(web.get, [site.url + path for path in paths])
                chats = pool.map(lambda _: site.chat(CAREER), range(12))
                unsaved = editor.publish(f"During {state}", words := "Not saved, and the editor is told. " * 9000)
                assert unsaved.status_code == 503 and words in unsaved.text
            assert {page.status_code for page in pages} == {503}
            assert {(types(chat), chat[-1]["outcome"]) for chat in chats} == {("notice done", "unavailable")}
            assert list(events)[-1]["outcome"] == "answered"
    assert len(site.model.calls) == 1
    web.wait_for(site.database_answers, PATIENCE)
    web.wait_for(lambda: all(map(web.healthy, site.urls)), 10)
    assert site.one("SELECT count(*) FROM assistant_charge WHERE purpose = 'chat' AND NOT settled") == 1
    assert site.chat(CAREER)[-1]["outcome"] == "answered"
    publish(site, editor, f"During {state}")
    wait_until_embedded(site, f"Before {state}")
    wait_until_embedded(site, f"During {state}")
    said = [json.loads(line)["message"] for line in site.log[logged:].splitlines() if '"level": "info"' not in line]
    assert any(line.startswith("The database is down: connection") for line in said)
    assert len(said) < 20


def test_requests_share_one_attempt_to_reach_a_hung_postgresql():
    """Otherwise each would wait for its own time-out, one after another."""
    server, attempts = Server(), 0
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(30) as pool:
        address = {"host": "127.0.0.1", "port": silent.getsockname()[1], "connect_timeout": 2}
        requests = [pool.submit(server.confirm, address) for _ in range(30)]
        assert all(isinstance(request.exception(), psycopg.OperationalError) for request in requests)
        silent.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                silent.accept()[0].close()
                attempts += 1
    assert 1 <= attempts <= 3  # a thread that is scheduled late may make another


def test_the_first_request_after_a_restart_of_postgresql_succeeds(site):
    with ThreadPoolExecutor(20) as pool:  # fill the pool with connections that will die
        assert all(page.status_code == 200 for page in pool.map(web.get, [f"{site.url}/en/cv/"] * 20))
    with site.postgres.dead():
        pass
    web.wait_for(site.database_answers, PATIENCE)
    assert web.get(f"{site.url}/en/cv/").status_code == 200


@pytest.mark.parametrize("model_then", ["answers", "fails"])
def test_what_is_retracted_while_the_model_thinks_is_not_said(site, editor, model_then):
    question, go_on = publish(site, editor, "chough"), threading.Event()
    sentence = "The chough census counted 912 nests on the northern cliffs {}."
    site.model.reply = lambda call: Reply(
        [go_on, 1, sentence.format(call.citing("912")) if model_then == "answers" else b"data: {\n\n"]
    )
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(site.chat, question)
        try:
            web.wait_for(lambda: site.model.calls, PATIENCE)
            retract(site, editor, "chough")
        finally:
            go_on.set()
    # After the notice come the closest passages of the site as it now stands.
    assert types(turn.result()).startswith("notice") and "sentence" not in types(turn.result())
    assert "chough" not in str(turn.result())
