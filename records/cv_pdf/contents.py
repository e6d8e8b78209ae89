"""What the CV page shows, as the data that cv.typ sets."""

from collections.abc import Iterator
from typing import Any

from babel import Locale
from django.utils.html import format_html

from records.cards import period_of
from records.cv_pdf.rich_text import Node, reachable, rich_text
from records.languages import language
from records.models import Translation
from records.pages import excerpts
from records.pages.interface_text import wording
from records.pages.layout import PublicSite
from records.pages.rendered_texts import rendered
from records.pages.views import cv_sections
from records.presentation import palettes
from records.text.dates import format_partial
from records.text.markdown_html import render_short

LONGEST_ADDRESS = 60  # characters of a link that are written out


def _written_in(lang: str) -> dict[str, str]:
    found = language(lang)
    comma, colon = {"Arabic": ("، ", ": "), "Han": ("、", "：")}.get(found.script, (", ", ": "))
    return {"lang": Locale.parse(found.locale).language, "dir": found.direction, "comma": comma, "colon": colon}


def _link(url: str, label: str = "") -> dict[str, str]:
    """Paper cannot be clicked, so an address is written out."""
    address = excerpts.short_address(url) or label
    return {"text": address if len(address) <= LONGEST_ADDRESS else label or address.partition("/")[0], "url": url}


def _notice(text: Translation, lang: str) -> str:
    return format_html("<p><em>{}</em></p>", wording(lang)["site"]["superseded"]) if text.superseded else ""


def _description(text: Translation, lang: str) -> Iterator[str]:
    yield _notice(text, lang)
    if text.score:
        yield format_html("<p>{}: {}</p>", language(text.lang).phrase("records", "score"), text.score)
    yield render_short(text.summary)
    if text.highlights:
        yield f"<ul>{''.join(f'<li>{render_short(line, inline=True)}</li>' for line in text.highlights)}</ul>"
    yield rendered(text.body)


def _entry(text: Translation, site: PublicSite) -> dict[str, Any]:
    """A paper that has a page of its own is only named, as on the CV page."""
    record, (title, *beside) = text.record, excerpts.names(text) or [""]
    links = [("", excerpts.web_address(record.url)), *([] if record.is_document else excerpts.materials(record))]
    when = period_of(record, site.lang) or format_partial(record.date, site.lang)
    return {
        **_written_in(text.lang),
        "title": title,
        "page": reachable(record.path(site.lang)) if record.is_document else "",
        "when": when,
        "names": [*beside, *[wording(site.lang)["site"]["demo"]] * (record.demo and not site.demo)],
        "links": [_link(whole, label) for label, url in links if (whole := reachable(url))],
        "authors": record.authors,
        "text": [] if record.is_document else rich_text(_description(text, site.lang)),
        "tags": [] if record.is_document else text.tags,
    }


def _introductions(site: PublicSite) -> Iterator[dict[str, str | list[Node]]]:
    if profile := site.profile:
        parts = [render_short(profile.summary), _notice(profile, site.lang), rendered(profile.body)]
        yield {**_written_in(profile.lang), "text": rich_text(parts)}
    if page := site.pages.get("cv/"):
        lead = excerpts.shown(page.summary)
        parts = [_notice(page, site.lang), lead and format_html("<p>{}</p>", lead), rendered(page.body)]
        yield {**_written_in(page.lang), "text": rich_text(parts)}


def contents(site: PublicSite) -> dict[str, Any]:
    profile, reader = site.profile, language(site.lang)
    accent = site.look.accent or palettes.colours(site.look.palette, dark=False)["accent"]
    return {
        **_written_in(site.lang),
        "title": f"{site.name} – {wording(site.lang)['site']['cv']}",
        "digits": reader.digits,
        "accent": palettes.readable(accent, site.look.palette, dark=False),
        "name": site.name,
        "calling": profile.subtitle if profile else "",
        "place": profile.location if profile else "",
        "portrait": profile.record.image.path if profile and profile.record.image else "",
        "links": [_link(url, label) for label, url in excerpts.profile_links(profile.record)] if profile else [],
        "introductions": [one for one in _introductions(site) if one["text"]],
        "sections": [
            {"heading": reader.phrase("records", kind), "brief": brief, "entries": [_entry(one, site) for one in texts]}
            for kind, texts, brief in cv_sections(site.lang)
        ],
    }
