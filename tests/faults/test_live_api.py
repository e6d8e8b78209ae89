"""What strangers can send to the running site."""

import json
import subprocess
import sys

import httpx2
import pytest

from tests import web
from tests.faults.conftest import CAREER
from tests.faults.deployment import PASSWORD, PATIENCE, Editor, manage, stranger
from tests.scripted import KEY, Reply


def post(site, body, headers=None):
    content = json.dumps(body) if isinstance(body, dict) else body
    return web.post(f"{site.url}/api/chat", content=content, headers=stranger() | (headers or {}))


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"", 422, "required"),
        (b'{"question": ', 400, "JSON"),
        (b'{"question": "\xff", "lang": "en"}', 400, "JSON"),
        (b"[" * 8000, 400, "JSON"),
        (b"[]", 422, "required"),
        ({"question": 5, "lang": "en"}, 422, "question"),
        ({"question": " \n", "lang": "en"}, 422, "empty"),
        ({"question": "\0", "lang": "en"}, 422, "empty"),
        ({"question": "a" * 6001, "lang": "en"}, 422, "6000"),
        ({"question": "Who?", "lang": "xx"}, 422, "lang must be one of"),
        ({"question": "Who?", "lang": "\0\ud800"}, 422, "lang"),
        ({"question": "Who\ud800?", "lang": "en"}, 422, "question"),
        ({"question": "Who?", "lang": "en", "conversation": "\0"}, 422, "conversation"),
        ({"question": "Who?", "lang": "en", "padding": "a" * 90_000}, 413, "81920 bytes"),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_bad_input_gets_a_reason(site, body, status, reason):
    response = post(site, body)
    assert response.status_code == status
    assert reason in response.json()["detail"]


def test_a_body_of_undeclared_length_is_limited_too(site):
    assert post(site, iter([b" " * 30_000] * 3)).status_code == 413


def test_only_an_editor_may_send_a_large_body(site):
    large = {"title": "a" * 300_000, "original": "en"}
    posing = {"Cookie": "sessionid=madeupmadeupmadeup"}
    assert web.post(f"{site.url}/admin/records/article/add/", data=large, headers=posing).status_code == 413
    assert Editor(site.url).submit("/admin/records/article/add/", **large).status_code == 200  # the form's own error


def test_another_sites_page_cannot_spend_the_budget(site):
    response = post(site, {"question": CAREER, "lang": "en"}, {"Sec-Fetch-Site": "cross-site"})
    assert (response.status_code, site.model.calls) == (403, [])


def test_the_longest_and_oddest_questions_are_answered(site):
    site.model.reply = "UNKNOWN"
    for question in [
        "Who\0 is she?",
        *((unit * 1000)[:1000] for unit in ("😀", "a", "a ", "1,", "[", "她", "e\u0301")),
    ]:
        assert site.chat(question)[-1]["outcome"] in ("unknown", "refused")
    assert site.one("SELECT count(*) FROM assistant_turn") == 8


def test_conversations_are_the_servers_own_and_have_an_end(site):
    conversation = site.chat(CAREER, conversation="chosen-by-the-client")[-1]["conversation"]
    assert len(conversation) == 32
    assert site.chat(CAREER, conversation=conversation)[-1]["conversation"] == conversation
    site.sql(
        "INSERT INTO assistant_turn SELECT (jsonb_populate_record(turn, jsonb_build_object('id', gen_random_uuid()))).*"
        " FROM assistant_turn AS turn, generate_series(1, 49)"
    )
    full = post(site, {"question": CAREER, "lang": "en", "conversation": conversation})
    assert (full.status_code, full.json()["code"]) == (409, "conversation-full")
    site.sql("UPDATE assistant_turn SET created = now() - interval '91 days'")
    assert site.chat(CAREER, conversation=conversation)[-1]["conversation"] != conversation
    site.send("assistant.tasks.expire_conversations")
    web.wait_for(lambda: site.one("SELECT count(*) FROM assistant_turn") == 1, PATIENCE)


def test_the_rate_limit_spans_processes_and_an_ipv6_network(site):
    def ask(number, address):
        asked = {"question": "What is her day rate?", "lang": "fa"}
        return web.post(f"{site.urls[number % 2]}/api/chat", json=asked, headers={"X-Forwarded-For": address})

    replies = [ask(number, f"2001:db8:0:1::{number}") for number in range(5)]
    assert [reply.status_code for reply in replies] == [200] * 4 + [429]
    assert 3000 < int(replies[-1].headers["Retry-After"]) <= 3600
    assert "۱ ساعت بعد" in replies[-1].json()["detail"]
    assert ask(0, "2001:db8:0:2::1").status_code == 200


def test_sign_in_is_throttled_and_no_address_is_kept(site):
    def sign_in(seen, claimed, password, username="admin"):
        headers = {"X-Forwarded-For": f"{claimed}, {seen}", "X-Real-IP": claimed}
        with httpx2.Client(base_url=site.url, trust_env=False, timeout=PATIENCE, headers=headers) as client:
            client.get("/admin/login/")
            form = {"username": username, "password": password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
            return client.post("/admin/login/", data=form).status_code

    assert [sign_in("203.0.113.7", f"203.0.113.{100 + n}", "guessed") for n in range(5)] == [200] * 4 + [429]
    assert sign_in("203.0.113.7", "203.0.113.99", PASSWORD) == 429
    assert sign_in("203.0.113.8", "203.0.113.7", "guessed", username="ad\0min") == 200
    assert sign_in("203.0.113.8", "203.0.113.7", PASSWORD) == 302
    web.chat(site.url, CAREER, headers={"X-Forwarded-For": "203.0.113.7"})
    tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^content_'")
    kept = [site.sql(f"SELECT {table}::text FROM {table}") for (table,) in tables]
    everything = str([kept, site.redis.keys(), site.log])
    assert "203.0.113." not in everything
    assert "guessed" not in everything


def test_a_key_that_the_provider_repeats_reaches_no_log_or_page(site):
    site.model.reply = Reply(status=401, error=f"Incorrect API key provided: {KEY}")
    assert KEY not in str(site.chat(CAREER))
    assert site.one("SELECT reason FROM assistant_turn") == "HTTP 401: Incorrect API key provided: [secret]"
    assert "HTTP 401: Incorrect API key provided: [secret]" in site.log


@pytest.mark.parametrize("path", ["/en/", "/admin/login/", "/api/docs", "/en/no-such-page/"])
def test_the_security_policy_is_strict(site, path):
    policy = web.get(site.url + path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert not any(loose in policy for loose in ("unsafe", "http", "*"))


def test_the_production_settings_are_clean():
    checked = manage("check", "--deploy", "--fail-level=WARNING", SITE_URL="https://example.com", TRUSTED_PROXIES="1")
    assert checked.returncode == 0, checked.stderr


def test_schemathesis_finds_nothing(site, tmp_path):
    site.model.reply = "UNKNOWN"
    # A header that is no address gets one shared limit, so a hook gives each request a visitor of its own.
    (tmp_path / "hooks.py").write_text(
        "import itertools, schemathesis\n"
        "numbers = itertools.count()\n"
        "@schemathesis.hook\n"
        "def before_call(context, case, kwargs):\n"
        "    case.headers['X-Forwarded-For'] = f'2001:db8:1:{next(numbers):x}::1'\n"
    )
    options = ["--max-examples=10", "--seed=1", f"--request-timeout={PATIENCE}", "--suppress-health-check=all"]
    run = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/openapi.json", "--checks=all", *options],
        cwd=tmp_path,
        env={"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert site.one("SELECT count(*) FROM assistant_turn") > 10


def test_doctor_passes_a_healthy_site_and_spends_nothing(site, entailment):
    calls = len(site.model.embedding_calls)
    report = manage("doctor", **site.settings)
    assert report.returncode == 0, report.stdout + report.stderr
    assert [line.split()[:2] for line in report.stdout.splitlines() if not line.startswith(("ok", " "))] == [
        ["warning", "calibration"]
    ]
    assert (site.model.calls, len(site.model.embedding_calls)) == ([], calls)


def test_doctor_says_how_to_mend_each_failure(site):
    nowhere = f"127.0.0.1:{web.free_port()}"
    broken = {
        "DATABASE_URL": f"postgres://owner:database-secret@{nowhere}/postgres",
        "REDIS_URL": site.redis_url.removesuffix("1") + "2",  # where no worker listens
        "OPENAI_API_KEY": "sk-a-wrong-key",
        "EMAIL_URL": f"smtp://{nowhere}",
    }
    report = manage("doctor", **site.settings | broken)
    assert (report.returncode, report.stderr) == (1, "")
    levels = {line[9:22].strip(): line.split()[0] for line in report.stdout.splitlines() if line[0] != " "}
    assert levels.pop("entailment") in ("ok", "warning")  # the hub may refuse the model
    assert levels.pop("disk") in ("ok", "warning")
    assert levels == {
        **{"redis": "ok", "local models": "ok", "model server": "warning"},
        **dict.fromkeys(["index", "calibration", "judge", "budget"], "skipped"),
        **dict.fromkeys(["database", "worker", "mail"], "failed"),
    }
    for advice in ("Connection refused", "correct DATABASE_URL", "Run `up`", "Check OPENAI_API_KEY", "EMAIL_URL"):
        assert advice in report.stdout
    assert "wrong-key" not in report.stdout
