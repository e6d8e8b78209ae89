"""The web server and the worker as separate services, for a supervisor such as Docker or systemd."""

import os
from typing import NoReturn

from config import processes, services
from config.errors import SetupError
from config.launcher.commands import asgi_server, worker
from config.launcher.listening import listen
from config.postgres.schema_and_locks import disconnect
from config.services.download import fetch_fonts


def _become(command: list[str]) -> NoReturn:
    """The supervisor's signals then reach the server itself."""
    if services.embedded():
        raise SetupError("Set DATABASE_URL and REDIS_URL to run the parts separately, or use `up` for the whole.")
    disconnect()
    os.execve(command[0], command, processes.environment())


def serve(host: str, port: int, count: int) -> NoReturn:
    if count < 1 or not 0 < port < 2**16:
        raise SetupError("--processes must be 1 or more, and --port from 1 to 65535.")
    if not services.embedded():
        fetch_fonts()
    (listener := listen(host, port)).set_inheritable(True)
    server = asgi_server("--fd", str(listener.fileno()))
    # Several processes would otherwise be ended as hung while they load the models.
    _become([*server, "--workers", str(count), "--timeout-worker-healthcheck", "60"])


def work() -> NoReturn:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Celery prints a line that is not JSON when it stops
    _become(worker())
