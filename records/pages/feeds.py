"""What programs read: the Atom feed, the sitemap, robots.txt, the icon and the owner's styles."""

from collections import defaultdict
from datetime import UTC, datetime, time
from typing import Any

import regex
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.cache import cache_control

from records.feed_ids import FEED_KINDS, complete_paths, first_id
from records.languages import FALLBACK
from records.models import Kind, Look, Record, Translation, appeared
from records.pages.layout import PublicSite, absolute, readable
from records.pages.page_cache import public_page
from records.presentation.stylesheet import chosen_styles
from records.text.dates import first_day

FEED_LENGTH = 30
_NOT_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _xml(template: str, context: dict[str, Any], media_type: str) -> HttpResponse:
    text = _NOT_XML.sub("", render_to_string(template, context))
    return HttpResponse(text, content_type=f"{media_type}; charset=utf-8")


def _published(text: Translation) -> datetime:
    """Atom knows only instants, so a month or a year is given as its first day. Feed readers sort by it."""
    record = text.record
    days = (first_day(date) for date in (record.date, record.end, record.start) if date)
    day = next((day for day in days if day <= timezone.localdate()), None)
    return datetime.combine(day, time(12), UTC) if day else text.publish_at or text.updated


def _id(request: HttpRequest, text: Translation) -> str:
    return absolute(request, text.feed_id) if text.feed_id.startswith("/") else text.feed_id or first_id(text)


@public_page()
def feed(request: HttpRequest, lang: str) -> HttpResponse:
    complete_paths()
    texts = readable(lang, *FEED_KINDS).filter(origin="")
    texts = texts.order_by(appeared().desc(nulls_last=True), *texts.query.order_by)[:FEED_LENGTH]
    context = {
        "site": PublicSite.load(lang),
        "home": absolute(request, f"/{lang}/"),
        "updated": max((text.updated for text in texts), default=timezone.now()),
        "entries": [
            (text, _id(request, text), absolute(request, text.record.path(text.lang)), _published(text))
            for text in texts
        ],
    }
    return _xml("site/feed.xml", context, "application/atom+xml")


@public_page()
def sitemap(request: HttpRequest) -> HttpResponse:
    """Each page is a list of its versions: (language, address, last change)."""
    site = PublicSite.load(FALLBACK)
    sections = [
        [(lang, absolute(request, f"/{lang}/{path}"), None) for lang in written]
        for path, written in site.sections().items()
        if not site.elsewhere
    ]
    documents = defaultdict(list)
    texts = Translation.objects.public().documents().filter(origin="").order_by("record_id", "lang")
    texts = texts.exclude(
        record__kind=Kind.PAGE, record__slug__in=[path.strip("/") for path in [*site.sections(), "cv/"]]
    )
    for kind, slug, lang, updated in texts.values_list("record__kind", "record__slug", "lang", "updated"):
        documents[kind, slug].append((lang, absolute(request, Record(kind=kind, slug=slug).path(lang)), updated))
    return _xml("site/sitemap.xml", {"pages": [*sections, *documents.values()]}, "application/xml")


@public_page()
def robots(request: HttpRequest) -> HttpResponse:
    rules = [f"Disallow: {path}" for path in ("/admin/", "/api/", "/*/search/?", "/*/ask/?")]
    lines = ["User-agent: *", *rules, "", f"Sitemap: {absolute(request, '/sitemap.xml')}", ""]
    return HttpResponse("\n".join(lines), content_type="text/plain; charset=utf-8")


@public_page()
@cache_control(max_age=3600)
def icon(request: HttpRequest, lang: str) -> HttpResponse:
    """The first letter of the owner's name."""
    initial = regex.search(r"(?=\w)\X", PublicSite.load(lang).name)
    return _xml("site/icon.svg", {"initial": initial[0] if initial else ""}, "image/svg+xml")


@public_page()
def look(request: HttpRequest) -> HttpResponse:
    chosen = Look.current()
    return HttpResponse(f"{chosen_styles(chosen)}\n{chosen.stylesheet}\n", content_type="text/css; charset=utf-8")
