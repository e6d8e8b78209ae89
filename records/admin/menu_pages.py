"""Where the menu is arranged, and old addresses are pointed at new ones."""

from typing import Any
from urllib.parse import unquote

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from records.admin import fields
from records.admin.history_pages import ArrangementPages
from records.admin.states import admin_language
from records.languages import languages
from records.models import MenuItem, Redirect
from records.pages.layout import PublicSite
from records.presentation.addresses import is_target, old_address
from records.presentation.left_out import own_pages
from records.revision import lock_for_edit

LONGEST_LABEL = 100


def _last_position() -> int:
    return int(MenuItem.objects.aggregate(last=Max("position"))["last"] or 0)


class _MenuItemForm(forms.ModelForm):
    target = fields.LineField(
        label=_("Leads to"),
        widget=forms.TextInput({"dir": "ltr", "class": "vURLField"}),
        help_text=_("A section or a page, such as cv/ or about/, or a whole address such as https://example.com/."),
    )

    class Meta:
        model = MenuItem
        fields = ["target", "position", "hidden"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**self.initial, **{f"label_{code}": label for code, label in self.instance.labels.items()}}

    def clean_target(self) -> str:
        typed: str = self.cleaned_data["target"]
        first, _slash, rest = unquote(typed).strip("/").partition("/")
        if (own := f"{rest if first in languages() else unquote(typed).strip('/')}/") in own_pages():
            return own
        if not is_target(typed):
            raise forms.ValidationError(self.fields["target"].help_text)
        return typed

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        self.instance.labels = {code: label for code in languages() if (label := data.get(f"label_{code}"))}
        if is_target(data.get("target", "")) and not self.instance.labels:
            self.add_error(None, _("Give the link a name in one language at least."))
        return data


def _label_field(code: str) -> forms.Field:
    field = fields.LineField(label=languages()[code].name, required=False, max_length=LONGEST_LABEL)
    fields.written_in(field, code)
    return field


_LABELS = {f"label_{code}": _label_field(code) for code in languages()}
MenuItemForm = type("MenuItemForm", (_MenuItemForm,), dict(_LABELS))


@admin.register(MenuItem)
class MenuItemAdmin(ArrangementPages):
    form = MenuItemForm
    list_display = ["name", "target", "shown"]
    sortable_by = ()
    actions = ["move_up", "move_down", "hide", "show"]
    fieldsets = [
        (None, {"fields": ["target", "position", "hidden"]}),
        (_("Name"), {"fields": list(_LABELS), "description": _("Left empty, a section or a page has its usual name.")}),
    ]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"position": _last_position() + 1}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Each page that stands in the menu by default gets an item, in the place that it has."""
        if self.has_change_permission(request):
            for target in PublicSite.load(admin_language()).joining:
                MenuItem.objects.get_or_create(target=target, defaults={"position": _last_position() + 1})
        return super().changelist_view(request, extra_context)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist, lang = super().get_changelist_instance(request), admin_language()
        usual = PublicSite.load(lang).destinations()
        for item in changelist.result_list:
            item.name = item.labels.get(lang) or next(iter(item.labels.values()), usual.get(item.target, item.target))
            item.shown = not item.hidden and (item.target in usual or is_target(item.target))
        return changelist

    @admin.display(description=_("Name"))
    def name(self, item: Any) -> str:
        return str(item.name)

    @admin.display(description=_("In the menu"), boolean=True)
    def shown(self, item: Any) -> bool:
        return bool(item.shown)

    @transaction.atomic
    def _move(self, chosen: QuerySet[MenuItem], up: bool) -> None:
        lock_for_edit()
        items, moving = list(MenuItem.objects.all())[:: 1 if up else -1], set(chosen)
        for place in range(1, len(items)):
            if items[place] in moving and items[place - 1] not in moving:
                items[place - 1], items[place] = items[place], items[place - 1]
        for position, item in enumerate(items[:: 1 if up else -1], 1):
            item.position = position
        MenuItem.objects.bulk_update(items, ["position"])

    @admin.action(description=_("Move up"), permissions=["change"])
    def move_up(self, request: HttpRequest, chosen: QuerySet[MenuItem]) -> None:
        self._move(chosen, up=True)

    @admin.action(description=_("Move down"), permissions=["change"])
    def move_down(self, request: HttpRequest, chosen: QuerySet[MenuItem]) -> None:
        self._move(chosen, up=False)

    @admin.action(description=_("Hide"), permissions=["change"])
    def hide(self, request: HttpRequest, chosen: QuerySet[MenuItem]) -> None:
        chosen.update(hidden=True)

    @admin.action(description=_("Show"), permissions=["change"])
    def show(self, request: HttpRequest, chosen: QuerySet[MenuItem]) -> None:
        chosen.update(hidden=False)


class RedirectForm(forms.ModelForm):
    class Meta:
        model = Redirect
        fields = ["old", "new"]
        widgets = {name: forms.TextInput({"dir": "ltr", "class": "vURLField"}) for name in fields}
        help_texts = {"old": _("It is followed only where this site has no page of its own.")}

    def clean(self) -> dict[str, Any]:
        super().clean()
        old, new = (self.cleaned_data.get(name, "") for name in ("old", "new"))
        if old and new.startswith("/") and old_address(old) == old_address(new):
            self.add_error("new", _("An address cannot lead to itself."))
        return self.cleaned_data


@admin.register(Redirect)
class RedirectAdmin(ArrangementPages):
    form = RedirectForm
    list_display = ["old", "new"]
    search_fields = ["old", "new"]
