"""`up --domain` on loopback. Pebble is the certificate authority, and its own name server resolves the domain."""

import json
import shutil
import signal
import ssl
import subprocess
import threading
from contextlib import ExitStack, suppress
from functools import partial

import httpx2
import pytest
import trustme
from django.contrib.auth.models import User

from config import processes
from config.errors import SetupError
from config.launcher import listening
from config.launcher.https import Public, domain_name, domain_names
from tests import web
from tests.faults.deployment import PATIENCE, Process
from tests.scripted import Reply

DOMAIN = "portfolio.example"
HERE = "127.0.0.1"


def answer_of(client, path, name=DOMAIN):
    with suppress(httpx2.TransportError):
        return client.get(path, extensions={"sni_hostname": name})


@pytest.fixture
def authority(tmp_path):
    """Yields the site's settings, the two ports at which it checks a claim, and the root of what it issues."""
    if not shutil.which("pebble"):
        pytest.skip("pebble is not installed")
    directory, management, names, unused, plain, secure = (web.free_port() for _ in range(6))
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "root.pem")
    root.issue_cert(HERE).private_key_and_cert_chain_pem.write_to_path(own := tmp_path / "pebble.pem")
    options = {"listenAddress": f"{HERE}:{directory}", "managementListenAddress": f"{HERE}:{management}"}
    options |= {"certificate": str(own), "privateKey": str(own), "httpPort": plain, "tlsPort": secure}
    (tmp_path / "pebble.json").write_text(json.dumps({"pebble": options}))
    only_names = ["-http01", "", "-https01", "", "-tlsalpn01", "", "-defaultIPv6", "", "-defaultIPv4", HERE]
    commands = [
        ["pebble-challtestsrv", "-dns01", f"{HERE}:{names}", "-management", f"{HERE}:{unused}", *only_names],
        ["pebble", "-config", tmp_path / "pebble.json", "-dnsserver", f"{HERE}:{names}"],
    ]
    steady = processes.environment() | {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    with ExitStack() as cleanup:
        for command in commands:
            cleanup.callback(Process(command, tmp_path / "pebble.log", env=steady).stop)
        trusting = ssl.create_default_context(cafile=tmp_path / "root.pem")

        def issuing_root():
            with suppress(httpx2.TransportError):
                return httpx2.get(f"https://{HERE}:{management}/roots/0", verify=trusting, trust_env=False).text

        settings = {"ACME_DIRECTORY": f"https://{HERE}:{directory}/dir"}
        settings["ACME_ROOT_CERTIFICATE"] = str(tmp_path / "root.pem")
        yield settings, plain, secure, ssl.create_default_context(cadata=web.wait_for(issuing_root))


def test_one_command_serves_https(authority, outside, write, scripted, tmp_path):
    acme, plain, secure, issued = authority
    settings = processes.environment() | outside | scripted.environment | acme | {"VOUCHFOLIO_HOME": str(tmp_path)}
    settings |= {"LOCAL_MODELS": "off", "EMBEDDING_MODEL": "scripted", "CHAT_RATE_LIMITS": "1/minute"}
    write(title="Puffins", body="Puffins nest in burrows. Puffins eat sand eels.")
    User.objects.create_superuser("owner", password="a long password")
    first, second = "Puffins nest in burrows {}. ", " eat sand eels {}."
    first_is_shown = threading.Event()
    scripted.reply = lambda call: Reply(
        [first.format(call.citing("burrows")), "Puffins", first_is_shown, second.format(call.citing("eels"))]
    )
    places = [f"--port={web.free_port()}", f"--bind={HERE}", f"--http-port={plain}", f"--https-port={secure}"]
    command = processes.python("config", "up", "--domain", DOMAIN, "--domain", "weiß.example", *places)
    up = Process(command, log := tmp_path / "up.log", signal.SIGTERM, env=settings)
    site, host = f"https://{DOMAIN}:{secure}", {"Host": f"{DOMAIN}:{secure}"}
    visitor = httpx2.Client(
        base_url=f"https://{HERE}:{secure}", verify=issued, headers=host, trust_env=False, timeout=PATIENCE
    )
    try:
        web.wait_for(lambda: up.running.poll() is not None or "Embedded" in log.read_text(), PATIENCE)
        web.wait_for(lambda: up.running.poll() is not None or "Ctrl-C" in log.read_text(), PATIENCE)
        assert f"{site}/admin/" in log.read_text()
        form = web.wait_for(lambda: answer_of(visitor, "/admin/login/"), 60)
        assert "max-age=31536000" in form.headers["Strict-Transport-Security"]
        assert "preload" not in form.headers["Strict-Transport-Security"]
        assert "Secure" in form.headers["Set-Cookie"]
        moved = web.get(f"http://{HERE}:{plain}/en/cv/?a=1")
        assert (moved.status_code, moved.headers["Location"]) == (308, f"{site}/en/cv/?a=1")
        for alias in (f"www.{DOMAIN}", "xn--wei-7ka.example"):
            with httpx2.Client(
                base_url=visitor.base_url, verify=issued, headers={"Host": alias}, trust_env=False
            ) as other:
                moved = web.wait_for(partial(answer_of, other, "/en/cv/", alias), 60)
            assert (moved.status_code, moved.headers["Location"]) == (308, f"{site}/en/cv/")

        question = {"json": {"question": "Do puffins nest in burrows and eat sand eels?", "lang": "en"}}
        question["extensions"] = {"sni_hostname": DOMAIN}
        with visitor.stream("POST", "/api/chat", **question) as reply:
            events = web.events_in(reply.iter_lines())
            assert next(events)["type"] == "sentence"  # while the model still waits
            first_is_shown.set()
            assert [event["type"] for event in events] == ["sentence", "done"]
        assert visitor.post("/api/chat", headers={"X-Forwarded-For": "192.0.2.7"}, **question).status_code == 429
    finally:
        visitor.close()
        up.stop()
        print(log.read_text())
    assert up.running.returncode == 0
    issued_for = {certificate.stem for certificate in (tmp_path / "https/certificates/certificates").rglob("*.crt")}
    assert issued_for == {DOMAIN, f"www.{DOMAIN}", "xn--wei-7ka.example"}  # and for no name that nobody came by


def test_each_name_is_served_with_and_without_www():
    public = Public(domain_names(["www.example.com, example.org", "example.org"]))
    assert (public.domain, public.aliases) == ("www.example.com", ["example.com", "example.org", "www.example.org"])


@pytest.mark.parametrize("typed", ["Example.com", "https://example.com/", " example.com. "])
def test_a_domain_is_read_as_people_paste_it(typed):
    assert domain_name(typed) == "example.com"


@pytest.mark.parametrize("typed", ["", "example.com:8443", "example.com/cv", "192.0.2.7", "a b.com", "*.example.com"])
def test_what_is_no_domain_is_refused(typed):
    with pytest.raises(SetupError, match="must be a name"):
        domain_name(typed)


def test_settings_that_contradict_the_domain_stop_the_start(settings):
    settings.SITE_URL = "https://other.example"
    with pytest.raises(SetupError, match="Remove SITE_URL"):
        Public((DOMAIN,)).site_url()
    settings.SITE_URL, settings.DEBUG = "", True
    with pytest.raises(SetupError, match="DEBUG is on"):
        Public((DOMAIN,)).site_url()


def test_a_port_that_may_not_be_bound_says_what_to_do(monkeypatch):
    def forbidden(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(listening.socket, "create_server", forbidden)  # the tests may run as root
    with pytest.raises(SetupError, match=r"Cannot use port 443: Permission denied.*systemd_unit.*sysctl"):
        listening.listen(HERE, 443, "--https-port")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(vouchfolio, tmp_path):
    home = tmp_path / 'my "site", 100% $HOME'
    written = vouchfolio("systemd_unit", tmp_path, "--domain", DOMAIN, VOUCHFOLIO_HOME=home)
    assert "systemctl enable --now" in written.stderr
    unit = tmp_path / "vouchfolio.service"
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")
    assert f'"--domain" "{DOMAIN}"' in unit.read_text()
    assert "CAP_NET_BIND_SERVICE" in unit.read_text()
    assert "OOMPolicy=continue" in unit.read_text().splitlines()
