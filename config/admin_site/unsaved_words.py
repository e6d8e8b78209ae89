"""When a save never reaches its form, what was typed comes back, with the reason and a way to send it again."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from config.admin_site.merging import OPENED, Gone, read_note
from config.admin_site.site import site


def _from_our_form(request: HttpRequest) -> bool:
    """Another site's request gets no page, because the page has a button that would send it."""
    match, origin = request.resolver_match, request.headers.get("Origin")
    if request.method != "POST" or not match or match.app_name != "admin" or OPENED not in request.POST:
        return False
    return not origin or origin in settings.CSRF_TRUSTED_ORIGINS or urlsplit(origin).netloc == request.get_host()


def _words(request: HttpRequest) -> list[tuple[str, str]]:
    notes = [read_note(signed) for name, signed in request.POST.items() if name.rpartition("-")[2] == OPENED]  # type: ignore[arg-type]
    words = []
    for field, label in (pair for note in notes for pair in note.labels.items()):
        # One field may have several inputs, whose names begin with its own.
        sent = (values for name, values in request.POST.lists() if f"{name}_".startswith(f"{field}_"))
        words.append((label, "\n".join(value for values in sent for value in values if value)))
    return [(label, text) for label, text in words if text]


def _page(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name != "csrfmiddlewaretoken"]
    context = {"reason": reason, "words": _words(request), "sent": sent}
    response = site.page(request, "unsaved.html", _("Nothing was saved"), **context)
    response.status_code = status
    response["Cache-Control"] = "no-store"
    return response.render()


class UnsavedWords(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return _page(request, str(exception), 409) if isinstance(exception, Gone) else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        to_sign_in = response.status_code == 302 and response["Location"].startswith(reverse("admin:login"))
        if not ((to_sign_in or response.status_code in (403, 404)) and _from_our_form(request)):
            return response
        if not site.has_permission(request):
            return _page(request, _("Your sign-in expired while the form was open."), 403)
        if response.status_code == 404:
            return _page(request, _("It was deleted after you opened it."), 409)
        return _page(
            request, _("You signed in again after you opened the form, or may no longer make this change."), 403
        )
