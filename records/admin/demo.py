"""The demo is another person's facts. It can be removed at once, or made one's own a record at a time."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from config.admin_site.site import Banner, Panel, site
from records.admin.states import admin_url
from records.models import PARTS, Kind, Record, Translation
from records.transfer.report import Report
from records.transfer.store.edit_tracking import Row, edited
from records.transfer.store.retire_demo import demo_records, retire_demo


def _may_remove(request: HttpRequest) -> bool:
    return request.user.has_perms([f"records.delete_{part}" for part in PARTS])


def _removal_url(request: HttpRequest) -> str:
    return admin_url(Kind.PROFILE, "demo") if _may_remove(request) and Record.objects.filter(demo=True).exists() else ""


def adopt(request: HttpRequest, pk: int) -> None:
    """A demo record with a new title is the owner's. What the form did not show of the demo's person must go."""
    record = Record.objects.get(pk=pk)
    record.demo = False
    rows: list[Row] = [record, *record.translations.all(), *record.private_details.all()]
    for row in rows:
        shown = row is record or (isinstance(row, Translation) and row.lang == record.original)
        if not shown and row.imported and not edited(row):
            row.delete()
        else:
            row.imported = {}
            row.save()
    messages.info(request, _("This is now yours, and stays when the demo goes. The demo’s translations are removed."))


def remove_demo_view(request: HttpRequest) -> HttpResponse:
    if not _may_remove(request):
        raise PermissionDenied
    if request.method != "POST":
        question = _("Remove these demo records? Whatever you have edited in them is kept as a draft.")
        context = {"items": demo_records().prefetch_related("translations"), "back": reverse("admin:index")}
        return site.page(request, "confirm.html", _("Remove the demo"), question=question, **context)
    report = Report()
    with transaction.atomic():
        retire_demo(report, keep=False)
    messages.success(request, _("The demo is removed."))
    if report.demo_drafts:
        messages.warning(request, _("Kept for you to review: %s.") % ", ".join(report.demo_drafts))
    return redirect("admin:index")


def mixed_banner(request: HttpRequest) -> Banner | None:
    if (url := _removal_url(request)) and Record.objects.filter(kind=Kind.PROFILE, demo=False).exists():
        return Banner("warning", _("The demo’s CV and pages now stand under your name. Please remove the demo."), url)
    return None


def site_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perm("records.change_article"):
        return None
    data = {
        "remove_demo": _removal_url(request),
        "drafts": Translation.objects.filter(draft=True).count(),
        "published": Translation.objects.public().count(),
    }
    return Panel("admin/records/panel.html", 10, data)


site.panels.append(site_panel)
site.banners.append(mixed_banner)
