"""The home page, the CV, and the documents with their lists."""

from collections import Counter
from collections.abc import Iterable

from django.core.paginator import InvalidPage, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from config.services.download import FONTS
from records.citations import scholarly_tags
from records.languages import FALLBACK, languages
from records.models import CV_KINDS, LISTS, Kind, Translation
from records.pages import json_ld
from records.pages.document_order import find_document
from records.pages.excerpts import pdf_of
from records.pages.interface_text import preferred_language
from records.pages.layout import PublicSite, absolute, readable, render_page
from records.pages.page_cache import public_page
from records.pages.previews import previewing, reachable_texts
from records.pages.rendered_texts import rendered
from records.presentation.models import HOME_SECTIONS
from records.presentation.own_lists import subjects
from records.text.markdown_html import outline
from records.text.words import storable

PAGE_SIZE = 24
SHOWN_TAGS = 16
ON_HOME_PAGE: dict[str, int] = dict.fromkeys(LISTS, 4) | {Kind.SERVICE: 6}
JOBS_ON_HOME_PAGE = 4
# These have no dates, so they are set side by side and not on the timeline.
BRIEF_KINDS = (Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST, Kind.REFERENCE)
TAGS_SHOWN_FROM = 4  # pages; a shorter list needs no filter
Band = tuple[str, str, str, list[Translation]]  # a part of the home page: its kind, name, path and texts


@require_safe
@vary_on_headers("Accept-Language")
def choose_language(request: HttpRequest) -> HttpResponse:
    site = PublicSite.load(FALLBACK)
    return redirect(f"/{preferred_language(request, site.written_in(*Kind), site.original)}/")


@public_page()
def home(request: HttpRequest, lang: str) -> HttpResponse:
    site = PublicSite.load(lang)
    jobs = _current_first(readable(lang, Kind.WORK))
    shown: dict[str, list[Translation]] = {
        Kind.PROFILE: [site.profile] if site.profile and site.profile.body else [],
        Kind.WORK: jobs[:JOBS_ON_HOME_PAGE],
    }
    bands: list[Band] = []
    for kind in site.look.home_sections or HOME_SECTIONS:
        bands += [(kind, site.section_name(kind), "cv/", shown[kind])] if kind in shown else _list_bands(site, kind)
    context = {
        "bands": [band for band in bands if band[-1]],
        "stand_ins": _stand_ins([site.profile] if site.profile else [], lang),
        "structured": json_ld.profile_page(request, site, jobs),
    }
    return render_page(request, site, "site/home.html", context)


def _list_bands(site: PublicSite, kind: str) -> list[Band]:
    """The kind's section, and each of its own lists that the menu shows."""
    if kind not in LISTS or not site.written_in(kind):
        return []
    hidden = {item.target for item in site.items if item.hidden}
    own = (path for path, one in site.lists.items() if one.kind == kind and path not in hidden)
    return [
        (kind, site.list_name(path), path, list(site.listed(kind, path)[: ON_HOME_PAGE[kind]]))
        for path in [f"{LISTS[kind]}/", *own]
    ]


def _current_first(texts: Iterable[Translation]) -> list[Translation]:
    """A job that goes on stands above one that began later and is over."""
    return sorted(texts, key=lambda text: not (text.record.current and text.record.start))


def _stand_ins(texts: list[Translation], lang: str) -> list[str]:
    """The languages of a page's texts, unless all are the reader's."""
    used = sorted({text.lang for text in texts})
    return [] if used == [lang] else used


def cv_sections(lang: str) -> list[tuple[str, list[Translation], bool]]:
    """What the CV shows, as a page and as a PDF: each kind with its entries, and whether they are brief."""
    entries = _current_first(readable(lang, *CV_KINDS))
    sections = {kind: [text for text in entries if text.record.kind == kind] for kind in CV_KINDS}
    return [(kind, texts, kind in BRIEF_KINDS) for kind, texts in sections.items() if texts]


@public_page()
def cv(request: HttpRequest, lang: str) -> HttpResponse:
    site, sections = PublicSite.load(lang), cv_sections(lang)
    entries = [text for _kind, texts, _brief in sections for text in texts]
    context = {
        "sections": sections,
        "has_pdf": site.has_cv and not previewing.get() and FONTS.folder(),
        "stand_ins": _stand_ins([*entries, *filter(None, [site.profile])], lang),
        "structured": json_ld.profile_page(request, site, entries),
    }
    return render_page(request, site, "site/cv.html", context)


def _listing(request: HttpRequest, lang: str, kind: str, own: str = "") -> HttpResponse:
    """`own` is the path of a list of its own. A section's `?tag=` also finds what stands in those."""
    site = PublicSite.load(lang)
    texts = site.listed(kind, own)
    counts = Counter(tag for tags in texts.values_list("tags", flat=True) for tag in subjects(tags))
    tags = [tag for tag, _ in counts.most_common(SHOWN_TAGS)]
    if chosen := storable(request.GET.get("tag", "")):
        # In any language, since a page may show another translation than the reader's, with that one's tags.
        tagged = Translation.objects.public().filter(tags__contains=[chosen])
        tagged = tagged.filter(record__in=site.lists[own].records) if own else tagged.filter(record__kind=kind)
        if not tagged.exists():
            raise Http404
        texts = (texts if own else readable(lang, kind)).filter(record__in=tagged.values("record"))
        tags = list(dict.fromkeys([*tags, chosen]))
    try:
        page = Paginator(texts, PAGE_SIZE).page(request.GET.get("page") or 1)
    except InvalidPage:
        raise Http404 from None
    context = {
        "kind": kind,
        "title": site.list_name(own) if own else site.section_name(kind),
        "page": page,
        "tags": tags if chosen or page.paginator.count >= TAGS_SHOWN_FROM else [],
        "chosen": chosen,
    }
    return render_page(request, site, "site/listing.html", context)


def _moved(lang: str, kind: str, slug: str) -> HttpResponse:
    renamed = reachable_texts().documents().select_related("record")
    former = renamed.filter(record__former_slugs__kind=kind, record__former_slugs__slug=slug).first()
    if not former:
        raise Http404
    return redirect(former.record.path(lang), permanent=True)


def _document(request: HttpRequest, lang: str, kind: str, slug: str) -> HttpResponse:
    """`?text=en` keeps the reader's menus around another translation, which is how a citation opens it."""
    wanted = request.GET["text"] if request.GET.get("text") in languages() else lang
    if not (found := find_document(lang, wanted, kind, storable(slug))):
        return _moved(lang, kind, storable(slug))
    text, public = found.text, found.languages
    if text.origin and not previewing.get():
        return redirect(text.origin)  # not for good: the owner may move in yet
    site = PublicSite.load(lang)
    body, folder = rendered(text.body), site.list_of(text.record)
    context = {
        "text": text,
        "body": body,
        "outline": outline(body),
        "folder": folder and f"/{lang}/{folder}",
        "folder_name": folder and site.list_name(folder),
        "others": found.others,
        "scholarly": kind == Kind.PUBLICATION
        and scholarly_tags(text, (pdf := pdf_of(text.record)) and absolute(request, pdf)),
        "stand_ins": [] if lang in public else [text.lang],
        "canonical": not text.record.unlisted and absolute(request, text.record.path(text.lang)),
        "structured": json_ld.document(request, site, text),
    }
    written = [code for code in languages() if code in public and not text.record.unlisted]
    return render_page(request, site, "site/document.html", context, written=written)


@public_page("text", "tag", "page")
def page_or_list(request: HttpRequest, lang: str, slug: str) -> HttpResponse:
    """A free page with a list's address stands at the top of that list."""
    if own := PublicSite.load(lang).lists.get(f"{slug}/"):
        return _listing(request, lang, own.kind, f"{slug}/")
    return _document(request, lang, Kind.PAGE, slug)


listing = public_page("tag", "page")(_listing)
document = public_page("text")(_document)
