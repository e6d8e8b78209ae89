"""Django reads a whole request body before any view can object to it. This refuses an oversized one first.

Under `up`, Caddy sends every body that could be too large this way, where a slow sender holds no thread.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.module_loading import import_string

from config.postgres.schema_and_locks import release

MAX_API_BODY = 80 * 1024  # a question has up to 6,000 characters, and one escaped in JSON takes up to 12 bytes
MAX_FORM_BODY = 256 * 1024
MAX_ADMIN_BODY = 256 * 1024 * 1024  # the admin's upload forms state lower limits of their own
MAX_OUTAGE_BODY = 32 * 1024 * 1024  # for an editor's form, while no session can be looked up
UPLOAD_PATH, MAX_UPLOAD_BODY = "/api/site", 101 * 1024 * 1024  # a zip at its limit, with a form around it

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


def _declared(request: HttpRequest) -> int:
    return int(request.META.get("CONTENT_LENGTH") or 0)  # the web server has refused one that is not a number


def _needs_session(request: HttpRequest) -> bool:
    is_large = _declared(request) > MAX_FORM_BODY or "HTTP_TRANSFER_ENCODING" in request.META
    return is_large and request.path.startswith("/admin/") and settings.SESSION_COOKIE_NAME in request.COOKIES


def _limit(request: HttpRequest) -> int:
    if request.path.startswith("/api/"):
        return MAX_UPLOAD_BODY if request.path == UPLOAD_PATH else MAX_API_BODY
    if not _needs_session(request):
        return MAX_FORM_BODY
    try:
        signed_in = SESSION_KEY in SessionStore(request.COOKIES[settings.SESSION_COOKIE_NAME])
        return MAX_ADMIN_BODY if signed_in else MAX_FORM_BODY
    except OperationalError:
        return MAX_OUTAGE_BODY
    finally:
        release()


def _upload_refusal(request: HttpRequest) -> HttpResponse | None:
    try:
        return import_string(settings.UPLOAD_GUARD)(request.headers.get("Authorization", ""))
    except OperationalError:
        return JsonResponse({"code": "unavailable", "detail": "The database is down."}, status=503)
    finally:
        release()


def _too_large(request: HttpRequest, limit: int) -> HttpResponse:
    if "text/html" in request.headers.get("Accept", "") and not request.path.startswith("/api/"):
        return import_string(settings.TOO_LARGE_VIEW)(request)
    return JsonResponse({"code": "too-large", "detail": f"The request's body is over {limit} bytes."}, status=413)


async def _reply(send: Send, response: HttpResponse) -> None:
    response["Content-Length"] = len(response.content)
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await application(scope, receive, send)
            return
        request, received = ASGIRequest(scope | {"query_string": b""}, io.BytesIO()), 0
        if request.path == UPLOAD_PATH and (refusal := await asyncio.to_thread(_upload_refusal, request)):
            await _reply(send, refusal)
            return
        limit = await asyncio.to_thread(_limit, request) if _needs_session(request) else _limit(request)

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _reply(send, _too_large(request, limit))
            return {"type": "http.disconnect"}

        if _declared(request) > limit:
            await _reply(send, _too_large(request, limit))
        else:
            await application(scope, counted, send)

    return limited
