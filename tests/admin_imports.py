"""Imports as the admin makes them, with the worker's task run in this process."""

from django.core.files.uploadedfile import SimpleUploadedFile

from records.tasks import run_imports
from tests.records.transfer.sites import zipped


def send(person, files, url="/admin/transfer/", **fields):
    """Upload a zip of `files`, and return its job's address."""
    return person.post(url, {"file": SimpleUploadedFile("site.zip", zipped(files)), **fields})["Location"]


def reviewed(person, files, **fields):
    job = send(person, files, **fields)
    run_imports()
    return job


def imported(person, job, **changes):
    """Press "Import now", and return the page once the worker is done."""
    person.save(job, **changes)
    run_imports()
    return person.read(job)
