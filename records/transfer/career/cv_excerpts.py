"""What of a document a chat model may see, cut into excerpts that each fit one call."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from records.models import OCCUPATIONS
from records.transfer.career import cv_words
from records.transfer.career.contact_details import phones
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.headings import TOP
from records.transfer.career.lines import Line, Words
from records.transfer.career.owner_details import must_go
from records.transfer.career.reader import Career
from records.transfer.schema import PRIVATE

LONGEST_LINE = 400  # characters that are sent of one line
NUMBER_BYTES = 8  # for a line's number and its end
OVERLAP = 4  # lines, so that an entry whose head is cut in two is whole in the next excerpt


@dataclass(frozen=True)
class Excerpt:
    lines: list[Line]

    @cached_property
    def texts(self) -> list[str]:
        return [line.text[:LONGEST_LINE] for line in self.lines]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.texts)

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate((len(text) + 1 for text in self.texts), initial=0))

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def words(self, start: int, end: int) -> Words:
        """A stretch of this text, with its place in the document."""
        index = self.index_at(start)
        return Words(self.text[start:end], self.lines[index].start + start - self.starts[index])

    def is_unbroken(self, first: int, last: int) -> bool:
        """Whether nothing was left out between two lines."""
        return all(below.start == above.words.end + 1 for above, below in pairwise(self.lines[first : last + 1]))


def _has_range(line: Line) -> bool:
    return any(not period.lone for period in periods_in(line.text))


def shows_a_career(career: Career) -> bool:
    if any(entry.kind in OCCUPATIONS for entry in career.entries):
        return True
    if any(section.topic in ("work", "volunteer", "education") and section.lines for section in career.sections):
        return True
    lines = career.document.lines
    beside = (line for at, dated in enumerate(lines) if _has_range(dated) for line in lines[max(0, at - 1) : at + 2])
    return any(cv_words.names_a_post(line.text) for line in beside)


def _is_private(line: Line, topic: str) -> bool:
    """At the top, any number may be a street's or a birth date, unless it dates a post."""
    numbered = topic == TOP and any(map(str.isdigit, line.text))
    if numbered and not (_has_range(line) or cv_words.names_a_post(line.text)):
        return True
    return topic == "personal" or must_go(line, topic) or any(phones(line.words))


def sendable(career: Career, is_unsayable: Callable[[str], bool]) -> list[Line]:
    """A list of papers is left out too, since it is long and holds no job."""
    lines = [line for line in career.document.lines if line.text]
    starts, barred = [line.start for line in lines], set[int]()

    def bar(offset: int) -> None:
        barred.add(bisect_right(starts, offset) - 1)

    for section in career.sections:
        for line in section.lines:
            if line.text and (section.topic == "publications" or _is_private(line, section.topic)):
                bar(line.start)
    for name in PRIVATE:
        for start, _end in career.entries[0].spans.get(name, []):
            bar(start)
    unsayable = {at for at, line in enumerate(lines) if is_unsayable(line.text)}
    for at, (above, below) in enumerate(pairwise(lines)):  # a name may wrap
        if not unsayable & {at, at + 1} and is_unsayable(f"{above.text} {below.text}"):
            barred |= {at, at + 1}
    barred |= unsayable
    return [line for at, line in enumerate(lines) if at not in barred and not _is_private(line, "")]


def excerpts(lines: list[Line], most_bytes: int, most_entries: int) -> Iterator[Excerpt]:
    """Each line with a date may be an entry, which the reply must have room for."""
    first = 0
    while first < len(lines):
        end, size, dated = first, 0, 0
        for line in lines[first:]:
            size += len(json.dumps(line.text[:LONGEST_LINE], ensure_ascii=False).encode()) + NUMBER_BYTES
            dated += bool(periods_in(line.text))
            if end > first and (size > most_bytes or dated > most_entries):
                break
            end += 1
        yield Excerpt(lines[first:end])
        first = end - OVERLAP if end < len(lines) and end - first > 2 * OVERLAP else end
