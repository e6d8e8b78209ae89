"""Where the owner chooses how the site looks."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from config.admin_site.one_row import OneRowAdmin
from records import uploads
from records.admin import fields
from records.admin.history_pages import ArrangementPages
from records.admin.states import admin_language
from records.languages import language
from records.presentation.models import HOME_SECTIONS, Look

NOTHING = "none"  # stands for a home page with no section, since an empty list means the default


class SectionsWidget(forms.MultiWidget):
    """One list to choose from for each place on the home page."""

    def __init__(self) -> None:
        super().__init__([forms.Select({"aria-label": place}) for place, _kind in enumerate(HOME_SECTIONS, 1)])

    def decompress(self, value: Any) -> list[str]:
        return []

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        chosen = super().value_from_datadict(data, files, name)
        return list(dict.fromkeys(kind for kind in chosen if kind in HOME_SECTIONS)) or [NOTHING]


class SectionsField(forms.Field):
    widget = SectionsWidget

    def prepare_value(self, value: Any) -> list[str]:
        return list(value or HOME_SECTIONS)

    def to_python(self, value: Any) -> list[str]:
        return [] if tuple(value) == HOME_SECTIONS else list(value)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.prepare_value(initial) != data)


class LookForm(forms.ModelForm):
    accent = fields.LineField(
        label=_("Accent colour"),
        required=False,
        widget=forms.TextInput({"dir": "ltr", "class": "short", "placeholder": "#1c5c49"}),
        help_text=_("For links and buttons. Dark pages get a lighter shade of it."),
    )
    logo = uploads.ImageField(label=_("Logo"), required=False)
    home_sections = SectionsField(
        label=_("Home page"), required=False, help_text=_("Its sections, from the top. An empty one is not shown.")
    )
    stylesheet = fields.TextField(
        label=_("Your own stylesheet"),
        widget=forms.Textarea({"rows": 12, "dir": "ltr", "spellcheck": "false"}),
        help_text=_("CSS that follows the site’s own on every page. An upgrade leaves it alone."),
    )

    class Meta:
        model = Look
        fields = ["palette", "typeface", "accent", "logo", "home_sections", "uncropped", "stylesheet"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = [(kind, language(admin_language()).phrase("records", kind)) for kind in HOME_SECTIONS]
        for select in self.fields["home_sections"].widget.widgets:
            select.choices = [("", "—"), *names]


@admin.register(Look)
class LookAdmin(OneRowAdmin, ArrangementPages):
    form = LookForm
    saved_message = _("Saved. Reload the site to see it.")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request)
