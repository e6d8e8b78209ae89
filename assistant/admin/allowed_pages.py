"""Allowing a question that was wrongly refused, and the list of those that are."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant.admin import labels
from assistant.models import AllowedQuestion, Turn
from config.admin_site.site import Tool, site
from config.admin_site.unlogged import UnloggedAdmin


@require_POST
@transaction.atomic
def allow_question(request: HttpRequest, turn: UUID) -> HttpResponse:
    # The lock makes a double click add one row.
    if refused := Turn.objects.select_for_update().filter(pk=turn, outcome="refused").first():
        values = {"lang": refused.lang, "question": refused.question, "category": refused.kind}
        if not AllowedQuestion.objects.filter(**values).exists():
            AllowedQuestion.objects.create(**values)
        messages.success(request, _("This question is now allowed. You can undo that under Allowed questions."))
    else:
        messages.error(request, _("The log has no such refused question."))
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "admin:inbox")


@admin.register(AllowedQuestion)
class AllowedQuestionAdmin(UnloggedAdmin):
    change_list_template = "admin/assistant/allowed_questions.html"
    list_display = ["asked", "refused_as", "lang", "created"]
    fields = ["question", "lang"]
    search_fields = ["question"]
    ordering = ["-created"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(description=_("question"))
    def asked(self, row: AllowedQuestion) -> str:
        return format_html('<bdi dir="{}">{}</bdi>', labels.direction(row.lang), Truncator(row.question).chars(120))

    @admin.display(description=_("refusal"))
    def refused_as(self, row: AllowedQuestion) -> Any:
        return labels.KINDS.get(row.category, row.category)


_NEEDS = ["assistant.view_turn", "assistant.add_allowedquestion"]
_ROUTE = "assistant/allow/<uuid:turn>/"
site.tools.append(
    Tool(
        "assistant", "assistant_allow_question", _("Allow this question"), _NEEDS, allow_question, _ROUTE, listed=False
    )
)
