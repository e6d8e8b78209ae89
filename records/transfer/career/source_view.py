"""What the review shows of a document besides its entries: its lines, and the parts that were not understood."""

from collections.abc import Iterator
from typing import Any

from records.models import Kind
from records.transfer.career.headings import TOP
from records.transfer.career.owner_details import must_go
from records.transfer.career.paragraphs import is_prose, paragraphs
from records.transfer.career.reader import Career
from records.transfer.career.suggestions import Suggestion, unwrapped

SHORTEST_PAGE = 40  # characters


def not_understood(career: Career) -> Iterator[Suggestion]:
    """A page for the rest of each section, with nobody's private details."""
    used = {at for entry in career.entries for spans in entry.spans.values() for span in spans for at in range(*span)}
    for section in (section for section in career.sections if section.topic != "personal"):
        free = (line for line in section.lines if used.isdisjoint(range(line.start, line.words.end)))
        rest = paragraphs([line for line in free if not must_go(line, section.topic)])
        if sum(len(words.text) for words in rest) > SHORTEST_PAGE:
            page, heading = Suggestion(Kind.PAGE), section.heading or career.document.file.rpartition(".")[0]
            page.put("title", None, heading.capitalize() if heading.isupper() else heading)
            page.put("body", rest, "\n\n".join(unwrapped(words.text) for words in rest))
            # What is left above the first heading is mostly labels and links, which would make a poor page.
            is_letterhead = section.topic == TOP and len(career.sections) > 1
            page.wanted = not is_letterhead or any(is_prose(words.text) for words in rest)
            yield page


def shown(career: Career) -> dict[str, Any]:
    """Each line with its offset and its look. One blank line stands for details that are kept nowhere."""
    topics = {line.start: section.topic for section in career.sections for line in section.lines}
    lines: list[list[Any]] = []
    for line in (line for line in career.document.lines if line.text):
        topic = topics.get(line.start, "")
        text = "" if must_go(line, topic) and not career.entries[0].uses(line.words) else line.text
        look = "heading" if not topic else "bullet" if line.bullet else "strong" if line.style.bold else ""
        if text or not lines or lines[-1][1]:
            lines.append([line.start, text, look])
    return {"file": career.document.file, "lines": lines}
