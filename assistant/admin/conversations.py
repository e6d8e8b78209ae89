"""The log's list, with a row for each conversation that has a matching turn."""

from collections import defaultdict
from typing import Any

from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Paginator
from django.db.models import Max, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from assistant.models import Turn


def whole(turns: QuerySet[Turn]) -> QuerySet[Turn]:
    """Every turn of these turns' conversations."""
    return Turn.objects.filter(conversation__in=turns.values("conversation")).order_by("conversation", "created")


class ConversationList(ChangeList):
    """A row is the first turn that matches, with its whole conversation in `turns`. `queryset` still holds turns."""

    def get_results(self, request: HttpRequest) -> None:
        # All the ids at once: counting them apart would run a search twice.
        latest = self.queryset.values("conversation").annotate(last=Max("created")).order_by("-last", "conversation")
        self.paginator = Paginator(list(latest.values_list("conversation", flat=True)), self.list_per_page)
        page = self.paginator.get_page(self.page_num)  # the last one, if this one has just been deleted
        matching = self.queryset.filter(conversation__in=page.object_list).only("conversation", "question", "lang")
        rows: dict[str, Any] = {
            turn.conversation: turn for turn in matching.order_by("conversation", "created").distinct("conversation")
        }
        turns = defaultdict(list)
        light = Turn.objects.only("conversation", "created", "channel", "outcome", "vote", "unanswered", "refused_by")
        for turn in light.filter(conversation__in=rows).order_by("created"):
            turns[turn.conversation].append(turn)
        for conversation, row in rows.items():
            row.turns = turns[conversation] or [row]
        self.result_list = [rows[conversation] for conversation in page if conversation in rows]
        self.page_num, self.result_count, self.multi_page = page.number, self.paginator.count, page.has_other_pages()
        self.full_result_count = None if self.query or self.has_active_filters else self.result_count
        self.show_admin_actions, self.show_full_result_count, self.can_show_all = True, False, False

    def url_for_result(self, result: Any) -> str:
        return reverse("admin:conversation", args=[result.pk]) + f"#turn-{result.pk}" * (result != result.turns[0])
