"""A real worker and redis-py must meet in one database of one real Valkey."""

import subprocess
from urllib.parse import quote

import pytest
import redis
from kombu import Connection
from kombu.exceptions import OperationalError

from assistant.tasks import HEARTBEAT
from config import processes, server_urls
from config.services.download import programs
from tests.web import free_port, wait_for

PASSWORD = "a;b@c/d%41 +#"


@pytest.fixture(scope="module")
def valkey(tmp_path_factory):
    folder = tmp_path_factory.mktemp("valkey")
    key, certificate, path = folder / "key", folder / "certificate", folder / "a b;c"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, *names]
    subprocess.run(request, check=True, capture_output=True)
    port, tls = free_port(), free_port()
    options = {"bind": "127.0.0.1", "port": port, "tls-port": tls, "unixsocket": path, "requirepass": PASSWORD}
    options |= {"tls-cert-file": certificate, "tls-key-file": key, "tls-auth-clients": "no", "save": ""}
    words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    server = processes.Child("Valkey", [programs() / "valkey-server", *words], cwd=folder)
    server.keep_alive()
    try:
        wait_for(path.exists, 60)
        with redis.Redis(unix_socket_path=str(path), password=PASSWORD) as client:
            client.execute_command("ACL", "SETUSER", "ada", "on", ">hers", "~*", "&*", "+@all")
        yield {"port": port, "tls": tls, "path": quote(str(path)), "pw": quote(PASSWORD, safe=""), "ca": certificate}
    finally:
        processes.stop_all([server], 60)


@pytest.mark.parametrize(
    "url",
    [
        "redis://:{pw}@127.0.0.1:{port}",
        "redis://:{pw}@127.0.0.1:{port}/1?db=2",
        "REDIS://ada:hers@127.0.0.1:{port}/3/?socket_timeout=5&health_check_interval=9",
        "redis://127.0.0.1?port={port}&username=ada&password=hers&db=4",
        "unix://ada:hers@{path}?socket_timeout=5&db=5",
        "unix://{path}?password={pw}",
        "rediss://:{pw}@127.0.0.1:{tls}/6?ssl_cert_reqs=none",
        "rediss://:{pw}@127.0.0.1:{tls}?ssl_ca_certs={ca}&ssl_check_hostname=yes&db=7",
    ],
)
def test_celery_writes_where_redis_py_reads(valkey, monkeypatch, url):
    monkeypatch.setenv("REDIS_URL", url.format(**valkey))
    address, tls = server_urls.broker(server_urls.redis_url())
    with redis.Redis.from_url(server_urls.redis_url()) as client, Connection(address, ssl=tls) as broker:
        client.flushall()
        broker.ensure_connection(max_retries=0).default_channel.client.set("seen", 1)
        assert client.get("seen") == b"1"


def test_an_unknown_certificate_is_refused(valkey):
    address, tls = server_urls.broker("rediss://:{pw}@127.0.0.1:{tls}".format(**valkey))
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"), Connection(address, ssl=tls) as broker:
        broker.ensure_connection(max_retries=0)


@pytest.mark.parametrize(
    "url",
    ["unix://{path}?password={pw}&db=2", "rediss://:{pw}@127.0.0.1:{tls}?ssl_ca_certs={ca}&socket_timeout=5&db=3"],
)
def test_a_worker_takes_its_tasks_from_there(valkey, outside, url):
    url = url.format(**valkey)
    settings = processes.environment() | outside | {"REDIS_URL": url}
    worker = processes.Child("The worker", processes.python("config", "worker"), env=settings)
    with redis.Redis.from_url(url) as client:
        client.flushall()
        worker.keep_alive()
        try:
            wait_for(lambda: client.exists(HEARTBEAT) or not worker.alive, 120)
            assert client.exists(HEARTBEAT)
            assert client.keys("vouchfolio:_kombu*")
            assert len(client.info("keyspace")) == 1
        finally:
            processes.stop_all([worker], 60)
