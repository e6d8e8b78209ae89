"""The one way out to a reader. A turn may wait in a queue, or on a slow model, while the owner takes something back.

So the site is read again before anything is sent. A reply that cost nothing is then worked out afresh, whatever it is
made of. A model's answer cannot be, and goes on only while all that the model was given still stands.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db import DatabaseError

from assistant.evidence.gather import gather
from assistant.evidence.passages import Passage
from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.turn.events import RETRACTED, Event, Send
from assistant.turn.site_state import SiteState, site_state
from assistant.turn.trace import Trace
from content.models import Chunk
from content.redaction import as_redacted
from records.cards import card
from records.models import Translation
from records.text.markdown_plain import visible


def _missing(passages: Sequence[Passage]) -> set[Source]:
    """Those that are not, sentence for sentence, in the assistant's view of a text."""
    texts = Translation.objects.for_assistant().filter(record__in=[passage.source.record for passage in passages])
    standing = {(text.record_id, text.lang): text for text in as_redacted(texts)}
    chunks, indexed = Chunk.objects.for_assistant().filter(translation__in=texts), defaultdict[int, list[str]](list)
    for text, *words in chunks.values_list("translation", "section", "header", "text"):
        indexed[text] += words

    def stands(passage: Passage) -> bool:
        source = passage.source
        text = standing.get((source.record or 0, source.lang))
        if not text or (source.title, source.url) != (text.heading, text.address(source.section)):
            return False
        words = "\n".join([visible(card(text)), *indexed[text.pk]])
        said = [source.section, source.header, source.about, *(source.text[a:b] for a, b in passage.sentences)]
        return all(part in words for part in said)

    return {passage.source for passage in passages if not stands(passage)}


def _stand(trace: Trace, site: SiteState) -> bool:
    missing = _missing(trace.passages)
    if missing and trace.reading:  # a computed fact is in no text, and stands if it comes out the same again
        missing -= set(gather(replace(trace.inquiry(), site=site), trace.reading).sources)
    return site.enabled and not missing


class Outbox:
    def __init__(self, trace: Trace, deliver: Send) -> None:
        self._trace, self._deliver = trace, deliver
        self._vouched = trace.site  # the last state of the site in which the turn's sources stood

    async def _present(self) -> SiteState:
        try:
            return await thread_pools.query(site_state)
        except DatabaseError:
            return self._vouched  # while the database is down, no editor can change anything either

    async def retracted(self) -> bool:
        """Whether any of the turn's sources has been changed or hidden."""
        while (site := await self._present()).revision != self._vouched.revision:
            if not await thread_pools.query(_stand, self._trace, site):
                return True
            self._vouched = site
        return False

    async def overtaken(self) -> bool:
        """Whether the site has changed since the turn read it. If so, the turn now has the new one."""
        trace, site = self._trace, await self._present()
        if site.revision == trace.site.revision:
            return False
        # The lab shows nothing until the turn is over, so what it was sent can still be taken back.
        if trace.channel == "lab" and trace.written and await self.retracted():
            trace.events.clear()
            trace.record(replace(trace.written, outcome="truncated", verdicts=(), cited=False, failure=RETRACTED))
        trace.site = self._vouched = site
        trace.passages, trace.retrieval = (), None
        return True

    async def offer(self, event: Event) -> bool:
        """Send a part of a model's answer. False if it may no longer be said."""
        if await self.retracted():
            return False
        self.put(event)
        return True

    def put(self, event: Event) -> None:
        """Send what was worked out from a site that has not been `overtaken` since."""
        self._trace.events.append(event)
        self._deliver(event)
