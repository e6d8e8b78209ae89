import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from config import folders


def uploads_folder() -> Path:
    """Apart from the media, so that it is neither served nor backed up."""
    return folders.home() / "imports"


class Stage(models.TextChoices):
    WAITING = "waiting", _("waiting")
    RUNNING = "running", _("running")
    TO_REVIEW = "to-review", _("waits for your review")
    DONE = "done", _("done")
    FAILED = "failed", _("failed")


BUSY = (Stage.WAITING, Stage.RUNNING)


class ImportJob(models.Model):
    """One file or address, from its dry run to its report. While it waits, the row is also the queue's entry."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    admin_language = models.CharField(max_length=12)
    file = models.CharField(max_length=200, blank=True)
    address = models.URLField(max_length=500, blank=True)
    options = models.JSONField(default=dict)  # of import_site or import_address
    digest = models.CharField(max_length=64)  # of the source and the options, by which a double click is known
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.WAITING)
    dry_run = models.BooleanField(default=True)
    withheld = models.JSONField(default=list)  # the keys of the items that its user unticked
    reviewed_revision = models.TextField(blank=True)  # of the site, as the dry run found it
    outcome = models.JSONField(default=dict)  # what the page shows of the last run
    lane = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    changed = models.DateTimeField(default=timezone.now)  # when it reached its stage
    overdue_at = models.DateTimeField(default=timezone.now)  # any worker that is alive keeps putting this off

    class Meta:
        default_permissions = ()
        ordering = ["changed"]

    def __str__(self) -> str:
        return self.file or self.address

    def get_absolute_url(self) -> str:
        return reverse("admin:import_job", args=[self.pk])

    @property
    def folder(self) -> Path:
        return uploads_folder() / str(self.pk)

    @property
    def busy(self) -> bool:
        return self.stage in BUSY
