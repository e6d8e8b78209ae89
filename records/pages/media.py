"""Uploads. They come from the site's own origin, so none may run as a page."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable
from contextlib import closing
from typing import cast

import regex
from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.encoding import filepath_to_uri
from django.views.decorators.http import require_safe
from django.views.static import serve

from config.postgres.built_once import built_once
from records.models import Look, MenuItem, Translation
from records.revision import revision
from records.text.markdown_plain import visible

LONGEST_ADDRESS = 2000  # characters after MEDIA_URL; a picture's name has at most 500 bytes, and each may be escaped


@built_once  # a page's pictures are asked for together
def _public_uses(at: Hashable) -> tuple[frozenset[str], list[str]]:
    """The names of covers and linked files, and in sorted order what follows each mention of MEDIA_URL in a body.

    `at` is the site's revision. A mention inside a comment is not public.
    """
    texts, prefix = Translation.objects.reachable(), settings.MEDIA_URL
    named: set[str] = set()
    for image, file, url, links in texts.values_list("record__image", "record__file", "record__url", "record__links"):
        addresses = [url, *(str(link.get("url")) for link in links)]
        named |= {image, file, *(address.partition(prefix)[2] for address in addresses)}
    mention = regex.compile(rf"{regex.escape(prefix)}(?=(.{{1,{LONGEST_ADDRESS}}}))")
    bodies = list(texts.filter(body__contains=prefix).values_list("body", flat=True))
    for field in ("summary", "highlights"):
        bodies += map(str, texts.filter(**{f"{field}__icontains": prefix}).values_list(field, flat=True))
    look = Look.current()
    named |= {look.logo.name, *(item.target.partition(prefix)[2] for item in MenuItem.objects.filter(hidden=False))}
    bodies.append(look.stylesheet)
    return frozenset(named), sorted({rest for body in bodies for rest in mention.findall(visible(body, blank=""))})


def used_in_public(path: str) -> bool:
    """By a cover, a link or a text."""
    named, mentions = _public_uses(revision())
    for spelling in (path, filepath_to_uri(path)):
        place = bisect_left(mentions, spelling)
        if spelling in named or (place < len(mentions) and mentions[place].startswith(spelling)):
            return True
    return False


def _whole(file: FileResponse) -> HttpResponse:
    """Under ASGI, Django would read the file to its end anyway, and warn."""
    with closing(file.file_to_stream):  # type: ignore[type-var]
        return HttpResponse(b"".join(cast(Iterable[bytes], file.streaming_content)), headers=dict(file.headers))


@require_safe
def upload(request: HttpRequest, path: str) -> HttpResponseBase:
    # One spelling a file, so that no other spelling gets round the check for drafts.
    if "\0" in path or "\\" in path or {"", ".", ".."} & set(path.split("/")):
        raise Http404
    hidden = not used_in_public(path)
    if hidden and not request.user.is_staff:
        raise Http404
    try:
        found: HttpResponseBase = serve(request, path, document_root=str(settings.MEDIA_ROOT))
    except OSError:  # a name too long for the file system
        raise Http404 from None
    response = _whole(found) if isinstance(found, FileResponse) else found
    if response.get("Content-Type") == "application/pdf":
        # A browser's viewer gives a PDF no access to the site, and refuses to show a sandboxed one.
        response["Content-Security-Policy"] = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'"
    else:
        if not response.get("Content-Type", "image/").startswith(("image/", "audio/", "video/")):
            response["Content-Disposition"] = "attachment"
        response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response["X-Content-Type-Options"] = "nosniff"
    response["Cache-Control"] = "private, no-cache" if hidden else "max-age=3600"
    return response
