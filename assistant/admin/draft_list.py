"""The page where every missing or outdated translation is drafted at once, and where the drafts are listed."""

from collections.abc import Collection

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant.admin.draft_review import REFRESH_SECONDS, editable_kinds
from assistant.writing.translating import drafting
from config.admin_site.site import Tool, site
from records.admin.states import text_in
from records.languages import languages
from records.machine_drafts import DraftState, MachineDraft
from records.models import Record
from records.revision import lock_for_edit

TITLE = _("Translation drafts")
A_PAGE = 100


def _to_draft(kinds: Collection[str]) -> dict[str, list[Record]]:
    """By language. A page that is published on another site is left out, since its readers are sent there."""
    found: dict[str, list[Record]] = {lang: [] for lang in languages()}
    records = Record.objects.filter(kind__in=kinds).order_by("pk").prefetch_related("translations", "machine_drafts")
    for record in records:
        original = text_in(record, record.original)
        if not original or original.origin or drafting.is_kept_from_model(record) or not drafting.is_public(original):
            continue
        drafts = {draft.lang: draft for draft in record.machine_drafts.all()}
        for lang, wanted in found.items():
            text, draft = text_in(record, lang), drafts.get(lang)
            if (not text or text.superseded) and not (draft and drafting.is_up_to_date(draft, original, text)):
                wanted.append(record)
    return found


@transaction.atomic
def _start(request: HttpRequest, kinds: Collection[str]) -> None:
    lock_for_edit()
    chosen = request.POST.getlist("lang")
    if wanted := [(record, lang) for lang, records in _to_draft(kinds).items() if lang in chosen for record in records]:
        drafting.ask_for(wanted)
    else:
        messages.warning(request, _("Choose a language that has texts to draft."))


def draft_list(request: HttpRequest) -> HttpResponse:
    if not (kinds := list(editable_kinds(request))):
        raise PermissionDenied
    drafts = MachineDraft.objects.needed().filter(record__kind__in=kinds)
    waiting = drafts.filter(state=DraftState.WAITING)
    if request.method == "POST":
        if "stop" in request.POST:
            waiting.filter(words={}, received={}).delete()
            waiting.update(state=DraftState.STOPPED)
        elif settings.CHAT_MODEL:
            _start(request, kinds)
        return redirect(request.path)
    ready_first = Case(When(state=DraftState.READY, then=0), default=1)
    listed = drafts.order_by(ready_first, "lang", "record_id").only("record", "lang", "state")
    page = Paginator(listed.prefetch_related("record__translations"), A_PAGE).get_page(request.GET.get("page"))
    left = waiting.count()
    offered = _to_draft(kinds) if settings.CHAT_MODEL and not left else {}
    context = {
        "page": page,
        "left": left,
        "capped": drafts.filter(state=DraftState.CAPPED).exists(),
        "offered": [(languages()[lang], len(records)) for lang, records in offered.items() if records],
        "has_model": bool(settings.CHAT_MODEL),
    }
    response = site.page(request, "assistant/drafts.html", TITLE, **context)
    if left:
        response["Refresh"] = REFRESH_SECONDS
    return response


site.tools.append(Tool("records", "drafts", TITLE, [], draft_list, listed=bool(settings.CHAT_MODEL)))
