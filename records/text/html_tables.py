"""An HTML table as a plain grid, in which a merged cell stands in each row and column that it covers."""

from collections.abc import Callable
from dataclasses import dataclass

import regex
from bs4 import Tag

from records.text.unseen import is_unseen

MOST_COLUMNS = 100
MOST_GROWTH = 20  # times the table's own text, which its merged cells may take when they are repeated
LONGEST_CELL = 400  # characters; a table with no header and a longer cell, or a list, only lays out a page


@dataclass(frozen=True)
class Grid:
    header: list[str]  # each is empty where the table names no column
    rows: list[list[str]]


def _span(cell: Tag, name: str, most: int) -> int:
    given = regex.match(r"\s*+([0-9]{1,6})", str(cell.get(name, "")))
    return 1 if not given else min(int(given[1]), most) or (most if name == "rowspan" else 1)


def _rows(table: Tag) -> list[tuple[Tag, list[Tag]]]:
    """Each row's cells, after the element that holds it: a merged cell ends with that one."""

    def shown(parts: list[Tag]) -> list[Tag]:
        return [part for part in parts if not is_unseen(part.name, part.attrs)]

    rows = [row for row in shown(table.find_all("tr")) if shown([row.parent or row])]
    return [(row.parent or row, cells) for row in rows if (cells := shown(row.find_all(["td", "th"])))]


def _is_heading(cell: Tag) -> bool:
    bold = cell.find(["b", "strong"])
    words = cell.get_text().strip()
    return cell.name == "th" or not words or bool(bold and bold.get_text().strip() == words)


def _header_rows(rows: list[tuple[Tag, list[Tag]]], grid: list[list[str]]) -> int:
    count = sum(holder.name == "thead" for holder, _ in rows)
    if not count and all(map(_is_heading, rows[0][1])):
        # A second row names the columns under a merged cell of the first.
        merged = any(_span(cell, "colspan", MOST_COLUMNS) > 1 for cell in rows[0][1])
        count = 1 + (merged and len(rows[1][1]) > 1 and all(map(_is_heading, rows[1][1])))
    if not count and not regex.search(r"\d", "".join(grid[0])):  # words above a column of figures
        count = len(grid) > 2 and any(
            all(cell[:1].isdigit() for cell in cells) for cells in zip(*grid[1:], strict=True)
        )
    return count if count < len(grid) else 1


def grid_of(table: Tag, written: Callable[[Tag], str]) -> Grid | None:
    """None for a table that only lays out a page. `written` gives a cell's text."""
    if table.get("role") == "presentation" or table.find(["table", "h1", "h2", "h3", "pre"]):
        return None
    if len(rows := _rows(table)) < 2:
        return None
    places: list[dict[int, str]] = [{} for _ in rows]
    room = MOST_GROWTH * (len(table.get_text()) + MOST_COLUMNS)
    for at, (holder, cells) in enumerate(rows):
        column = 0
        for cell in cells:
            while column in places[at]:
                column += 1
            words, across, down = written(cell), _span(cell, "colspan", MOST_COLUMNS), _span(cell, "rowspan", len(rows))
            covered = [row for row in range(at, min(at + down, len(rows))) if rows[row][0] is holder]
            if (room := room - (len(covered) * across - 1) * (len(words) + 1)) < 0 or column >= MOST_COLUMNS:
                return None
            once = not column and (len(cells) == 1 or (at and holder.name != "thead"))  # a label such as "Total"
            for row in covered:
                places[row] |= {column + step: "" if step and once else words for step in range(across)}
    width = max(max(row) for row in places) + 1
    grid = [[row.get(column, "") for column in range(width)] for row in places]
    count = _header_rows(rows, grid)
    long = (len(cell.get_text()) > LONGEST_CELL or cell.find("li") for _, cells in rows for cell in cells)
    if width < 2 or (not count and any(long)):
        return None
    header = [" ".join(filter(None, dict.fromkeys(row[column] for row in grid[:count]))) for column in range(width)]
    return Grid(header, grid[count:])
