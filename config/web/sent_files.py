"""A view decides who may have a file. Sending it, in ranges and at the reader's pace, holds no thread of Django's."""

from pathlib import Path

from asgiref.sync import async_to_sync
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.encoding import filepath_to_uri
from servestatic.middleware import ServeStaticMiddleware
from servestatic.responders import StaticFile

BEHIND_CADDY = "vouchfolio.behind_caddy"  # config/wsgi.py sets it in each request
HANDED_OVER = "X-Accel-Redirect"


def send_file(request: HttpRequest, root: Path, name: str, headers: dict[str, str]) -> HttpResponseBase:
    """Caddy knows only MEDIA_ROOT as a root. A 304 repeats the headers, since a cache applies its own to the file."""
    if request.META.get(BEHIND_CADDY):
        return HttpResponse(headers=headers | {HANDED_OVER: f"/{filepath_to_uri(name)}"})
    file = StaticFile(str(root / name), [("Accept-Ranges", "bytes")])
    if isinstance(request, ASGIRequest):  # there Django would read a plain file whole before sending any of it
        response = async_to_sync(ServeStaticMiddleware.aserve)(file, request)
    else:
        found = file.get_response(request.method or "GET", request.META)
        response = FileResponse(found.file or (), status=found.status)
        headers = {key: value for key, value in found.headers if value} | headers
    for key, value in headers.items():
        response[key] = value
    return response
