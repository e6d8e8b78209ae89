"""Where the owner answers a question in their own words, and learns whether the assistant will ever quote it."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.admin import labels
from assistant.admin.turn_pages import linked_turn
from assistant.questions import read
from assistant.turn.site_state import SiteState, site_state
from content.redaction import as_redacted
from records.admin.forms import RecordForm
from records.admin.record_admin import RecordAdmin
from records.languages import language, languages
from records.models import Answer, Kind, Record, Translation
from records.revision_cache import per_revision


@per_revision(most=1024)
def _refusal(site: SiteState, question: str, lang: str) -> str | None:
    return read(question, lang, (), site.context, bool(settings.LOCAL_MODELS)).refusal


def _obstacle(text: Translation, site: SiteState) -> str:
    if refusal := _refusal(site, text.title, text.lang):
        return gettext(
            "The assistant refuses this question (%s) before it looks for an answer, so it will never quote yours."
            " Visitors can still read it on the questions page."
        ) % labels.KINDS.get(refusal, refusal)
    if not text.summary:
        return gettext("The question has no answer yet.")
    if not as_redacted(Translation.objects.filter(pk=text.pk)):
        return gettext(
            "The assistant will not quote this answer, because it holds a fee, a private detail or a phrase from the"
            " never-say list. Visitors can still read it on the questions page."
        )
    return ""


def obstacles(record: Record) -> list[str]:
    """What keeps the assistant from quoting the answer, in each language where something does."""
    site = site_state()
    found = [(text, _obstacle(text, site)) for text in record.translations.all()]
    return [f"{language(text.lang).name}: {obstacle}" for text, obstacle in found if obstacle]


class AnswerForm(RecordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["summary"].required = True
        self.fields["summary"].help_text = _("A few sentences. The assistant quotes them whole, as your own words.")
        self.fields["title"].help_text = _(
            "Visitors will read it, so tidy it up. Make it one question that stands alone, with its subject named."
        )


@admin.register(Answer)
class AnswerAdmin(RecordAdmin):
    kinds = [Kind.ANSWER]
    form = AnswerForm

    @admin.display(description=_("Status"))
    def status(self, record: Any) -> str:
        notes = format_html_join("", '<p class="note words">{}</p>', ((note,) for note in obstacles(record)))
        return format_html("{}{}", super().status(record), notes)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial = super().get_changeform_initial_data(request)
        if (turn := linked_turn(request, request.GET.get("turn"))) and turn.lang in languages():
            return initial | {"title": " ".join(turn.question.split()), "original": turn.lang}
        return initial

    def _warn(self, request: HttpRequest, record: Record) -> None:
        for obstacle in obstacles(record):
            messages.warning(request, obstacle)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:  # type: ignore[override]
        if request.method == "GET" and kwargs.get("obj"):
            self._warn(request, kwargs["obj"])
        return super().render_change_form(request, context, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: Record) -> Any:
        if not linked_turn(request, request.GET.get("turn")):
            return super().response_post_save_add(request, obj)
        self._warn(request, obj)
        return redirect("admin:inbox")
