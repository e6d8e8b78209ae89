"""`up`: prepare the ports, the servers, the models and a first site, and then hand over to the supervisor."""

import secrets
import signal
import socket
import subprocess
import sys
from pathlib import Path

import redis
from django.conf import settings
from django.contrib.auth.models import User

from config import folders, processes, services
from config.errors import SetupError
from config.launcher.commands import HOST
from config.launcher.front_door import caddy_command, caddy_folder
from config.launcher.https import Public
from config.launcher.listening import listen
from config.launcher.supervisor import Plan, become_supervisor
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from config.services import servers
from config.services.download import CADDY, database_bundle, fetch_fonts
from content.local_models.model_cache import EMBEDDER, model_folder
from records.models import Record

DEMO = folders.PROJECT / "records" / "demo"


def _open_ports(port: int, public: Public | None) -> dict[str, socket.socket]:
    if not public:
        return {"local": listen(HOST, port)}
    if len({port, public.http_port, public.https_port}) < 3:
        raise SetupError("With --domain, --port is the inner one, and must differ from the two public ports.")
    return {
        "local": listen(HOST, port),
        "plain": listen(public.bind, public.http_port, "--http-port"),
        "secure": listen(public.bind, public.https_port, "--https-port"),
    }


def _behind_caddy(public: Public | None) -> dict[str, str]:
    """The children's settings. In public, Caddy replaces whatever address a client claims, and is the only proxy."""
    if public:
        return {"SITE_URL": public.site_url(), "TRUSTED_PROXIES": "1"}
    return {"TRUSTED_PROXIES": str(settings.TRUSTED_PROXIES + 1)}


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


def up(port: int, site: Path | None, public: Public | None = None) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with SIGINT ignored
    variables, listeners = _behind_caddy(public), _open_ports(port, public)
    if site and not site.exists():
        raise SetupError(f"There is no site at {site}.")
    CADDY.take_patches()
    servers.make_socket_folder()
    caddy = caddy_command(listeners, public)
    if services.embedded():
        database_bundle().take_patches()
    with services.running():
        try:
            migrate()
            _warn_without_redis()
            _fetch_models()
            fetch_fonts()
            sign_in = _first_start(site)
        finally:
            disconnect()
        mode = (
            f"{settings.CHAT_MODEL} writes the answers" if settings.CHAT_MODEL else "quote mode (no CHAT_MODEL is set)"
        )
        url = variables["SITE_URL"] if public else f"http://{HOST}:{port}"
        pending = "  The first certificate takes a moment; a failure to get it is logged here." if public else ""
        banner = (
            f"Site:      {url}/{pending}\n"
            f"Admin:     {url}/admin/  Sign in {sign_in}\n"
            f"Assistant: {mode}\n"
            f"Data:      {folders.home()}\n"
            "Ctrl-C stops everything."
        )
        descriptors = [listener.fileno() for listener in listeners.values()]
        become_supervisor(Plan(port, caddy, str(caddy_folder()), descriptors, variables, banner))
