"""Questions whose right outcome the owner has given."""

from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from assistant.admin import labels
from assistant.models import LabelledCase
from assistant.questions.limits import MAX_QUESTION
from config.admin_site.unlogged import UnloggedAdmin
from records.admin.fields import LinesField, TextField
from records.languages import FALLBACK
from records.models import QUESTIONS, Translation


def documents() -> dict[str, Any]:
    """What the assistant may answer from, by id."""
    pages = Translation.objects.for_assistant().documents().for_reader(FALLBACK).order_by("title")
    shared = {"resume": _("CV"), QUESTIONS: _("Questions and answers")}
    return shared | {text.record.doc: text.heading for text in pages.defer("body", "summary")}


KINDS_BY_OUTCOME = {"unknown": labels.UNKNOWNS, "refuse": labels.REFUSALS, "overview": labels.TOPICS}


class CaseForm(forms.ModelForm):
    question = TextField(2, label=_("Question"), max_length=MAX_QUESTION, required=True)
    kind = forms.ChoiceField(
        label=_("Subject"), required=False, help_text=_("Choose from the group that is named after the right outcome.")
    )
    docs = forms.MultipleChoiceField(
        label=_("Pages that answer it"), required=False, widget=forms.CheckboxSelectMultiple
    )
    facts = LinesField(
        label=_("Words that the right passage holds"), help_text=_("Optional. One on each line."), max_length=50
    )

    class Meta:
        model = LabelledCase
        fields = ["question", "lang", "expect", "kind", "docs", "facts"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        case = self.instance
        grouped = {str(LabelledCase.EXPECTATIONS[expect]): kinds for expect, kinds in KINDS_BY_OUTCOME.items()}
        choices = {
            "kind": {"": "—", **grouped},
            "docs": {doc: doc for doc in case.docs} | documents(),
        }
        if case.expect == "answer":  # its kind, such as "plain", is not the owner's to choose
            self.initial["kind"] = ""
        for name in choices.keys() & self.fields.keys():
            self.fields[name].choices = choices[name]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if data.get("expect") == "answer" and not data.get("docs"):
            self.add_error("docs", _("Choose at least one page."))
        kinds = KINDS_BY_OUTCOME.get(data.get("expect", ""))
        if kinds and data.get("kind") not in kinds:
            self.add_error("kind", _("Choose one of: %s.") % ", ".join(map(str, kinds.values())))
        if data.get("expect") == "answer":
            data["kind"] = "plain"
        return data


@admin.register(LabelledCase)
class CaseAdmin(UnloggedAdmin):
    form = CaseForm
    list_display = ["question", "lang", "expect"]
    list_filter = ["expect"]
    search_fields = ["question"]
