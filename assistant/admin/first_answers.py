"""The last step of getting started: the assistant answers three questions from the owner's own site."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant import pipeline
from assistant.admin import labels
from assistant.conversation import State
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState, site_state
from assistant.writing.next_questions import next_questions
from config.admin_site.site import Tool, site
from content.models import Chunk
from content.vectors.pending import pending_count
from records.admin.first_run import has_own_records
from records.admin.import_form import TO_IMPORT
from records.admin.states import admin_language
from records.languages import language
from records.models import Translation
from records.pages.layout import absolute

TITLE = _("Your assistant’s first answers")
SHOWN = 3
MOST_ASKED = 7  # a question may cost money


def _language() -> str:
    """The admin's, if the site has text in it."""
    texts = Translation.objects.for_assistant().order_by("record_id")
    if texts.filter(lang=admin_language()).exists():
        return admin_language()
    return texts.values_list("record__original", flat=True).first() or admin_language()


def _questions(state: SiteState, lang: str) -> Iterator[str]:
    """What visitors are offered. A site of prose has few of those, so questions about its pages follow."""
    if state.suggestions.get(lang):  # the owner's own
        yield from state.suggested(lang)
    yield from next_questions(Inquiry("", lang, state), lang, State(), answered=False)
    yield from state.suggested(lang)
    for names in state.context.titles:
        question = language(lang).phrase("probes", "plain").replace("{words}", names[0])
        if state.offers(question, lang):
            yield question


def _ask_one_more(request: HttpRequest, state: SiteState, lang: str) -> tuple[list[dict[str, Any]], bool]:
    """The answers so far, and whether that is all. The session keeps them, so that a reload costs nothing."""
    at = str((state.revision, lang))
    kept = request.session.get("first_answers", {})
    asked, answers = (kept["asked"], kept["answers"]) if kept.get("at") == at else ([], [])
    question = next((question for question in _questions(state, lang) if question not in asked), "")
    if not question or len(answers) == SHOWN or len(asked) == MOST_ASKED:
        return answers, True
    trace = pipeline.ask(question, lang)
    if trace.outcome == "answered":
        answers = [*answers, {"question": question, "reply": [event for event in trace.events if event.get("text")]}]
    request.session["first_answers"] = {"at": at, "asked": [*asked, question], "answers": answers}
    return answers, len(answers) == SHOWN


def first_answers(request: HttpRequest) -> HttpResponse:
    state, lang, own = site_state(), _language(), has_own_records()
    answers: list[dict[str, Any]] = []
    progress: dict[str, Any] = {}
    if own and state.enabled and (pending := pending_count()):
        total = max(Chunk.objects.for_assistant().count(), pending)
        progress = {"label": _("The assistant is reading your site…"), "done": total - pending, "total": total}
    elif own and state.enabled:
        answers, finished = _ask_one_more(request, state, lang)
        progress = {} if finished else {"label": _("Asking…"), "done": len(answers), "total": SHOWN}
    if "progress" in request.GET:
        return JsonResponse(progress)
    if not own:
        return redirect("admin:first_run")
    context = {
        "progress": progress,
        "answers": answers,
        "few": len(answers) < SHOWN,
        "lang": lang,
        "dir": labels.direction(lang),
        "stays": Translation.objects.exclude(origin="").exists(),
        "server": absolute(request, "/").rstrip("/"),
        "origins": settings.WIDGET_ORIGINS,
    }
    return site.page(request, "assistant/first_answers.html", TITLE, **context)


site.tools.append(Tool("assistant", "first_answers", TITLE, TO_IMPORT, first_answers, "start/answers/", listed=False))
