"""A quotation as the reader gets it."""

from assistant.answering.replies import Quotation
from assistant.evidence.best_sentences import Excerpt
from assistant.turn import events
from assistant.turn.events import Event
from records.text.markdown_plain import plain


def quote_event(line: Quotation) -> Event:
    """Table rows come under their header, wherever that stands, and a page's sentences under their heading."""
    event = events.quote(line.passage, line.span)
    heading, header = (
        line.passage.source.section * line.headed,
        plain(Excerpt(line.passage, line.span).header).strip("| "),
    )
    blocks = [{"type": "entry", "title": heading, "facts": []}] * line.headed + event["blocks"]
    return event | {"text": "\n".join(filter(None, [heading, header, event["text"]])), "blocks": blocks}
