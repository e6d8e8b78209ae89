"""The worker's side. A job runs in a lane, which is a lock that PostgreSQL frees when its holder dies."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from config.jobs.job_rows import BUSY, Job, Stage
from config.postgres.schema_and_locks import exclusively

MOST_ATTEMPTS = 3  # a job that kills the worker must not do so for ever
SEEN_WITHIN = timedelta(seconds=45)  # three sweeps
AnyJob = TypeVar("AnyJob", bound=Job)


@transaction.atomic
def _take(jobs: QuerySet[AnyJob], lane: int) -> AnyJob | None:
    if job := jobs.select_for_update(skip_locked=True).filter(stage=Stage.WAITING).first():
        job.stage, job.lane, job.attempts, job.changed = Stage.RUNNING, lane, job.attempts + 1, timezone.now()
        job.overdue_at = job.changed + SEEN_WITHIN
        job.save()
    return job


def run_in_lanes(jobs: QuerySet[AnyJob], name: str, lanes: int, run: Callable[[AnyJob], None]) -> None:
    """Run those that wait, each in the language of whoever asked for it."""
    if not jobs.filter(stage__in=BUSY).update(overdue_at=timezone.now() + SEEN_WITHIN):
        return
    for lane in range(lanes):
        with exclusively(f"{name} lane {lane}", wait=False) as free:
            if free:
                # Whoever ran a job in this lane has died, and its transaction went with it.
                jobs.filter(stage=Stage.RUNNING, lane=lane).update(stage=Stage.WAITING)
                while job := _take(jobs, lane):
                    with translation.override(job.admin_language):
                        run(job)
