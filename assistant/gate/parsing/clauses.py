"""Where a sentence divides into clauses."""

from itertools import pairwise

from assistant.gate.parsing.parsed_text import ParsedText
from records.text.tokens import Span


def within(spans: list[Span], outer: Span) -> list[Span]:
    return [span for span in spans if outer[0] <= span[0] < outer[1]]


def clauses(text: ParsedText, span: Span | None = None, at_and: bool = True) -> list[Span]:
    """Each but the first opens with the mark or the word that begins it. One "not" covers both sides of an "or"."""
    first, last = span or (0, len(text.tokens))
    breaks = [*text.find("claims", "clause_breaks"), *(text.find_except("claims", "and", "or") if at_and else [])]
    return list(pairwise(sorted({first, last, *(start for start, _ in breaks if first < start < last)})))


def clause_at(text: ParsedText, index: int, span: Span | None = None, at_and: bool = True) -> Span:
    return next(found for found in clauses(text, span, at_and) if index < found[1])
