"""How the web processes and the worker are started."""

from pathlib import Path

from config import folders, processes

LOG_CONFIG = folders.PROJECT / "config" / "launcher" / "uvicorn.json"
HOST = "127.0.0.1"
PAGE_THREADS = 8


def socket_of(process: str) -> Path:
    return folders.sockets() / process


def asgi_server(*place: str) -> list[str]:
    """`place` holds the options that say where uvicorn listens."""
    # Access logs would hold raw addresses. Forwarded headers are read by config/web/visitor_key.py alone.
    options = ["--no-access-log", "--no-proxy-headers", "--no-server-header", "--lifespan", "off"]
    options += ["--timeout-graceful-shutdown", "3", "--log-config", str(LOG_CONFIG)]
    # A proxy must close an idle connection first, or its next POST may be lost. Caddy's default is two minutes.
    options += ["--timeout-keep-alive", "190"]
    return processes.python("uvicorn", "config.asgi:application", *place, *options)


def wsgi_server(socket: Path) -> list[str]:
    options = ["--interface", "wsgi", "--http", "1", "--no-ws", "--blocking-threads", str(PAGE_THREADS)]
    options += ["--backlog", "8192", "--backpressure", "8192", "--workers-kill-timeout", "3", "--log-level", "error"]
    return processes.python("granian", "config.wsgi:application", "--uds", str(socket), *options)


def worker() -> list[str]:
    # Imports, embedding, the vector index, a backup and mail may all be slow at once, and the heartbeat needs a thread.
    options = ["--pool", "threads", "--concurrency", "8", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return processes.python("celery", "--quiet", "-A", "config.celery", "worker", *options)
