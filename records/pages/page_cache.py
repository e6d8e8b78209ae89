"""A `@public_page()` is made once for each address and each revision of the site, and then served to everyone.

Every request reads the revision from PostgreSQL first, so an edit holds from its commit, in every process.

Only these pages are compressed. One that holds a secret beside words from the request, as the admin and the forms do,
would give the secret away by its compressed length (BREACH), and compression would hold an event stream back.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.urls import is_valid_path
from django.utils import translation
from django.utils.cache import get_conditional_response, set_response_etag
from django.utils.http import urlencode
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from servestatic.utils import parse_accept_encoding

from config.postgres.schema_and_locks import release
from records.languages import FALLBACK, language
from records.pages.previews import PREVIEW, previewing
from records.pages.shared_parts import sharing
from records.revision import SharedReading, revision
from records.revision_cache import RevisionCache

View = Callable[..., HttpResponse]
Handler = Callable[[HttpRequest], HttpResponseBase]
MADE_AT_ONCE = 3  # more would only share the same core, and take the database's connections from everything else
OVERHEAD = 4096  # bytes for a page's headers and key
_making = threading.Semaphore(MADE_AT_ONCE)
_present_revision = SharedReading()


@dataclass(frozen=True)
class _Page:
    content: bytes
    headers: dict[str, str]


_pages = RevisionCache[_Page](most=32 * 2**20, revisions=1, size=lambda page: len(page.content) + OVERHEAD)


class _Address(HttpRequest):
    """All that the view is told of a request. With no cookie, user or header, it cannot make one person's page."""

    def __init__(self, request: HttpRequest, parameters: tuple[str, ...]) -> None:
        super().__init__()
        query = _query(request, parameters)
        self.method, self.path, self.path_info = "GET", request.path, request.path_info
        self.GET, self.META = QueryDict(query), {"HTTP_HOST": request.get_host(), "QUERY_STRING": query}
        self.META |= {"HTTP_ACCEPT_ENCODING": "gzip"} if _takes_gzip(request) else {}
        self._original_scheme = request.scheme

    @property
    def scheme(self) -> str | None:
        return self._original_scheme


def _query(request: HttpRequest, parameters: tuple[str, ...]) -> str:
    if not request.META.get("QUERY_STRING"):
        return ""
    return urlencode({name: request.GET[name] for name in parameters if name in request.GET})


def _takes_gzip(request: HttpRequest) -> bool:
    return "gzip" in parse_accept_encoding(request.META.get("HTTP_ACCEPT_ENCODING", ""))


def public_page(*parameters: str) -> Callable[[View], View]:
    """For a view that shows only what the revision follows. `parameters` are all that it reads of the query string.

    Only a 200 is kept, and never a preview. A page with a CSRF token cannot be one of these.
    """

    def decorate(view: View) -> View:
        @gzip_page
        def shown(address: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            with translation.override(spoken := language(kwargs.get("lang", FALLBACK)).django):
                response = view(address, *args, **kwargs)
            if response.status_code == 200:
                response.setdefault("Cache-Control", "no-cache")  # or a retraction would not reach a browser
                response.setdefault("Content-Language", spoken)
                set_response_etag(response)  # by the content, so an edit elsewhere on the site does not change it
            return response

        @require_safe
        @wraps(view)
        def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if previewing.get():
                return view(request, *args, **kwargs)
            with sharing(request.META.get("vouchfolio.revision") or revision()):
                response = shown(_Address(request, parameters), *args, **kwargs)
            request.META["vouchfolio.public"] = response.status_code == 200
            return response

        page.public_parameters = parameters  # type: ignore[attr-defined]
        return page

    return decorate


@lru_cache(maxsize=1024)
def _public_parameters(path: str) -> tuple[str, ...] | None:
    match = is_valid_path(path)
    return getattr(match.func, "public_parameters", None) if match else None


class _NotKept(Exception):
    """Its argument is a response for one request alone."""


def _made(request: HttpRequest, at: Hashable, get_response: Handler) -> _Page:
    request.META["vouchfolio.revision"] = at
    with _making:
        response = get_response(request)
    if not (request.META.get("vouchfolio.public") and isinstance(response, HttpResponse)) or response.cookies:
        raise _NotKept(response)
    return _Page(response.content, dict(response.items()))


def serve_kept_pages(get_response: Handler) -> Handler:
    """It stands before most other middleware, as Django's own page cache does, and keeps the headers that they add."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        parameters = _public_parameters(request.path_info) if request.method in ("GET", "HEAD") else None
        if parameters is None or settings.DEBUG or PREVIEW in request.GET:  # with DEBUG, an edit shows at once
            return get_response(request)
        key = (request.scheme, request.get_host(), request.path, _query(request, parameters), _takes_gzip(request))
        try:
            at = _present_revision()
            page = _pages.get(at, key, lambda: _made(request, at, get_response))
        except _NotKept as unkept:
            own: HttpResponseBase = unkept.args[0]
            return own
        finally:
            release()  # an error page may have read the site
        response = HttpResponse(page.content, headers=page.headers)
        return get_conditional_response(request, etag=response["ETag"], response=response) or response

    return middleware
