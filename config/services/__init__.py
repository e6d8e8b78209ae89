"""The embedded PostgreSQL and Redis (Valkey). Commands that share a home share one pair."""

import fcntl
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from config import folders, processes
from config.errors import SetupError
from config.services import locks, servers

START_SECONDS = 60
_keepers: list[subprocess.Popen[bytes]] = []


def embedded() -> bool:
    return servers.wants_postgres() or servers.wants_redis()


def keep_alive() -> None:
    """Start the keeper unless it runs. Call this inside `running()`."""
    if not embedded():
        return
    with locks.hold("door"):
        _keepers[:] = [keeper for keeper in _keepers if keeper.poll() is None]
        if locks.is_held("keeper"):
            return
        servers.prepare()
        with locks.hold("keeper") as lock, (folders.home() / "servers.log").open("w") as log:
            keeper = subprocess.Popen(
                processes.python("config.services.keeper", str(lock.fileno())),
                pass_fds=[lock.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                env=processes.environment(),
            )
            _keepers.append(keeper)


def _wait_until_ready(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not servers.ready():
        keep_alive()  # the keeper that held the lock a moment ago may have been stopping
        if time.monotonic() > deadline:
            raise SetupError(f"PostgreSQL or Redis did not start. The cause is in {folders.home() / 'servers.log'}.")
        time.sleep(0.02)


def _wait_if_last() -> None:
    while True:
        with locks.hold("door"):
            if locks.is_held("users") or not locks.is_held("keeper"):
                return
        time.sleep(0.02)


@contextmanager
def running(seconds: float = START_SECONDS) -> Iterator[None]:
    """Use the running servers, or start them. The last user to leave returns once they have stopped."""
    if not embedded():
        yield
        return
    with locks.hold("door"):
        membership = locks.hold("users", fcntl.LOCK_SH)
    try:
        keep_alive()
        _wait_until_ready(seconds)
        yield
    finally:
        membership.close()
        _wait_if_last()
