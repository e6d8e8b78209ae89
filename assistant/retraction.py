"""A slow model can keep a turn open for minutes. What the owner takes back meanwhile is not said."""

import time

from django.db import DatabaseError

from assistant import threads
from assistant.site import site_state
from assistant.trace import Trace
from records.cards import card
from records.languages.phrases import mentions
from records.models import Translation
from records.prose import visible

FRESH_SECONDS = 1.0  # a turn this young has only just read the site


def _retracted(trace: Trace) -> bool:
    site = site_state()
    if site.revision == trace.site.revision:
        return False
    texts = Translation.objects.for_assistant().filter(record__in=[source.record for source in trace.sources])
    standing = {(text.record_id, text.lang): visible(f"{card(text)}\n\n{text.body}") for text in texts}
    return not site.enabled or any(
        source.text not in standing.get((source.record or 0, source.lang), "") or mentions(source.text, site.never_say)
        for source in trace.sources
    )


async def retracted(trace: Trace) -> bool:
    """Whether any of the turn's sources has been changed, hidden or deleted since it was read."""
    if time.monotonic() < trace.began + FRESH_SECONDS:
        return False
    try:
        return await threads.query(_retracted, trace)
    except DatabaseError:
        return False  # nor can an editor save
