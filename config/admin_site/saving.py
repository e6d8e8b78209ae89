"""Saves take turns, happen once, and are signed. The admin's site gives all this to every model's pages."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _

from config.admin_site.merging import OPENED, Gone, merging
from config.models import SavedForm
from config.postgres.schema_and_locks import exclusively

EDITING = "editing"  # a lock, held from reading what is stored until the change is committed
REMEMBERED = timedelta(days=30)


def _key(request: HttpRequest) -> str:
    sent = [pair for pair in sorted(request.POST.lists()) if not pair[0].startswith(("_", "csrf"))]  # no buttons
    files = [(name, file.name, file.size) for name, file in request.FILES.items()]  # type: ignore[union-attr]
    return hashlib.sha256(repr([request.user.pk, request.path, sent, files]).encode()).hexdigest()


def saves_once(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For a view that calls `sign_save`. The second click of a double click goes where the first went."""

    @wraps(view)
    def saving(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with transaction.atomic(), exclusively(EDITING):
            same = SavedForm.objects.filter(key=_key(request))
            if earlier := same.first():
                messages.info(request, _("This is already saved."))
                return redirect(earlier.next_url or request.get_full_path())
            response = view(request, *args, **kwargs)
            same.update(next_url=response.get("Location", ""))
            return response

    return saving


def sign_save(request: HttpRequest, *forms: BaseForm) -> None:
    if OPENED in request.POST:  # without it, the same values sent twice may be meant twice
        fields = [form.add_prefix(name) for form in forms for name in form.changed_data]
        SavedForm.objects.filter(time__lt=timezone.now() - REMEMBERED).delete()
        SavedForm.objects.create(
            key=_key(request), path=request.path, fields=fields, username=request.user.get_username()
        )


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
        sign_save(request, form, *(inner for formset in formsets for inner in formset))
