"""A stretch of a passage as entries, paragraphs, lists and tables, for a client to lay out."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import regex

from assistant.evidence.passages import Passage, Span
from records.text.markdown_plain import plain

Block = dict[str, Any]
Role = Literal["entry", "paragraph", "item", "header", "row", "code", "addresses"]

# A passage's sentences leave out Markdown's marks, so what stands between two of them tells what each one is.
_ITEM_MARK = regex.compile(r"\n[ \t>]*+(?:[-*+]|(?P<number>\d{1,9})[.)])[ \t]++\Z")
_HEADER_RULE = regex.compile(r"\A[ \t\r]*+\n[ \t>]*+(?=[^\n]*\|)[|: \t]*+-[-|: \t\r]*+(?:\n|\Z)")
_FENCE_OPENS = regex.compile(r"(?:```|~~~)[^\n]*+\n[ \t]*+\Z")
_FENCE_CLOSES = regex.compile(r"\A[ \t\r]*+\n[ \t]*+(?:`{3,}+|~{3,}+)[ \t\r]*+\n[ \t\r]*+\n")
_BAR = regex.compile(r"(?<!\\)\|")
_OUTER_BARS = regex.compile(r"\A\||(?<!\\)\|\Z")
_ADDRESS = regex.compile(r"\S@\S|://")


@dataclass(frozen=True)
class _Line:
    role: Role
    start: int
    end: int
    number: int | None = None  # of an item in a numbered list


def _card_lines(passage: Passage) -> list[_Line]:
    lines = []
    for line in regex.finditer(r"[^\r\n]+", passage.source.text):
        role: Role = "paragraph"
        if passage.heading and not line.start():
            role = "entry"
        elif line[0] in passage.highlights:
            role = "item"
        elif " | " in line[0] and all(map(_ADDRESS.search, line[0].split(" | "))):
            role = "addresses"
        lines.append(_Line(role, *line.span()))
    return lines


def _role(words: str, before: str, after: str, above: _Line | None) -> Role | None:
    """None: the words go on with the line above."""
    if above and "\n" not in before:
        return None
    adjacent = above.role if above and before.count("\n") == 1 else ""
    if _FENCE_CLOSES.match(after) or (_FENCE_OPENS.search(before) and not (above and above.role == "code")):
        return "code"
    if _ITEM_MARK.search(before):
        return "item"
    if _HEADER_RULE.match(after):
        return "header"
    if words.startswith("|") or adjacent == "row" or _HEADER_RULE.match(before):
        return "row"
    return None if adjacent else "paragraph"


def _with_first_mark(text: str, lines: list[_Line]) -> list[_Line]:
    """A passage may begin inside a list, after its first item's mark."""
    if len(lines) < 2 or (lines[0].role, lines[1].role) != ("paragraph", "item"):
        return lines
    first, number = lines[0], lines[1].number
    tight = text.count("\n", first.end, lines[1].start) == 1 and not text.endswith((":", "："), 0, first.end)
    inside = tight if number is None else number > 1
    return [replace(first, role="item", number=number and number - 1), *lines[1:]] if inside else lines


def _body_lines(passage: Passage) -> list[_Line]:
    text, spans = passage.source.text, passage.sentences
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    lines: list[_Line] = []
    for (start, end), before, after in zip(spans, gaps, gaps[1:], strict=False):
        role = _role(text[start:end], before, after, lines[-1] if lines else None)
        if not lines and role == "paragraph" and passage.header and _BAR.search(text, start, end):
            role = "row"
        if role:
            mark = _ITEM_MARK.search(before)
            lines.append(_Line(role, start, end, int(mark["number"]) if mark and mark["number"] else None))
        else:
            lines[-1] = replace(lines[-1], end=end)
    return _with_first_mark(text, lines)


@lru_cache(maxsize=2000)
def _cells(row: str) -> tuple[str, ...]:
    # The word joiner keeps a cell such as "- 5" or "1. May" from being read as a list's mark.
    return tuple(plain(f"\u2060{cell.strip()}")[1:] for cell in _BAR.split(_OUTER_BARS.sub("", row.strip())))


def card_words(passage: Passage, words: str) -> str:
    """Markdown counts in the profile and the CV. A page's summary and the owner's answers are shown as typed."""
    marked = passage.source.doc == "resume" and regex.search(r"[*_`\[$]", words)
    return plain(words, tags=False) if marked else " ".join(words.split())


def _block(passage: Passage, line: _Line, words: str, header: str) -> Block:
    if line.role == "entry":
        title, *facts = (passage.heading if len(words) == line.end else words).split(" | ")
        return {"type": "entry", "title": title, "facts": facts}
    if line.role in ("header", "row"):
        rows = [list(_cells(words))] if line.role == "row" else []
        return {"type": "table", "header": list(_cells(header)) if header else [], "rows": rows}
    if line.role == "code":
        return {"type": "code", "text": words}
    text = plain(words) if passage.source.part == "body" else card_words(passage, words)
    if line.role == "paragraph":
        return {"type": "paragraph", "text": text}
    return {"type": "list", "start": line.number, "items": text.split(" | ") if line.role == "addresses" else [text]}


def _goes_on(above: Block, block: Block, line: _Line) -> bool:
    if line.role == "item":
        return above["type"] == "list" and (above["start"] is None) == (block["start"] is None)
    return line.role == "row" and above["type"] == "table"


def blocks(passage: Passage, span: Span) -> list[Block]:
    """The words of `span`. A table's rows come under their header, even where it stands before the span."""
    text, header = passage.source.text, passage.header
    found: list[Block] = []
    for line in _body_lines(passage) if passage.source.part == "body" else _card_lines(passage):
        if line.role != "row":
            header = text[line.start : line.end] if line.role == "header" else ""
        if not (words := text[max(line.start, span[0]) : min(line.end, span[1])]).strip():
            continue
        block = _block(passage, line, words, header)
        if found and _goes_on(found[-1], block, line):
            key = "rows" if line.role == "row" else "items"
            found[-1][key] += block[key]
        else:
            found.append(block)
    return found
