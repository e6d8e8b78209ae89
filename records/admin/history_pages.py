"""The pages that list a row's versions, show what restoring one would change, and bring back deleted rows."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from reversion.models import Version

from config.admin_site.site import site
from records import deletions, history
from records.admin.fields_by_kind import REACH_FIELDS, SHARED_FIELDS
from records.admin.states import LABELS, admin_url, text_in
from records.languages import Language, languages
from records.models import Record, Translation

PAGE = 50


@dataclass(frozen=True)
class Difference:
    language: Language | None  # None: what every language shares
    lines: list[tuple[bool, str]]  # (it comes back, the line)


def _text_lines(text: Translation | None) -> list[str]:
    if not text:
        return []
    values = [getattr(text, name) for name in Translation.TEXT_FIELDS]
    words = "\n".join("\n".join(value) if isinstance(value, list) else value for value in values)
    return [f"({LABELS[text.standing]})", *filter(str.strip, words.split("\n"))]


def _row_lines(row: Any) -> list[str]:
    fields = (field for field in row._meta.fields if field.name not in ("id", "imported", "labels"))
    values = [(field.verbose_name, getattr(row, field.name)) for field in fields]
    values += [(languages()[code].name, label) for code, label in getattr(row, "labels", {}).items()]
    written = ((name, ", ".join(value) if isinstance(value, list) else str(value)) for name, value in values if value)
    return [line for name, value in written for line in f"{name}: {value}".splitlines()]


def _record_lines(record: Any) -> list[str]:
    if not isinstance(record, Record):
        return _row_lines(record) if record else []
    values = {name: getattr(record, name) for name in ("original", *SHARED_FIELDS, "position", *REACH_FIELDS)}
    values["authors"] = ", ".join(record.authors)
    values["links"] = ", ".join(" ".join(map(str, link.values())) for link in record.links)
    return [f"{Record._meta.get_field(name).verbose_name}: {value}" for name, value in values.items() if value]  # type: ignore[union-attr]


def _changed(now: list[str], then: list[str]) -> list[tuple[bool, str]]:
    lines = []
    for tag, start, end, old_start, old_end in SequenceMatcher(None, now, then).get_opcodes():
        if tag != "equal":
            lines += [(False, line) for line in now[start:end]] + [(True, line) for line in then[old_start:old_end]]
    return lines


def differences(now: Any, then: history.Snapshot) -> list[Difference]:
    old = {text.lang: text for text in then.texts}
    found = [Difference(None, _changed(_record_lines(now), _record_lines(then.record)))]
    for code, language in languages().items() if isinstance(then.record, Record) else ():
        lines = _changed(_text_lines(text_in(now, code) if now else None), _text_lines(old.get(code)))
        found.append(Difference(language, lines))
    return [difference for difference in found if difference.lines]


class HistoryPages(admin.ModelAdmin):
    kinds: list[str]  # of a list of records

    @property
    def stored_model(self) -> Any:
        return self.opts.concrete_model

    def deleted_versions(self) -> Any:
        return history.deleted(self.kinds)

    def page_of(self, row: Any) -> str | None:
        """None for a row that these pages do not edit."""
        return admin_url(row.kind, "change", row.pk) if row.kind in self.kinds else None

    def route(self, pattern: str, view: Any, name: str) -> Any:
        return path(pattern, site.admin_view(view), name=f"records_{self.opts.model_name}_{name}")

    def get_urls(self) -> list[Any]:
        return [
            self.route("deleted/", self.deleted_view, "deleted"),
            self.route("versions/<int:pk>/", self.version_view, "version"),
            *super().get_urls(),
        ]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (record := self.get_object(request, object_id)):
            raise Http404
        page = Paginator(history.versions_of(record.pk, self.stored_model), PAGE).get_page(request.GET.get("page"))
        rows = [(version, version.revision.get_comment()) for version in page]
        context = {"opts": self.opts, "record": record, "page": page, "rows": rows}
        return site.page(request, "records/versions.html", _("History"), **context)

    def deleted_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        page = Paginator(self.deleted_versions(), PAGE).get_page(request.GET.get("page"))
        rows = [(version, history.snapshot(version).name) for version in page]
        return site.page(request, "records/versions.html", _("Deleted items"), opts=self.opts, page=page, rows=rows)

    def version_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        old = history.snapshot(get_object_or_404(Version.objects.get_for_model(self.stored_model), pk=pk))
        if not self.page_of(old.record):
            raise Http404
        now = self.get_object(request, str(old.record.pk))
        allowed = self.has_change_permission(request) and bool(now or super().has_add_permission(request))
        if request.method == "POST":
            if not allowed:
                raise PermissionDenied
            try:
                history.restore(old, request.user)
            except history.Occupied as error:
                messages.error(request, str(error))
            else:
                messages.success(request, _("“%s” is restored.") % old.name)
                return redirect(str(self.page_of(old.record)))
        context = {"opts": self.opts, "record": now, "old": old, "allowed": allowed}
        title = _("Restore “%s”") % old.name
        return site.page(request, "records/version.html", title, differences=differences(now, old), **context)


class ArrangementPages(HistoryPages):
    """For the look, the menu and the redirects, which have the history that records have."""

    change_list_template = "admin/records/deletable_list.html"

    def deleted_versions(self) -> Any:
        return Version.objects.get_deleted(self.model).select_related("revision__user")

    def page_of(self, row: Any) -> str | None:
        return reverse(f"admin:records_{self.opts.model_name}_changelist")

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if stored := self.model.objects.filter(pk=obj.pk).first():
            history.remember_first_state(obj.pk, self.model)
            deletions.remember({history.row_key(stored)} - {history.row_key(obj)})  # or an import would add it again
        obj.save()
        edited = ", ".join(str(form.fields[name].label) for name in form.changed_data)
        if edited:
            history.remember(obj.pk, request.user, _("Edited: %s.") % edited if stored else _("Created."), self.model)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        history.discard(self.model.objects.filter(pk=obj.pk), request.user)

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        history.discard(queryset, request.user)
