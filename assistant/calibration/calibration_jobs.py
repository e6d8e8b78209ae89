"""A calibration that the admin asks for: one at a time, and only the last is remembered."""

from django.db import transaction
from django.utils.translation import gettext as _

from assistant.models import CalibrationJob
from config import processes
from config.jobs.job_rows import BUSY, Stage, expire_among, queued
from config.jobs.lanes import MOST_ATTEMPTS, run_in_lanes
from config.postgres.schema_and_locks import exclusively


def submit(give_up: float | None) -> bool:
    """False if one is under way already."""
    with transaction.atomic(), exclusively("calibration queue"):
        expire_among(CalibrationJob.objects.all())
        if CalibrationJob.objects.filter(stage__in=BUSY).exists():
            return False
        CalibrationJob.objects.all().delete()
        CalibrationJob.objects.create(give_up=give_up, **queued("assistant.tasks.run_calibrations"))
    return True


def cancel(pk: int) -> bool:
    """False if it has ended."""
    with transaction.atomic():
        # Locked first, or a run could store its result between the check and the deletion.
        job = CalibrationJob.objects.select_for_update().filter(pk=pk, stage__in=BUSY).first()
        return bool(job and job.delete())


def _run(job: CalibrationJob) -> None:
    if job.attempts > MOST_ATTEMPTS:
        failure = _("The calibration stopped each time that it was tried. The server may be short of memory.")
        job.move_on(stage=Stage.FAILED, outcome={"failures": [failure]})
        return
    # A process of its own gives back the models' memory, and can switch off the chat model without the worker's imports
    # losing it.
    processes.run("config", "calibrate_threshold", "--job", str(job.pk))
    job.move_on(stage=Stage.WAITING)  # if that process died before it had ended the job


def run_waiting() -> None:
    expire_among(CalibrationJob.objects.filter(stage__in=BUSY))
    run_in_lanes(CalibrationJob.objects.all(), "calibration", 1, _run)
