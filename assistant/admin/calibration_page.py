"""Where the owner starts a calibration and sees its result, and its panel on the front page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant import calibration
from assistant.admin.calibration_charts import distributions, trade_off
from assistant.calibration import calibration_jobs
from assistant.models import CalibrationJob
from config.admin_site.site import Panel, Tool, site
from config.jobs.job_progress import progress_of
from config.jobs.job_rows import Stage

TITLE = _("Calibration")
TO_SEE, TO_RUN = "assistant.view_calibration", "assistant.add_calibration"
ROUNDS = 2  # for the evidence threshold, then for the chooser's


class CalibrationForm(forms.Form):
    give_up = forms.IntegerField(
        label=_("Share of answers to give up, in percent"),
        help_text=_("Leave it empty for the best balance. With a higher share, the assistant says less."),
        required=False,
        min_value=0,
        max_value=99,
    )


def _progress(job: CalibrationJob | None) -> dict[str, Any]:
    """For admin/transfer/progress.html. It is empty once there is nothing to wait for."""
    if not (job and job.busy):
        return {}
    if job.stalled or job.stage == Stage.WAITING:
        return {"label": _("Waiting for its turn…"), "stalled": job.stalled}
    step, done, total = progress_of(job)
    label = f"{_('Asking…')} ({step}/{ROUNDS})" if step else _("The assistant is reading your site…")
    return {"label": label, "done": done, "total": total}


def _standing() -> dict[str, Any]:
    status, job = calibration.status(), CalibrationJob.objects.last()
    stored = status.calibration
    # The command may have stored a later one.
    failed = job and job.stage == Stage.FAILED and not (stored and stored.created > job.changed)
    data: dict[str, Any] = {"status": status, "job": job, "failed": failed}
    if stored:
        data |= {"plot": trade_off(stored.report, "stored"), **distributions(stored.report, stored.threshold)}
    return data


def _act(request: HttpRequest, form: CalibrationForm) -> bool:
    """False if the form needs mending."""
    if not request.user.has_perm(TO_RUN):
        raise PermissionDenied
    if "cancel" in request.POST:
        try:
            cancelled = calibration_jobs.cancel(int(request.POST["cancel"]))
        except ValueError:
            raise BadRequest from None
        messages.info(request, _("Nothing changed.") if cancelled else _("That calibration has already ended."))
        return True
    if not form.is_valid():
        return False
    percent = form.cleaned_data["give_up"]
    if not calibration_jobs.submit(None if percent is None else percent / 100):
        messages.info(request, _("A calibration is under way."))
    return True


def calibration_page(request: HttpRequest) -> HttpResponse:
    if "progress" in request.GET:
        return JsonResponse(_progress(CalibrationJob.objects.last()))
    form = CalibrationForm(request.POST if request.method == "POST" else None)
    if form.is_bound and _act(request, form):
        return redirect("admin:calibration")
    data = _standing()
    context = {"data": data, "form": form, "progress": _progress(data["job"]), "may_run": request.user.has_perm(TO_RUN)}
    failed_plot = data["failed"] and trade_off(data["job"].outcome, "failed")
    return site.page(request, "assistant/calibration/page.html", TITLE, failed_plot=failed_plot, **context)


def calibration_panel(request: HttpRequest) -> Panel | None:
    return Panel("admin/assistant/panels/calibration.html", 60, _standing()) if request.user.has_perm(TO_SEE) else None


site.tools.append(Tool("assistant", "calibration", TITLE, TO_SEE, calibration_page))
site.panels.append(calibration_panel)
