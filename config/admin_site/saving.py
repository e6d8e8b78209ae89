"""Saves take turns, happen once, and are signed. The admin's site gives all this to every model's pages."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.contrib import admin, messages
from django.contrib.admin.utils import quote, unquote
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from config.admin_site import visits
from config.admin_site.merging import OPENED, Gone, MergingForm, merging
from config.models import SavedForm
from config.postgres.schema_and_locks import exclusively

EDITING = "editing"  # a lock, held from reading what is stored until the change is committed
DOUBLE_CLICK = timedelta(minutes=1)  # after that, what a form saved may have been changed or deleted


def _key(request: HttpRequest) -> str:
    sent = [pair for pair in sorted(request.POST.lists()) if not pair[0].startswith(("_", "csrf"))]  # no buttons
    files = [(name, file.name, file.size) for name, file in request.FILES.items()]  # type: ignore[union-attr]
    return hashlib.sha256(repr([request.user.pk, request.path, sent, files]).encode()).hexdigest()


def _without_search(url: str) -> str:
    """A list may have been searched for a visitor's name or words, and this would outlast their deletion."""
    path, _mark, query = url.partition("?")
    kept = urlencode([pair for pair in parse_qsl(query) if pair[0] not in ("q", "_changelist_filters")])
    return f"{path}?{kept}" if kept else path


def _repeated(key: str) -> SavedForm | None:
    earlier = SavedForm.objects.filter(key=key, time__gt=timezone.now() - DOUBLE_CLICK).first()
    overtaken = earlier and SavedForm.objects.filter(visit=earlier.visit, time__gt=earlier.time).exists()
    return None if overtaken else earlier


def saves_once(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For a view that calls `sign_save`. The second click of a double click goes where the first went."""

    @wraps(view)
    def saving(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        visit = visits.take_from_address(request)
        if request.method != "POST":
            return visits.arrive(request, visit) or view(request, *args, **kwargs)
        with transaction.atomic(), exclusively(EDITING):
            if earlier := _repeated(key := _key(request)):
                messages.info(request, _("This is already saved."))
                return redirect(earlier.next_url or request.get_full_path())
            response = view(request, *args, **kwargs)
            SavedForm.objects.filter(key=key).update(next_url=_without_search(response.get("Location", "")))
            return response

    return saving


def sign_save(request: HttpRequest, *forms: MergingForm, added: str = "") -> None:
    """The page's main form comes first."""
    if OPENED in request.POST:  # without it, the same values sent twice may be meant twice
        fields = [form.add_prefix(name) for form in forms for name in form.changed_data]
        note, now = forms[0].opened, timezone.now()
        SavedForm.objects.filter(time__lt=now - visits.REMEMBERED).delete()
        saved = {"path": request.path, "username": request.user.get_username(), "time": now, "added": added}
        saved |= {"fields": fields, "visit": note.visit, "page": note.page}
        SavedForm.objects.update_or_create(key=_key(request), defaults=saved)
        visits.remember_saved(note.visit, {name: value for form in forms for name, value in form.as_saved().items()})


def last_save(path: str, field: str, since: float) -> SavedForm | None:
    later = SavedForm.objects.filter(time__gte=datetime.fromtimestamp(since, UTC))
    return later.filter(path=path, fields__contains=[field]).order_by("time").last()


class SharedEditing(admin.ModelAdmin):
    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        return merging(super().get_form(*args, **kwargs))

    def get_formsets_with_inlines(self, request: HttpRequest, obj: Any = None) -> Iterator[Any]:
        for formset, inline in super().get_formsets_with_inlines(request, obj):
            formset.form = merging(formset.form)
            yield formset, inline

    @method_decorator(saves_once)
    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if object_id and OPENED in request.POST and not self.get_object(request, unquote(object_id)):
            raise Gone(_("It was deleted after you opened it."))
        return super().changeform_view(request, object_id, form_url, extra_context)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        page = f"admin:{self.opts.app_label}_{self.opts.model_name}_change"
        added = "" if change else reverse(page, args=[quote(form.instance.pk)])
        sign_save(request, form, *(inner for formset in formsets for inner in formset), added=added)

    def action_checkbox(self, obj: Any) -> SafeString:
        """After Back a browser would tick boxes by their place in the list, where other rows may now stand."""
        box = super().action_checkbox(obj)
        return mark_safe(box.replace("<input", '<input autocomplete="off"', 1))
