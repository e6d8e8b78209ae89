"""A turn's events, arranged for chat/reply.html as static/chat/transcript.js arranges them for the panel."""

from collections.abc import Iterable
from typing import Any

import regex

from assistant.notice_links import runs
from assistant.turn.events import Event
from assistant.turn.text_fragments import with_fragment

_OPENS = regex.compile(r"https?:|mailto:|/", regex.I)
_CONTACT = regex.compile(r"/[^/]+/contact/")
_DRAWN = ("type", "text", "lang", "blocks", "in_place", "by")


def _for_reader(url: str, lang: str) -> str:
    """The reader keeps their own menus, whatever language the text is in."""
    return regex.sub(r"^/[^/]+", f"/{lang}", url)


def _source(citation: dict[str, Any], lang: str) -> dict[str, str]:
    """A text fragment highlights the passage with no script. A CV entry has an anchor of its own."""
    url = _for_reader(citation["url"], lang)
    if url.startswith("/") and "#" not in url:
        url += "" if citation["lang"] == lang else f"?text={citation['lang']}"
        url = with_fragment(url, citation["excerpt"][1]) if citation["part"] == "body" else url
    section = citation["section"] if citation["section"] != citation["title"] else ""
    return {"url": url, "lang": citation["lang"], "title": citation["title"], "section": section}


def _naming_turn(url: str, turn: str) -> str:
    """A link to the contact form names the turn, so that the form can offer to send its conversation."""
    return f"{url}?turn={turn}" if turn and _CONTACT.fullmatch(url) else url


def drawn_reply(events: Iterable[Event], lang: str, turn: str = "") -> dict[str, Any]:
    parts: list[Event] = []
    numbered: list[dict[str, str]] = []
    offers: list[str] = []
    contact = booking = ""
    for event in events:
        offers = event.get("next", offers)
        sources = [_source(citation, lang) for citation in event.get("citations", [])]
        part: Event = {key: event[key] for key in _DRAWN if key in event}
        links = [link for link in event.get("links", []) if _OPENS.match(link["url"])]
        links = [link | {"url": _naming_turn(link["url"], turn)} for link in links]
        part |= {"runs": runs(event["text"], links)} if event["type"] == "notice" else {"links": links}
        part["pages"] = [page | {"url": _for_reader(page["url"], lang)} for page in event.get("pages", [])]
        part["requirement"] = event.get("requirement")
        if event["type"] == "quote":
            part["sources"] = sources
        else:
            numbered += [source for at, source in enumerate(sources) if source not in [*numbered, *sources[:at]]]
            part["marks"] = [source | {"number": at} for at, source in enumerate(numbered, 1) if source in sources]
        contact, booking = _naming_turn(event.get("contact", contact), turn), event.get("booking", booking)
        # A model's doubted sentences may rest on the same words, which are shown once.
        repeated = event["type"] == "quote" and part in parts and not any(one["requirement"] for one in parts)
        if event.get("text") and not repeated:
            parts.append(part)
    linked = any(link["url"] == contact for part in parts for link in part.get("links", ()))
    return {
        "parts": parts,
        "sources": numbered,
        "contact": "" if linked else contact,
        "booking": booking,
        "next": offers,
    }
