import logging
import os
import threading
import warnings
from typing import Any

from celery import Celery, Task, signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from django import db
from django.db import transaction
from kombu.exceptions import OperationalError
from redis import RedisError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
logger = logging.getLogger(__name__)
# The warning about running as root is about pickled messages, and this worker accepts only JSON.
warnings.filterwarnings("ignore", category=SecurityWarning)
# This one, on every lost connection, is about tasks that are acknowledged late. None here is.
warnings.filterwarnings("ignore", r"\s*In Celery 5\.1", CPendingDeprecationWarning)


class Sweep(Task):
    """Every task here is also on the schedule, so one that meets an outage just waits for its next turn."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self.run(*args, **kwargs)
        except db.OperationalError as error:
            logger.error("The database is down: %s", " ".join(str(error).split()))
            return None


app = Celery("vouchfolio", task_cls=Sweep)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """A receiver here stops Celery from replacing the handlers."""


@signals.worker_ready.connect
def start_schedule(**_: Any) -> None:
    """Every worker runs the schedule, so no separate scheduler is needed. Each task may safely run twice."""
    from celery.beat import Service

    schedule = Service(app, scheduler_cls=app.conf.beat_scheduler, max_interval=5)
    threading.Thread(target=schedule.start, name="schedule", daemon=True).start()
    for task in app.conf.beat_schedule:  # what was left while no worker ran
        send(task)


@signals.task_postrun.connect
def release_connection(**_: Any) -> None:
    from config.postgres.schema_and_locks import release

    release()


def send(task: str) -> None:
    """Ask a worker to run `task`. With Redis down, the schedule runs it later."""
    try:
        with app.connection_for_write(transport_options={"max_retries": 0, "socket_timeout": 1}) as broker:
            app.send_task(task, connection=broker, retry=False, expires=60)
    except (OperationalError, RedisError) as error:
        logger.warning("Redis is down, so %s waits for the next sweep: %s", task, error)


class _Unsent(threading.local):
    def __init__(self) -> None:
        self.tasks: set[str] = set()


_unsent = _Unsent()


def nudge(task: str) -> None:
    """Send `task` once the transaction commits. An import asks hundreds of times, and one message serves them all."""

    def on_commit() -> None:
        if task in _unsent.tasks:
            _unsent.tasks.remove(task)
            send(task)

    _unsent.tasks.add(task)
    on_commit.task = task  # type: ignore[attr-defined]  # names the callback for whoever captures it
    transaction.on_commit(on_commit, robust=True)
