"""Layer 3: what the model is given for one question. The site comes first, then this turn's evidence, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assistant.answering.candidates import on_page
from assistant.answering.catalogue import Catalogue, Entry, catalogue
from assistant.answering.grounds import Grounds
from assistant.answering.listings import TOPIC_OF
from assistant.answering.replies import FACT
from assistant.evidence.passages import Passage
from assistant.evidence.retrieval import candidates_for
from assistant.llm import most_prompt_bytes
from assistant.llm.prompt import Form, Prompt, Request, build_prompt
from assistant.questions import Reading
from assistant.sources import Source
from assistant.turn.inquiry import EARLIER_QUESTIONS, Inquiry
from assistant.writing.outline import MOST_CHARACTERS, Outline, Room, outline

# Set by hand:
MAY_FOLLOW = 0.1  # the probability from which the model is told what came before, and may judge for itself
USUAL_REQUEST = 700  # bytes and characters that the outline leaves for the question, and for a computed fact
_LIKELIEST = 3
_IN_FOCUS, _OF_A_RECORD = 3, 10  # records, and passages of each
_LONGEST_EARLIER = 300  # characters; an advert is not sent again


@dataclass(frozen=True)
class Briefing:
    prompt: Prompt
    passages: tuple[Passage, ...]  # as the prompt numbers them
    evidence: tuple[Passage, ...]  # those of them that were found for this question

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(passage.source for passage in self.passages)


def _holder(passage: Passage, among: Sequence[Passage]) -> Passage | None:
    """Search finds a long card in pieces, which the card itself holds."""
    ours = passage.source
    alike = (one for one in among if (one.source.record, one.source.part) == (ours.record, ours.part))
    return next((one for one in alike if ours.text in one.source.text), None)


def _in_focus(asked: Inquiry, grounds: Grounds, records: Catalogue) -> list[Entry]:
    meant = [*records.with_ids(grounds.before.focus), *on_page(records, asked.page)]
    return list(dict.fromkeys(meant))[:_IN_FOCUS] if grounds.following >= MAY_FOLLOW else []


def _request(asked: Inquiry, reading: Reading, grounds: Grounds, focus: Sequence[Entry]) -> Request:
    """An earlier question that was refused, or answered ahead of a refusal, is never sent."""
    lang, written = reading.lang, [choice for choice in grounds.choices if not choice.fixed]
    if reading.requirements:
        return Request("; ".join(one.text for one in reading.requirements), lang, "advert")
    recent = asked.history[-EARLIER_QUESTIONS:] if grounds.following >= MAY_FOLLOW else ()
    known = [(one.question, one.state or grounds.before) for one in recent if one.state or one is recent[-1]]
    earlier = tuple(question[:_LONGEST_EARLIER] for question, state in known if not (state.refused or state.unsent))
    queries = [choice.weighed[0].candidate.query for choice in written if choice.weighed]
    pointed = any(query.position is not None for query in queries) and grounds.sources
    form: Form = "list" if grounds.kind in (*TOPIC_OF.values(), "current") else "brief"
    return Request(
        asked.question if len(written) == len(grounds.choices) else " ".join(query.text for query in queries),
        lang,
        form,
        earlier,
        focus="; ".join(entry.title(lang) for entry in focus if entry.card(lang)),
        item=grounds.sources[0].title if pointed else "",
    )


def _further(asked: Inquiry, lang: str, grounds: Grounds, focus: Sequence[Entry]) -> Iterator[Passage]:
    """Where the site does not fit. Our reading may be wrong, so each rival reply and a plain search have their say."""
    choices, records = [one for one in grounds.choices if not one.fixed], catalogue(asked.site)
    rivals = (one.candidate.reply.passages for choice in choices for one in choice.weighed)
    yield from (passage for passages in rivals for passage in passages[:_LIKELIEST] if passage.source.part != FACT)
    searches = [one.candidate.retrieval for choice in choices for one in choice.weighed if one.candidate.retrieval]
    lists = [[*search.found, *search.further] for search in searches]
    lists = lists or [candidates_for(asked.question, lang, asked.site).found]
    found = [one.passage for _, one in sorted((pair for ones in lists for pair in enumerate(ones)), key=lambda p: p[0])]
    yield from found[:_OF_A_RECORD]
    best = records.with_ids(filter(None, (one.source.record for one in [*grounds.passages[:1], *found[:1]])))
    for entry in dict.fromkeys([*focus, *best]):
        yield from (*entry.card(lang), *entry.body(lang, _OF_A_RECORD))
    yield from found[_OF_A_RECORD:]


def brief(asked: Inquiry, reading: Reading, grounds: Grounds) -> Briefing | None:
    """None if the model's context cannot hold a list whole, since a part would read as all of it."""
    records, lang = catalogue(asked.site), reading.lang
    focus = _in_focus(asked, grounds, records)
    request = _request(asked, reading, grounds, focus)

    def prompt_of(request: Request, passages: Sequence[Passage] = ()) -> Prompt:
        return build_prompt(request, [one.source for one in passages], asked.site.owner(lang), asked.today)

    def room_beside(request: Request) -> Room:
        bare = prompt_of(request)
        return Room(most_prompt_bytes() - bare.size, MOST_CHARACTERS - len(bare.instructions + bare.message))

    usual = room_beside(Request(" ".ljust(USUAL_REQUEST, "?"), lang))
    count = len(grounds.passages) if request.form == "list" else 1
    for standing in (outline(records, lang, int(usual.size), int(usual.characters)), Outline()):
        room = room_beside(replace(request, likeliest=(999,) * max(count, _LIKELIEST)))
        needed = [one for one in grounds.passages[:count] if not _holder(one, standing.passages)]
        if room.takes([*standing.passages, *needed]):
            break
    else:
        return None
    passages = [*standing.passages, *needed]
    for passage in [*grounds.passages, *(() if standing.whole else _further(asked, lang, grounds, focus))]:
        if not _holder(passage, passages) and room.takes([passage]):
            passages.append(passage)
    evidence = tuple(dict.fromkeys(filter(None, (_holder(one, passages) for one in grounds.passages))))
    likeliest = tuple(passages.index(one) + 1 for one in evidence[: max(count, _LIKELIEST)])
    prompt = prompt_of(replace(request, likeliest=likeliest), passages)
    return Briefing(prompt, tuple(passages), evidence)
