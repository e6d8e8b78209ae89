"""Questions take a short way through Django.

Its middleware visits a thread of the request's own some twenty times, for sessions, cookies and static files that the
API never uses. That costs more than refusing a question does, and holds a thread for as long as an answer streams.
"""

from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse
from django.middleware.security import SecurityMiddleware

from config.web.body_limit import Application, Message, Receive, Send

SHORT_WAY = "/api/chat"


class _QuestionHandler(ASGIHandler):
    def load_middleware(self, is_async: bool = True) -> None:
        self._view_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        self._security = SecurityMiddleware(lambda request: HttpResponse())
        self._middleware_chain = convert_exception_to_response(self._secured)

    async def _secured(self, request: HttpRequest) -> Any:
        request.get_host()  # refuses one that is not allowed
        response = self._security.process_request(request) or await self._get_response_async(request)  # type: ignore[attr-defined]
        return self._security.process_response(request, response)


def with_short_way(application: Any) -> Application:
    questions: Any = _QuestionHandler()

    async def routed(scope: Message, receive: Receive, send: Send) -> None:
        asks = scope["path"] == SHORT_WAY and scope.get("method") == "POST"
        await (questions.handle if asks else application)(scope, receive, send)

    return routed
