from datetime import timedelta
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from config.celery import nudge

KEPT_FOR = timedelta(days=1)  # or a worker that came back after a week would change the site by surprise
TAKEN_WITHIN = timedelta(seconds=8)  # a worker that has not seen a new job by then is reported missing


class Stage(models.TextChoices):
    WAITING = "waiting", _("waiting")
    RUNNING = "running", _("running")
    TO_REVIEW = "to-review", _("waits for your review")
    DONE = "done", _("done")
    FAILED = "failed", _("failed")


BUSY = (Stage.WAITING, Stage.RUNNING)


class Job(models.Model):
    """While it waits, the row is also the queue's entry. Deleting it cancels the work."""

    admin_language = models.CharField(max_length=12)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.WAITING)
    outcome = models.JSONField(default=dict)  # what the page shows of the last run
    lane = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    changed = models.DateTimeField(default=timezone.now)  # when it reached its stage
    overdue_at = models.DateTimeField(default=timezone.now)  # any worker that is alive keeps putting this off

    class Meta:
        abstract = True
        default_permissions = ()
        ordering = ["changed"]

    @property
    def busy(self) -> bool:
        return self.stage in BUSY

    @property
    def stalled(self) -> bool:
        return self.overdue_at < timezone.now()

    def move_on(self, **fields: Any) -> bool:
        """End this run. False if the job was cancelled, or another worker has taken it over."""
        ours = type(self)._default_manager.filter(pk=self.pk, stage=Stage.RUNNING, changed=self.changed)
        return bool(ours.update(changed=timezone.now(), **fields))


def queued(task: str) -> dict[str, Any]:
    """The fields of a job that joins the queue. `task` is nudged once the transaction commits."""
    nudge(task)
    now = timezone.now()
    return {"stage": Stage.WAITING, "admin_language": get_language(), "changed": now, "overdue_at": now + TAKEN_WITHIN}


def expire_among(jobs: models.QuerySet[Any]) -> None:
    old = jobs.filter(changed__lt=timezone.now() - KEPT_FOR)
    old.exclude(stage=Stage.RUNNING, overdue_at__gt=timezone.now()).delete()
