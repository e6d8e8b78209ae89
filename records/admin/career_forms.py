"""One form for each suggested entry of a review."""

import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records.admin.fields_by_kind import LAYOUTS
from records.models import OCCUPATIONS, Kind, PrivateDetails, Record, Translation
from records.transfer.career.accepting import Offer, parsed
from records.transfer.report import Invalid
from records.transfer.schema import DATES, PRIVATE

_ORDER = (
    *("title", "organisation", "subtitle", "start", "end", "date", "location", "score", "email", "url", "doi", "links"),
    *("tags", "summary", "highlights", "body", "phone", "address", "birth_date"),
)
_LONG = ("links", "tags", "summary", "highlights", "body")
_ALWAYS = ("title", "organisation", *DATES)  # other fields show only when they hold something


def _label(kind: str, name: str) -> str:
    model = PrivateDetails if name in PRIVATE else Translation if name in Translation.TEXT_FIELDS else Record
    own = LAYOUTS[kind].text.get(name) if (kind, name) != (Kind.EDUCATION, "highlights") else _("Highlights")
    return str(own or capfirst(model._meta.get_field(name).verbose_name))  # type: ignore[union-attr]


class OfferForm(forms.Form):
    """Each field carries the value that was shown, so that only what the user typed counts as a correction."""

    wanted = forms.BooleanField(required=False)

    def __init__(self, offer: Offer, number: int, data: QueryDict | None) -> None:
        suggestion, shown = offer.suggestion, offer.suggestion.values | offer.kept
        initial = shown | {"wanted": offer.wanted}
        super().__init__(data, prefix=str(number), initial=initial, use_required_attribute=False)
        self.offer, self.kind, layout = offer, suggestion.kind, LAYOUTS[suggestion.kind]
        usual = {*layout.text, *layout.shared} & {*_ALWAYS, *["highlights"] * (self.kind in OCCUPATIONS)}
        for name in (name for name in _ORDER if name in usual or name in suggestion.values):
            spans = json.dumps(suggestion.spans.get(name, []))
            attributes = {"dir": "auto", "data-name": name, "data-spans": spans}
            rows = min(8, sum(len(line) // 75 + 1 for line in shown.get(name, "").splitlines()) or 1)
            self.fields[name] = forms.CharField(
                label=_label(self.kind, name),
                required=False,
                show_hidden_initial=True,
                widget=forms.Textarea(attributes | {"rows": rows}) if name in _LONG else forms.TextInput(attributes),
            )

    @property
    def can_swap(self) -> bool:
        return self.kind in OCCUPATIONS

    def public(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("wanted", *PRIVATE)]

    def private(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in PRIVATE]

    def clean(self) -> dict[str, Any]:
        data, offer = self.cleaned_data, self.offer
        offer.wanted = data["wanted"]
        for name in (name for name in self.changed_data if offer.wanted and name != "wanted" and name in data):
            try:
                offer.corrections[name] = parsed(name, data[name])
            except Invalid as error:
                self.add_error(name, str(error))
        start, end = (offer.corrections.get(name, data.get(name, "")) for name in ("start", "end"))
        if offer.wanted and start and end and end < start[: len(end)]:
            self.add_error("end", _("The end is before the start."))
        if offer.wanted and self.kind != Kind.PROFILE and not (data.get("title") or data.get("organisation")):
            self.add_error("title", _("This field is required."))
        return data
