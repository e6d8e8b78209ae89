"""One form for each suggested entry of a review."""

import json

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records.admin.fields_by_kind import LAYOUTS
from records.admin.states import admin_language
from records.languages import language
from records.models import OCCUPATIONS, Kind, PrivateDetails, Record, Translation
from records.transfer.career.accepting import Offer, parsed
from records.transfer.career.suggestions import Suggestion
from records.transfer.report import Invalid
from records.transfer.schema import DATES, PRIVATE

_ORDER = (
    *("title", "organisation", "subtitle", "start", "end", "date", "location", "score"),
    *("email", "url", "doi", "links", "tags", "summary", "highlights", "body", *PRIVATE),
)
_LONG = ("links", "tags", "summary", "highlights", "body")
_ALWAYS = ("title", "organisation", *DATES)  # other fields show only when they hold something
ROW_LENGTH, MOST_ROWS = 75, 8  # of a text box, in a browser that cannot fit one to its text


def _label(kind: str, name: str) -> str:
    if name == "highlights" and kind == Kind.EDUCATION:  # a CV lists more under a degree than its courses
        return _("Highlights")
    model = PrivateDetails if name in PRIVATE else Translation if name in Translation.TEXT_FIELDS else Record
    usual = model._meta.get_field(name).verbose_name  # type: ignore[union-attr]
    return str(LAYOUTS[kind].text.get(name) or capfirst(usual))


def _widget(name: str, value: str, spans: list[list[int]]) -> forms.Widget:
    attributes = {"dir": "auto", "data-name": name, "data-spans": json.dumps(spans)}
    if name in DATES:
        attributes |= {"dir": "ltr"}
    if name not in _LONG:
        return forms.TextInput(attributes)
    rows = sum(len(line) // ROW_LENGTH + 1 for line in value.split("\n"))
    return forms.Textarea(attributes | {"rows": min(rows, MOST_ROWS)})


def _names(suggestion: Suggestion) -> list[str]:
    layout = LAYOUTS[suggestion.kind]
    names = {*layout.text, *layout.shared}.intersection(_ALWAYS) | suggestion.values.keys()
    if suggestion.kind in OCCUPATIONS:  # a merge puts the other entry's words there
        names.add("highlights")
    if suggestion.kind == Kind.PROFILE:
        names.add("subtitle")
    return [name for name in _ORDER if name in names]


class OfferForm(forms.Form):
    """Each field carries the value that was shown, so that only what the user changed counts as their decision.

    Checking the form writes that decision into its offer.
    """

    wanted = forms.BooleanField(required=False, show_hidden_initial=True)

    def __init__(self, offer: Offer, number: int, data: QueryDict | None) -> None:
        suggestion = offer.suggestion
        shown = suggestion.values | offer.kept
        initial = shown | {"wanted": offer.wanted}
        super().__init__(data, prefix=str(number), initial=initial, use_required_attribute=False)
        self.offer, self.kind = offer, suggestion.kind
        for name in _names(suggestion):
            self.fields[name] = forms.CharField(
                label=_label(self.kind, name),
                required=False,
                show_hidden_initial=True,
                widget=_widget(name, shown.get(name, ""), suggestion.spans.get(name, [])),
            )
        if shown.get("start") and "end" in self.fields:
            self.fields["end"].widget.attrs["placeholder"] = language(admin_language()).phrase("records", "present")

    @property
    def can_swap(self) -> bool:
        return self.kind in OCCUPATIONS

    def public(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("wanted", *PRIVATE)]

    def private(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in PRIVATE]

    def clean(self) -> None:
        data, offer = self.cleaned_data, self.offer
        # A tick that was left as it stood must not bring back what another editor has deleted meanwhile.
        offer.wanted = data.pop("wanted") and (offer.wanted or "wanted" in self.changed_data)
        if not offer.wanted:
            return
        if self.kind != Kind.PROFILE and not (data.get("title") or data.get("organisation")):
            self.add_error("title", _("This field is required."))
        corrections = offer.entry.corrections
        for name in data.keys() & self.changed_data:
            try:
                corrections[name] = parsed(name, data[name])
            except Invalid as error:
                self.add_error(name, str(error))
        start, end = (corrections.get(name, data.get(name, "")) for name in ("start", "end"))
        if start and end and end < start[: len(end)]:
            self.add_error("end", _("The end is before the start."))
