"""The form of an own answer: a record's, with the choice to go ahead of a refusal and the excluded questions."""

from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from records.admin.forms import RecordForm
from records.availability import is_on_availability
from records.transfer.field_parsers import DIGEST


class Ticked(forms.CheckboxSelectMultiple):
    """It has a box for each value that it holds. The page's script adds the others, and the questions' words."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return render_to_string("admin/assistant/answer_exclusions.html", {"name": name, "digests": value or []})

    def id_for_label(self, id_: str, index: Any = None) -> str:
        return ""


class ExclusionsField(forms.MultipleChoiceField):
    widget = Ticked

    def valid_value(self, value: str) -> bool:
        return bool(DIGEST.fullmatch(value))

    def clean(self, value: Any) -> list[str]:
        return sorted(set(super().clean(value)))

    def merge(self, opened: str, stored: str, sent: list[str]) -> list[str]:
        before = set(opened.split())
        return sorted((set(stored.split()) - (before - set(sent))) | (set(sent) - before))


class AnswerForm(RecordForm):
    overrides_refusal = forms.BooleanField(
        label=_("Put this answer ahead of a refusal"),
        required=False,
        help_text=_(
            "The assistant then quotes it even if it would refuse the question, and even if it states a price."
            " The chat model never sees it."
        ),
    )
    not_for = ExclusionsField(
        label=_("Logged questions that it would take"),
        required=False,
        help_text=_("Tick any that should not get this answer. That lasts after the log is cleared."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["summary"].required = True
        self.fields["summary"].help_text = _("A few sentences. The assistant quotes them whole, as your own words.")
        self.fields["title"].help_text = _(
            "Visitors will read it, so tidy it up. Make it one question that stands alone, with its subject named."
        )
        self.fields["expires_at"].label = _("Lapses at")

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("overrides_refusal") and "expires_at" in data and not data["expires_at"]:
            others = self.instance.translations.exclude(pk=self.text.pk) if self.instance.pk else []
            texts = [(text.title, text.summary, text.lang) for text in others]
            texts.append((data.get("title", ""), data.get("summary", ""), self.text.lang))
            if any(is_on_availability(*text) for text in texts):
                self.add_error("expires_at", _("An answer on availability needs a date after which it lapses."))
        return data
