"""`/<lang>/cv.pdf`. It is no `@public_page`, since its wait for the typesetter would hold up other pages."""

import hashlib
import json
import logging
import subprocess
import threading
from collections.abc import Hashable

from cachetools import TTLCache
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from config import processes
from config.postgres.schema_and_locks import release
from config.services.download import FONTS
from records.cv_pdf.contents import contents
from records.pages.error_pages import server_error
from records.pages.layout import PublicSite
from records.revision import revision
from records.revision_cache import RevisionCache, per_revision

logger = logging.getLogger(__name__)
MOST_SECONDS = 30
RETRY_SECONDS = 60
# By what they say and under no revision, so that they outlast edits to the rest of the site.
_files = RevisionCache[bytes](most=8 * 2**20, size=len)
_failed: TTLCache[str, bool] = TTLCache(64, RETRY_SECONDS)
_typesetter = threading.Lock()


class _NotMade(Exception):
    pass


@per_revision(revisions=1)
def _public_cv(at: Hashable, lang: str) -> tuple[str, bytes] | None:
    """Its title and its data."""
    site = PublicSite.load(lang)
    data = contents(site) if site.has_cv else None
    return (data["title"], json.dumps(data, ensure_ascii=False).encode()) if data else None


def _typeset(data: bytes, digest: str) -> bytes:
    """In a process of its own, which takes the typesetter's memory with it."""
    release()
    with _typesetter:
        if digest in _failed:
            raise _NotMade
        command, env = processes.python("records.cv_pdf.typesetting", str(FONTS.folder())), processes.environment()
        try:
            return subprocess.run(
                command, input=data, env=env, capture_output=True, timeout=MOST_SECONDS, check=True
            ).stdout
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            logger.error("The CV was not typeset. %s %s", error, (error.stderr or b"")[-1000:].decode(errors="replace"))
            _failed[digest] = True
            raise _NotMade from error


@require_safe
def cv_pdf(request: HttpRequest, lang: str) -> HttpResponseBase:
    if not (FONTS.folder() and (found := _public_cv(revision(), lang))):
        raise Http404
    title, data = found
    digest = hashlib.sha256(data).hexdigest()
    try:
        file = _files.get(None, digest, lambda: _typeset(data, digest))
    except _NotMade:
        return server_error(request)
    name = "".join(letter if letter.isprintable() or letter == "\u200c" else " " for letter in title)
    headers = {
        "Content-Disposition": content_disposition_header(True, f"{name}.pdf"),
        "Content-Language": lang,
        "Cache-Control": "no-cache",  # or a retraction would not reach a browser
        "ETag": f'"{hashlib.sha256(file).hexdigest()[:32]}"',
        "X-Robots-Tag": "noindex",  # the page is the one to find
    }
    response = HttpResponse(file, "application/pdf", headers=headers)
    return get_conditional_response(request, etag=response["ETag"], response=response) or response
