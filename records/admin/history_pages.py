"""The pages that list a record's versions, show what restoring one would change, and bring back deleted records."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext as _
from reversion.models import Version

from config.admin_site.site import site
from records import history
from records.admin.fields_by_kind import SHARED_FIELDS
from records.admin.states import LABELS, admin_url, publication, text_in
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
    return [f"({LABELS[publication(text)]})", *filter(str.strip, words.split("\n"))]


def _record_lines(record: Record | None) -> list[str]:
    if not record:
        return []
    values = {name: getattr(record, name) for name in ("original", *SHARED_FIELDS, "position")}
    values["authors"] = ", ".join(record.authors)
    values["links"] = ", ".join(" ".join(map(str, link.values())) for link in record.links)
    return [f"{Record._meta.get_field(name).verbose_name}: {value}" for name, value in values.items() if value]  # type: ignore[union-attr]


def _changed(now: list[str], then: list[str]) -> list[tuple[bool, str]]:
    lines = []
    for tag, start, end, old_start, old_end in SequenceMatcher(None, now, then).get_opcodes():
        if tag != "equal":
            lines += [(False, line) for line in now[start:end]] + [(True, line) for line in then[old_start:old_end]]
    return lines


def differences(now: Record | None, then: history.Snapshot) -> list[Difference]:
    old = {text.lang: text for text in then.texts}
    found = [Difference(None, _changed(_record_lines(now), _record_lines(then.record)))]
    for code, language in languages().items():
        lines = _changed(_text_lines(text_in(now, code) if now else None), _text_lines(old.get(code)))
        found.append(Difference(language, lines))
    return [difference for difference in found if difference.lines]


class HistoryPages(admin.ModelAdmin):
    kinds: list[str]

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
        page = Paginator(history.versions_of(record.pk), PAGE).get_page(request.GET.get("page"))
        rows = [(version, version.revision.get_comment()) for version in page]
        context = {"opts": self.opts, "record": record, "page": page, "rows": rows}
        return site.page(request, "records/versions.html", _("History"), **context)

    def deleted_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        page = Paginator(history.deleted(self.kinds), PAGE).get_page(request.GET.get("page"))
        rows = [(version, history.snapshot(version).name) for version in page]
        return site.page(request, "records/versions.html", _("Deleted items"), opts=self.opts, page=page, rows=rows)

    def version_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        old = history.snapshot(get_object_or_404(Version.objects.get_for_model(Record), pk=pk))
        if old.record.kind not in self.kinds:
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
                return redirect(admin_url(old.record.kind, "change", old.record.pk))
        context = {"opts": self.opts, "record": now, "old": old, "allowed": allowed}
        title = _("Restore “%s”") % old.name
        return site.page(request, "records/version.html", title, differences=differences(now, old), **context)
