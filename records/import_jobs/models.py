import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from config import folders
from config.jobs.job_rows import Job


def uploads_folder() -> Path:
    """Apart from the media, so that it is neither served nor backed up."""
    return folders.home() / "imports"


class ImportJob(Job):
    """One file or address, from its dry run to its report."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    file = models.CharField(max_length=200, blank=True)
    address = models.URLField(max_length=500, blank=True)
    options = models.JSONField(default=dict)  # of import_site or import_address
    digest = models.CharField(max_length=64)  # of the source and the options, by which a double click is known
    dry_run = models.BooleanField(default=True)
    withheld = models.JSONField(default=list)  # the keys of the items that its user unticked
    reviewed_revision = models.TextField(blank=True)  # of the site, as the dry run found it

    def __str__(self) -> str:
        return self.file or self.address

    def get_absolute_url(self) -> str:
        return reverse("admin:import_job", args=[self.pk])

    @property
    def folder(self) -> Path:
        return uploads_folder() / str(self.pk)
