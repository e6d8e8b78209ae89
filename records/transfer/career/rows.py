"""A section's lines, each with its cells and the dates that stand apart from its sentences."""

from dataclasses import dataclass, field

import regex

from records.transfer.career import cv_words
from records.transfer.career.date_ranges import Period, leading_dates, periods_in
from records.transfer.career.lines import Line, Style, Words
from records.transfer.career.paragraphs import grouped, is_prose, length, words_of

TAB = regex.compile(r"\t")
STACK = 3  # how many lines below its beginning a range may end
LINES_JUDGED, MOST_DATES = 4, 8  # of a paragraph, to tell whether it is prose; and on one line
_MARK = r"[\t|,:;()\[\]（），：·•●/\p{Pd}.]"
_EDGE_BEFORE, _EDGE_AFTER = regex.compile(rf"(?:^|{_MARK})\s*+$"), regex.compile(rf"\s*+(?:$|{_MARK})")


@dataclass(eq=False)
class Row:
    line: Line
    cells: list[Words]  # without its dates
    period: Period | None = None
    dates: list[Words] = field(default_factory=list)
    is_prose: bool = False
    continues: bool = False  # the sentence of the row above

    @property
    def look(self) -> tuple[Style | None, bool]:
        return self.line.style_at(self.cells[0].start) if self.cells else None, self.line.bullet

    def take_out(self, taken: Words) -> None:
        parts = (part.trimmed() for cell in self.cells for part in cell.around(taken))
        self.cells = [part for part in parts if any(map(str.isalnum, part.text))]


def _stands_apart(line: Line, period: Period) -> bool:
    """A date in the middle of a sentence dates no entry."""
    (start, end), text = period.span, line.text
    if regex.search(r"\t\W*+$", text[:start]) or (not start and (text[end:].startswith("\t") or not period.lone)):
        return True
    if is_prose(text[:start].rpartition("\t")[2]):
        return False
    style = line.style_at(line.start + start)
    before = _EDGE_BEFORE.search(text[:start]) or line.style_at(line.start + max(0, start - 3)) != style
    after = _EDGE_AFTER.match(text, end) or line.style_at(line.start + end) != style
    bare_year = period.lone and end - start == len("2021")
    return bool((before and after) or (not bare_year and (before or after) and not is_prose(text)))


def _margin_dates(row: Row, on_left: bool) -> Words:
    """What a line holds in a column of dates, which may be only a part of a range, such as "Since"."""
    cell = row.line.words.split(TAB)[0 if on_left else -1]
    dates = cell.cut(0, leading_dates(cell.text)).trimmed()
    return dates if on_left or dates.end == cell.end else dates.cut(0, 0)


def _join_stacked_dates(row: Row, below: list[Row], on_left: bool) -> None:
    """In a narrow column a range runs over several lines. A timeline puts the end above the start."""
    taken = [(row, _margin_dates(row, on_left))]
    for other in below if taken[0][1] else []:
        if not (more := _margin_dates(other, on_left)):
            continue
        stands_apart = other.line.gap > min(row.line.gap - 0.2, 0.45) or below[0].look != row.look
        is_an_entry = other.period and other.cells and other.look == row.look and stands_apart
        if (other.period and not other.period.lone and other.period.start) or is_an_entry:
            return
        taken.append((other, more))
        texts = [words.text for _row, words in taken]
        timeline = (
            on_left
            and not (row.period and row.period.start)
            and len(texts) == 2
            and bool(row.cells and other.cells)
            and other.look != row.look
        )
        for text in [" ".join(texts), *[f"{texts[-1]} – {texts[0]}"] * timeline]:
            whole = next(iter(periods_in(text)), None)
            if whole and whole.start and not whole.dangling and whole.span[0] < 2 and whole.span[1] > len(text) - 2:
                for holder, words in taken:
                    holder.period, holder.dates = None, []
                    holder.take_out(words)
                row.period, row.dates, row.is_prose = whole, [words for _row, words in taken], False
                return


def _row(line: Line, group: list[Line]) -> Row:
    row = Row(line, line.words.split(TAB), continues=line is not group[0])
    cells = words_of(group[:LINES_JUDGED]).split(TAB)
    prose = any(is_prose(cell.text) for cell in cells) and (
        row.continues or not cv_words.names_a_post(cells[0].text) or is_prose(cells[0].text)
    )
    found = [period for period in periods_in(line.text)[:MOST_DATES] if _stands_apart(line, period)]
    found = [period for period in found if not (period.lone and row.continues and prose)]
    if found:
        ranges = [period for period in found if not period.lone]
        row.period = ranges[0] if ranges else found[-1 if found[0].span[0] else 0]
        row.dates = [line.words.cut(*row.period.span)]
        for period in ranges or [row.period]:
            row.take_out(line.words.cut(*period.span))
    # A line of names may fill its width, and so seem to begin the sentence below it.
    names = length(line.text) < 9 and not row.continues and not is_prose(line.text) and cv_words.names_a_post(line.text)
    row.is_prose = prose and not found and not names
    return row


def rows_of(lines: list[Line]) -> list[Row]:
    rows = [_row(line, group) for group in grouped(lines) for line in group]
    for index, row in enumerate(rows):
        for on_left in (True, False):
            if not (row.period.start and row.period.end) if row.period else row.cells == row.line.words.split(TAB):
                _join_stacked_dates(row, rows[index + 1 : index + 1 + STACK], on_left)
    return rows
