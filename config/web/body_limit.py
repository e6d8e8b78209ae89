"""Django reads a whole request body before any view can object to it. This refuses an oversized one first."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.db import OperationalError
from django.http import HttpResponse, JsonResponse, parse_cookie
from django.utils.module_loading import import_string

from config.postgres.schema_and_locks import release

MAX_API_BODY = 80 * 1024  # a question has up to 6,000 characters, and one escaped in JSON takes up to 12 bytes
MAX_FORM_BODY = 256 * 1024
MAX_ADMIN_BODY = 256 * 1024 * 1024  # the admin's upload forms state lower limits of their own
UPLOAD_PATH, MAX_UPLOAD_BODY = "/api/site", 101 * 1024 * 1024  # a zip at its limit, with a form around it

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


def _signed_in(key: str) -> bool:
    try:
        return SESSION_KEY in SessionStore(key)
    except OperationalError:
        return False
    finally:
        release()


def _upload_refusal(headers: dict[bytes, bytes]) -> HttpResponse | None:
    try:
        return import_string(settings.UPLOAD_GUARD)(headers.get(b"authorization", b"").decode("latin1"))
    except OperationalError:
        return JsonResponse({"code": "unavailable", "detail": "The database is down."}, status=503)
    finally:
        release()


async def _limit(scope: Message, headers: dict[bytes, bytes], declared: int) -> int:
    if scope["path"] == UPLOAD_PATH:
        return MAX_UPLOAD_BODY
    if scope["path"].startswith("/api/"):
        return MAX_API_BODY
    if scope["path"].startswith("/admin/") and (declared > MAX_FORM_BODY or b"transfer-encoding" in headers):
        key = parse_cookie(headers.get(b"cookie", b"").decode("latin1")).get(settings.SESSION_COOKIE_NAME, "")
        if await asyncio.to_thread(_signed_in, key):
            return MAX_ADMIN_BODY
    return MAX_FORM_BODY


def _refusal(scope: Message, limit: int) -> HttpResponse:
    if b"text/html" in dict(scope["headers"]).get(b"accept", b"") and not scope["path"].startswith("/api/"):
        return import_string(settings.TOO_LARGE_VIEW)(ASGIRequest(scope, io.BytesIO()))
    return JsonResponse({"code": "too-large", "detail": f"The request's body is over {limit} bytes."})


async def _refuse(scope: Message, send: Send, limit: int) -> None:
    response = _refusal(scope, limit)
    response.status_code = 413
    await _reply(send, response)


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
        headers = dict(scope["headers"])
        if scope["path"] == UPLOAD_PATH and (refusal := await asyncio.to_thread(_upload_refusal, headers)):
            await _reply(send, refusal)
            return
        declared = int(headers.get(b"content-length", 0))  # the web server has refused one that is not a number
        limit, received = await _limit(scope, headers, declared), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _refuse(scope, send, limit)
            return {"type": "http.disconnect"}

        if declared > limit:
            await _refuse(scope, send, limit)
        else:
            await application(scope, counted, send)

    return limited
