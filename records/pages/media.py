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
from records.text.markdown_plain import visible


def _used_in_public(path: str) -> bool:
    """By a cover, a link or a text. A mention inside a comment is not public."""
    addresses = {settings.MEDIA_URL + spelling for spelling in (path, filepath_to_uri(path))}
    texts = Translation.objects.public()
    linked, mentioned = Q(record__image=path), Q()
    for address in addresses:
        linked |= Q(record__url__endswith=address) | Q(record__links__icontains=f'{address}"')
        mentioned |= Q(body__contains=address)
    bodies = texts.filter(mentioned).values_list("body", flat=True)
    return texts.filter(linked).exists() or any(address in visible(body) for body in bodies for address in addresses)


def _whole(file: FileResponse) -> HttpResponse:
    """Under ASGI, Django would read the file to its end anyway, and warn."""
    with closing(file.file_to_stream):  # type: ignore[type-var]
        return HttpResponse(b"".join(cast(Iterable[bytes], file.streaming_content)), headers=dict(file.headers))


@require_safe
def upload(request: HttpRequest, path: str) -> HttpResponseBase:
    # One spelling a file, so that no other spelling gets round the check for drafts.
    if "\0" in path or "\\" in path or {"", ".", ".."} & set(path.split("/")):
        raise Http404
    hidden = not _used_in_public(path)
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
