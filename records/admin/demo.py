"""The demo is another person's facts. It can be removed at once, or made one's own a record at a time."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from config.owner_site import Panel, site
from records.admin.states import admin_url
from records.models import Kind, PrivateDetails, Record, Translation

PARTS = ("profile", "cventry", "casestudy", "article", "service")


def may_remove_demo(request: HttpRequest) -> bool:
    return request.user.has_perms([f"records.delete_{part}" for part in PARTS])


def adopt(request: HttpRequest, record: Record, keep_private: bool) -> None:
    """A demo record with a new title is the owner's. What is left of the demo's person in it must not stay public."""
    record.demo = False
    record.save()
    for text in Translation.objects.filter(record=record, draft=False).exclude(lang=record.original):
        text.draft = True
        text.save()
    if not keep_private:
        PrivateDetails.objects.filter(record=record).delete()
    messages.info(request, _("This is now yours, and stays when the demo goes. Its other languages are now drafts."))


def site_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perm("records.change_article"):
        return None
    demo = may_remove_demo(request) and Record.objects.filter(demo=True).exists()
    data = {
        "remove_demo": demo and admin_url(Kind.PROFILE, "demo"),
        "drafts": Translation.objects.filter(draft=True).count(),
        "published": Translation.objects.public().count(),
    }
    return Panel("admin/records/panel.html", 10, data)


site.panels.append(site_panel)
