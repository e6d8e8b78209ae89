"""A form saves only what its user changed.

Each form carries a note of what it showed when it was opened. With that, the stored value and the sent one, a field is
untouched (the stored value stands), changed (it is saved), or changed by two people (a clash, which is shown first).
A field that the note leaves out is in doubt: any value but the stored one is a clash.
"""

import hashlib
import secrets
import time
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from django import forms
from django.core import signing
from django.utils.html import format_html
from django.utils.translation import gettext as _

from config.admin_site import visits
from config.models import FormVisit, SavedForm, SavedForms

OPENED = "opened"  # the hidden input that holds the note


class Gone(Exception):
    """What a form was opened on is no longer there. The message says why."""


@dataclass(frozen=True)
class Opened:
    shown: dict[str, str]  # by field: a hash of its value, or the value itself if the field can merge two edits
    labels: dict[str, str]  # of the fields that are typed into
    subject: str = ""
    time: float = 0
    nonce: str = ""  # tells two forms apart that were filled in alike
    visit: str = ""
    saves: int = 0  # of that visit, which its user has been told of

    @property
    def page(self) -> str:
        """Stored in place of the nonce, which keeps a password from being guessed from a save's key."""
        return hashlib.sha256(self.nonce.encode()).hexdigest()[:16]

    def signed(self) -> str:
        return signing.dumps(asdict(self), salt=OPENED, compress=True)


def read_note(signed: str) -> Opened:
    """Of a form from before an upgrade or a restore nothing is known, so every difference is a clash."""
    try:
        return Opened(**signing.loads(signed, salt=OPENED))
    except signing.BadSignature:
        return Opened({}, {})


def _saves(note: Opened) -> SavedForms:
    return SavedForm.objects.filter(visit=note.visit) if note.visit else SavedForm.objects.none()


@dataclass(frozen=True)
class Clash:
    field: forms.BoundField
    stored: str
    sent: str


def _spelled(widget: forms.Widget, value: Any) -> str:
    """As the input shows it, so that a stored value and the same one sent back compare equal."""
    widget = getattr(widget, "widget", widget)  # the admin wraps a relation's, to put its links beside it
    if isinstance(widget, forms.CheckboxInput):
        return str(bool(value))
    if isinstance(widget, forms.MultiWidget):
        parts = value if isinstance(value, list) else widget.decompress(value)
        return " ".join(map(_spelled, widget.widgets, parts or []))
    shown: Any = widget.format_value(value) or ""
    if isinstance(shown, list):
        return "\n".join(sorted(filter(None, shown)))
    line_end = "" if isinstance(widget, forms.widgets.Input) else "\n"
    return line_end.join(str(shown).splitlines()).strip()


def _noted(field: forms.Field, spelled: str) -> str:
    return spelled if hasattr(field, "merge") else hashlib.sha256(spelled.encode()).hexdigest()[:16]


class MergingForm(forms.BaseForm):
    """A field may define `merge(opened, stored, sent)`, which joins two edits that would otherwise clash.

    An untouched field is not validated either, so no stored value can stand in the way of another change.
    """

    together: tuple[str, ...] = ()  # fields that make one choice: to touch one is to touch all
    subject = ""  # what the form edits, where its address alone does not say

    def why_gone(self) -> str:
        return _("It was deleted or moved after you opened it.")

    def last_editor(self) -> str:
        """Who made a change that came through no form."""
        return ""

    @property
    def adds(self) -> bool:
        return isinstance(self, forms.BaseModelForm) and self.instance.pk is None

    @property
    def _inputs(self) -> list[forms.BoundField]:
        return [bound for bound in self if not (bound.is_hidden or bound.field.disabled)]

    def _stored(self, bound: forms.BoundField) -> str:
        return _spelled(bound.field.widget, bound.field.prepare_value(bound.initial))

    def _doubting(self, note: Opened, html_names: set[str]) -> Opened:
        sure = {name: value for name, value in note.shown.items() if self.add_prefix(name) not in html_names}
        return replace(note, shown=sure)

    @cached_property
    def opened(self) -> Opened:
        if signed := self.data.get(self.add_prefix(OPENED)):
            note = read_note(signed)
            # A page that the browser kept whole does not know what it has saved since. Its main form's note names it.
            main = read_note(self.data.get(OPENED, signed))
            return self._doubting(note, _saves(main).filter(page=main.page).changed_fields())
        inputs = self._inputs
        shown = {bound.name: _noted(bound.field, self._stored(bound)) for bound in inputs}
        unlisted = (forms.PasswordInput, forms.CheckboxInput, forms.FileInput, forms.widgets.ChoiceWidget)
        labels = {bound.html_name: str(bound.label) for bound in inputs if not isinstance(bound.field.widget, unlisted)}
        return Opened(shown, labels, self.subject, time.time(), secrets.token_hex(8), secrets.token_hex(8))

    def show_on(self, visit: FormVisit) -> None:
        shown = {self.add_prefix(name): value for name, value in self.opened.shown.items()}
        note = replace(self.opened, visit=visit.pk, time=visit.time.timestamp())
        self.opened = self._doubting(note, visits.show(visit, shown))

    def as_saved(self) -> dict[str, str]:
        """What a save changed, as the next note will hold it. A model may have tidied a value on the way."""
        values = self.cleaned_data | (
            forms.model_to_dict(self.instance) if isinstance(self, forms.BaseModelForm) else {}
        )
        return {
            bound.html_name: _noted(bound.field, _spelled(bound.field.widget, bound.field.prepare_value(values[name])))
            for bound in self._inputs
            if (name := bound.name) in self.changed_data
            and name in values
            and not isinstance(bound.field.widget, forms.PasswordInput)
        }

    def _changed_by_others(self, bound: forms.BoundField) -> bool:
        return not self.adds and self.opened.shown.get(bound.name) != _noted(bound.field, self._stored(bound))

    def _touched(self, bound: forms.BoundField) -> bool:
        if not bound.field.has_changed(bound.initial, bound.data):
            return False
        sent = _noted(bound.field, _spelled(bound.field.widget, bound.data))
        return not self._changed_by_others(bound) or sent != self.opened.shown.get(bound.name)

    @cached_property
    def _untouched(self) -> set[str]:
        names = {bound.name for bound in self._inputs if not (self.adds or self._touched(bound))}
        return names if names.issuperset(self.together) else names.difference(self.together)

    @cached_property
    def changed_data(self) -> list[str]:
        return [name for name in super().changed_data if name not in self._untouched]

    @cached_property
    def _contested(self) -> list[forms.BoundField]:
        changed = self.changed_data if self.is_bound else []
        return [bound for bound in self._inputs if bound.name in changed and self._changed_by_others(bound)]

    @cached_property
    def clashes(self) -> list[Clash]:
        return [
            Clash(bound, self._stored(bound), _spelled(bound.field.widget, bound.data))
            for bound in self._contested
            if not (hasattr(bound.field, "merge") and bound.name in self.opened.shown)
        ]

    def note(self) -> str:
        """For the page. Its user has now seen each clash and each earlier save, so their next save settles them."""
        if not self.is_bound:
            return self.opened.signed()
        seen = {clash.field.name: _noted(clash.field.field, clash.stored) for clash in self.clashes}
        shown, saves = self.opened.shown | seen, _saves(self.opened).count()
        return replace(self.opened, shown=shown, nonce=secrets.token_hex(8), saves=saves).signed()

    def _hold_back_a_second_add(self) -> None:
        if untold := _saves(self.opened).exclude(added="").order_by("time")[self.opened.saves :].first():
            words = _("You have already added this. Save again only if you want a second one.")
            link = _("Open what you added")
            self.add_error(None, format_html('{} <a href="{}" target="_blank">{}</a>', words, untold.added, link))

    def full_clean(self) -> None:
        self._all_fields = self.fields
        if self.is_bound:
            if self.opened.subject not in ("", self.subject):
                raise Gone(self.why_gone())
            kept = {name for name in self._untouched if self[name].initial not in self.fields[name].empty_values}
            # Both of these are worked out while the form still has all its fields. `clean` puts them back.
            self._merged = [bound for bound in self._contested if bound not in [c.field for c in self.clashes]]
            kept |= {name for name in self._untouched if not self.fields[name].required}
            self.fields = {name: field for name, field in self.fields.items() if name not in kept}
        try:
            super().full_clean()
        finally:
            self.fields = self._all_fields
        if self.is_bound and self.adds:
            self._hold_back_a_second_add()

    def clean(self) -> dict[str, Any]:
        """A subclass calls this first. Afterwards `cleaned_data` holds every field as it is about to stand."""
        checked, self.fields = self.fields, self._all_fields
        data = self.cleaned_data
        for name in self.fields.keys() - checked.keys():
            field, stored = self.fields[name], self[name].initial
            converted = stored in field.empty_values or isinstance(field, forms.ModelChoiceField)
            data[name] = field.clean(field.prepare_value(stored)) if converted else stored
        for bound in self._merged:
            if bound.name in data:
                versions = self.opened.shown[bound.name], self._stored(bound), data[bound.name]
                data[bound.name] = bound.field.merge(*versions)  # type: ignore[attr-defined]
        for clash in self.clashes:
            self.add_error(clash.field.name, _("This was changed after you opened it. Both versions are shown above."))
        super().clean()
        return data


def merging(form: type[Any]) -> type[Any]:
    return form if issubclass(form, MergingForm) else type(form.__name__, (MergingForm, form), {})
