"""The process that runs the embedded servers for as long as any command uses them, however that command ends."""

import os
import signal
import sys
import time

from config.processes import stop_all
from config.services import locks, servers, watch

STOP_SECONDS = 30


def main(keeper_lock: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    postgres = [servers.postgres()] if servers.wants_postgres() else []
    redis = [servers.redis()] if servers.wants_redis() else []
    children = postgres + redis
    watches = [watch.Watch(child, watch.postgres_probe()) for child in postgres]
    watches += [watch.Watch(child, watch.redis_probe()) for child in redis]
    looked = time.monotonic()
    try:
        while True:
            with locks.hold("door"):
                if not locks.is_held("users"):
                    stop_all(children, STOP_SECONDS)
                    # While we still hold the door lock, so that the next command starts a new keeper.
                    os.close(keeper_lock)
                    return
            if time.monotonic() > looked + watch.LOOK_SECONDS:
                for one in watches:
                    one.look()
                looked = time.monotonic()
            if not all(child.alive for child in children):
                servers.make_socket_folder()  # a cleaner of /tmp may have removed it
            if postgres and not postgres[0].alive:
                servers.forget_dead_postgres()
            for child in children:
                child.keep_alive()
            time.sleep(0.1)
    except KeyboardInterrupt:
        stop_all(children, STOP_SECONDS)


if __name__ == "__main__":
    main(int(sys.argv[1]))
