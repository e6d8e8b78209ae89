"""The shipped nginx configuration and the production commands, with a self-signed certificate on loopback."""

import json
import shutil
import ssl
import subprocess
import threading
from contextlib import suppress

import httpx2
import pytest
from django.contrib.auth.models import User

from config import folders, processes
from tests import web
from tests.scripted import Reply

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
DOMAIN = "localhost"


def nginx(folder, plain_port, tls_port, upstream_port):
    """Only addresses and paths differ from what ships."""
    (live := folder / "live" / DOMAIN).mkdir(parents=True)
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", live / "privkey.pem"]
    names = ["-subj", f"/CN={DOMAIN}", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", "req", "-x509", *key, *names, "-out", live / "fullchain.pem"], check=True)
    site = (folders.PROJECT / "deploy" / "nginx.conf").read_text()
    for shipped, here in {
        "${DOMAIN}": DOMAIN,
        "${UPSTREAM}": f"127.0.0.1:{upstream_port}",
        "listen 80;": f"listen 127.0.0.1:{plain_port};",
        "listen 443 ": f"listen 127.0.0.1:{tls_port} ",
        "listen [::]:80;": "",
        "listen [::]:443 ssl http2;": "",
        "/etc/letsencrypt": str(folder),
        "/var/www": str(folder),
    }.items():
        assert shipped in site
        site = site.replace(shipped, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ {temporary}\n{site} }}")
    child = processes.Child("nginx", [NGINX, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"])
    return child, ssl.create_default_context(cafile=live / "fullchain.pem")


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_a_public_site_behind_nginx(outside, write, scripted, tmp_path):
    plain_port, tls_port, port = (web.free_port() for _ in range(3))
    settings = processes.environment() | outside | scripted.environment
    settings |= {"SITE_URL": f"https://{DOMAIN}", "TRUSTED_PROXIES": "1", "CHAT_RATE_LIMITS": "1/minute"}
    settings |= {"LOCAL_MODELS": "off", "EMBEDDING_MODEL": "scripted"}
    write(title="Puffins", body="Puffins nest in burrows. Puffins eat sand eels.")
    User.objects.create_superuser("owner", password="a long password")
    first, second = "Puffins nest in burrows {}. ", "Puffins eat sand eels {}."
    first_is_shown = threading.Event()
    scripted.reply = lambda call: Reply(
        [first.format(call.citing("burrows")), "Puffins", first_is_shown, second.format(call.citing("eels"))[7:]]
    )
    proxy, certificate = nginx(tmp_path, plain_port, tls_port, port)
    with (tmp_path / "log").open("w") as log:
        children = [
            processes.Child(name, processes.python("config", name, *options), env=settings, stdout=log, stderr=log)
            for name, options in {"serve": ["--port", str(port), "--processes", "2"], "worker": []}.items()
        ]
        for child in (*children, proxy):
            child.keep_alive()
    try:
        web.wait_for(lambda: not children[0].alive or web.healthy(f"http://127.0.0.1:{port}"), 120)
        web.wait_for(lambda: scripted.embedding_calls and "Embedded" in (tmp_path / "log").read_text(), 60)
        moved = web.get(f"http://127.0.0.1:{plain_port}/en/cv/?a=1")
        assert (moved.status_code, moved.headers["Location"]) == (301, f"https://{DOMAIN}/en/cv/?a=1")
        (challenges := tmp_path / "challenges" / ".well-known" / "acme-challenge").mkdir(parents=True)
        (challenges / "token").write_text("proof")
        assert web.get(f"http://127.0.0.1:{plain_port}/.well-known/acme-challenge/token").text == "proof"

        with httpx2.Client(base_url=f"https://127.0.0.1:{tls_port}", verify=certificate, trust_env=False) as visitor:
            visitor.timeout = 60
            form = visitor.get("/admin/login/")
            assert "max-age=31536000" in form.headers["Strict-Transport-Security"]
            assert "Secure" in form.headers["Set-Cookie"]
            account = {"username": "owner", "password": "a long password"}
            fields = account | {"csrfmiddlewaretoken": visitor.cookies["csrftoken"], "next": "/admin/"}
            signed_in = visitor.post("/admin/login/", data=fields, headers={"Origin": f"https://{DOMAIN}"})
            assert signed_in.headers["Location"] == "/admin/"
            assert visitor.get("/static/admin/css/base.css").headers["Content-Encoding"] == "gzip"

            question = {"question": "Do puffins nest in burrows and eat sand eels?", "lang": "en"}
            with visitor.stream("POST", "/api/chat", json=question) as reply:
                events = web.events_in(reply.iter_lines())
                assert next(events)["type"] == "sentence"  # while the model still waits
                first_is_shown.set()
                assert [event["type"] for event in events] == ["sentence", "done"]
            forged = visitor.post("/api/chat", json=question, headers={"X-Forwarded-For": "192.0.2.7"})
            assert forged.status_code == 429
    finally:
        processes.stop_all([*children, proxy], 8)
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [line["outcome"] for line in lines if line["message"] == "Turn"] == ["answered"]


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_nginx_logs_no_address_when_a_request_fails(tmp_path, capfd):
    plain_port, tls_port, nobody = (web.free_port() for _ in range(3))
    proxy, certificate = nginx(tmp_path, plain_port, tls_port, nobody)
    proxy.keep_alive()

    def missing():
        with suppress(httpx2.TransportError):
            return web.get(f"http://127.0.0.1:{plain_port}/.well-known/acme-challenge/none").status_code

    try:
        assert web.wait_for(missing) == 404
        assert httpx2.get(f"https://127.0.0.1:{tls_port}/", verify=certificate, trust_env=False).status_code == 502
    finally:
        processes.stop_all([proxy], 8)
    assert "client:" not in "".join(capfd.readouterr())


def test_the_parts_need_outside_servers(db, vouchfolio):
    refused = vouchfolio("serve")
    assert refused.returncode == 1
    assert "DATABASE_URL and REDIS_URL" in refused.stderr
