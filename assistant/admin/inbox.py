"""The inbox's page, and what one click does with a group."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import chain, count
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.admin import answered_since, labels, question_groups
from assistant.admin.explanations import replies
from assistant.admin.labelled_cases import documents
from assistant.models import LabelledCase, Turn
from config.admin_site.site import Tool, site
from records import history
from records.admin.forms import slug_for
from records.admin.states import admin_language, admin_url
from records.models import Kind, Record, Translation

PAGE = 20
MOST_LEFT = 1000  # turns, of those that left with a new reply
LATELY = timedelta(days=7)
PERMISSIONS = {"article": ["records.add_article"], "case": ["assistant.add_labelledcase"], "dismiss": [], "split": []}


def waiting() -> QuerySet[Turn]:
    failed = Q(outcome__in=["unknown", "related", "stopped"]) | ~Q(unanswered=[]) | Q(refused_by="classifier")
    return Turn.objects.filter(failed | Q(vote=-1), handled=False)


def tidy(seconds: float, crowded: Callable[[], object] = bool) -> bool:
    """Ask again and group, for so long each. It needs the local models. Returns whether there was anything to do."""

    def shift() -> Callable[[], bool]:
        deadline = time.monotonic() + seconds
        return lambda: time.monotonic() < deadline and not crowded()

    asked = answered_since.ask_again(waiting(), shift())
    return question_groups.sort_in(waiting(), shift()) or asked


def _mended() -> QuerySet[Turn]:
    return Turn.objects.filter(handled=True, mended__isnull=False).order_by("-mended")


def _expectations() -> list[tuple[Any, dict[str, Any]]]:
    """Each right outcome as one choice, so that labelling takes one menu."""
    named = LabelledCase.EXPECTATIONS
    return [
        (named["unknown"], {f"unknown:{kind}": label for kind, label in labels.UNKNOWNS.items()}),
        (named["answer"], {f"answer:{doc}": title for doc, title in documents().items()}),
        (named["refuse"], {f"refuse:{kind}": label for kind, label in labels.REFUSALS.items()}),
        (named["overview"], {f"overview:{kind}": label for kind, label in labels.TOPICS.items()}),
    ]


def _start_article(request: HttpRequest, turn: Turn) -> Record:
    title = " ".join(turn.open_question.split())[:200]
    base = slug_for(title) or "question"
    taken = set(Record.objects.filter(kind=Kind.ARTICLE, slug__startswith=base).values_list("slug", flat=True))
    slug = next(slug for slug in chain([base], (f"{base}-{number}" for number in count(2))) if slug not in taken)
    record = Record.objects.create(kind=Kind.ARTICLE, slug=slug, original=turn.lang)
    Translation.objects.create(record=record, lang=turn.lang, title=title, draft=True)
    history.remember(record.pk, request.user)
    return record


def _draft_for(turns: Iterable[Turn]) -> Record | None:
    started = {turn.draft for turn in turns if turn.draft}
    return Record.objects.filter(kind=Kind.ARTICLE, pk__in=started).first() if started else None


def _add_case(turn: Turn, choice: str) -> None:
    expect, _colon, detail = choice.partition(":")
    label = {"kind": "plain", "docs": [detail]} if expect == "answer" else {"kind": detail, "docs": []}
    LabelledCase.objects.filter(lang=turn.lang, question=turn.open_question).delete()
    LabelledCase.objects.create(lang=turn.lang, question=turn.open_question, expect=expect, **label)


def _chosen(request: HttpRequest, ids: str | None = None, needed: Iterable[str] = ()) -> list[UUID]:
    if not request.user.has_perms(["assistant.change_turn", *needed]):
        raise PermissionDenied
    try:
        return [UUID(pk) for pk in (ids or request.POST["turns"]).split(",")]
    except (KeyError, ValueError):
        raise BadRequest from None


@transaction.atomic
def _act(request: HttpRequest) -> HttpResponse:
    split, choice = request.POST.get("split"), request.POST.get("expect", "")
    action = "split" if split else request.POST.get("action", "")
    if action not in PERMISSIONS:
        raise BadRequest
    ids = _chosen(request, split, PERMISSIONS[action])
    back = redirect(request.get_full_path())
    if action == "case" and not any(choice in options for _name, options in _expectations()):
        messages.error(request, _("Choose the right outcome first."))
        return back
    # The lock makes a double click start one article.
    if not (lead := Turn.objects.select_for_update().filter(pk=ids[0], handled=False).first()):
        messages.info(request, _("That question has already left the inbox."))
        return back
    if action == "split":
        question_groups.split_off(ids)
        messages.success(request, _("That question now stands by itself."))
        return back
    turns = Turn.objects.filter(pk__in=ids)
    if action == "article":  # the question stays, since a draft answers nobody
        if not (draft := _draft_for(turns.only("draft"))):
            draft = _start_article(request, lead)
            messages.success(request, _("A draft is started. Write the answer, give it a title, and publish it."))
        turns.update(draft=draft.pk)
        return redirect(admin_url(Kind.ARTICLE, "change", draft.pk))
    turns.update(handled=True)
    if action == "case":
        _add_case(lead, choice)
    messages.success(request, _("Added to the labelled cases.") if action == "case" else _("Dismissed."))
    return back


def _ids(turns: list[Turn]) -> str:
    return ",".join(turn.pk.hex for turn in turns)


def _described(group: question_groups.Group) -> dict[str, Any]:
    turns = group.turns
    return {
        "lead": group.lead,
        "dir": labels.direction(group.lead.lang),
        "count": len(turns),
        "ids": _ids(turns),
        "last": group.last_asked,
        "outcomes": list(dict.fromkeys(map(labels.turn_badge, turns))),
        "in_lab": sum(turn.channel == "lab" for turn in turns),
        "draft": (draft := _draft_for(turns)) and admin_url(Kind.ARTICLE, "change", draft.pk),
        "replies": replies(group.lead),
        "down_votes": sum(turn.vote < 0 for turn in turns),
        "others": [(same[0], labels.direction(same[0].lang), len(same), _ids(same)) for same in group.wordings[1:]],
    }


def _left(turns: QuerySet[Turn]) -> list[list[Turn]]:
    """Turns stand together if they had the same question and reply, and got the same new one."""
    found = defaultdict(list)
    for turn in turns.defer("sources", "choices", "doubts")[:MOST_LEFT]:
        found[turn.question, turn.shown, turn.notices, turn.outcome, str(turn.new_reply)].append(turn)
    return list(found.values())


def inbox_view(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _act(request)
    untried = answered_since.untried(waiting()).count()
    page = Paginator(question_groups.groups(waiting(), admin_language()), PAGE).get_page(request.GET.get("page"))
    lately = _left(_mended().filter(mended__gte=timezone.now() - LATELY))
    context = {"page": page, "groups": list(map(_described, page)), "expectations": _expectations()}
    context |= {"lately": [turns[0] for turns in lately[:3]]}
    return site.page(request, "assistant/inbox.html", _("Inbox"), untried=untried, **context)


def left_view(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        answered_since.put_back(Turn.objects.filter(pk__in=_chosen(request)))
        messages.success(request, _("It is back in the inbox, and stays until its reply changes again."))
        return redirect(request.get_full_path())
    page = Paginator(_left(_mended()), PAGE).get_page(request.GET.get("page"))
    left = [{"turn": same[0], "count": len(same), "ids": _ids(same), **replies(same[0])} for same in page]
    return site.page(request, "assistant/inbox_left.html", _("Inbox"), page=page, left=left)


site.tools += [
    Tool("assistant", "inbox", _("Inbox"), "assistant.view_turn", inbox_view),
    Tool("assistant", "inbox_left", _("Inbox"), "assistant.view_turn", left_view, "assistant/inbox/left/", False),
]
