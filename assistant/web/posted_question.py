"""A question that a form posts, and whose page waits for the whole answer. The ask page and the lab share this."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from assistant.notice_links import links_in_rejection, runs
from assistant.questions.limits import MAX_QUESTION
from assistant.turn.trace import Trace
from assistant.web.admission import Rejection, admit, answer
from records.pages.interface_text import length_limit
from records.pages.layout import PublicSite, render_page
from records.text.words import storable


def typed(text: str) -> str:
    """A form sends a line break as two characters, which the limit would count twice."""
    return storable(text).replace("\r\n", "\n").strip()


async def whole_turn(
    request: HttpRequest, question: str, lang: str, channel: str, conversation: str = "", page: str = ""
) -> Trace | Rejection:
    if len(question) > MAX_QUESTION:
        return Rejection(422, "invalid", length_limit(MAX_QUESTION, lang)["data-too-long"])
    admitted = await admit(request, question, lang, conversation, channel, page)
    return admitted if isinstance(admitted, Rejection) else await answer(admitted)


def form_page(
    request: HttpRequest, lang: str, template: str, context: dict[str, Any], problem: Rejection | None = None
) -> HttpResponse:
    status = problem.status if problem else 200
    why = runs(*links_in_rejection(problem.code, problem.detail)) if problem else []
    context = context | {"problem": problem, "why": why}
    response = render_page(request, PublicSite.load(lang), template, context, status=status)
    if problem and problem.retry_after:
        response["Retry-After"] = problem.retry_after
    return response
