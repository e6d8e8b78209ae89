"""The inbox's page, and what one click does with a group."""

from collections import Counter
from itertools import chain, count
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant.admin import answered_since, labels, question_groups
from assistant.admin.labelled_cases import documents
from assistant.models import LabelledCase, Turn
from config.admin_site.site import Tool, site
from records import history
from records.admin.forms import slug_for
from records.admin.states import admin_language, admin_url
from records.models import Kind, Record, Translation

PAGE = 20
PERMISSIONS = {"article": ["records.add_article"], "case": ["assistant.add_labelledcase"], "dismiss": [], "split": []}


def waiting() -> QuerySet[Turn]:
    return question_groups.open_turns()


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
    title = " ".join(turn.question.split())[:200]
    base = slug_for(title) or "question"
    taken = set(Record.objects.filter(kind=Kind.ARTICLE, slug__startswith=base).values_list("slug", flat=True))
    slug = next(slug for slug in chain([base], (f"{base}-{number}" for number in count(2))) if slug not in taken)
    record = Record.objects.create(kind=Kind.ARTICLE, slug=slug, original=turn.lang)
    Translation.objects.create(record=record, lang=turn.lang, title=title, draft=True)
    history.remember(record.pk, request.user)
    return record


def _add_case(turn: Turn, choice: str) -> None:
    expect, _colon, detail = choice.partition(":")
    label = {"kind": "plain", "docs": [detail]} if expect == "answer" else {"kind": detail, "docs": []}
    LabelledCase.objects.filter(lang=turn.lang, question=turn.question).delete()
    LabelledCase.objects.create(lang=turn.lang, question=turn.question, expect=expect, **label)


@transaction.atomic
def _act(request: HttpRequest) -> HttpResponse:
    split, choice = request.POST.get("split"), request.POST.get("expect", "")
    action = "split" if split else request.POST.get("action", "")
    try:
        needed, ids = PERMISSIONS[action], [UUID(pk) for pk in (split or request.POST["turns"]).split(",")]
    except (KeyError, ValueError):
        raise BadRequest from None
    if not request.user.has_perms(["assistant.change_turn", *needed]):
        raise PermissionDenied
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
    Turn.objects.filter(pk__in=ids).update(handled=True)
    if action == "article":
        messages.success(request, _("A draft is started. Write the answer, give it a title, and publish it."))
        return redirect(admin_url(Kind.ARTICLE, "change", _start_article(request, lead).pk))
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
        "outcomes": [labels.outcome_badge(outcome) for outcome in Counter(turn.outcome for turn in turns)],
        "down_votes": sum(turn.vote < 0 for turn in turns),
        "others": [(same[0], labels.direction(same[0].lang), len(same), _ids(same)) for same in group.wordings[1:]],
    }


def inbox_view(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _act(request)
    if left := answered_since.clear_answered(question_groups.PATIENCE):
        messages.success(request, _("Questions that left the inbox because the site now answers them: %d.") % left)
    page = Paginator(question_groups.groups(admin_language()), PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "groups": list(map(_described, page)), "expectations": _expectations()}
    return site.page(request, "assistant/inbox.html", _("Inbox"), untried=answered_since.untried().count(), **context)


site.tools.append(Tool("assistant", "inbox", _("Inbox"), "assistant.view_turn", inbox_view))
