"""Type a question and see what each layer decided."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from assistant import pipeline
from assistant.admin import labels
from assistant.admin.charts import dollars
from assistant.gate import Blocked, Passed
from assistant.questions.limits import MAX_QUESTION
from assistant.turn.trace import Trace
from config.admin_site.site import Tool, site
from records.admin.states import admin_language
from records.languages import language_choices
from records.text.mentions import mentions


class QuestionForm(forms.Form):
    question = forms.CharField(
        label=_("Question"), max_length=MAX_QUESTION, widget=forms.TextInput({"dir": "auto", "autofocus": True})
    )
    lang = forms.ChoiceField(label=_("Language"), choices=language_choices)


def _explained(trace: Trace) -> dict[str, Any]:
    found = trace.retrieval.found if trace.retrieval else ()
    signals = {scored.passage.source: scored.signals for scored in found}
    sources = trace.sources or trace.considered
    return {
        "trace": trace,
        "dir": labels.direction(trace.lang),
        "outcome": labels.outcome_badge(trace.outcome),
        "kind": labels.KINDS.get(trace.kind or "", trace.kind),
        "never_said": mentions(trace.question, trace.site.never_say),
        "passages": [(source, labels.direction(source.lang), signals.get(source)) for source in sources],
        "verdicts": [
            (text, isinstance(verdict, Passed), verdict if isinstance(verdict, Blocked) else None)
            for text, verdict in trace.verdicts
        ],
        "cost": dollars(trace.cost),
    }


def console_view(request: HttpRequest) -> HttpResponse:
    initial = {"question": request.GET.get("question"), "lang": request.GET.get("lang") or admin_language()}
    form = QuestionForm(request.POST if request.method == "POST" else None, initial=initial)
    result = _explained(pipeline.ask(**form.cleaned_data)) if form.is_valid() else {}
    return site.page(request, "assistant/console.html", _("Console"), form=form, model=settings.CHAT_MODEL, **result)


# It shows withheld sentences and spends money, so it is for those who set the controls.
site.tools.append(Tool("assistant", "console", _("Console"), "assistant.change_controls", console_view))
