"""Both ways in must behave alike: Caddy with two processes under `up`, and `config.asgi` alone under `serve`."""

import re
import signal
import socket
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urljoin

import httpx2
import psycopg
import pytest

from config import folders, processes
from config.launcher.listening import STALLED_SECONDS, listen
from config.services import servers
from config.web import static_files
from tests import web
from tests.faults.deployment import PATIENCE, Editor, Process, family, signal_all
from tests.faults.homes import command_of, homes

PDF = b"%PDF-1.4\n" + bytes(range(256)) * 16_000
PAGE = "/en/articles/charts/"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "articles").mkdir()
    (site / "charts.pdf").write_bytes(PDF)
    (site / "resume.json").write_text('{"basics": {"name": "Odile Marsh"}}')
    (site / "articles/charts.md").write_text("# Charts\n\nI drew [these charts](../charts.pdf) of the bay.")
    with homes() as made:
        (home := made()).settings |= {"CHAT_RATE_LIMITS": "1/hour"}
        home.start("--site", site)
        home.password = re.search(r"password: (\S+)", home.banner())[1]
        home.database = f"postgres://{servers.USER}@{quote(str(home.path / 'sockets'), safe='')}/{servers.DATABASE}"
        yield home
        home.stop(signal.SIGTERM)


@pytest.fixture(scope="module", params=["up", "serve"])
def visitor(request, home):
    with httpx2.Client(base_url=home.url, trust_env=False, timeout=PATIENCE) as client:
        if request.param == "up":
            yield client
            return
        outside = {"DATABASE_URL": home.database, "REDIS_URL": f"unix://{home.path}/sockets/redis"}
        outside |= {"LOCAL_MODELS": "off", "EMBEDDING_MODEL": "unused", "OPENAI_BASE_URL": "http://127.0.0.1:9"}
        command = processes.python("config", "serve", f"--port={(port := web.free_port())}")
        server = Process(command, home.path / "serve.log", env=processes.environment() | home.settings | outside)
        client.base_url = f"http://127.0.0.1:{port}"
        web.wait_for(lambda: web.healthy(f"http://127.0.0.1:{port}"), PATIENCE)
        yield client
        server.stop()


@contextmanager
def retracted(home):
    with psycopg.connect(home.database, autocommit=True) as database:
        database.execute("UPDATE records_translation SET draft = true WHERE title = 'Charts'")
        yield
        database.execute("UPDATE records_translation SET draft = false")


def pdf_address(visitor):
    return re.search(r'href="(/media/[^"]+)"', visitor.get(PAGE).text)[1]


def test_every_file_that_a_page_or_a_module_names_is_kept_for_a_year(visitor):
    waiting, seen = (
        re.findall(r'"(/static/[^"#]+)', visitor.get("/en/").text + visitor.get("/admin/login/").text),
        set(),
    )
    while waiting:
        seen.add(address := waiting.pop())
        response = visitor.get(address)
        assert (response.status_code, response.headers["Cache-Control"]) == (200, static_files.FOR_EVER), address
        if address.endswith(".js"):
            assert response.headers["Content-Type"].startswith("text/javascript")
            assert response.headers["Access-Control-Allow-Origin"] == "*"
            waiting += {urljoin(address, name) for name in re.findall(r'^import .*?"(.+)"', response.text, re.M)} - seen
    folder = static_files.current_folder()
    assert {folder + name for name in ("site/memory.js", "chat/blocks.js", "admin/css/base.css")} <= seen


def test_an_older_address_gets_todays_file_but_not_for_long(visitor):
    for address in ("/static/site/base.css", "/static/0123456789ab/site/base.css"):
        response = visitor.get(address)
        assert response.content == (folders.PROJECT / "static/site/base.css").read_bytes()
        assert response.headers["Cache-Control"] == static_files.BRIEFLY
        assert visitor.get(address, headers={"If-None-Match": response.headers["ETag"]}).status_code == 304
    for address in ("/static/", "/static/site/", "/static/%2e%2e/manage.py", f"{static_files.current_folder()}no.css"):
        response = visitor.get(address)
        assert response.status_code == 404 and "immutable" not in response.headers.get("Cache-Control", "")


def test_an_upload_comes_in_ranges_and_keeps_its_policy_in_a_304(visitor):
    whole = visitor.get(address := pdf_address(visitor))
    assert (whole.content, whole.headers["Content-Type"]) == (PDF, "application/pdf")
    assert whole.headers["Cache-Control"] == "no-cache" and "X-Accel-Redirect" not in whole.headers
    head, part = visitor.head(address), visitor.get(address, headers={"Range": "bytes=9-12"})
    assert (head.content, head.headers["Content-Length"]) == (b"", str(len(PDF)))
    assert (part.status_code, part.content) == (206, bytes(range(4)))
    unchanged = visitor.get(address, headers={"If-None-Match": whole.headers["ETag"]})
    assert unchanged.status_code == 304
    for response in (whole, part, unchanged):
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; object-src")
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_a_retraction_holds_from_its_commit_for_a_page_and_its_upload(visitor, home):
    held = {path: {"If-None-Match": visitor.get(path).headers["ETag"]} for path in (PAGE, pdf_address(visitor))}
    with retracted(home):
        assert [visitor.get(path, headers=headers).status_code for path, headers in held.items()] == [404, 404]
    assert [visitor.get(path, headers=headers).status_code for path, headers in held.items()] == [304, 304]


def test_only_an_editor_may_send_a_large_form(visitor, home):
    large = {"body": "Tide " * 80_000}
    for path in ("/en/contact/", "/admin/records/article/add/"):
        assert visitor.post(path, data=large, headers={"Cookie": "sessionid=made-up"}).status_code == 413
    editor = Editor(str(visitor.base_url), home.password)
    assert "This field is required" in editor.submit("/admin/records/article/add/", **large).text


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(visitor):
    for path in (b"/api/chat", b"/en/contact/"):
        with socket.create_connection(("127.0.0.1", visitor.base_url.port), PATIENCE) as sender:
            sender.sendall(b"POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n" % path)
            assert sender.recv(99).startswith(b"HTTP/1.1 413")


def test_a_visitor_cannot_claim_another_address(home):
    def ask(address):
        body = {"question": "What is her phone number?", "lang": "en"}
        return web.post(f"{home.url}/api/chat", json=body, headers={"X-Forwarded-For": address}).status_code

    assert [ask("192.0.2.1"), ask("192.0.2.2")] == [200, 429]


def test_pages_and_the_admin_wait_neither_for_a_model_nor_for_slow_senders(home):
    editor, assistant = Editor(home.url, home.password), home.child(b"uvicorn")
    slow = [socket.create_connection(("127.0.0.1", home.port)) for _ in range(30)]
    for sender in slow:
        sender.sendall(b"POST /en/contact/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken=" + b"a" * 32)
        sender.sendall(b"\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 999\r\n\r\na")
    signal_all([assistant], signal.SIGSTOP)
    try:
        linked = set(re.findall(r'href="(/admin/[^"?#]*)"', editor.client.get("/admin/").text))
        of_the_assistant = re.compile(r"/(console|languagecontrols|answers?)/")
        for path in [PAGE, "/de/", "/en/search/?q=bay", "/widget.js", "/en/widget.json", *linked]:
            assert of_the_assistant.search(path) or editor.client.get(path).status_code in (200, 302), path
        assert editor.publish("Gannets", "They nest on cliffs.").status_code == 302
    finally:
        signal_all([assistant], signal.SIGCONT)
        for sender in slow:
            sender.close()
    loaded = [Path(f"/proc/{pid}/maps").read_text() for pid in family(home.child(b"granian")) if command_of(pid)]
    assert len(linked) > 15 and not any(re.search("ctranslate2|onnxruntime", maps) for maps in loaded)


def test_each_connection_inherits_the_limit_on_a_stalled_reader():
    with listen("127.0.0.1", port := web.free_port()) as listener, socket.create_connection(("127.0.0.1", port)):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == STALLED_SECONDS * 1000
