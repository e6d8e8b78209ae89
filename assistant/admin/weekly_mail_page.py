"""Where the owner switches the weekly mail, chooses its language, and sees what the next one would say."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import localize
from django.utils.html import format_html
from django.utils.translation import get_language, get_language_bidi
from django.utils.translation import gettext_lazy as _

from assistant.weekly.models import WeeklyMail
from assistant.weekly.week_summary import summary
from assistant.weekly.weekly_sending import last_week_end
from config.admin_site.one_row import OneRowAdmin
from config.admin_site.site import Banner, site
from config.mail import mail_is_set_up

CHOSEN = ["enabled", "lang"]
TO_PREVIEW = ["assistant.view_turn", "assistant.view_month", "records.view_message"]


@admin.register(WeeklyMail)
class WeeklyMailAdmin(OneRowAdmin):
    readonly_fields = ["delivery", "last_mailed", "so_far"]
    saved_message = _("Saved.")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*CHOSEN, "delivery", "last_mailed", *["so_far"] * request.user.has_perms(TO_PREVIEW)]

    def save_model(self, request: HttpRequest, obj: WeeklyMail, form: Any, change: bool) -> None:
        """The other fields are the worker's. Writing them back as they were read could send a mail twice."""
        WeeklyMail.objects.update_or_create(pk=1, defaults={name: getattr(obj, name) for name in CHOSEN})

    @admin.display(description=_("Status"))
    def delivery(self, row: WeeklyMail) -> Any:
        if not mail_is_set_up():
            return _("Nothing is sent until EMAIL_URL and OWNER_EMAIL are set on the server.")
        if not row.enabled:
            return _("switched off")
        if row.problem:
            text = _("The weekly mail could not be sent, and will be tried again.")
            return format_html('{} <bdi lang="en" class="words">{}</bdi>', text, row.problem)
        return _("It goes to %s on Monday morning, unless the week was empty.") % settings.OWNER_EMAIL

    @admin.display(description=_("Last sent"))
    def last_mailed(self, row: WeeklyMail) -> Any:
        return localize(timezone.localtime(row.mailed)) if row.mailed else _("Nothing yet.")

    @admin.display(description=_("This week so far"))
    def so_far(self, row: WeeklyMail) -> Any:
        if not (sections := summary(row.told_until or last_week_end(), timezone.now())):
            return _("Nothing yet.")
        context = {"sections": sections, "lang": get_language(), "dir": "rtl" if get_language_bidi() else "ltr"}
        return render_to_string("mail/week.html", context)


def unsent_banner(request: HttpRequest) -> Banner | None:
    failing = WeeklyMail.objects.filter(enabled=True).exclude(problem="")
    if not (mail_is_set_up() and request.user.has_perm("assistant.change_weeklymail") and failing.exists()):
        return None
    text = _("The weekly mail could not be sent, and will be tried again.")
    return Banner("warning", str(text), reverse("admin:assistant_weeklymail_changelist"))


site.banners.append(unsent_banner)
