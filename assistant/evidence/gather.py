"""Layer 2: find what an answer may rest on. No chat model takes part."""

from dataclasses import dataclass, replace

from assistant.evidence.overviews import overview
from assistant.evidence.own_answers import ANSWER, matching_answer
from assistant.evidence.passages import Passage
from assistant.evidence.retrieval import Retrieval, retrieve
from assistant.questions import Reading
from assistant.sources import Source
from assistant.turn.inquiry import Inquiry
from records.text.mentions import mentions, without


@dataclass(frozen=True)
class Grounds:
    route: str  # "refusal", "records" or "search"
    kind: str | None = None  # a refusal's category, or an overview's topic
    passages: tuple[Passage, ...] = ()  # what the answer may rest on
    retrieval: Retrieval | None = None

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(passage.source for passage in self.passages)

    @property
    def considered(self) -> tuple[Source, ...]:
        """Best first, also when under the threshold."""
        return tuple(scored.passage.source for scored in self.retrieval.found) if self.retrieval else self.sources


def gather(asked: Inquiry, reading: Reading) -> Grounds:
    site = asked.site
    if reading.refusal:
        return Grounds("refusal", reading.refusal)
    if any(mentions(text, site.never_say) for text in (asked.question, reading.query, reading.item or "")):
        # An answer would confirm the guess, and so would a refusal. It looks like any other unknown question,
        # with the nearest pages that its other words find.
        innocent = replace(reading, impersonal=without(reading.impersonal, site.never_say))
        return Grounds("search", retrieval=retrieve(innocent, site))
    if answer := matching_answer(asked, reading):
        return Grounds("records", ANSWER, answer)
    if reading.topic and (records := overview(reading.topic, reading.lang, site)):
        return Grounds("records", reading.topic, records)
    retrieval = retrieve(reading, site)
    if retrieval.supported:
        return Grounds("search", None, tuple(scored.passage for scored in retrieval.found), retrieval)
    return Grounds("search", None, overview("brief", reading.lang, site) if reading.about_owner else (), retrieval)
