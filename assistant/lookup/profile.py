"""Courtesies, how to get in touch, and who the owner is."""

from dataclasses import replace

from assistant.lookup.catalogue import Catalogue
from assistant.lookup.replies import Link, Notice, Quotation, Reply, fact, opening, whole
from assistant.questions.request import Request
from records.languages import language
from records.models import Kind

_HIGHLIGHTED_JOBS = 3


def courtesy(request: Request) -> Reply:
    return Reply("courtesy", (Notice(f"courtesy-{request.intent}"),), fixed=True)


def _profiles(records: Catalogue, lang: str) -> list[Link]:
    if not (profile := records.profile(lang)):
        return []
    listed = [(link.get("network", ""), link.get("url", "")) for link in profile.record.links]
    addresses = [(name, url) for name, url in (*listed, ("", profile.record.url)) if url.startswith("http")]
    return [Link(name or url.split("/")[2], url) for name, url in addresses]


def _cv_address(records: Catalogue, lang: str) -> str:
    """A site that stays where it is may have a CV page of its own."""
    own = (entry.text(lang).origin for entry in records.of([Kind.PAGE], lang) if entry.record.slug in ("cv", "resume"))
    return next(filter(None, own), f"/{lang}/cv/")


def contact(request: Request, records: Catalogue, lang: str) -> Reply:
    pages, profile = language(lang).table("site"), records.profile(lang)
    form, profiles = Link(pages["contact"], f"/{lang}/contact/"), _profiles(records, lang)
    email = profile.record.email if profile else ""
    if request.intent == "cv":
        pdf = [Link(pages["download_cv"], profile.record.file.url)] if profile and profile.record.file else []
        said = replace(fact("cv", lang), links=(Link(pages["cv"], _cv_address(records, lang)), *pdf))
    elif request.intent == "link" and profile and profiles:
        said = replace(fact("links", lang, [profile]), links=tuple(profiles))
    elif profile and email:
        said = replace(
            fact("email", lang, [profile], email=email), links=(Link(email, f"mailto:{email}"), form, *profiles)
        )
    else:
        said = replace(fact("form", lang), links=(form, *profiles))
    return Reply("contact", (said,), fixed=True)


def about(request: Request, records: Catalogue, lang: str) -> Reply | None:
    profile, jobs = records.profile(lang), records.of([Kind.WORK], lang)
    if request.intent == "spoken":
        spoken = [opening(entry, lang) for entry in records.of([Kind.LANGUAGE], lang)]
        return Reply("languages", tuple(spoken)) if spoken else None
    if not profile:
        return None
    if request.intent == "based":
        text = profile.having("location", lang)
        if not text:
            return None
        return Reply("about", (fact("based", lang, [profile], name=profile.title(lang), place=text.location),))
    shown: list[Quotation] = [opening(profile, lang)]
    if request.intent == "who":
        return Reply("about", (*shown, *(opening(job, lang) for job in jobs if job.record.current)))
    shown += [whole(job.card(lang)[0]) for job in jobs[:_HIGHLIGHTED_JOBS]]
    return Reply("about", (*shown, *(opening(award, lang) for award in records.of([Kind.AWARD], lang)[:1])))
