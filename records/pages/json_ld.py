"""schema.org descriptions of the pages, for JSON-LD."""

from typing import Any

from django.http import HttpRequest

from records.citations import DOI_RESOLVER
from records.models import Kind, Translation
from records.pages.excerpts import profile_links, teaser
from records.pages.layout import PublicSite, absolute
from records.presentation.own_lists import subjects

Thing = dict[str, Any]


def _thing(kind: str, **facts: Any) -> Thing:
    return {"@type": kind, **{name: value for name, value in facts.items() if value}}


def _image(request: HttpRequest, text: Translation) -> str:
    return absolute(request, text.record.image.url) if text.record.image else ""


def _person(request: HttpRequest, site: PublicSite, **facts: Any) -> Thing | None:
    if not site.profile:
        return None
    return _thing("Person", name=site.name, url=absolute(request, f"/{site.lang}/"), **facts)


def profile_page(request: HttpRequest, site: PublicSite, entries: list[Translation]) -> Thing | None:
    if not (profile := site.profile):
        return None
    places = [text for text in entries if text.organisation]
    jobs = [text for text in places if text.record.kind == Kind.WORK and text.record.current]
    schools = [text for text in places if text.record.kind == Kind.EDUCATION and not text.record.current]
    person = _person(
        request,
        site,
        jobTitle=profile.subtitle,
        description=teaser(profile),
        image=_image(request, profile),
        sameAs=[url for _, url in profile_links(profile.record) if url.startswith("http")],
        worksFor=[_thing("Organization", name=text.organisation) for text in jobs],
        alumniOf=[_thing("EducationalOrganization", name=text.organisation) for text in schools],
    )
    return _thing("ProfilePage", inLanguage=profile.lang, mainEntity=person)


def document(request: HttpRequest, site: PublicSite, text: Translation) -> Thing:
    record = text.record
    shared = {
        "description": teaser(text),
        "url": absolute(request, record.path(text.lang)),
        "image": _image(request, text),
    }
    if record.kind == Kind.SERVICE:
        return _thing("Service", name=text.heading, provider=_person(request, site), **shared)
    if record.kind == Kind.PUBLICATION:
        authors = [_thing("Person", name=name) for name in record.authors]
        doi = record.doi and DOI_RESOLVER + record.doi
        facts = {"author": authors, "datePublished": record.date, "sameAs": doi, "inLanguage": text.lang}
        return _thing("ScholarlyArticle", headline=text.heading, **facts, **shared)
    if record.kind == Kind.PAGE:
        return _thing("WebPage", name=text.heading, inLanguage=text.lang, **shared)
    return _thing(
        "BlogPosting" if record.kind == Kind.ARTICLE else "Article",
        headline=text.heading,
        author=_person(request, site),
        inLanguage=text.lang,
        datePublished=record.date,
        dateModified=text.updated.isoformat(timespec="seconds"),
        keywords=subjects(text.tags),
        **shared,
    )
