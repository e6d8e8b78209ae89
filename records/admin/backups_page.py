"""Where a superuser downloads a backup, and sees whether the daily ones are safe."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from config.admin_site.downloads import download
from config.admin_site.site import Banner, Panel, Tool, site
from config.errors import SetupError
from config.models import FailedBackup
from config.postgres import kept_backups

TITLE = _("Backups")
# It is no row of Django's, so nobody can be given it, and only superusers pass. A backup holds the secret key.
PERMISSION = "config.superuser"


def _files() -> dict[str, Path]:
    return {path.name: path for kind in ("daily", "before-migration") for path in kept_backups.kept(kind)}


def _standing() -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    for name, path in _files().items():
        try:
            facts = path.stat()
        except OSError:  # the worker has just replaced it
            continue
        rows.append({"name": name, "made": datetime.fromtimestamp(facts.st_mtime, UTC), "size": facts.st_size})
    return {
        "rows": sorted(rows, key=lambda row: row["made"], reverse=True),
        "switched_on": settings.BACKUPS_KEPT,
        "on_own_disk": kept_backups.on_own_disk(),
        "failure": FailedBackup.objects.first(),
    }


def _download(request: HttpRequest) -> HttpResponseBase:
    try:
        if not (name := request.POST.get("kept")):
            return download(request, kept_backups.unkept(), f"vouchfolio-{timezone.now():%Y%m%d-%H%M%S}.zip")
        return download(request, _files()[name].open("rb"), name)
    except (KeyError, FileNotFoundError):
        messages.warning(request, _("That backup is no longer kept."))
    except (SetupError, OSError) as error:
        messages.error(request, _("The backup failed: %s") % error)
    return redirect("admin:backups")


def backups_page(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        return _download(request)
    return site.page(request, "records/backups.html", TITLE, data=_standing(), folder=settings.BACKUP_FOLDER)


def backups_panel(request: HttpRequest) -> Panel | None:
    return Panel("admin/records/backups_panel.html", 70, _standing()) if request.user.has_perm(PERMISSION) else None


def failure_banner(request: HttpRequest) -> Banner | None:
    if request.user.has_perm(PERMISSION) and FailedBackup.objects.exists():
        return Banner("error", str(_("The daily backup is failing.")), reverse("admin:backups"))
    return None


site.tools.append(Tool("records", "backups", TITLE, PERMISSION, backups_page, "backups/"))
site.panels.append(backups_panel)
site.banners.append(failure_banner)
