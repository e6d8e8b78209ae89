"""The contact form, with the checks for spam that need no third party."""

import time
from typing import Any

import regex
from django import forms
from django.core import signing

from records.contact.sent_conversation import conversation_named_by
from records.pages.interface_text import length_limit, wording
from records.text.words import ascii_digits

LONGEST_MESSAGE = 5000
QUICKEST_SECONDS = 2
STAMP_SECONDS = 24 * 3600
MOST_LINKS = 4
SALT = "contact form"
TYPED = ("name", "email", "text")


class _Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        # A browser counts a line break as one character, and sends two.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class _Email(forms.EmailField):
    def to_python(self, value: Any) -> str:
        # Right-to-left keyboards bring their own digits, and pasting brings direction marks.
        return ascii_digits(regex.sub(r"\p{Cf}", "", super().to_python(value) or "")).strip()


class ContactForm(forms.Form):
    name = _Text(max_length=200, widget=forms.TextInput({"autocomplete": "name"}))
    email = _Email(max_length=254, widget=forms.EmailInput({"autocomplete": "email", "dir": "ltr"}))
    text = _Text(max_length=LONGEST_MESSAGE, widget=forms.Textarea({"rows": 7}))
    with_conversation = forms.BooleanField(required=False)

    def __init__(self, lang: str, data: Any = None, turn: str = "") -> None:
        """`turn` is the id of any turn in the visitor's conversation with the assistant."""
        super().__init__(data)
        self._conversation = conversation_named_by(turn)
        self.turn = turn if self._conversation else ""
        self.words = wording(lang)["contact"]
        for name, field in self.fields.items():
            field.label = self.words[name]
        # Pasting past the attribute's limit would cut the message short, and say nothing.
        del self.fields["text"].widget.attrs["maxlength"]
        self.fields["text"].widget.attrs |= length_limit(LONGEST_MESSAGE, lang)

    def typed_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in TYPED]

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def _handed_out(self) -> float:
        try:
            return float(signing.loads(self.data.get("stamp", ""), salt=SALT, max_age=STAMP_SECONDS))
        except signing.BadSignature:
            return time.time()

    @property
    def stamp(self) -> str:
        """When the form was first handed out. One that comes back with an error keeps its time."""
        return signing.dumps(self._handed_out(), salt=SALT)

    @property
    def conversation(self) -> str:
        return self._conversation if self.cleaned_data["with_conversation"] else ""

    def clean(self) -> None:
        if self.cleaned_data["with_conversation"] and not self._conversation:
            self.data = {name: value for name, value in self.data.items() if name != "with_conversation"}  # untick it
            raise forms.ValidationError(self.words["forgotten"])
        if time.time() - self._handed_out() < QUICKEST_SECONDS and not self.errors:
            raise forms.ValidationError(self.words["again"])

    @property
    def suspect(self) -> bool:
        links = len(regex.findall(r"https?://", self.cleaned_data["text"], regex.I))
        return bool(self.data.get("topic")) or links > MOST_LINKS  # people cannot see that field; programs fill it in
