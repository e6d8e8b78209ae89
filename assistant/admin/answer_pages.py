"""Where the owner answers a question in their own words, and learns whether the assistant will ever quote it."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant.admin import answer_reach
from assistant.admin.answer_form import AnswerForm
from assistant.admin.answer_obstacles import obstacle
from assistant.admin.turn_pages import linked_turn
from assistant.models import Turn
from assistant.turn.site_state import site_state
from records.admin.record_admin import RecordAdmin
from records.admin.states import admin_url
from records.languages import language, languages
from records.models import Answer, Kind, Record, Translation

_OF_THE_RECORD = ("position", "excluded", "expires_at", "overrides_refusal", "not_for")


def obstacles(record: Record) -> list[str]:
    """What keeps the assistant from quoting the answer, in each language where something does."""
    found = [(text, obstacle(text)) for text in record.translations.all()]
    return [f"{language(text.lang).name}: {reason}" for text, reason in found if reason]


def _typed(request: HttpRequest) -> Translation:
    """The answer as the form now has it. What is not yet valid is left out."""
    values = {}
    for name, field in AnswerForm.base_fields.items():
        with suppress(ValidationError):
            values[name] = field.clean(field.widget.value_from_datadict(request.POST, request.FILES, name))
    pk = forms.IntegerField(required=False, min_value=1, max_value=2**31).clean(request.POST.get("record"))
    record = Record(pk=pk, kind=Kind.ANSWER, **{name: values[name] for name in _OF_THE_RECORD if name in values})
    words = {name: values.get(name, "") for name in ("title", "summary")}
    return Translation(record=record, lang=values.get("original", record.original), **words)


def _asked_in(request: HttpRequest) -> Turn | None:
    turn = linked_turn(request, request.GET.get("turn"))
    return turn if turn and turn.lang in languages() else None


@admin.register(Answer)
class AnswerAdmin(RecordAdmin):
    kinds = [Kind.ANSWER]
    form = AnswerForm
    change_form_template = "admin/assistant/answer.html"

    @admin.display(description=_("Status"))
    def status(self, record: Any) -> str:
        notes = format_html_join("", '<p class="note words">{}</p>', ((note,) for note in obstacles(record)))
        ahead = format_html('<span class="badge">{}</span>', _("ahead of a refusal"))
        return format_html("{} {}{}", super().status(record), ahead if record.overrides_refusal else "", notes)

    def get_fieldsets(self, request: HttpRequest, obj: Record | None = None) -> Any:
        words, *shared = super().get_fieldsets(request, obj)
        if not shared:
            return [words]
        [(heading, options)] = shared
        first = ["overrides_refusal", "expires_at", "not_for"]
        return [words, (heading, {"fields": list(dict.fromkeys([*first, *options["fields"]]))})]

    def get_urls(self) -> list[Any]:
        return [self.route("reach/", require_POST(self.reach_view), "reach"), *super().get_urls()]

    def reach_view(self, request: HttpRequest) -> JsonResponse:
        """It stores nothing, and is a POST only because it carries the whole form."""
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        try:
            text, start = _typed(request), forms.IntegerField(min_value=0).clean(request.POST.get("start", 0))
        except ValidationError:
            raise BadRequest from None
        reads_log = request.user.has_perm("assistant.view_turn")
        turns = list(answer_reach.logged()) if reads_log and text.title else []
        taken, tried = answer_reach.taken_by(text, turns[start:], site_state())
        return JsonResponse(
            {
                "obstacle": obstacle(text) if text.title and text.summary else "",
                "taken": list(map(asdict, taken)),
                "next": start + tried if start + tried < len(turns) else None,
                "total": len(turns) if reads_log and text.title else None,
            }
        )

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        may_open = self.has_add_permission(request) and self.has_change_permission(request)
        if request.method == "GET" and may_open and "another" not in request.GET and (turn := _asked_in(request)):
            site = site_state()
            if pk := answer_reach.existing_answer(answer_reach.standalone(turn, site), turn.lang, site):
                return redirect(f"{admin_url(Kind.ANSWER, 'change', pk)}?{request.GET.urlencode()}")
        return super().add_view(request, form_url, extra_context)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial = super().get_changeform_initial_data(request)
        if turn := _asked_in(request):
            return initial | {"title": answer_reach.standalone(turn, site_state()), "original": turn.lang}
        return initial

    def _warn(self, request: HttpRequest, record: Record) -> None:
        for reason in obstacles(record):
            messages.warning(request, reason)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:  # type: ignore[override]
        if request.method == "GET" and kwargs.get("obj"):
            self._warn(request, kwargs["obj"])
        return super().render_change_form(request, context | {"turn": _asked_in(request)}, **kwargs)

    def _to_the_inbox(self, request: HttpRequest, record: Record) -> HttpResponse | None:
        if not _asked_in(request):
            return None
        self._warn(request, Record.objects.get(pk=record.pk))
        return redirect("admin:inbox")

    def response_post_save_add(self, request: HttpRequest, obj: Record) -> Any:
        return self._to_the_inbox(request, obj) or super().response_post_save_add(request, obj)

    def response_post_save_change(self, request: HttpRequest, obj: Record) -> Any:
        return self._to_the_inbox(request, obj) or super().response_post_save_change(request, obj)
