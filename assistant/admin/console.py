"""Type a question and see what each layer decided."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from assistant import pipeline
from assistant.admin import labels
from assistant.admin.charts import dollars
from assistant.admin.explanations import explained, unchecked
from assistant.admin.turn_pages import linked_turn
from assistant.gate import Passed
from assistant.questions.limits import MAX_QUESTION
from assistant.turn import log
from assistant.turn.trace import Trace
from assistant.web.admission import MAX_TURNS
from config.admin_site.site import Tool, site
from records.admin.fields import TextField
from records.admin.states import admin_language
from records.languages import language_choices


class QuestionForm(forms.Form):
    question = TextField(2, label=_("Question"), max_length=MAX_QUESTION, required=True)
    lang = forms.ChoiceField(label=_("Language"), choices=language_choices)
    page = forms.CharField(
        label=_("Asked on the page"),
        max_length=2000,
        required=False,
        widget=forms.TextInput({"dir": "ltr", "placeholder": "/en/cv/"}),
    )


def _result(trace: Trace) -> dict[str, Any]:
    found = trace.retrieval.found if trace.retrieval else ()
    signals = {scored.passage.source: scored.signals for scored in found}
    turn = log.as_row(trace)
    return explained(turn) | {
        "trace": trace,
        "turn": turn,
        "reply": [event for event in trace.events if event.get("text")],  # with their citations
        "passages": [
            (at, source, labels.direction(source.lang), signals.get(source)) for at, source in trace.numbered.items()
        ],
        "passed": [text for text, verdict in trace.verdicts if isinstance(verdict, Passed)],
        "cost": dollars(trace.cost),
    }


def console_view(request: HttpRequest) -> HttpResponse:
    """`?turn=` asks a logged question again, on its page and after the turns that came before it."""
    initial = {"question": request.GET.get("question"), "lang": request.GET.get("lang") or admin_language()}
    if logged := linked_turn(request, request.GET.get("turn")):
        initial = {"question": logged.question, "lang": logged.lang, "page": logged.page}
    history = log.history(logged.conversation, logged.created, MAX_TURNS) if logged else ()
    form = QuestionForm(request.POST if request.method == "POST" else None, initial=initial)
    context = {
        "form": form,
        "model": settings.CHAT_MODEL,
        "history": history,
        "lost": "turn" in request.GET and not logged,
        "unchecked": unchecked(),
        **(_result(pipeline.ask(**form.cleaned_data, history=history)) if form.is_valid() else {}),
    }
    return site.page(request, "assistant/console.html", _("Console"), **context)


# It shows withheld sentences and spends money, so it is for those who set the controls.
site.tools.append(Tool("assistant", "console", _("Console"), "assistant.change_controls", console_view))
