"""Quote mode: the site's own sentences or records, with no model."""

from collections.abc import Sequence

from assistant.evidence.gather import Grounds
from assistant.evidence.own_answers import ANSWER
from assistant.evidence.passages import Passage, Span
from assistant.evidence.retrieval import Scored
from assistant.turn import events

MOST_QUOTES = 3
NEARLY_AS_RELEVANT = 4.0  # a passage further behind the best seldom holds what the best lacks


def likely_right(grounds: Grounds) -> bool:
    """Records always are. A passage must clear the threshold and be a clear match too."""
    return not grounds.retrieval or (grounds.retrieval.supported and grounds.retrieval.found[0].clear)


def _whole(passage: Passage) -> events.Event:
    return events.quote(passage, (0, len(passage.source.text)))


def _best(found: Sequence[Scored]) -> list[events.Event]:
    least = found[0].relevance - NEARLY_AS_RELEVANT
    near = [scored.passage for scored in found[:MOST_QUOTES] if scored.relevance >= least]
    # A record's card in two languages would say the same thing twice.
    lang_of = {passage.source.record: passage.source.lang for passage in reversed(near)}
    return [_whole(p) for p in near if p.source.lang == lang_of[p.source.record] or p.source.part == "body"]


def _opening(passage: Passage) -> Span:
    """A record's heading and the line under it."""
    lines = passage.source.text.split("\n")
    return 0, len("\n".join(lines[: 2 if passage.heading else 1]))


def _records(passages: Sequence[Passage]) -> list[events.Event]:
    first_of_each: dict[int | None, Passage] = {}
    for passage in passages:
        first_of_each.setdefault(passage.source.record, passage)
    return [events.quote(passage, _opening(passage)) for passage in first_of_each.values()]


def quotations(grounds: Grounds) -> list[events.Event]:
    if grounds.kind == ANSWER:
        return list(map(_whole, grounds.passages))
    if not grounds.retrieval:
        return _records(grounds.passages)
    if grounds.retrieval.supported:
        return _best(grounds.retrieval.found)
    # A question about the owner that no passage supports: the closest one, and who the owner is.
    closest = [scored.passage for scored in grounds.retrieval.found[:1]]
    others = [p for p in grounds.passages if all(p.source.record != shown.source.record for shown in closest)]
    return [*map(_whole, closest), *_records(others)[:1]]
