"""Django reads a whole request body before any view can object to it. This refuses an oversized one first."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

MAX_API_BODY = 16 * 1024
MAX_FORM_BODY = 256 * 1024
MAX_ADMIN_BODY = 256 * 1024 * 1024  # the admin's upload forms state lower limits of their own

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


def _limit(scope: Message) -> int:
    if scope["path"].startswith("/api/"):
        return MAX_API_BODY
    signed_in = any(name == b"cookie" and b"sessionid=" in value for name, value in scope["headers"])
    return MAX_ADMIN_BODY if signed_in and scope["path"].startswith("/admin/") else MAX_FORM_BODY


async def _refuse(send: Send, limit: int) -> None:
    body = json.dumps({"code": "too-large", "detail": f"The request's body is over {limit} bytes."}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        limit, received = _limit(scope), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _refuse(send, limit)
            return {"type": "http.disconnect"}

        declared = dict(scope["headers"]).get(b"content-length", b"0")
        if declared.isdigit() and int(declared) > limit:
            await _refuse(send, limit)
        else:
            await application(scope, counted, send)

    return limited
