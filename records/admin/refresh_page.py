"""Where the owner sees the daily refresh of a live site, starts one, or stops them."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from config.admin_site.site import Banner, Tool, site
from records.live_sites import LiveSite
from records.transfer.live.refreshing import refresh_soon, stop_refreshing

PERMISSION = "records.change_livesite"


def refresh_page(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        (stop_refreshing if "stop" in request.POST else refresh_soon)()
        return redirect("admin:refresh")
    live = LiveSite.objects.defer("names").first()
    context = {"live": live, "waiting": live and live.due <= timezone.now()}
    return site.page(request, "records/refresh.html", _("Daily refresh"), **context)


def failure_banner(request: HttpRequest) -> Banner | None:
    failing = LiveSite.objects.exclude(problem="").values_list("address", flat=True)
    if not (request.user.has_perm(PERMISSION) and (address := failing.first())):
        return None
    text = _("The last refresh of %s failed, so the assistant answers from the earlier pages.") % address
    return Banner("warning", text, reverse("admin:refresh"))


site.tools.append(Tool("records", "refresh", LiveSite._meta.verbose_name, PERMISSION, refresh_page))
site.banners.append(failure_banner)
