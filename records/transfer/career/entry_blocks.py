"""A section cut into entries. Dates show where the entries are, and the first one shows how each begins."""

from dataclasses import dataclass
from itertools import pairwise

from records.transfer.career import cv_words
from records.transfer.career.headings import is_known_heading
from records.transfer.career.lines import Line, Words
from records.transfer.career.rows import TAB, Row, rows_of

HEAD_LINES = 3  # on either side of an entry's dates


@dataclass
class Block:
    rows: list[Row]
    head: list[Row]  # those that may name it

    @property
    def dated(self) -> Row | None:
        return next((row for row in self.rows if row.period), None)

    def line_of(self, words: Words) -> Line:
        return next(row.line for row in self.rows if row.line.words.holds(words))


def _heads(rows: list[Row], first: Row) -> list[bool]:
    """Whether each row could be a part of an entry's head. A bullet point is, in a section that is a list."""
    heads: list[bool] = []
    for row in rows:
        peer = first.line.bullet and row.line.indent < first.line.indent + 3
        own_dates = row.period and (not row.cells or "\t" in row.line.text)
        a_post = row.period and not row.period.lone and cv_words.has("roles", row.line.text)
        inner = (row.line.bullet and not peer) or (row.continues and not heads[-1])
        heads.append(bool(own_dates or a_post) or not (row.is_prose or inner))
        if row.period and not heads[-1]:  # a bullet point may tell when something was done
            row.period, row.cells = None, row.line.words.split(TAB)
    return heads


def _start(rows: list[Row], heads: list[bool], free: range, model: Row, offset: int | None) -> int:
    """Where an entry begins, whose dates end the `free` rows. The first entry began `offset` rows above its own."""
    earliest = anchor = free[-1]
    while earliest > max(free[0], anchor - HEAD_LINES) and heads[earliest - 1]:
        earliest -= 1
    widest = max(row.line.gap for row in rows[earliest : anchor + 1])

    def likelihood(index: int) -> float:
        row = rows[index]
        return (
            2 * (row.look == model.look)
            + 1.2 * (anchor - index == offset)
            + 1.5 * (row.line.gap > widest - 0.08)
            + 0.5 * (index > 0 and not heads[index - 1])
            + 1.5 * (index < anchor and not rows[anchor].cells and offset != 0)
            - 2 * row.continues
        )

    return max(range(anchor, earliest - 1, -1), key=likelihood)


def _undated_starts(rows: list[Row], heads: list[bool], first: int, spans: list[tuple[int, int]]) -> set[int]:
    """An entry with no dates is known by its look. `spans` lead from each other entry's start to its dates."""
    look, starts = rows[first].look, {first, *(start for start, _anchor in spans)}
    taken = {index for start, anchor in spans for index in range(start, anchor + 1)}
    plain = rows[first + 1 :] and rows[first + 1].look == look
    found: set[int] = set()
    for index, row in enumerate(rows):
        if heads[index] and row.look == look and index not in taken and not row.continues and index > first:
            spaced = row.line.gap > max(0.3, rows[index - 1].line.gap + 0.2) or row.line.bullet
            named = cv_words.names_a_post(row.line.text) or not spans or (index + 1 in starts and not plain)
            stands_out = spaced or (not plain and (row.line.style.bold or row.line.gap > 0.3))
            if stands_out and named and not row.line.text.endswith((":", "：")) and index - 1 not in starts | found:
                found.add(index)
    return found


def _large_titles(rows: list[Row], first: int) -> set[int]:
    """Where all dates stand beside a title that is larger than the rest, such a title begins an entry by itself."""
    look, size = rows[first].look, rows[first].line.style.size
    dated, others = [row for row in rows if row.period], [row for row in rows if row.look != look]
    if not (dated and others) or any(row.period or row.line.style.size >= size for row in others):
        return set()
    return {index for index, row in enumerate(rows) if index > first and row.look == look and row.line.gap > 0.45}


def _block(rows: list[Row], heads: list[bool]) -> Block:
    size = next((index for index, row in enumerate(rows) if row.period), 0) + 1
    spare = HEAD_LINES
    for row, could_head in zip(rows[size:], heads[size:], strict=True):
        named = [one for one in rows[:size] if one.cells and not one.continues]
        spare -= not row.continues
        apart = named[1:] and row.line.gap > max(one.line.gap for one in named[1:]) + 0.6
        if spare < 0 or apart or (row.cells and named and not could_head):
            break
        size += 1
    # The missing name may be the first bullet point, or stand out further down.
    below, body = rows[size:], min((row.line.style.size for row in rows if row.is_prose), default=99)
    late = [row for row in below[:1] if size == 1 and row.line.bullet] + [
        row for row in below if row.line.style.size > body + 1 and cv_words.has("roles", row.line.text)
    ][:1]
    late = [row for row in late if not row.is_prose and (rows[0].line.bullet or cv_words.names_a_post(row.line.text))]
    return Block(rows, [row for row in (*rows[:size], *late) if row.cells])


def _names_columns(row: Row) -> bool:
    labels = (cv_words.only(cell.text, "role_label", "employer_label") for cell in row.cells)
    return (
        len(row.cells) > 1 + sum(map(str.isdigit, row.line.text))
        and row.look[0] == row.line.runs[-1][1]
        and any(labels)
    )


def blocks(lines: list[Line]) -> list[Block]:
    rows = rows_of([line for line in lines if not is_known_heading(line.text) or cv_words.names_a_post(line.text)])
    if not (rows := rows[bool(rows) and _names_columns(rows[0]) :]):
        return []
    first = next((index for index, row in enumerate(rows) if not row.is_prose), 0)
    heads = _heads(rows, rows[first])
    anchors = [index for index, row in enumerate(rows) if row.period]
    model = first  # the beginning of the first entry that has dates
    if anchors and not (all(heads[first : anchors[0]]) and anchors[0] - first <= HEAD_LINES + 1):
        model = _start(rows, heads, range(anchors[0] + 1), rows[first], None)
    offset = anchors[0] - model if anchors else 0
    spans = [
        (_start(rows, heads, range(before + 1, anchor + 1), rows[model], offset) if before >= 0 else model, anchor)
        for before, anchor in pairwise([-1, *anchors])
    ]
    undated = _undated_starts(rows, heads, first, spans) | _large_titles(rows, first)
    starts = sorted({first, *(start for start, _anchor in spans), *undated})
    return [_block(rows[start:end], heads[start:end]) for start, end in pairwise([*starts, len(rows)])]
