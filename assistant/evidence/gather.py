"""Layer 2: find what an answer may rest on. No chat model takes part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.evidence.overviews import overview
from assistant.evidence.own_answers import ANSWER, matching_answer
from assistant.evidence.passages import Passage
from assistant.evidence.retrieval import Retrieval, nearest, retrieve
from assistant.evidence.unknown_names import without_unknown_names
from assistant.lookup import focus
from assistant.lookup.catalogue import Catalogue, Entry, catalogue
from assistant.lookup.dispatch import look_up, onward
from assistant.lookup.listings import kinds_of
from assistant.lookup.replies import Reply
from assistant.questions import Reading, read
from assistant.questions.request import COURTESIES, DETAILS
from assistant.sources import Source
from assistant.turn.inquiry import Inquiry
from records.models import Kind

NEAR_THRESHOLD = 0.5  # a passage with this share of the threshold goes to a chat model with the brief overview
MOST_NEAR = 3
MENTIONED_FROM = 0.65  # the evidence score at which search has found a subject that the lookup did not


@dataclass(frozen=True)
class Grounds:
    route: str  # "refusal", "records" or "search"
    kind: str | None = None  # a refusal's category, an overview's topic, or what was looked up
    passages: tuple[Passage, ...] = ()  # what the answer may rest on
    retrieval: Retrieval | None = None
    reply: Reply | None = None  # what a lookup found, ready to be shown
    parts: tuple["Grounds", ...] = ()  # one for each question of the message
    onward: tuple[str, ...] = ()  # the follow-ups that the records in focus are sure to answer
    closest: tuple[Passage, ...] = ()  # for a search that supports nothing: what came nearest, best first

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(passage.source for passage in self.passages)

    @property
    def considered(self) -> tuple[Source, ...]:
        """Best first, also when under the threshold."""
        found = [scored.passage for scored in self.retrieval.found] if self.retrieval else self.passages
        return tuple(passage.source for passage in self.closest or found)

    @property
    def fixed(self) -> bool:
        """Whether it is shown as it is, even when there is a chat model."""
        return all(part.fixed for part in self.parts) if self.parts else bool(self.reply and self.reply.fixed)

    @property
    def focus(self) -> tuple[int, ...]:
        """The ids of the records that a follow-up would be about."""
        if self.parts:
            return self.parts[-1].focus
        sources = self.considered[:1] if self.retrieval and self.passages else self.sources
        about = not self.reply or self.reply.found
        return tuple(dict.fromkeys(source.record for source in sources if source.record and about))


def _last_answered(asked: Inquiry, records: Catalogue) -> list[Entry]:
    """The records of the last answer. If that showed none, as when it was stopped, its question is put again."""
    if not asked.history or (last := asked.history[-1]).refused:
        return []
    if found := focus.of_answer(records, last):
        return found
    earlier = replace(asked, question=last.question, history=asked.history[:-1])
    reading = read(last.question, asked.page_lang, earlier.history, asked.site.context, asked.classify)
    if reading.request and reading.request.intent in COURTESIES:
        return _last_answered(earlier, records)
    return records.with_ids(gather(earlier, reading).focus)


def _leans(reading: Reading) -> bool:
    request = reading.request
    return reading.follow_up or bool(request and request.intent in DETAILS and (request.sure or not reading.topic))


def reads_page(reading: Reading) -> bool:
    """Whether the answer may depend on the page that the visitor is on."""
    return any(part.here or _leans(part) for part in reading.parts or [reading])


def _in_view(asked: Inquiry, reading: Reading, records: Catalogue) -> list[Entry]:
    if reading.item:
        return focus.titled(records, reading.item)[:1]
    page = focus.on_page(records, asked.page)
    if page and reading.here:
        return page
    return (_last_answered(asked, records) or page) if _leans(reading) else []


def _searched(asked: Inquiry, reading: Reading, in_view: Sequence[Entry]) -> Grounds:
    site, query = asked.site, reading.impersonal
    own_subject = reading.request and reading.request.subjects and not reading.follow_up
    if len(in_view) == 1 and in_view[0].card(reading.lang) and not (reading.item or own_subject):
        own = reading.own or reading.impersonal
        reading = replace(reading, own=own, about_owner=True)
        query = f"{in_view[0].title(reading.lang)}: {query}"
    retrieval = retrieve(replace(reading, impersonal=query), site)
    if retrieval.supported:
        return Grounds("search", None, tuple(scored.passage for scored in retrieval.found), retrieval)
    unnamed = without_unknown_names(query, catalogue(site))
    found = retrieval.found if unnamed == query else nearest(replace(reading, impersonal=unnamed), site)
    closest = tuple(scored.passage for scored in found)
    if not reading.about_owner:
        return Grounds("search", retrieval=retrieval, closest=closest)
    near = [one.passage for one in retrieval.found if one.signals.score >= NEAR_THRESHOLD * retrieval.threshold]
    passages = dict.fromkeys([*overview("brief", reading.lang, site), *near[:MOST_NEAR]])
    return Grounds("search", None, tuple(passages), retrieval, closest=closest)


def _looked_up(asked: Inquiry, reading: Reading, records: Catalogue, in_view: Sequence[Entry]) -> Grounds | None:
    reply = look_up(reading, records, in_view, asked.today)
    return Grounds("records", reply.kind, reply.passages, reply=reply) if reply else None


def _outranks_no_mention(searched: Grounds, reading: Reading) -> bool:
    """A question about the owner always resembles some passage of the CV, so it needs more than the threshold."""
    if not (searched.retrieval and searched.retrieval.supported):
        return False
    request = reading.request
    of_owner = (reading.about_owner and not reading.follow_up) or (request and request.intent == "has" and request.sure)
    return not of_owner or searched.retrieval.found[0].clear or searched.retrieval.score >= MENTIONED_FROM


def _of_the_record_found(asked: Inquiry, reading: Reading, records: Catalogue, searched: Grounds) -> Grounds | None:
    """Search can tell which project "the vineyard one" is, in any language, where no word of it is the site's."""
    request = reading.request
    briefly_named = request and request.kind and len(request.stretch.words) in (1, 2)
    if not (request and briefly_named and request.sure and request.intent in DETAILS):
        return None
    found = records.with_ids(searched.focus if searched.retrieval and searched.retrieval.supported else ())
    if found := [entry for entry in found if entry.kind in kinds_of(request.kind)]:
        return _looked_up(asked, replace(reading, request=replace(request, subjects=(), order="")), records, found)
    return None


def _grounds(asked: Inquiry, reading: Reading, records: Catalogue, in_view: Sequence[Entry]) -> Grounds:
    if answer := matching_answer(asked, reading):
        return Grounds("records", ANSWER, answer)
    if (known := _looked_up(asked, reading, records, in_view)) and known.reply:
        second_look = known.reply.unsure and _searched(asked, reading, in_view)
        return second_look if second_look and _outranks_no_mention(second_look, reading) else known
    of_subject = reading.request and reading.request.intent == "has" and reading.request.sure
    if reading.topic and not of_subject and (listed := overview(reading.topic, reading.lang, asked.site)):
        return Grounds("records", reading.topic, listed)
    searched = _searched(asked, reading, in_view)
    return _of_the_record_found(asked, reading, records, searched) or searched


def _one_question(asked: Inquiry, reading: Reading, records: Catalogue, in_view: Sequence[Entry]) -> Grounds:
    """What a service costs is the owner's fee, whatever it is called. So is a price of nothing that the site has."""
    grounds = _grounds(asked, reading, records, in_view)
    meant = [*in_view, *records.with_ids(grounds.focus)] if reading.prices else []
    nothing_else = reading.prices and grounds.retrieval and not grounds.retrieval.supported and not in_view
    return Grounds("refusal", "terms") if nothing_else or any(one.kind == Kind.SERVICE for one in meant) else grounds


def _several(asked: Inquiry, reading: Reading, records: Catalogue) -> Grounds:
    if answer := matching_answer(asked, reading):
        return Grounds("records", ANSWER, answer)
    parts: list[Grounds] = []
    for part in reading.parts:
        before = records.with_ids(parts[-1].focus) if parts and _leans(part) else []
        alone = replace(asked, question=part.own or part.query)
        parts.append(_one_question(alone, part, records, before or _in_view(asked, part, records)))
    if refused := next((part for part in parts if part.route == "refusal"), None):
        return refused
    passages = dict.fromkeys(passage for part in parts if not part.fixed for passage in part.passages)
    route = "search" if any(part.route == "search" for part in parts) else "records"
    return Grounds(route, "several", tuple(passages), parts=tuple(parts))


def gather(asked: Inquiry, reading: Reading) -> Grounds:
    if reading.refusal:
        return Grounds("refusal", reading.refusal)
    records = catalogue(asked.site)
    if reading.parts:
        return _several(asked, reading, records)
    grounds = _one_question(asked, reading, records, _in_view(asked, reading, records))
    return replace(grounds, onward=onward(reading, records.with_ids(grounds.focus), records))
