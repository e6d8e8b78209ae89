"""A request gives its database connection back as soon as its view has returned, not once a slow client has read it.

This is the last of MIDDLEWARE, and synchronous on purpose. Django then runs all that stands before it in one call to
the request's thread. Otherwise each middleware crosses to that thread twice, which costs more than a cached page does.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from config.postgres.schema_and_locks import release

Handler = Callable[[HttpRequest], HttpResponseBase]


def release_after_view(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            return get_response(request)
        finally:
            release()

    return middleware
