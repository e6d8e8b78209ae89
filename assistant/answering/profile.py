"""Courtesies, how to get in touch, and who the owner is."""

from dataclasses import replace

from assistant.answering import details
from assistant.answering.candidates import Scene
from assistant.answering.catalogue import Catalogue
from assistant.answering.from_prose import address_sentence
from assistant.answering.replies import Link, Notice, Quotation, Reply, fact, opening, whole
from records.languages import language
from records.models import Kind
from records.pages.layout import PublicSite

_HIGHLIGHTED_JOBS = 3


def courtesy(operation: str) -> Reply:
    return Reply("courtesy", (Notice(f"courtesy-{operation}"),), fixed=True)


def _profiles(records: Catalogue, lang: str) -> list[Link]:
    if not (profile := records.profile(lang)):
        return []
    listed = [(link.get("network", ""), link.get("url", "")) for link in profile.record.links]
    addresses = [(name, url) for name, url in (*listed, ("", profile.record.url)) if url.startswith("http")]
    return [Link(name or url.split("/")[2], url) for name, url in addresses]


def _cv_address(records: Catalogue, lang: str) -> str:
    """A site that stays where it is may have a CV page of its own."""
    own = (entry.text(lang).origin for entry in records.of([Kind.PAGE], lang) if entry.record.slug in ("cv", "resume"))
    return next(filter(None, own), f"/{lang}/cv/" if PublicSite.load(lang).has_cv else "")


def contact(operation: str, scene: Scene, lang: str) -> Reply:
    records = scene.records
    pages, profile = language(lang).table("site"), records.profile(lang)
    form, profiles = Link(pages["contact"], f"/{lang}/contact/"), _profiles(records, lang)
    booking = [Link(pages["book"], address)] if (address := scene.asked.site.booking) else []
    email = profile.record.email if profile else ""
    pdf = [Link(pages["download_cv"], profile.record.file.url)] if profile and profile.record.file else []
    page = [Link(pages["cv"], address)] if operation == "cv" and (address := _cv_address(records, lang)) else []
    if operation == "cv" and (page or pdf):
        said = replace(fact("cv", lang), links=(*page, *pdf))
    elif operation == "link" and profile and profiles:
        said = replace(fact("links", lang, [profile]), links=tuple(profiles))
    elif profile and email:
        said = replace(
            fact("email", lang, [profile], email=email),
            links=(Link(email, f"mailto:{email}"), form, *booking, *profiles),
        )
    else:
        said = replace(fact("form", lang), links=(form, *booking, *profiles))
    on_a_page = (
        address_sentence(scene) if operation != "cv" and not (email or (profiles and operation == "link")) else ()
    )
    return Reply("contact", (*on_a_page, said), fixed=True)


def about(operation: str, scene: Scene, lang: str) -> Reply | None:
    records = scene.records
    profile, jobs = records.profile(lang), records.of([Kind.WORK], lang)
    if operation == "total":
        return details.total(records, lang, scene.asked.today)
    if not profile:
        return None
    if operation == "based":
        text = profile.having("location", lang)
        if not text:
            return None
        return Reply("about", (fact("based", lang, [profile], name=profile.title(lang), place=text.location),))
    if not (jobs or profile.having("summary", lang) or profile.having("subtitle", lang)):
        return None  # a name alone tells nothing
    shown: list[Quotation] = [opening(profile, lang)]
    if operation == "who":
        return Reply("about", (*shown, *(opening(job, lang) for job in jobs if job.record.current)))
    shown += [whole(job.card(lang)[0]) for job in jobs[:_HIGHLIGHTED_JOBS]]
    return Reply("about", (*shown, *(opening(award, lang) for award in records.of([Kind.AWARD], lang)[:1])))
