"""What the admin does to a job. Each change is a conditional UPDATE, so of two tabs only one makes it."""

import hashlib
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q

from config.jobs.job_rows import BUSY, Stage, expire_among, queued
from config.postgres.schema_and_locks import exclusively
from records.import_jobs.models import ImportJob, uploads_folder
from records.importable import fingerprint
from records.transfer.read.files import CV_FILES

TASK = "records.tasks.run_imports"


def is_lone_cv(job: ImportJob) -> bool:
    return PurePath(job.file).suffix.lower() in CV_FILES


def _keep(upload: UploadedFile, job: ImportJob) -> str:
    """Returns the file's hash."""
    uploads_folder().mkdir(mode=0o700, exist_ok=True)
    job.folder.mkdir(mode=0o700)
    with (job.folder / job.file).open("w+b") as file:
        shutil.copyfileobj(upload, file)
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()


def forget_upload(job: ImportJob) -> None:
    shutil.rmtree(job.folder, ignore_errors=True)


def submit(user: Any, source: UploadedFile | str, options: dict[str, Any]) -> ImportJob:
    """Queue a file or an address. If the same is under way already, that job is returned."""
    job, content = ImportJob(user=user, options=options), ""
    try:
        if isinstance(source, str):
            job.address = source
        else:
            job.file = str(source.name).encode()[-200:].decode(errors="ignore")
            content = _keep(source, job)
        if is_lone_cv(job):  # it only gives suggestions, which have a review of their own
            job.dry_run, job.options = False, {"language": options["language"]}
        job.digest = fingerprint([str(job), content, job.options])
        with transaction.atomic(), exclusively("import queue"):
            if same := ImportJob.objects.filter(user=user, digest=job.digest, stage__in=BUSY).first():
                return same
            vars(job).update(queued(TASK))
            job.save()
        return job
    finally:
        if job._state.adding:
            forget_upload(job)


@transaction.atomic
def confirm(job: ImportJob, withheld: Collection[str]) -> bool:
    """False if it is no longer under review."""
    reviewed = ImportJob.objects.filter(pk=job.pk, stage=Stage.TO_REVIEW)
    return bool(reviewed.update(dry_run=False, withheld=sorted(withheld), attempts=0, **queued(TASK)))


def cancel(job: ImportJob) -> bool:
    """False once it may have saved something."""
    harmless = Q(dry_run=True) | Q(stage=Stage.WAITING, attempts=0)
    if deleted := ImportJob.objects.filter(harmless, pk=job.pk).delete()[0]:
        forget_upload(job)
    return bool(deleted)


def expire() -> None:
    expire_among(ImportJob.objects.all())
    needed = {job.folder for job in ImportJob.objects.filter(stage__in=[*BUSY, Stage.TO_REVIEW]).only("pk")}
    for folder in set(uploads_folder().glob("*")) - needed:
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - 600:  # a newer one may be about to get its row
                shutil.rmtree(folder, ignore_errors=True)
