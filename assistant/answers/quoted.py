"""Quote mode: the site's own sentences or records, with no model."""

from collections.abc import Sequence

from assistant.evidence.best_sentences import Excerpt
from assistant.evidence.gather import Grounds
from assistant.evidence.own_answers import ANSWER
from assistant.evidence.passages import Passage, Span
from assistant.evidence.retrieval import Retrieval
from assistant.turn import events
from records.text.markdown_plain import plain

NEARLY_AS_RELEVANT = 4.0  # a passage further behind the best seldom holds what the best lacks


def likely_right(grounds: Grounds) -> bool:
    """Records always are."""
    if grounds.parts:
        return all(map(likely_right, grounds.parts))
    return not grounds.retrieval or grounds.retrieval.answers


def _quote(excerpt: Excerpt) -> events.Event:
    """Table rows come under their header, wherever that stands."""
    event = events.quote(excerpt.passage, excerpt.span)
    header = plain(excerpt.header).strip("| ")
    return event | {"text": f"{header}\n{event['text']}"} if header else event


def _whole(passage: Passage) -> events.Event:
    return _quote(Excerpt(passage, (0, len(passage.source.text))))


def _best(retrieval: Retrieval) -> list[events.Event]:
    """Whole passages where no sentences were chosen, as without a reranker."""
    if retrieval.excerpts:
        return list(map(_quote, retrieval.excerpts))
    return [_whole(scored.passage) for scored in retrieval.nearest(NEARLY_AS_RELEVANT)]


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
        return _best(grounds.retrieval)
    # A question about the owner that no passage supports: the closest one, and who the owner is.
    closest = grounds.closest[:1]
    others = [p for p in grounds.passages if all(p.source.record != shown.source.record for shown in closest)]
    return [*map(_whole, closest), *_records(others)[:1]]
