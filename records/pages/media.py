"""Uploads. They come from the site's own origin, so none may run as a page."""

from collections.abc import Iterable
from contextlib import closing
from typing import cast

from django.conf import settings
from django.db.models import Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.encoding import filepath_to_uri
from django.views.decorators.http import require_safe
from django.views.static import serve

from records.models import Translation


def _only_in_drafts(path: str) -> bool:
    used = Q(record__image=path) | Q(body__contains=path) | Q(body__contains=filepath_to_uri(path))
    texts = Translation.objects.filter(used)
    return not texts.public().exists() and texts.exists()


def _whole(file: FileResponse) -> HttpResponse:
    """Under ASGI, Django would read the file to its end anyway, and warn."""
    with closing(file.file_to_stream):  # type: ignore[type-var]
        return HttpResponse(b"".join(cast(Iterable[bytes], file.streaming_content)), headers=dict(file.headers))


@require_safe
def upload(request: HttpRequest, path: str) -> HttpResponseBase:
    # One spelling a file, so that no other spelling gets round the check for drafts.
    if "\0" in path or "\\" in path or {"", ".", ".."} & set(path.split("/")):
        raise Http404
    hidden = _only_in_drafts(path)
    if hidden and not request.user.is_staff:
        raise Http404
    try:
        found: HttpResponseBase = serve(request, path, document_root=str(settings.MEDIA_ROOT))
    except OSError:  # a name too long for the file system
        raise Http404 from None
    response = _whole(found) if isinstance(found, FileResponse) else found
    if not response.get("Content-Type", "image/").startswith(("image/", "audio/", "video/")):
        response["Content-Disposition"] = "attachment"
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response["X-Content-Type-Options"] = "nosniff"
    response["Cache-Control"] = "private, no-cache" if hidden else "max-age=3600"
    return response
