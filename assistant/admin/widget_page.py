"""What to paste into a site that stays where it is."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import Tool, site
from records.pages.layout import absolute

TITLE = _("Add it to another site")


def widget(request: HttpRequest) -> HttpResponse:
    server = absolute(request, "/").rstrip("/")
    return site.page(request, "assistant/widget.html", TITLE, server=server, origins=settings.WIDGET_ORIGINS)


site.tools.append(Tool("assistant", "widget", TITLE, "assistant.change_controls", widget))
