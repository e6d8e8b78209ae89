"""The rows of a Markdown table, each with the header that names its cells."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import regex

_LINE = regex.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
_DELIMITER = regex.compile(r"(?=.*\|)[\s>]*+\|?+\s*+:?-++:?\s*+(?:\|\s*+:?-++:?\s*+)*+\|?+\s*+")
_CELL = regex.compile(r"(?:\\.|[^|\\])*+")
Span = tuple[int, int]


@dataclass(frozen=True)
class Row:
    start: int
    end: int
    header: str  # the table's first row, as written


def cell_spans(row: str) -> list[Span]:
    """Where each cell's text stands in a row."""
    position, last = len(row) - len(row.lstrip(" \t>").removeprefix("|")), len(row.rstrip())
    spans = []
    while position < last and (cell := _CELL.match(row, position, last)):
        spans.append(cell.span())
        position = cell.end() + 1
    return spans


def cells(row: str) -> list[str]:
    return [row[start:end].strip() for start, end in cell_spans(row)]


def table_rows(text: str, header: str = "") -> Iterator[Row]:
    """The rows under each header. With `header`, the text opens in the middle of that table."""
    above = ""
    for found in _LINE.finditer(text):
        line = found[0].rstrip()
        if "|" not in line:
            header = ""
        elif not header and above and _DELIMITER.fullmatch(line):
            header = above.strip(" \t>")
        elif header:
            yield Row(found.start(), found.start() + len(line), header)
        above = line


def header_at(position: int, rows: list[Row]) -> str:
    """The header of the row at a position; empty outside any."""
    index = bisect_right(rows, position, key=lambda row: row.start) - 1
    return rows[index].header if index >= 0 and position < rows[index].end else ""
