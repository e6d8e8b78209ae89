"""What `up` becomes once everything is prepared. It keeps the processes alive, and holds none of Django's 100 MB."""

import fcntl
import json
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from http.client import HTTPConnection, HTTPException
from typing import NoReturn

from config import processes, services
from config.errors import SetupError
from config.launcher.commands import HOST, asgi_server, socket_of, worker, wsgi_server
from config.logs import JsonFormatter
from config.services import locks

STOP_SECONDS = 8
_PLAN = "VOUCHFOLIO_PLAN"
_STOPS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True)
class Plan:
    port: int
    caddy: list[str]  # its command
    caddy_folder: str
    listeners: list[int]  # file descriptors
    variables: dict[str, str]  # for the site's processes
    banner: str


def become_supervisor(plan: Plan) -> NoReturn:
    """Call it inside `services.running()`. The servers stay up meanwhile, and a signal to stop waits."""
    membership = locks.hold("users", fcntl.LOCK_SH)
    for descriptor in (*plan.listeners, membership.fileno()):
        os.set_inheritable(descriptor, True)
    sys.stdout.flush()
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    command = processes.python(__name__, str(membership.fileno()))
    os.execve(command[0], command, processes.environment() | {_PLAN: json.dumps(asdict(plan))})


def _answers(port: int, path: str) -> bool:
    connection = HTTPConnection(HOST, port, timeout=2)
    try:
        connection.request("GET", path)
        return connection.getresponse().status < 500
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def _supervise(plan: Plan) -> None:
    own_files = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), plan.caddy_folder)
    door = processes.Child("Caddy", plan.caddy, env=os.environ | own_files, pass_fds=plan.listeners)
    env = os.environ | plan.variables
    pages = processes.Child("The pages' server", wsgi_server(socket_of("pages")), env=env, stdout=sys.stderr)
    assistant = processes.Child("The assistant's server", asgi_server("--uds", str(socket_of("assistant"))), env=env)
    # An orphaned worker could wait for ever on a Redis that has gone. Its pending work is all in rows.
    tasks = processes.Child("The worker", worker(), orphaned=signal.SIGKILL, nice=True, env=env, stdout=sys.stderr)
    # On two cores they would slow each other's start. So the pages come first: a path answers, and then more start.
    children, waiting = [door, pages], [("/robots.txt", [assistant, tasks]), ("/healthz", [])]
    try:
        while True:
            services.keep_alive()
            if not pages.alive:
                socket_of("pages").unlink(missing_ok=True)
            for child in children:
                child.keep_alive()
            if waiting and (failed := [child.name for child in children if child.restarts]):
                raise SetupError(f"{failed[0]} did not start; the cause is above.")
            if waiting and _answers(plan.port, waiting[0][0]):
                children += waiting.pop(0)[1]
                if not waiting:
                    print(plan.banner, flush=True)
            time.sleep(0.05 if waiting else 0.5)
    finally:
        for stop in _STOPS:
            signal.signal(stop, signal.SIG_IGN)
        processes.stop_all(children, STOP_SECONDS)


def main(membership: int) -> None:
    (handler := logging.StreamHandler()).setFormatter(JsonFormatter(mask=str))  # it says nothing that holds a secret
    logging.basicConfig(handlers=[handler])
    for stop in _STOPS:
        signal.signal(stop, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), services.running():
            os.close(membership)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
            _supervise(Plan(**json.loads(os.environ.pop(_PLAN))))
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(int(sys.argv[1]))
