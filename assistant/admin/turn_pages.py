"""The log of turns and of spend. It can be read, searched, exported and, for turns, deleted, but never edited."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from assistant.admin import csv_export, labels
from assistant.admin.charts import dollars
from assistant.admin.explanations import explained
from assistant.models import Month, Turn
from config.admin_site.site import site
from config.admin_site.unlogged import UnloggedAdmin
from records.languages import language_choices


def linked_turn(request: HttpRequest, pk: str | None) -> Turn | None:
    """The turn that a link names, if it is still kept and the user may read the log."""
    try:
        return Turn.objects.filter(pk=pk).first() if pk and request.user.has_perm("assistant.view_turn") else None
    except ValidationError:
        return None


def _filter(field: str, name: Any, options: dict[str, Any]) -> type[admin.SimpleListFilter]:
    class Filter(admin.SimpleListFilter):
        title = name
        parameter_name = field

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
            return list(options.items())

        def queryset(self, request: HttpRequest, queryset: Any) -> Any:
            return queryset.filter(**{field: self.value()}) if self.value() in options else queryset

    return Filter


class ReadOnlyAdmin(UnloggedAdmin):
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Turn)
class TurnAdmin(ReadOnlyAdmin):
    change_list_template = "admin/assistant/turns.html"
    list_display = ["asked", "result", "lang", "evidence", "voted", "when"]
    list_filter = [
        _filter("outcome", _("outcome"), labels.OUTCOMES),
        _filter("vote", _("vote"), {"1": _("helpful"), "-1": _("not helpful")}),
        "created",
        _filter("route", _("route"), labels.ROUTES),
        _filter("lang", _("language"), dict(language_choices())),
    ]
    search_fields = ["question", "shown", "withheld", "reason", "=conversation"]
    ordering = ["-created"]
    list_per_page = 50
    actions = ["export", "reopen"]

    @admin.display(description=_("question"))
    def asked(self, turn: Turn) -> str:
        return format_html('<bdi dir="{}">{}</bdi>', labels.direction(turn.lang), Truncator(turn.question).chars(120))

    @admin.display(description=_("outcome"), ordering="outcome")
    def result(self, turn: Turn) -> str:
        return labels.outcome_badge(turn.outcome)

    @admin.display(description=_("score"), ordering="score")
    def evidence(self, turn: Turn) -> str:
        return "" if turn.score is None else f"{turn.score:.2f}"

    @admin.display(description=_("vote"), ordering="vote")
    def voted(self, turn: Turn) -> Any:
        return {1: _("helpful"), -1: _("not helpful")}.get(turn.vote, "")

    @admin.display(description=_("time"), ordering="created")
    def when(self, turn: Turn) -> str:
        local = timezone.localtime(turn.created)
        return format_html('<span dir="ltr" class="nowrap">{}</span> {}', f"{local:%Y-%m-%d}", f"{local:%H:%M}")

    def get_urls(self) -> list[Any]:
        return [path("export/", site.admin_view(self.export_view), name="export_turns"), *super().get_urls()]

    def export_view(self, request: HttpRequest) -> StreamingHttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            return self.export(request, self.get_changelist_instance(request).queryset)
        except IncorrectLookupParameters:
            raise Http404 from None

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export(self, request: HttpRequest, turns: QuerySet[Turn]) -> StreamingHttpResponse:
        headers = {"Content-Disposition": 'attachment; filename="questions.csv"'}
        return StreamingHttpResponse(csv_export.lines(turns), content_type="text/csv; charset=utf-8", headers=headers)

    def has_handle_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("assistant.change_turn")

    @admin.action(description=_("Put back in the inbox"), permissions=["handle"])
    def reopen(self, request: HttpRequest, turns: QuerySet[Turn]) -> None:
        turns.update(handled=False)
        messages.success(request, _("Those that went unanswered are back in the inbox."))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if request.method == "POST" or not self.has_view_permission(request):
            raise PermissionDenied
        if not (turn := self.get_object(request, object_id)):
            raise Http404
        context = explained(turn) | {
            "opts": self.opts,
            "turn": turn,
            "vote": self.voted(turn),
            "cost": dollars(turn.cost),
            "sources": [source | {"dir": labels.direction(source.get("lang", ""))} for source in turn.sources],
            "may_delete": self.has_delete_permission(request),
        }
        return site.page(request, "assistant/turn.html", turn.question, **context)


@admin.register(Month)
class MonthAdmin(ReadOnlyAdmin):
    list_display = ["month", "amount"]
    list_display_links = None
    ordering = ["-first_day"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # deleting a month would lift the cap

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Spend by month")})

    @admin.display(description=_("month"))
    def month(self, month: Month) -> str:
        return str(month)

    @admin.display(description=_("spent (USD)"))
    def amount(self, month: Month) -> str:
        return dollars(month.spent)
