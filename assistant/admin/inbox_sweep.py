"""The inbox is tidied between visitors, by the web process that has the models. The worker would need a second copy."""

import logging
import threading
import time
from contextlib import suppress

from django.db import DatabaseError

from assistant.admin import inbox
from assistant.turn import thread_pools
from config.postgres.schema_and_locks import exclusively, release

logger = logging.getLogger(__name__)
PAUSE_SECONDS, WORK_SECONDS = 10, 4


def sweep() -> bool:
    """Whether it found work."""
    if thread_pools.visitors.load.seconds():
        return False
    with suppress(DatabaseError), exclusively("inbox", wait=False) as alone:
        return alone and inbox.tidy(WORK_SECONDS, thread_pools.visitors.load.seconds)
    return False


def _keep_sweeping() -> None:
    worked = False
    while True:
        time.sleep(1 if worked else PAUSE_SECONDS)
        try:
            worked = sweep()
        except Exception:  # or the inbox would stand still until a restart
            logger.exception("The inbox could not be tidied")
            worked = False
        finally:
            release()


def start() -> None:
    threading.Thread(target=_keep_sweeping, name="inbox", daemon=True).start()
