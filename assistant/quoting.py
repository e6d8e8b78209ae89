"""Quote mode: the site's own sentences or records, with no model."""

from collections.abc import Sequence

from assistant import events
from assistant.passages import Passage, Span
from assistant.trace import Trace

LIKELY_RIGHT = 0.9
MOST_QUOTES = 3


def likely_right(trace: Trace) -> bool:
    if not trace.retrieval:
        return True
    return trace.retrieval.score >= max(LIKELY_RIGHT, trace.retrieval.threshold)


def quotations(trace: Trace) -> list[events.Event]:
    if not trace.retrieval:
        return quote_records(trace.passages)
    if not trace.retrieval.supported:
        return quote_records(trace.passages)[:2]
    return [events.quote(s.passage, (0, len(s.passage.source.text))) for s in trace.retrieval.found[:2]]


def _opening(passage: Passage) -> Span:
    """A record's heading and the line under it."""
    lines = passage.source.text.split("\n")
    return 0, len("\n".join(lines[: 2 if passage.heading else 1]))


def quote_records(passages: Sequence[Passage]) -> list[events.Event]:
    first_of_each: dict[int | None, Passage] = {}
    for passage in passages:
        first_of_each.setdefault(passage.source.record, passage)
    return [events.quote(passage, _opening(passage)) for passage in first_of_each.values()]
