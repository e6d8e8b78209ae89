"""Error pages, in the language of the address or else of the browser."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from records.contact.views import contact, returned_unsent
from records.languages import languages
from records.pages.interface_text import preferred_language, wording
from records.pages.layout import PublicSite, render_page
from records.presentation.redirects import redirect_for
from records.text.dates import format_wait
from records.text.words import storable

NEVER_SHOWN_AGAIN = ("password", "csrf")  # parts of a field's name


def _language(request: HttpRequest) -> str:
    first = request.path.lstrip("/").partition("/")[0]
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)  # in the admin
    in_admin = (found.code for found in languages().values() if found.django == chosen)
    return first if first in languages() else next(in_admin, None) or preferred_language(request)


def _plain_page(request: HttpRequest, status: int, title: str, note: str, **context: Any) -> HttpResponse:
    """It reads nothing from the database, which may be what failed. `title` and `note` are keys of the `site` table."""
    lang = _language(request)
    words = wording(lang)["site"]
    context |= {"lang": lang, "t": wording(lang), "status": status, "title": words[title]}
    page = render_to_string("site/mishap.html", context | {"note": words[note].format(**context)})
    response = HttpResponse(page, status=status)
    add_never_cache_headers(response)
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_page(request, 400, "unsent", "unreadable_note")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_page(request, 403, "forbidden", "forbidden_note", typed=_typed(request))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.method in ("GET", "HEAD") and (target := redirect_for(request.path)):
        return HttpResponsePermanentRedirect(target)
    return render_page(request, PublicSite.load(_language(request)), "site/404.html", {}, status=404)


def too_large(request: HttpRequest) -> HttpResponse:
    return _plain_page(request, 413, "unsent", "too_large_note")


def server_error(request: HttpRequest) -> HttpResponse:
    return _plain_page(request, 500, "broken", "broken_note", typed=_typed(request))


def _typed(request: HttpRequest) -> list[tuple[str, str]]:
    fields = ((name, storable(str(text))) for name, text in request.POST.items())
    return [(name, text) for name, text in fields if text and not any(part in name for part in NEVER_SHOWN_AGAIN)]


def unverified_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A form came without its CSRF cookie, or with a stale one. Nothing is done, and its words go back."""
    if request.resolver_match and request.resolver_match.func is contact:
        return returned_unsent(request, _language(request))
    return _plain_page(request, 403, "unsent", "cookie_note", typed=_typed(request))


def locked_out(request: HttpRequest, response: HttpResponse | None = None, credentials: object = None) -> HttpResponse:
    """Each attempt during a lockout starts the wait again, so what remains is always the whole of it."""
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    page = _plain_page(request, 429, "locked", "locked_note", when=format_wait(seconds, _language(request)))
    page["Retry-After"] = seconds
    return page
