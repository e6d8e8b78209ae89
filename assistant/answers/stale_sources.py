"""A slow model can keep a turn open for minutes. What the owner takes back meanwhile is not said."""

import time
from collections.abc import Sequence

from django.db import DatabaseError

from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import site_state
from records.cards import card
from records.models import Translation
from records.text.markdown_plain import visible
from records.text.mentions import mentions

FRESH_SECONDS = 1.0  # a turn this young has only just read the site


def _retracted(asked: Inquiry, sources: Sequence[Source]) -> bool:
    site = site_state()
    if site.revision == asked.site.revision:
        return False
    texts = Translation.objects.for_assistant().filter(record__in=[source.record for source in sources])
    standing = {(text.record_id, text.lang): visible(f"{card(text)}\n\n{text.body}") for text in texts}
    return not site.enabled or any(
        source.text not in standing.get((source.record or 0, source.lang), "") or mentions(source.text, site.never_say)
        for source in sources
    )


async def retracted(asked: Inquiry, sources: Sequence[Source]) -> bool:
    """Whether any of the turn's sources has been changed, hidden or deleted since it was read."""
    if time.monotonic() < asked.began + FRESH_SECONDS:
        return False
    try:
        return await thread_pools.query(_retracted, asked, sources)
    except DatabaseError:
        return False  # while the database is down, no editor can change anything either
