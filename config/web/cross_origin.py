"""Other sites' pages may use the chat only if WIDGET_ORIGINS names them. django-cors-headers lets those in."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

import idna
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse

Handler = Callable[[HttpRequest], HttpResponseBase]
WIDGET_PATHS = re.compile(r"(?:/api/(?:chat|feedback)|/[\w-]+/widget\.json)$")


def in_ascii(host: str) -> str:
    """As a browser spells it: weiß.de is not weiss.de. Raises ValueError."""
    return host if host.isascii() else idna.encode(host, uts46=True).decode()


def origin_of(address: str) -> str:
    """As a browser spells it. Raises ValueError."""
    parts = urlsplit(address.strip().lower())
    if parts.scheme not in ("http", "https") or not parts.hostname or "*" in parts.netloc or parts.username:
        raise ValueError(address)
    host = f"[{parts.hostname}]" if ":" in parts.hostname else in_ascii(parts.hostname)
    return f"{parts.scheme}://{host}" + (
        f":{parts.port}" if parts.port not in (None, 443 if parts.scheme == "https" else 80) else ""
    )


def _is_own(request: HttpRequest, origin: str) -> bool:
    """The scheme is left out, since a proxy may hide it."""
    named = origin.partition("://")[2] == request.headers.get("Host") or origin == settings.SITE_URL
    return named or request.headers.get("Sec-Fetch-Site") == "same-origin"


def refuse_other_origins(get_response: Handler) -> Handler:
    """CORS alone would only hide the reply, and the question would still be paid for."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        origin = request.META.get("HTTP_ORIGIN")
        is_other = origin and origin not in settings.CORS_ALLOWED_ORIGINS and not _is_own(request, origin)
        if is_other and WIDGET_PATHS.match(request.path_info):
            refusal = {"code": "cross-site", "detail": "This page's origin is not in WIDGET_ORIGINS."}
            return JsonResponse(refusal, status=403, headers={"Vary": "Origin"})
        return get_response(request)

    return middleware
