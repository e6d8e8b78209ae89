"""The admin's page for import and export."""

import tempfile

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from config.admin_site.downloads import download
from config.admin_site.site import Tool, site
from records.admin.import_form import TO_IMPORT, ImportForm
from records.models import PARTS
from records.transfer.export.collect import collect
from records.transfer.export.write import write_zip

TITLE = _("Import and export")
TO_EXPORT = [f"records.change_{part}" for part in PARTS]


def _download(request: HttpRequest, private: bool) -> HttpResponseBase:
    file = tempfile.TemporaryFile()  # noqa: SIM115 closed once it is sent
    write_zip(collect(private), file)
    return download(request, file, f"site-{timezone.localdate()}.zip")


def transfer(request: HttpRequest) -> HttpResponseBase:
    may_import, private = request.user.has_perms(TO_IMPORT), request.user.has_perm("records.change_privatedetails")
    if request.method == "POST" and not may_import:
        raise PermissionDenied
    if "download" in request.GET:
        return _download(request, private)
    form = ImportForm(request, way="files")
    if job := form.submit():
        return redirect(job)
    ways = form.page() if may_import else None
    return site.page(request, "transfer/page.html", TITLE, ways=ways, private=private)


site.tools.append(Tool("records", "transfer", TITLE, TO_EXPORT, transfer, "transfer/"))
