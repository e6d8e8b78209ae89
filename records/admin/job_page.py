"""One import, at an address of its own: its progress, then its review, then its report."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import Tool, site
from config.jobs.job_progress import progress_of
from config.jobs.job_rows import Stage
from records.admin.first_run import has_own_records
from records.admin.import_form import TO_IMPORT
from records.import_jobs import job_queue
from records.import_jobs.models import ImportJob

TITLE = _("Import")
_STEPS = {"fetching": _("Fetching pages…"), "reading": _("Reading…"), "saving": _("Saving…")}


def _progress(job: ImportJob | None) -> dict[str, Any]:
    """For admin/transfer/progress.html. It is empty once there is nothing to wait for."""
    if not (job and job.busy):
        return {}
    if job.stalled or job.stage == Stage.WAITING:
        return {"label": _("Waiting for its turn…"), "stalled": job.stalled}
    step, done, total = progress_of(job)
    if job.dry_run and step == "saving":
        return {"label": _("Comparing it with your site…"), "done": done, "total": total}
    return {
        "label": _STEPS.get(step, _STEPS["fetching" if job.address and not step else "reading"]),
        "done": done,
        "total": total,
    }


def _confirm(request: HttpRequest, job: ImportJob) -> None:
    if job.address and not request.user.is_superuser:
        raise PermissionDenied
    ticked = set(request.POST.getlist("ticked"))
    withheld = {entry["key"] for entry in job.outcome.get("entries", ()) if entry["offered"]} - ticked
    # A tab that was left open may show an earlier review, and the user has not seen the present one.
    if request.POST.get("reviewed") == job.reviewed_revision and job_queue.confirm(job, withheld):
        return
    started = ImportJob.objects.filter(pk=job.pk, dry_run=False).first()
    if started and (withheld - set(started.withheld) or ticked & set(started.withheld)):
        messages.warning(
            request, _("This import was started already, with other ticks. Those are the ones that count.")
        )


def job_page(request: HttpRequest, key: UUID) -> HttpResponse:
    job = ImportJob.objects.filter(pk=key, user=request.user.pk).first()
    if "progress" in request.GET:
        return JsonResponse(_progress(job))
    start = reverse("admin:transfer" if has_own_records() else "admin:first_run")
    if not job:
        messages.info(request, _("That import was cancelled, has expired, or is someone else’s."))
        return redirect(start)
    if request.method == "POST":
        if "cancel" not in request.POST:
            _confirm(request, job)
        elif job_queue.cancel(job):
            messages.info(request, _("Nothing was imported."))
            return redirect(start)
        else:
            messages.warning(request, _("It is too late to cancel this import."))
        return redirect(job)
    review = job.outcome.get("review") and reverse("admin:career_review", args=[job.outcome["review"]])
    if review and job_queue.is_lone_cv(job):
        return redirect(review)
    context = {"job": job, "outcome": job.outcome, "progress": _progress(job), "start": start, "review": review}
    return site.page(request, "transfer/job.html", TITLE, **context)


site.tools.append(Tool("records", "import_job", TITLE, TO_IMPORT, job_page, "transfer/<uuid:key>/", listed=False))
