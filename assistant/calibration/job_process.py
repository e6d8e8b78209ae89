"""What the worker's child process does with the admin's calibration: the same as `calibrate_threshold --apply`."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from assistant.calibration.run import Run, calibrate, store
from assistant.models import CalibrationJob
from config.errors import SetupError
from config.jobs.job_progress import Cancelled, reporter
from config.jobs.job_rows import Stage
from content.vectors.embedder import EmbedderDown
from content.vectors.pending import embed_pending

logger = logging.getLogger(__name__)


def _calibrate(job: CalibrationJob) -> Run:
    tell, rounds = reporter(job), count(1)

    def told(cases: list[Any]) -> Iterator[Any]:
        step = str(next(rounds))
        for done, case in enumerate(cases):
            tell(step, done, len(cases))
            yield case

    embed_pending(lambda done: tell("", 0, 0))
    return calibrate(give_up=job.give_up, progress=told)


def _failure(error: Exception) -> str:
    if isinstance(error, SetupError):
        return str(error)
    if isinstance(error, EmbedderDown):
        return _("The embedder or the reranker is down, and a threshold fitted without it would be wrong.")
    logger.error("A calibration failed", exc_info=error)
    return _("The calibration met a fault in Vouchfolio. The server’s log has the cause.")


def carry_out(pk: int) -> None:
    if not (job := CalibrationJob.objects.filter(pk=pk, stage=Stage.RUNNING).first()):
        return
    with translation.override(job.admin_language), suppress(Cancelled):
        try:
            run = _calibrate(job)
        except (OperationalError, InterfaceError):
            raise  # it is run again once the database is back
        except Exception as error:
            job.move_on(stage=Stage.FAILED, outcome={"failures": [_failure(error)]})
            return
        with transaction.atomic():
            if run.failures:
                job.move_on(stage=Stage.FAILED, outcome=run.figures() | {"failures": run.failures})
            elif job.move_on(stage=Stage.DONE):
                store(run)
