"""`up`: the servers, the worker with its schedule, and the web server, as one foreground process."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import redis
from django.conf import settings
from django.contrib.auth.models import User

from config import folders, processes, services
from config.errors import SetupError
from config.launcher.https import MAY_NOT_BIND, Public
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from config.services.download import CADDY, database_bundle
from content.local_models.model_cache import EMBEDDER, model_folder
from records.models import Record

HOST = "127.0.0.1"
DEMO = folders.PROJECT / "records" / "demo"
LOG_CONFIG = folders.PROJECT / "config" / "launcher" / "uvicorn.json"
STOP_SECONDS = 8


def _check_port(port: int, flag: str = "--port", host: str = HOST) -> None:
    if not 0 < port < 65536:
        raise SetupError(f"{flag} must be from 1 to 65535, not {port}.")
    deadline = time.monotonic() + 1  # the web server of an `up` that was just killed needs a moment to free the port
    while True:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            return
        except OSError as error:
            if time.monotonic() > deadline:
                cause = (error.strerror or "").partition(" (")[0]
                mend = f"Choose another with {flag}."
                if flag != "--port":
                    other_server = "Check --bind, and stop any other web server, or put this site behind that one."
                    mend = MAY_NOT_BIND if isinstance(error, PermissionError) else other_server
                raise SetupError(f"Cannot use port {port}: {cause}. {mend}") from error
            time.sleep(0.1)


def _go_public(public: Public, port: int) -> None:
    """The children inherit the production settings."""
    os.environ.update(public.production_settings())
    if len({port, public.http_port, public.https_port}) < 3:
        raise SetupError("With --domain, --port is the inner one, and must differ from the two public ports.")
    _check_port(public.http_port, "--http-port", public.bind)
    _check_port(public.https_port, "--https-port", public.bind)
    CADDY.take_patches()
    CADDY.programs()


def _warn_without_redis() -> None:
    """The site runs without it, so this does not stop the start."""
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None) as client:
            client.ping()
    except redis.RedisError as error:
        print(f"Redis did not answer; check that it runs and that REDIS_URL is right. {error}", file=sys.stderr)


def _fetch_models() -> None:
    """A site that has run before starts without a model that cannot be had. A first start needs its encoders."""
    wanted = [
        (EMBEDDER if settings.LOCAL_MODELS else "", "encoder"),  # the classifiers and the gate use it in any case
        (settings.RERANKER_MODEL, "encoder"),
        (settings.ENTAILMENT_MODEL, "entailment"),
    ]
    for name, kind in filter(all, wanted):
        try:
            model_folder(name, kind)
        except SetupError as error:
            if kind == "encoder" and not Record.objects.exists():
                raise
            print(f"Starting without a local model; `doctor` says what that leaves out. {error}", file=sys.stderr)


def _in_child(module: str, *arguments: str) -> int:
    """So that the models never take memory in this process."""
    return processes.run(module, *arguments, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode


def _manage(*arguments: str) -> int:
    return _in_child("config", *arguments)


def _first_start(site: Path | None) -> str:
    """Load the site and make the owner's account. Returns how to sign in."""
    has_records = Record.objects.exists()
    if owner := User.objects.filter(is_superuser=True).order_by("pk").first():
        if site and has_records:
            print(f"This home has a site already. To load another, run import_site {site}", file=sys.stderr)
        elif site and _manage("import_site", str(site)):
            raise SystemExit(1)
        return f"as {owner.username}. To set a new password, run changepassword {owner.username}"
    if has_records:
        _manage("reindex")  # an earlier first start may have been cut short
    elif _manage("import_site", *([str(site)] if site else [str(DEMO), "--demo"])):
        raise SystemExit(1)
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser("admin", password=password)
    print(f"Made the admin account. It is shown only this once:\n  user: admin\n  password: {password}", flush=True)
    return "as admin, with the password above"


def web_server(port: int, host: str = HOST) -> list[str]:
    # Access logs would hold raw addresses. Forwarded headers are read by config/web/visitor_key.py alone.
    options = ["--no-access-log", "--no-proxy-headers", "--no-server-header", "--lifespan", "off"]
    options += ["--timeout-graceful-shutdown", "3", "--log-config", str(LOG_CONFIG)]
    return processes.python("uvicorn", "config.asgi:application", "--host", host, "--port", str(port), *options)


def worker() -> list[str]:
    # Imports, embedding, the vector index, a backup and mail may all be slow at once, and the heartbeat needs a thread.
    options = ["--pool", "threads", "--concurrency", "8", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return processes.python("celery", "--quiet", "-A", "config.celery", "worker", *options)


def _healthy(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=2)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def _supervise(port: int, proxies: Sequence[processes.Child], announce: Callable[[], None]) -> None:
    web = processes.Child("The web server", web_server(port), env=processes.environment())
    # An orphaned worker could wait for ever on a Redis that has gone. Its pending work is all in rows.
    tasks = processes.Child(
        "The worker", worker(), orphaned=signal.SIGKILL, env=processes.environment(), stdout=sys.stderr
    )
    children = [web, tasks, *proxies]
    serving = False
    try:
        while True:
            services.keep_alive()
            for child in children:
                child.keep_alive()
            if not serving and (failed := [child.name for child in (web, *proxies) if child.restarts]):
                raise SetupError(f"{failed[0]} did not start; the cause is above.")
            if not serving and (serving := _healthy(port)):
                announce()
            time.sleep(0.5 if serving else 0.1)
    finally:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_IGN)
        processes.stop_all(children, STOP_SECONDS)


def up(port: int, site: Path | None, public: Public | None = None) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with SIGINT ignored
    _check_port(port)
    if site and not site.exists():
        raise SetupError(f"There is no site at {site}.")
    if public:
        _go_public(public, port)
    if services.embedded():
        database_bundle().take_patches()
    with services.running():
        try:
            migrate()
            _warn_without_redis()
            _fetch_models()
            sign_in = _first_start(site)
        finally:
            disconnect()
        mode = (
            f"{settings.CHAT_MODEL} writes the answers" if settings.CHAT_MODEL else "quote mode (no CHAT_MODEL is set)"
        )
        url = os.environ["SITE_URL"] if public else f"http://{HOST}:{port}"
        pending = "  The first certificate takes a moment; a failure to get it is logged here." if public else ""
        banner = (
            f"Site:      {url}/{pending}\n"
            f"Admin:     {url}/admin/  Sign in {sign_in}\n"
            f"Assistant: {mode}\n"
            f"Data:      {folders.home()}\n"
            "Ctrl-C stops everything."
        )
        _supervise(port, [public.proxy(f"{HOST}:{port}")] if public else [], lambda: print(banner, flush=True))
