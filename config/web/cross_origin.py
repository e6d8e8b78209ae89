"""Other sites' pages may use the chat only if WIDGET_ORIGINS names them, and never with a cookie."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.cache import patch_vary_headers

Handler = Callable[[HttpRequest], HttpResponseBase]
_WIDGET_PATHS = re.compile(r"/api/(?:chat|feedback)|/[\w-]+/widget\.json")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Content-Type",
    "Access-Control-Max-Age": "7200",
}


def origin_of(address: str) -> str:
    """As a browser spells it. Raises ValueError."""
    parts = urlsplit(address.strip().lower())
    if parts.scheme not in ("http", "https") or not parts.hostname or "*" in parts.netloc or parts.username:
        raise ValueError(address)
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
    return f"{parts.scheme}://{host}" + (
        f":{parts.port}" if parts.port not in (None, 443 if parts.scheme == "https" else 80) else ""
    )


def _is_own(request: HttpRequest, origin: str) -> bool:
    """The scheme is left out, since a proxy may hide it."""
    named = origin.partition("://")[2] == request.headers.get("Host") or origin == settings.SITE_URL
    return named or request.headers.get("Sec-Fetch-Site") == "same-origin"


def allow_widgets(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _WIDGET_PATHS.fullmatch(request.path_info):
            return get_response(request)
        origin = request.headers.get("Origin", "")
        response: HttpResponseBase
        if origin in settings.WIDGET_ORIGINS:
            response = (
                HttpResponse(status=204, headers=_PREFLIGHT) if request.method == "OPTIONS" else get_response(request)
            )
            response["Access-Control-Allow-Origin"] = origin
            response["Access-Control-Expose-Headers"] = "X-Conversation, Retry-After"
        elif origin and not _is_own(request, origin):
            response = JsonResponse(
                {"code": "cross-site", "detail": "This page's origin is not in WIDGET_ORIGINS."}, status=403
            )
        else:
            response = get_response(request)
        patch_vary_headers(response, ["Origin"])
        return response

    return middleware
