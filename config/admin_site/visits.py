"""Back shows a form anew, and the browser may then put the old page's values into it without telling anyone.

The one thing that every browser keeps with those values is the address. So each visit to a form has an address of its
own, and we remember what was shown there. A field that has since changed is in doubt, and a value sent for it clashes.
"""

from datetime import timedelta
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext as _

from config.models import FormVisit, SavedForm

VISIT = "visit"  # in the query string
REMEMBERED = timedelta(days=30)
_IN_DOUBT = ""  # in place of a hash


def take_from_address(request: HttpRequest) -> str:
    """The view must not see it, or Django would pass it on to "Save and add another"."""
    query = request.GET.copy()
    if ids := query.pop(VISIT, []):
        request.GET, request.META["QUERY_STRING"] = query, query.urlencode()  # type: ignore[assignment]
    return ids[-1] if ids else ""


def _begin(request: HttpRequest, address: str, shown: dict[str, str]) -> HttpResponse:
    FormVisit.objects.filter(time__lt=timezone.now() - REMEMBERED).delete()
    username, linked = request.user.get_username(), "Referer" in request.headers
    visit = FormVisit.objects.create(id=get_random_string(12), username=username, linked=linked, shown=shown)
    return redirect(f"{address}{'&' if '?' in address else '?'}{urlencode({VISIT: visit.pk})}")


def arrive(request: HttpRequest, named: str) -> HttpResponse | None:
    """Sends a browser to a new visit's address, unless it has returned to a page that may hold unsaved words."""
    if "text/html" not in request.headers.get("Accept", ""):
        return None  # only a browser fills a form in again
    visit = FormVisit.objects.filter(pk=named, username=request.user.get_username()).first()
    # Back and Reload repeat the referrer. A bookmark has none, and brings no old values.
    if not visit or (visit.linked and visit.showings and "Referer" not in request.headers):
        return _begin(request, request.get_full_path(), {})
    saved = SavedForm.objects.filter(visit=visit.pk).order_by("time").last()
    if saved and visit.showings == 1:  # its only page was saved, so the browser holds nothing worth keeping
        visit.delete()
        if saved.added:
            messages.info(request, _("You have already added this. Here it is as it now stands."))
        # A browser should drop its values at a redirect. In case one does not, the new visit knows them.
        return _begin(request, saved.added or request.get_full_path(), visit.shown)
    FormVisit.objects.filter(pk=visit.pk).update(showings=F("showings") + 1)
    request.form_visit = visit  # type: ignore[attr-defined]
    return None


def current(request: HttpRequest) -> FormVisit | None:
    """The visit whose page this request fetches. Its `showings` are the earlier ones."""
    return getattr(request, "form_visit", None)


def _hashes(values: dict[str, str]) -> dict[str, str]:
    return {name: salted_hmac(VISIT, value).hexdigest()[:16] for name, value in values.items()}


def show(visit: FormVisit, values: dict[str, str]) -> set[str]:
    """Remembers what inputs show. Returns those into which the browser may put a value from another state."""
    saved = SavedForm.objects.filter(visit=visit.pk).changed_fields()
    for name, now in _hashes(values).items():
        before = visit.shown.get(name, _IN_DOUBT if visit.showings else now)
        visit.shown[name] = now if before == now and name not in saved else _IN_DOUBT
    FormVisit.objects.filter(pk=visit.pk).update(shown=visit.shown)
    return {name for name in values if visit.shown[name] == _IN_DOUBT}


def remember_saved(named: str, values: dict[str, str]) -> None:
    if visit := FormVisit.objects.filter(pk=named).first():
        visit.shown |= _hashes(values)
        visit.save(update_fields=["shown"])
