"""The chat without JavaScript. A POST runs the turn and redirects to it, so Reload and Back never ask again."""

from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from assistant.models import Turn
from assistant.turn import log, thread_pools
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace
from assistant.web.admission import Rejection
from assistant.web.drawn_reply import drawn_reply
from assistant.web.posted_question import form_page, typed, whole_turn
from records.pages.interface_text import wording
from records.pages.layout import kept_for_back

CHANNEL = "page"


def _from_this_site(request: HttpRequest) -> bool:
    """The form stands on cached pages, which can hold no CSRF token. So the browser must say where it was sent from."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    origin = request.headers.get("Origin", "")  # over plain HTTP, browsers send only this
    return origin in settings.CSRF_TRUSTED_ORIGINS or origin.partition("://")[2] == request.get_host()


def _turns_up_to(turn: str) -> list[Turn]:
    """Only this page's own turns have an address, and only while the log keeps them."""
    try:
        last = Turn.objects.get(pk=UUID(turn), channel=CHANNEL)
    except (ValueError, Turn.DoesNotExist):
        return []
    turns = log.turns_of(last.conversation).filter(channel=CHANNEL, created__lte=last.created)
    return list(turns.only("conversation", "question", "reply"))


def _keep(trace: Trace) -> bool:
    """The log keeps a reply without its citations, so this adds them, and the revision that they are true of."""
    whole = [*trace.events, {"type": "revision", "at": str(trace.site.revision)}]
    return bool(Turn.objects.filter(pk=trace.id).update(reply=whole))


def _shown(turn: Turn, revision: str, lang: str) -> dict[str, Any]:
    """Anyone may be given the address, so after any edit the reply is withheld: the owner may have taken it back."""
    stands = turn.reply[-1:] == [{"type": "revision", "at": revision}]
    return {"question": turn.question, "reply": stands and drawn_reply(turn.reply, lang, str(turn.pk))}


def _page(
    request: HttpRequest, lang: str, turns: list[Turn], question: str, problem: Rejection | None = None
) -> HttpResponse:
    state = site_state()
    if not state.enabled:
        turns, problem = [], Rejection(409, "switched-off", state.wording("switched-off", lang))
    context = {
        "question": question,
        "turns": [_shown(turn, str(state.revision), lang) for turn in turns],
        "after": turns[-1].pk if turns else "",
    }
    return form_page(request, lang, "chat/ask.html", context, problem)


def _asked_on(request: HttpRequest) -> str:
    try:
        return urlsplit(request.headers.get("Referer", "")).path
    except ValueError:
        return ""


@csrf_exempt
@kept_for_back
@require_http_methods(["GET", "HEAD", "POST"])
async def ask(request: HttpRequest, lang: str) -> HttpResponse:
    """Only a POST asks, so no crawler, preview or prefetch does. A GET's `q` fills the field in."""
    posted = request.method == "POST"
    given = request.POST if posted else request.GET
    question, problem = typed(given.get("q", "")), None
    turns = await thread_pools.query(_turns_up_to, given.get("turn", ""))
    if posted and question and not _from_this_site(request):
        turns, problem = [], Rejection(403, "cross-site", wording(lang)["chat"]["from_elsewhere"])
    elif posted and question:
        conversation = turns[-1].conversation if turns else ""
        result = await whole_turn(request, question, lang, CHANNEL, conversation, _asked_on(request))
        if isinstance(result, Rejection):
            problem = result
        elif await thread_pools.query(_keep, result):
            return HttpResponseRedirect(f"/{lang}/ask/?turn={result.id}#latest", status=303)
        else:
            problem = Rejection(503, "unavailable", wording(lang)["chat"]["failed"])
    elif given.get("turn") and not turns:
        problem = Rejection(404, "unknown-turn", wording(lang)["chat"]["forgotten"])
    return await thread_pools.query(_page, request, lang, turns, question, problem)
