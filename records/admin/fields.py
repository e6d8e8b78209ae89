"""Inputs that take what people really type. A value that was only shown and sent back counts as unchanged."""

import re
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string

from records.languages import language
from records.text.words import storable
from records.transfer import field_parsers
from records.transfer.report import Invalid

_TAG = re.compile(r'\s*+(?:"([^"]*+)"\s*+(?=[,،，、]|$)|([^,،，、]*+))[,،，、]?')
_COMMA = re.compile("[,،，、]")


def written_in(field: forms.Field, lang: str) -> None:
    field.widget.attrs |= {"lang": lang, "dir": language(lang).direction}


def _as_imported(read: Callable[[Any], Any], typed: Any) -> Any:
    """A form takes what the importer takes, and refuses the rest in the same words."""
    try:
        return read(typed)
    except Invalid as error:
        raise ValidationError(str(error)) from None


def check_size(typed: Any) -> None:
    _as_imported(field_parsers.check_size, typed if isinstance(typed, str) else "\n".join(typed))


class LineField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        # A one-line input drops the line breaks of a value that it is given.
        return re.sub("[\r\n]", "", super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.to_python(self.prepare_value(initial)) != self.to_python(data))


class TextField(LineField):
    default_validators = [check_size]

    def __init__(self, rows: int = 3, **options: Any) -> None:
        super().__init__(**{"required": False, "widget": forms.Textarea({"rows": rows}), **options})

    def to_python(self, value: Any) -> Any:
        # Browsers send CRLF. The first line keeps its indent, which in Markdown opens a code block.
        return re.sub("\r\n?", "\n", str(value or "")).rstrip().lstrip("\n")


class LinesField(TextField):
    """A list, typed one item a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in super().to_python(value).split("\n") if line.strip()]


class TagsField(LineField):
    """A list, typed with any script's commas. An item that holds a comma stands in double quotes."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return ", ".join(f'"{tag}"' if _COMMA.search(tag) else tag for tag in value)

    def to_python(self, value: Any) -> Any:
        tags = ((quoted or bare).strip() for quoted, bare in _TAG.findall(super().to_python(value)))
        return list(dict.fromkeys(filter(None, tags)))


class ParsedField(LineField):
    def __init__(self, read: Callable[[Any], str], **options: Any) -> None:
        super().__init__(required=False, **options)
        self.read = read

    def clean(self, value: Any) -> str:
        return str(_as_imported(self.read, super().clean(value)))


class PartialDateField(ParsedField):
    def __init__(self, read: Callable[[Any], str] = field_parsers.date, **options: Any) -> None:
        widget = forms.TextInput({"dir": "ltr", "class": "short", "placeholder": "2021-03"})
        super().__init__(read, widget=widget, **options)


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local", "dir": "ltr"}, format="%Y-%m-%dT%H:%M")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial and initial.replace(second=0, microsecond=0), data)


class LinksWidget(forms.Widget):
    KEYS = ("network", "username", "url")

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[dict[str, str]]:
        columns = [map(str.strip, map(storable, data.getlist(f"{name}_{key}"))) for key in self.KEYS]
        return [dict(zip(self.KEYS, row, strict=True)) for row in zip_longest(*columns, fillvalue="") if any(row)]

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False

    def format_value(self, value: Any) -> str:
        return "\n".join(" ".join(filter(None, map(link.get, self.KEYS))) for link in value or [])

    def id_for_label(self, id_: str) -> str:
        return ""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        return render_to_string("admin/records/links.html", {"name": name, "rows": [*(value or []), {}, {}]})


class LinksField(forms.Field):
    widget = LinksWidget

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool([{key: link.get(key, "") for key in LinksWidget.KEYS} for link in initial or []] != data)

    def clean(self, value: list[dict[str, str]]) -> list[dict[str, str]]:
        links = [link | {"url": _as_imported(field_parsers.profile_link, link["url"])} for link in value]
        return [{key: text for key, text in link.items() if text} for link in links]
