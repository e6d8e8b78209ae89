"""`up`, as someone at a terminal meets it."""

import os
import re
import signal
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from config.launcher import stack
from tests import web
from tests.faults.conftest import CAREER
from tests.faults.deployment import PATIENCE, Editor, family, manage, signal_all
from tests.faults.homes import command_of, homes


@pytest.fixture
def home():
    with homes() as home:
        yield home


def one_line(result):
    assert result.returncode == 1
    [line] = [line for line in result.stderr.splitlines() if not line.endswith("…")]  # progress aside
    return line


def test_two_homes_start_serve_survive_kills_and_stop(home, tmp_path):
    (tmp_path / "resume.json").write_text('{"basics": {"name": "Odile Marsh"}}')
    demo, own = home("my site #1, 100%?"), home("long-" * 30)
    demo.start()
    own.start("--site", tmp_path)
    banner = demo.banner()
    assert f"{demo.url}/admin/" in banner
    password, other_password = (re.search(r"password: (\S+)", text)[1] for text in (banner, own.banner()))
    assert password != other_password
    assert "Brindlewick" in web.shown(web.chat(demo.url, CAREER))
    assert "Odile Marsh" in web.get(f"{own.url}/en/cv/").text
    demo.stop(signal.SIGINT)

    assert Editor(own.url, other_password).publish("Gannets", "They nest on cliffs.").status_code == 302
    postgres = own.child(b"bin/postgres")
    # A command beside `up` finds its services and its worker, which has embedded the edit.
    web.wait_for(lambda: "Embedded" in own.output.read_text(), PATIENCE)
    report = manage("doctor", **own.settings)
    assert report.returncode == 0, report.stdout
    assert "passages have vectors" in report.stdout
    assert own.child(b"bin/postgres") == postgres

    for name in (b"bin/postgres", b"valkey-server", b"keeper", b"celery", b"uvicorn", b"granian", b"bin/caddy"):
        os.kill(own.child(name), signal.SIGKILL)
    web.wait_for(lambda: web.healthy(own.url), PATIENCE)
    assert "Odile Marsh" in web.get(f"{own.url}/en/cv/").text

    for victims in (lambda: [own.up.pid], lambda: family(own.up.pid)):
        orphans = [own.child(name) for name in (b"celery", b"uvicorn", b"granian", b"bin/caddy")]
        signal_all(victims(), signal.SIGKILL)
        own.up.wait()
        own.start()
        assert "changepassword admin" in own.banner()
        assert "They nest on cliffs." in web.get(f"{own.url}/en/articles/gannets/").text
        assert not any(map(command_of, orphans))
    own.stop(signal.SIGTERM)
    assert not (own.path / "postgres" / "postmaster.pid").exists()


def test_a_taken_port_gets_one_line(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        line = one_line(manage("up", "--port", taken.getsockname()[1], **home().settings))
    assert line.endswith("Address already in use. Choose another with --port.")


class Refusing(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(403)

    do_GET = do_HEAD = do_CONNECT

    def log_message(self, *arguments):
        pass


@pytest.mark.parametrize("missing", ["servers", "model"])
def test_a_failed_download_gets_one_line(home, tmp_path, request, missing):
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as refusing:
        threading.Thread(target=refusing.serve_forever, args=[0.01], daemon=True).start()
        request.addfinalizer(refusing.shutdown)
        url = f"http://127.0.0.1:{refusing.server_port}"
        settings = home().settings | web.through_proxy(url)
        if missing == "model":
            servers = request.getfixturevalue("deployment")
            servers.sql("CREATE DATABASE unused")  # a site that has records would start without the model
            database = servers.database_url.removesuffix("postgres") + "unused"
            settings |= {"DATABASE_URL": database, "REDIS_URL": servers.redis_url}
        line = one_line(manage("up", "--port", web.free_port(), VOUCHFOLIO_CACHE=str(tmp_path), **settings))
    assert re.match(r"Could not fetch .*; check the network and retry", line)


def test_a_database_that_is_not_there_gets_one_line_with_the_cause(home):
    url = f"postgres://owner:database-secret@127.0.0.1:{web.free_port()}/site"
    line = one_line(manage("reindex", DATABASE_URL=url, REDIS_URL="unix:///nowhere", **home().settings))
    assert "DATABASE_URL" in line
    assert "Connection refused" in line
    assert "secret" not in line


def test_a_database_without_the_right_to_pgvector_gets_one_line(home, deployment):
    deployment.sql("CREATE ROLE tenant LOGIN")
    deployment.sql("CREATE DATABASE tenant OWNER tenant")
    url = deployment.database_url.replace("owner:", "tenant:").removesuffix("postgres") + "tenant"
    line = one_line(manage("reindex", DATABASE_URL=url, REDIS_URL=deployment.redis_url, **home().settings))
    assert "CREATE EXTENSION vector" in line


def test_a_redis_that_is_not_there_gets_one_line_and_does_not_stop_the_start(settings, capsys):
    settings.REDIS_URL = f"redis://:redis-secret@127.0.0.1:{web.free_port()}"
    stack._warn_without_redis()
    [line] = capsys.readouterr().err.splitlines()
    assert "REDIS_URL" in line
    assert "Connection refused" in line
    assert "secret" not in line
