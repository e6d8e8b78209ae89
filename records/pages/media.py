"""Uploads. They come from the site's own origin, so none may run as a page."""

from bisect import bisect_left
from collections.abc import Hashable
from mimetypes import guess_type
from pathlib import Path

import regex
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.encoding import filepath_to_uri
from django.views.decorators.http import require_safe

from config.web.sent_files import send_file
from records.models import Look, MenuItem, Translation
from records.revision import revision
from records.revision_cache import per_revision
from records.text.markdown_plain import visible

LONGEST_ADDRESS = 2000  # characters after MEDIA_URL; a picture's name has at most 500 bytes, and each may be escaped
_SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
# A browser's viewer gives a PDF no access to the site, and refuses to show a sandboxed one.
_FOR_PDF = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'"


@per_revision()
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


def _exists(file: Path) -> bool:
    try:
        return file.is_file()
    except OSError:  # a name too long for the file system
        return False


def _headers(path: str, hidden: bool) -> dict[str, str]:
    kind = guess_type(path)[0] or "application/octet-stream"
    # A browser asks each time, or a retraction would not reach it.
    headers = {"Content-Type": kind, "Cache-Control": "private, no-cache" if hidden else "no-cache"}
    headers |= {"Content-Security-Policy": _FOR_PDF if kind == "application/pdf" else _SANDBOX}
    if not kind.startswith(("image/", "audio/", "video/", "application/pdf")):
        headers["Content-Disposition"] = "attachment"
    return headers | {"X-Content-Type-Options": "nosniff"}


@require_safe
def upload(request: HttpRequest, path: str) -> HttpResponseBase:
    # One spelling a file, so that no other spelling gets round the check for drafts.
    if "\0" in path or "\\" in path or {"", ".", ".."} & set(path.split("/")):
        raise Http404
    hidden, root = not used_in_public(path), Path(settings.MEDIA_ROOT)
    if (hidden and not request.user.is_staff) or not _exists(root / path):
        raise Http404
    return send_file(request, root, path, _headers(path, hidden))
