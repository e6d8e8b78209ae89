"""The process that runs the embedded servers for as long as any command uses them, however that command ends."""

import os
import signal
import sys
import time

from config.processes import stop_all
from config.services import locks, servers

STOP_SECONDS = 30


def main(keeper_lock: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    postgres = [servers.postgres()] if servers.wants_postgres() else []
    children = postgres + ([servers.redis()] if servers.wants_redis() else [])
    try:
        while True:
            with locks.hold("door"):
                if not locks.is_held("users"):
                    stop_all(children, STOP_SECONDS)
                    os.close(
                        keeper_lock
                    )  # while we still hold the door lock, so that the next command starts a new keeper
                    return
            if postgres and not postgres[0].alive:
                servers.forget_dead_postgres()
            for child in children:
                child.keep_alive()
            time.sleep(0.1)
    except KeyboardInterrupt:
        stop_all(children, STOP_SECONDS)


if __name__ == "__main__":
    main(int(sys.argv[1]))
