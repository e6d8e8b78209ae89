"""A notice in the owner's words, with the ways to reach them where only they can answer."""

from typing import Any

from assistant.notice_links import with_links
from assistant.turn import events
from assistant.turn.events import Event, Outcome
from assistant.turn.site_state import SiteState


def worded_notice(site: SiteState, lang: str, outcome: Outcome, wording: str = "", **extra: Any) -> Event:
    text, links = with_links(site.wording(wording or outcome, lang))
    if links:
        extra["links"] = links
    if outcome == "unknown" or wording == "refused-terms":
        extra |= {"contact": f"/{lang}/contact/"} | ({"booking": site.booking} if site.booking else {})
    return events.notice(outcome, text, lang, **extra)
