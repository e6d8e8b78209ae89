"""The review of a CV: the document on one side, and what it suggests on the other."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import Banner, Tool, site
from records.admin.career_forms import OfferForm
from records.admin.first_run import has_own_records
from records.admin.import_form import TO_IMPORT
from records.career_reviews import CareerReview
from records.models import Kind
from records.transfer.career.accepting import offers_of, outdated
from records.transfer.importing import accept_review
from records.transfer.store.retire_demo import demo_records

TITLE = _("Review your CV")


def _groups(forms: list[OfferForm]) -> list[dict[str, Any]]:
    kinds = sorted({form.kind for form in forms}, key=Kind.values.index)
    return [
        {
            "kind": kind,
            "label": _("Not understood") if kind == Kind.PAGE else capfirst(Kind(kind).label),
            "forms": [form for form in forms if form.kind == kind],
        }
        for kind in kinds
    ]


def _elsewhere(request: HttpRequest, message: object) -> HttpResponse:
    messages.info(request, str(message))
    return redirect("admin:first_answers" if has_own_records() else "admin:first_run")


def _accept(request: HttpRequest, review: CareerReview, forms: list[OfferForm]) -> HttpResponse:
    if not (report := accept_review(review, [form.offer for form in forms], request.user)):
        return redirect(review)  # someone else was quicker, and that page says what became of it
    for warning in dict.fromkeys(report.warnings):
        messages.warning(request, str(warning))
    return _elsewhere(request, " ".join(report.summary()))


def career_review(request: HttpRequest, key: int) -> HttpResponse:
    if not (review := CareerReview.objects.filter(pk=key, reading__isnull=False).first()):
        return _elsewhere(request, _("This review is finished."))
    if request.method == "POST" and request.POST.get("digest") != review.digest:
        messages.warning(request, _("A newer document came while you were reviewing. Nothing was accepted."))
        return redirect(review)
    if "discard" in request.POST:
        CareerReview.objects.filter(pk=key, digest=review.digest).update(reading=None)
        return _elsewhere(request, _("Nothing was imported."))
    offers = offers_of(review)
    forms = [OfferForm(offer, number, request.POST or None) for number, offer in enumerate(offers)]
    has_errors = any(form.errors for form in forms)
    if request.method == "POST" and not has_errors:
        return _accept(request, review, forms)
    context = {"review": review, "groups": _groups(forms), "outdated": outdated(review, offers)}
    context |= {"has_errors": has_errors, "has_demo": demo_records().exists()}
    return site.page(request, "transfer/career.html", TITLE, **context)


def waiting_banner(request: HttpRequest) -> Banner | None:
    page = request.resolver_match.url_name if request.resolver_match else ""
    if page != "index" or not request.user.has_perms(TO_IMPORT):
        return None
    if not (review := CareerReview.objects.filter(reading__isnull=False).only("pk").first()):
        return None
    return Banner("warning", str(_("Suggested CV entries wait for your review.")), review.get_absolute_url())


site.tools.append(Tool("records", "career_review", TITLE, TO_IMPORT, career_review, "career/<int:key>/", listed=False))
site.banners.append(waiting_banner)
