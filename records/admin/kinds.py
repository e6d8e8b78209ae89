"""The parts of the site."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Case, TextField, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import site
from records.admin import fields
from records.admin.demo import remove_demo_view
from records.admin.record_admin import AttentionFilter, RecordAdmin
from records.admin.states import admin_url
from records.models import (
    CV_KINDS,
    Article,
    CaseStudy,
    CvEntry,
    Kind,
    News,
    Page,
    PrivateDetails,
    Profile,
    Publication,
    Record,
    Service,
    Talk,
    Teaching,
)


class PrivateDetailsInline(admin.StackedInline):
    model = PrivateDetails
    extra = 0
    classes = ["collapse"]
    verbose_name_plural = _("Private details: never shown, and never said by the assistant")

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if isinstance(db_field, TextField):
            return fields.TextField(rows=2, label=capfirst(db_field.verbose_name))
        return super().formfield_for_dbfield(db_field, request, **kwargs)


@admin.register(Profile)
class ProfileAdmin(RecordAdmin):
    """There is one profile, so it has no list."""

    kinds = [Kind.PROFILE]
    inlines = [PrivateDetailsInline]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not self.get_queryset(request).exists()

    def has_delete_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        return False

    def public_path(self, record: Record, lang: str = "") -> str:
        return f"/{lang or record.original}/"

    def get_urls(self) -> list[Any]:
        return [self.route("remove-demo/", remove_demo_view, "demo"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        profile = self.get_queryset(request).first()
        return redirect(admin_url(Kind.PROFILE, "change", profile.pk) if profile else admin_url(Kind.PROFILE, "add"))


class SectionFilter(admin.SimpleListFilter):
    title = _("section")
    parameter_name = "section"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(kind.value, kind.label) for kind in CV_KINDS]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(kind=self.value()) if self.value() in CV_KINDS else queryset


@admin.register(CvEntry)
class CvEntryAdmin(RecordAdmin):
    kinds = list(CV_KINDS)
    list_filter = [SectionFilter, AttentionFilter]

    def get_ordering(self, request: HttpRequest) -> Any:
        section = Case(*(When(kind=kind, then=place) for place, kind in enumerate(CV_KINDS)))
        return [section.asc(), "-start", "-date", "position", "pk"]

    def new_kind(self, request: HttpRequest) -> str:
        return request.GET.get("kind", "")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The fields depend on the section, so that is asked first."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        kind = self.new_kind(request)
        if kind not in self.kinds:
            return site.page(request, "records/kinds.html", _("What are you adding?"), opts=self.opts, kinds=CV_KINDS)
        return super().add_view(request, f"?kind={kind}", {"subtitle": capfirst(Kind(kind).label)})


@admin.register(CaseStudy)
class CaseStudyAdmin(RecordAdmin):
    kinds = [Kind.CASE_STUDY]


@admin.register(Article)
class ArticleAdmin(RecordAdmin):
    kinds = [Kind.ARTICLE]


@admin.register(Service)
class ServiceAdmin(RecordAdmin):
    kinds = [Kind.SERVICE]


@admin.register(Publication)
class PublicationAdmin(RecordAdmin):
    kinds = [Kind.PUBLICATION]


@admin.register(Talk)
class TalkAdmin(RecordAdmin):
    kinds = [Kind.TALK]


@admin.register(Teaching)
class TeachingAdmin(RecordAdmin):
    kinds = [Kind.TEACHING]


@admin.register(News)
class NewsAdmin(RecordAdmin):
    kinds = [Kind.NEWS]


@admin.register(Page)
class PageAdmin(RecordAdmin):
    kinds = [Kind.PAGE]
