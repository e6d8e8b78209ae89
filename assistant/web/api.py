"""The HTTP API. It uses no cookie, so it needs no CSRF token."""

from typing import Any, Literal
from uuid import UUID

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from ninja import Field, NinjaAPI, Schema, Swagger
from ninja.errors import HttpError, ValidationError

from assistant.models import Turn
from assistant.notice_links import links_in_rejection
from assistant.questions.limits import MAX_QUESTION
from assistant.turn import thread_pools
from assistant.web.admission import Rejection, admit
from assistant.web.event_stream import stream_outage, stream_turn
from config.web import database_outage
from records.languages import languages

# With a validator set, the docs page would send the schema's address to swagger.io.
api = NinjaAPI(title="Vouchfolio", version="1", urls_namespace="api", docs=Swagger(settings={"validatorUrl": None}))
CONVERSATION = r"^[A-Za-z0-9_-]{0,64}$"


class Question(Schema):
    question: str = Field(min_length=1, max_length=MAX_QUESTION, examples=["What does she work on now?"])
    lang: str = Field(description="The page's language.", json_schema_extra={"enum": list(languages())})
    conversation: str | None = Field(None, pattern=CONVERSATION, description="From an earlier reply.")
    page: str | None = Field(None, description="The page that the visitor is on.", examples=["/en/cv/"])


class Feedback(Schema):
    conversation: str = Field(pattern=CONVERSATION)
    turn: UUID
    vote: Literal[1, 0, -1]


class Problem(Schema):
    code: str
    detail: str
    links: list[dict[str, Any]] = Field([], description="Where the owner's wording has any, as on a notice.")


def _problem(rejection: Rejection) -> HttpResponse:
    headers = {"Retry-After": str(rejection.retry_after)} if rejection.retry_after else {}
    detail, links = links_in_rejection(rejection.code, rejection.detail)
    body = {"code": rejection.code, "detail": detail} | ({"links": links} if links else {})
    return JsonResponse(body, status=rejection.status, headers=headers)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    reasons = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
    return _problem(Rejection(422, "invalid", reasons))


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _problem(Rejection(error.status_code, "invalid", "The body is not valid JSON."))


@api.exception_handler(DatabaseError)
def _database_down(request: HttpRequest, error: DatabaseError) -> HttpResponse:
    database_outage.report(request, error)
    return _problem(Rejection(503, "unavailable", database_outage.summary(error), database_outage.RETRY_SECONDS))


_STREAM = {
    "description": "One `data:` line of JSON for each event: `sentence`, `quote`, `notice`, and `done` last.",
    "content": {"text/event-stream": {}},
    "headers": {"X-Conversation": {"description": "The conversation's id.", "schema": {"type": "string"}}},
}


@api.post(
    "/chat",
    summary="Ask a question",
    response={frozenset({400, 403, 409, 413, 422, 429}): Problem},
    openapi_extra={"responses": {200: _STREAM}},
)
async def chat(request: HttpRequest, body: Question) -> HttpResponseBase:
    # A browser sends any other type without asking us first, so another site could spend the budget from its visitors.
    if request.headers.get("Sec-Fetch-Site") == "cross-site" and request.content_type != "application/json":
        return _problem(Rejection(403, "cross-site", "Another site's page may not ask questions here."))
    try:
        admitted = await admit(request, body.question, body.lang, body.conversation or "", page=body.page or "")
    except DatabaseError as error:
        database_outage.report(request, error)
        return stream_outage(body.lang, body.conversation or "")
    return _problem(admitted) if isinstance(admitted, Rejection) else stream_turn(admitted)


@api.post("/feedback", summary="Vote on an answer", response={204: None, frozenset({400, 404, 413, 422, 503}): Problem})
async def feedback(request: HttpRequest, body: Feedback) -> HttpResponse:
    turn = Turn.objects.filter(pk=body.turn, conversation=body.conversation)
    if await thread_pools.query(lambda: turn.update(vote=body.vote)):
        return HttpResponse(status=204)
    return _problem(Rejection(404, "unknown-turn", "That conversation has no such turn."))
