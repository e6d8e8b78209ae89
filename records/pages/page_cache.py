"""`@public_page()` makes a view once for each address and each revision of the site, and serves that to everyone.

Every request reads the revision from PostgreSQL first, so an edit holds from its commit, in every process.
"""

import threading
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from weakref import WeakValueDictionary

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import translation
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from config.postgres.schema_and_locks import release
from config.web import shelves
from config.web.packed import Packed, pack, respond
from records.languages import FALLBACK, language
from records.pages.previews import previewing
from records.pages.shared_parts import sharing
from records.revision import revision

View = Callable[..., HttpResponse]
MADE_AT_ONCE = 3  # more would only share the same core, and take the database's connections from everything else
_making = threading.Semaphore(MADE_AT_ONCE)
_locks: WeakValueDictionary[str, Any] = WeakValueDictionary()  # one for each page that is being made


class _Address(HttpRequest):
    """All that the view is told of a request. With no cookie, user or header, it cannot make one person's page."""

    def __init__(self, request: HttpRequest, parameters: Iterable[str]) -> None:
        super().__init__()
        query = urlencode({name: request.GET[name] for name in parameters if name in request.GET})
        self.method, self.path, self.path_info = "GET", request.path, request.path_info
        self.GET, self.META = QueryDict(query), {"HTTP_HOST": request.get_host(), "QUERY_STRING": query}
        self._original_scheme = request.scheme

    @property
    def scheme(self) -> str | None:
        return self._original_scheme


def _made_once(key: str, make: Callable[[], HttpResponse]) -> Packed | HttpResponse:
    """A crowd that wants one page waits for the first of them to make it, and holds no connection meanwhile."""
    release()
    with _locks.setdefault(key, threading.Lock()):
        if page := shelves.kept(key):
            return page
        with _making:
            try:
                response = make()
            finally:
                release()
        if response.status_code != 200:
            return response
        response.setdefault("Cache-Control", "no-cache")  # a browser asks each time, or a retraction would not reach it
        page = pack(response.content, dict(response.items()))
        shelves.keep(key, page, len(page.compressed))
        return page


def public_page(*parameters: str) -> Callable[[View], View]:
    """For a view that shows only what the revision follows. `parameters` are all that it reads of the query string.

    Only a 200 is kept, and never a preview. A page with a form that posts cannot be one of these.
    """

    def decorate(view: View) -> View:
        @require_safe
        @wraps(view)
        def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if previewing.get():
                return view(request, *args, **kwargs)
            address = _Address(request, parameters)
            at = revision()

            def make() -> HttpResponse:
                with sharing(at), translation.override(language(kwargs.get("lang", FALLBACK)).django):
                    return view(address, *args, **kwargs)

            place = (address.scheme, address.get_host(), address.get_full_path())
            key = shelves.key_of(at, view.__module__, view.__qualname__, place, args, kwargs)
            found = shelves.kept(key) or _made_once(key, make)
            return respond(request, found) if isinstance(found, Packed) else found

        return page

    return decorate
