"""Error pages, in the language of the address or else of the browser."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from records.languages import languages
from records.pages.interface_text import preferred_language, wording
from records.pages.layout import PublicSite, render_page


def _language(request: HttpRequest) -> str:
    first = request.path.lstrip("/").partition("/")[0]
    return first if first in languages() else preferred_language(request)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render_page(request, PublicSite.load(_language(request)), "site/404.html", {}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    """It reads nothing from the database, which may be what failed."""
    lang = _language(request)
    return HttpResponse(render_to_string("site/500.html", {"lang": lang, "t": wording(lang)}), status=500)
