import logging
import os
import warnings
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.db import transaction
from kombu.exceptions import OperationalError

from config.processes import die_with_parent

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
logger = logging.getLogger(__name__)
# The warning about running as root is about pickled messages, and this worker accepts only JSON.
warnings.filterwarnings("ignore", category=SecurityWarning)

app = Celery("vouchfolio")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """A receiver here stops Celery from replacing the handlers."""


@signals.beat_embedded_init.connect
def end_schedule_with_worker(**_: Any) -> None:
    die_with_parent()


@signals.task_postrun.connect
def release_connection(**_: Any) -> None:
    from config.database import release

    release()


def nudge(task: str) -> None:
    """Ask a worker to run `task` once the transaction commits. With Redis down, the schedule runs it later."""

    def send() -> None:
        try:
            with app.connection_for_write(transport_options={"max_retries": 0, "socket_timeout": 1}) as broker:
                app.send_task(task, connection=broker, retry=False, expires=60)
        except OperationalError as error:
            logger.warning("Redis is down, so %s waits for the next sweep: %s", task, error)

    # An import saves hundreds of records in one transaction; one nudge serves them all.
    waiting = transaction.get_connection().run_on_commit
    if not any(getattr(callback, "task", None) == task for _, callback, *_ in waiting):
        send.task = task  # type: ignore[attr-defined]
        transaction.on_commit(send, robust=True)
