"""What a turn sends to its reader. docs/api.md describes each field."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Literal

from assistant.evidence.passages import Passage, Span
from assistant.sources import Source
from assistant.turn.quoted_blocks import blocks, card_words
from assistant.turn.text_fragments import with_fragment
from records.languages import language
from records.text.markdown_plain import plain

NEAREST_PAGES = 3
Event = dict[str, Any]
Send = Callable[[Event], None]
Offer = Callable[[Event, Iterable[Passage]], Awaitable[bool]]  # sends it, unless the owner has taken those back
RETRACTED = "retracted: A source was changed while the answer was being written."
Outcome = Literal["answered", "related", "unknown", "refused", "stopped", "truncated", "over-budget", "unavailable"]


def _in(lang: str) -> dict[str, str]:
    return {"lang": lang, "dir": language(lang).direction}


def _line(passage: Passage, start: int, end: int) -> str:
    text = passage.source.text[start:end]
    if passage.source.part == "body":
        return plain(text).strip("| ") if text.startswith("|") else plain(text)
    return passage.heading if passage.heading and (start, end) == passage.sentences[0] else card_words(passage, text)


def readable(passage: Passage, span: Span) -> str:
    """A stretch of the passage without its markup: a line for each paragraph, list item or table row."""
    lines: list[Span] = []
    for start, end in passage.sentences:
        start, end = max(start, span[0]), min(end, span[1])
        if start < end:
            same_line = lines and "\n" not in passage.source.text[lines[-1][1] : start]
            lines.append((lines.pop()[0] if same_line else start, end))
    return "\n".join(filter(None, (_line(passage, *line) for line in lines)))


def citation(passage: Passage, span: Span) -> dict[str, Any]:
    source, (start, end) = passage.source, span
    # A card's words are put together here, and stand on no page elsewhere.
    elsewhere = source.url.startswith("http") and source.part == "body"
    return {
        "doc": source.doc,
        **_in(source.lang),
        "title": source.title,
        "section": source.section,
        "url": with_fragment(source.url, readable(passage, span)) if elsewhere else source.url,
        "passage": source.text,
        "start": source.offset + start,
        "end": source.offset + end,
        "passage_start": source.offset,
        "part": source.part,
        "excerpt": [readable(passage, part) for part in ((0, start), span, (end, len(source.text)))],
        "blocks": blocks(passage, (0, len(source.text))),
    }


def sentence(text: str, lang: str, supports: Iterable[tuple[Passage, Span]], **extra: Any) -> Event:
    # A computed fact stands in no text, so a sentence that rests on one cites the fact's records.
    places = (place for passage, span in supports for place in passage.rests_on or [(passage, span)])
    citations = [citation(*place) for place in dict.fromkeys(places)]
    return {"type": "sentence", "text": text, **_in(lang), "citations": citations, **extra}


def quote(passage: Passage, span: Span) -> Event:
    words = {"text": readable(passage, span), "blocks": blocks(passage, span)}
    return {"type": "quote", **words, **_in(passage.source.lang), "citations": [citation(passage, span)]}


def notice(code: Outcome, text: str, lang: str, **extra: Any) -> Event:
    return {"type": "notice", "code": code, "text": text, **_in(lang), **extra}


def done(outcome: Outcome, conversation: str, turn: str) -> Event:
    return {"type": "done", "outcome": outcome, "conversation": conversation, "turn": turn}


def nearest_pages(sources: Iterable[Source]) -> list[dict[str, str]]:
    pages = {source.record: {"title": source.title, "url": source.url} for source in sources}
    return list(pages.values())[:NEAREST_PAGES]
