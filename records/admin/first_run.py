"""The ways in, for an owner who has no site here yet. Until they have one, it heads the admin's front page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import Panel, Tool, site
from records.admin.import_form import TO_IMPORT, ImportForm
from records.models import Record

TITLE = _("Get started")


def has_own_records() -> bool:
    return Record.objects.filter(demo=False).exists()


def first_run(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request, way="cv")
    if job := form.submit():
        return redirect(job)
    return site.page(request, "transfer/first_run.html", TITLE, data=form.page())


def welcome_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perms(TO_IMPORT) or has_own_records():
        return None
    return Panel("admin/transfer/welcome.html", 0, ImportForm(request, way="cv").page())


site.tools.append(Tool("records", "first_run", TITLE, TO_IMPORT, first_run, "start/"))
site.panels.append(welcome_panel)
