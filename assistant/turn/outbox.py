"""The one way out to a reader. A turn may wait in a queue, or on a slow model, while the owner takes something back.

So the site is read again before anything is sent. A reply that cost nothing is then worked out afresh, whatever it is
made of. A model's answer cannot be, and goes on only while its evidence and all that it cites still stand.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import DatabaseError

from assistant.answering.grounds import Grounds, decide
from assistant.evidence.passages import Passage
from assistant.questions import Reading
from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.turn.events import Event, Send
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState, site_state
from assistant.writing.generated import Written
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


def _stand(asked: Inquiry, reading: Reading, grounds: Grounds, passages: Sequence[Passage]) -> bool:
    missing = _missing(passages)
    if missing:  # a computed fact is in no text, and stands if it comes out the same again
        missing -= set(decide(asked, reading, grounds.before, quoting=False).sources)
    return asked.site.enabled and not missing


class Outbox:
    def __init__(self, asked: Inquiry, deliver: Send, sent: list[Event], held_back: bool) -> None:
        """`held_back`: the reader sees nothing until the turn is over, as in the lab."""
        self._asked, self._deliver, self.sent, self._held_back = asked, deliver, sent, held_back
        self.site = asked.site  # as the turn last read it
        self._given: tuple[Reading, Grounds] | None = None  # to a chat model
        self._relied_on: list[Passage] = []
        self._began = asked.site  # the state that the model was given
        self._vouched = asked.site  # the last state of the site in which those sources stood

    async def _present(self, last_seen: SiteState) -> SiteState:
        try:
            return await thread_pools.query(site_state)
        except DatabaseError:
            return last_seen  # while the database is down, no editor can change anything either

    def vouch_for(self, reading: Reading, grounds: Grounds, evidence: Iterable[Passage]) -> None:
        self._given, self._relied_on = (reading, grounds), list(evidence)
        self._began = self._vouched = self.site

    async def retracted(self) -> bool:
        """Whether a source that the answer relies on has been changed or hidden, or more must now go unsaid."""
        while self._given and (site := await self._present(self._vouched)).revision != self._vouched.revision:
            if not {*site.never_say} <= {*self._began.never_say}:
                return True
            if not await thread_pools.query(_stand, replace(self._asked, site=site), *self._given, self._relied_on):
                return True
            self._vouched = site
        return False

    async def overtaken(self) -> bool:
        """Whether the site has changed since the turn read it. If so, `site` is now the new one."""
        before, self.site = self.site, await self._present(self.site)
        return before.revision != self.site.revision

    async def taken_back(self) -> bool:
        """Withdraws a model's answer that nobody has seen yet, if its sources no longer stand."""
        if withdrawn := self._held_back and await self.retracted():
            self.sent.clear()
        return withdrawn

    async def offer(self, event: Event, cited: Iterable[Passage]) -> bool:
        """Send a part of a model's answer. False if it may no longer be said."""
        if new := [passage for passage in cited if passage not in self._relied_on]:
            self._relied_on, self._vouched = [*self._relied_on, *new], self._began
        if await self.retracted():
            return False
        self.put(event)
        return True

    def repeat(self, written: Written, sent: Sequence[Event]) -> Written:
        self._relied_on += [passage for passage, _ in written.places]
        for event in sent:
            self.put(event)
        return written

    def put(self, event: Event) -> None:
        """Send what was worked out from a site that has not been `overtaken` since."""
        self.sent.append(event)
        self._deliver(event)
