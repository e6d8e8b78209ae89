from typing import Any
from urllib.parse import quote

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import Banner, site
from config.admin_site.unlogged import UnloggedAdmin
from records.contact.models import Message
from records.contact.sent_conversation import sent_with
from records.languages import language

OPENING_LENGTH = 80


@admin.register(Message)
class MessageAdmin(UnloggedAdmin):
    list_display = ["sender", "opening", "created", "suspect", "handled"]
    list_filter = ["handled", "suspect"]
    search_fields = ["name", "email", "text"]
    readonly_fields = ["name", "reply", "whole", "chat", "lang", "created", "mailed"]
    fields = [*readonly_fields, "suspect", "handled"]
    actions = ["mark_handled"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Message | None = None) -> Any:
        return [name for name in self.fields if name != "chat" or (obj and obj.conversation)]

    @admin.display(description=_("conversation"))
    def chat(self, message: Message) -> str:
        return render_to_string("admin/records/sent_conversation.html", {"conversation": sent_with(message)})

    @admin.display(description=_("name"), ordering="name")
    def sender(self, message: Message) -> str:
        return format_html("<bdi>{}</bdi><br><small>{}</small>", message.name, message.email)

    @admin.display(description=_("message"))
    def opening(self, message: Message) -> str:
        return Truncator(message.text).chars(OPENING_LENGTH)

    @admin.display(description=_("message"))
    def whole(self, message: Message) -> str:
        return format_html('<div dir="{}">{}</div>', language(message.lang).direction, linebreaksbr(message.text))

    @admin.display(description=_("e-mail address"))
    def reply(self, message: Message) -> str:
        return format_html('<a href="mailto:{}">{}</a>', quote(message.email, safe="@"), message.email)

    @admin.action(description=_("Mark as dealt with"), permissions=["change"])
    def mark_handled(self, request: HttpRequest, messages: QuerySet[Message]) -> None:
        messages.update(handled=True)


def unanswered(request: HttpRequest) -> Banner | None:
    """Where no mail is set up, this is how the owner hears of a message."""
    if (
        request.user.has_perm("records.change_message")
        and Message.objects.filter(handled=False, suspect=False).exists()
    ):
        url = f"{reverse('admin:records_message_changelist')}?handled__exact=0&suspect__exact=0"
        return Banner("warning", gettext("Messages from visitors are waiting."), url)
    return None


site.banners.append(unanswered)
