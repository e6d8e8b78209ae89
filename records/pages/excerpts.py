"""The short forms in which a record appears on other pages than its own."""

from urllib.parse import quote

import regex
from django.conf import settings
from django.utils.text import Truncator

from records.citations import DOI_RESOLVER
from records.models import Kind, Record, Translation
from records.text.markdown_plain import blocks, plain, visible

TEASER_LENGTH = 200
_WEB_ADDRESS = regex.compile(r"https?://[^\s/?#\[\]]++(?:[/?#][^\r\n]*+)?", regex.I)
TEASER_SOURCE_LENGTH = 15 * TEASER_LENGTH  # of Markdown, most of which may be markup


def shown(words: str) -> str:
    """Of a short field."""
    return visible(words, blank="", html=False).strip()


def teaser(text: Translation) -> str:
    """The summary or, where the owner wrote none, the opening words."""
    if summary := shown(text.summary):
        return plain(summary, tags=False) if text.record.kind == Kind.PROFILE else summary
    opening = visible(text.body, blank="").lstrip("\r\n")[:TEASER_SOURCE_LENGTH]
    first = next((opening[block.start : block.end] for block in blocks(opening) if block.prose), "")
    return Truncator(plain(first)).chars(TEASER_LENGTH, truncate="…")


def names(text: Translation) -> list[str]:
    """A CV entry's heading, then what stands in the line below it."""
    if text.record.kind == Kind.EDUCATION:
        parts = [" · ".join(filter(None, [text.title, text.subtitle])), text.organisation, text.location]
    else:
        parts = [text.title, text.organisation, text.subtitle, text.location]
    return list(filter(None, parts))


def web_address(url: object) -> str:
    """Imported links are not validated, and only a web address may become an href."""
    return url if isinstance(url, str) and _WEB_ADDRESS.fullmatch(url) else ""


def short_address(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")


def profile_links(record: Record) -> list[tuple[str, str]]:
    """Each way to reach the owner elsewhere, as (label, address)."""
    links = [(record.email, f"mailto:{record.email}")] if record.email else []
    for link in [{"url": record.url}, *record.links]:
        if url := web_address(link.get("url")):
            links.append((link.get("network") or short_address(url), url))
    return links


def materials(record: Record) -> list[tuple[str, str]]:
    """What goes with a paper, a talk or a project, as (label, address)."""
    links = [("PDF", record.file.url)] if record.file else []
    links += [("DOI", DOI_RESOLVER + quote(record.doi, safe="/():;"))] if record.doi else []
    for link in record.links:
        url = str(link.get("url"))
        if web_address(url) or url.startswith(settings.MEDIA_URL):
            links.append((link.get("network") or short_address(url) or "PDF", url))
    return links


def pdf_of(record: Record) -> str:
    return next((url for label, url in materials(record) if label.upper() == "PDF"), "")
