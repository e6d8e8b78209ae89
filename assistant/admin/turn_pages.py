"""The logs of conversations and of spend. Neither can be edited, and only conversations can be deleted."""

from collections import Counter
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext_lazy as _

from assistant.admin import answered_since, csv_export, labels
from assistant.admin.charts import dollars
from assistant.admin.conversations import ConversationList, whole
from assistant.admin.explanations import explained, replies
from assistant.models import Month, Turn
from config.admin_site.site import site
from config.admin_site.unlogged import UnloggedAdmin
from records.languages import language_choices

_LOG = "admin:assistant_turn_changelist"
_CHOICE = ("action", "select_across", "_selected_action")  # what the list's form says of the chosen rows


def linked_turn(request: HttpRequest, pk: str | None) -> Turn | None:
    """The turn that a link names, if it is still kept and the user may read the log.

    With `?part=`, its question is that unanswered part alone. So it must not be saved.
    """
    try:
        turn = Turn.objects.filter(pk=pk).first() if pk and request.user.has_perm("assistant.view_turn") else None
    except ValidationError:
        return None
    if turn:
        parts = {str(at): part for at, part in enumerate(turn.unanswered)}
        turn.question = parts.get(request.GET.get("part", ""), turn.question)
    return turn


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
    list_display = ["asked", "length", "result", "language", "when"]
    list_filter = [
        _filter("outcome", _("outcome"), labels.OUTCOMES),
        _filter("vote", _("vote"), {str(vote): label for vote, label in labels.VOTES.items()}),
        "created",
        _filter("channel", _("place of asking"), labels.CHANNELS),
        _filter("route", _("route"), labels.ROUTES),
        _filter("lang", _("language"), dict(language_choices())),
    ]
    search_fields = ["question", "shown", "notices", "withheld", "reason", "=conversation"]
    ordering = ["-created"]
    list_per_page = 50
    actions = ["export", "reopen", "delete_selected"]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ConversationList]:
        return ConversationList

    @admin.display(description=_("conversation"))
    def asked(self, row: Any) -> str:
        lab = format_html(' <span class="badge calm">{}</span>', labels.CHANNELS["lab"])
        mark = lab if any(turn.channel == "lab" for turn in row.turns) else ""
        words = Truncator(row.question).chars(120)
        return format_html('<bdi dir="{}">{}</bdi>{}', labels.direction(row.lang), words, mark)

    @admin.display(description=_("outcome"))
    def result(self, row: Any) -> str:
        counted = Counter(map(labels.turn_badge, row.turns))
        counted += Counter(labels.vote_badge(turn.vote) for turn in row.turns if turn.vote)
        each = ((badge, f"\xa0×{count}" * (count > 1)) for badge, count in counted.items())
        return format_html_join(" ", "{}{}", each)

    @admin.display(description=_("questions"))
    def length(self, row: Any) -> int:
        return len(row.turns)

    @admin.display(description=_("language"))
    def language(self, row: Any) -> str:
        return dict(language_choices()).get(row.lang, str(row.lang))

    @admin.display(description=_("time"))
    def when(self, row: Any) -> str:
        local = timezone.localtime(row.turns[-1].created)
        return format_html('<span dir="ltr" class="nowrap">{}</span> {}', f"{local:%Y-%m-%d}", f"{local:%H:%M}")

    def get_urls(self) -> list[Any]:
        return [
            path("export/", site.admin_view(self.export_view), name="export_turns"),
            path("<uuid:pk>/conversation/", site.admin_view(self.conversation_view), name="conversation"),
            path("<uuid:pk>/conversation/delete/", site.admin_view(self.forget_view), name="delete_conversation"),
            *super().get_urls(),
        ]

    def conversation_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (turns := list(whole(Turn.objects.filter(pk=pk)).defer("sources", "choices"))):
            return redirect(_LOG)  # Back, after deleting it
        chat = [{"turn": turn, "vote": labels.vote_badge(turn.vote), **replies(turn)} for turn in turns]
        context = {"opts": self.opts, "chat": chat, "first": turns[0]}
        return site.page(request, "assistant/conversation.html", capfirst(_("conversation")), **context)

    def forget_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        if not (self.has_view_permission(request) and self.has_delete_permission(request)):
            raise PermissionDenied
        back = reverse("admin:conversation", args=[pk])
        return self._delete(request, Turn.objects.filter(pk=pk), back) or redirect(_LOG)

    @admin.action(description=_("Delete whole conversations"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, turns: QuerySet[Turn]) -> HttpResponse | None:
        return self._delete(request, turns, request.get_full_path())

    def _delete(self, request: HttpRequest, turns: QuerySet[Turn], back: str) -> HttpResponse | None:
        """Asks first. A conversation that begins while the owner is deciding is spared."""
        if request.POST.get("post"):
            with suppress(ValidationError):
                turns = turns.filter(created__lte=request.POST.get("shown_at", ""))
            messages.success(request, _("Questions deleted: %d.") % whole(turns).delete()[0])
            return None
        if not (count := whole(turns).count()):
            return None
        hidden = [(name, value) for name in _CHOICE for value in request.POST.getlist(name)]
        context = {
            "question": _("Questions that will be deleted for good, with their replies: %d.") % count,
            "items": [Truncator(text).chars(120) for text in whole(turns).values_list("question", flat=True)[:50]],
            "hidden": [*hidden, ("post", "yes"), ("shown_at", timezone.now().isoformat())],
        }
        return site.page(request, "confirm.html", _("Delete"), opts=self.opts, back=back, **context)

    def export_view(self, request: HttpRequest) -> StreamingHttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            return csv_export.download(request, self.get_changelist_instance(request).queryset)
        except IncorrectLookupParameters:
            raise Http404 from None

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export(self, request: HttpRequest, turns: QuerySet[Turn]) -> StreamingHttpResponse:
        return csv_export.download(request, whole(turns))

    def has_handle_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("assistant.change_turn")

    @admin.action(description=_("Put back in the inbox"), permissions=["handle"])
    def reopen(self, request: HttpRequest, turns: QuerySet[Turn]) -> None:
        answered_since.put_back(whole(turns))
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
            "vote": labels.vote_badge(turn.vote),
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

    @admin.display(description=_("month"))
    def month(self, month: Month) -> str:
        return str(month)

    @admin.display(description=_("spent (USD)"))
    def amount(self, month: Month) -> str:
        return dollars(month.spent)
