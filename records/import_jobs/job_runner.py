"""The worker's side of an import."""

import logging
from dataclasses import asdict
from typing import Any

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from config.jobs.job_progress import Cancelled, reporter
from config.jobs.job_rows import Stage
from config.jobs.lanes import MOST_ATTEMPTS, run_in_lanes
from records.import_jobs.job_queue import expire, forget_upload
from records.import_jobs.models import ImportJob
from records.revision import revision
from records.transfer.importing import import_site
from records.transfer.live import import_address
from records.transfer.report import ImportFailed, Remark, Report, printable
from records.transfer.warning_groups import grouped

logger = logging.getLogger(__name__)
LANES = 2  # so a CV need not wait for a whole site, and the worker's other threads stay free for the schedule


def _row(remark: Remark) -> dict[str, Any]:
    safe = Remark(*map(printable, (remark.file, remark.field, remark.message)))
    return {"file": safe.file, "field": safe.field, "pieces": safe.pieces}


def _shown(report: Report) -> dict[str, Any]:
    return {
        "opening": report.opening(),
        "summary": report.summary(),
        "warnings": len(report.warnings),
        "groups": [
            {"rows": list(map(_row, group.remarks)), "examples": group.examples} for group in grouped(report.warnings)
        ],
        "entries": [
            asdict(item) | {"offered": item.can_be_seen, "label": "" if item.public else item.label}
            for item in report.items
        ],
        "lists": [(heading, names, names is not report.added) for heading, names in report.lists()],
        "removed": report.removed,
        "suggested": report.suggested,
        "review": report.review,
    }


def _failed(*errors: Remark) -> dict[str, Any]:
    return {"stage": Stage.FAILED, "outcome": {"errors": list(map(_row, errors))}}


def _import(job: ImportJob, dry_run: bool) -> Report:
    options = {"dry_run": dry_run, "user": job.user, "progress": reporter(job), **job.options}
    if not dry_run:
        options["withheld"] = set(job.withheld)
    if job.address:
        return import_address(job.address, public_only=True, **options)
    return import_site(job.folder / job.file, **options)


def _does_more(report: Report, reviewed: dict[str, Any]) -> bool:
    offered = {entry["key"] for entry in reviewed["entries"] if entry["offered"]}
    unseen = [item for item in report.items if item.can_be_seen and item.key not in offered]
    return bool(unseen or set(report.removed) - set(reviewed["removed"]))


def _result(job: ImportJob) -> dict[str, Any]:
    """The job's new fields."""
    if job.attempts > MOST_ATTEMPTS:
        message = _("The worker stopped each time that it tried this import. The server may be short of memory.")
        return _failed(Remark(str(job), "", message))
    now = str(revision())
    # After another editor's change, the import could remove or publish something that its review did not show.
    if job.dry_run or job.reviewed_revision not in ("", now):
        report = _import(job, dry_run=True)
        if job.dry_run or _does_more(report, job.outcome):
            outcome = _shown(report) | {"again": not job.dry_run}
            return {"stage": Stage.TO_REVIEW, "dry_run": True, "reviewed_revision": now, "outcome": outcome}
    return {"stage": Stage.DONE, "outcome": _shown(_import(job, dry_run=False))}


def _run(job: ImportJob) -> None:
    try:
        result = _result(job)
    except Cancelled:
        return
    except ImportFailed as failure:
        result = _failed(*failure.errors)
    except (OperationalError, InterfaceError):
        raise  # the job stays as it is, and a sweep runs it again once the database is back
    except Exception:
        logger.exception("An import failed")
        result = _failed(
            Remark(str(job), "", _("The import met a fault in Vouchfolio. The server’s log has the cause."))
        )
    if job.move_on(**result) and result["stage"] != Stage.TO_REVIEW:
        forget_upload(job)


def run_waiting() -> None:
    expire()
    run_in_lanes(ImportJob.objects.all(), "import", LANES, _run)
