"""A PDF's fragments in reading order. A sidebar is read whole, and a column of dates stays beside its entries."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from math import inf
from typing import Any

import regex

from records.transfer.career.date_ranges import leading_dates, periods_in
from records.transfer.career.headings import is_known_heading
from records.transfer.career.lines import Line, Run, Style, commonest_style
from records.transfer.career.pdf_scripts import Character, is_right_to_left
from records.transfer.career.pdf_words import TAB_GAP, Fragment, fragments
from records.transfer.career.places import is_place

Row = list[Fragment]
FEWEST_ROWS = 3  # of a column
MOST_TRIES, DEEPEST = 15, 3  # gutters on a page, and columns within columns
_MARKER = regex.compile(r".|\d\d?\.(?:\d\.?)?|\[\w{1,4}\]")  # a bullet or a number, which is no cell of its own
_PAGE_NUMBER = regex.compile(r"\W*+(?:\p{L}++\.?\s)?\d{1,2}(?:\s*+(?:/|\p{L}{1,3})\s*+\d{1,2})?\W*+")


def _rows(found: list[Fragment]) -> list[Row]:
    rows: list[Row] = []
    for one in sorted(found, key=lambda one: one.baseline):
        level = rows and one.baseline - rows[-1][0].baseline < min(one.size, rows[-1][0].size) * 0.5
        rows += [] if level else [[]]
        rows[-1].append(one)
    return [sorted(row, key=lambda one: one.left) for row in rows]


def _headings(side: list[Row], body: Style) -> list[Fragment]:
    alone = ([one for one in row if any(map(str.isalpha, one.text))] for row in side)
    return [row[0] for row in alone if len(row) == 1 and row[0].style != body and is_known_heading(row[0].text)]


def _is_level(row: Row, others: list[Row]) -> bool:
    return any(abs(row[0].baseline - other[0].baseline) < 1.5 for other in others)


def _dates_entries(left: list[Row], right: list[Row]) -> bool:
    """Whether the left side has lines of bare dates, each beside a line of the right."""
    dates = [row for row in left if not row[1:] and leading_dates(row[0].text) > max(3, len(row[0].text) - 2)]
    is_narrow = all(sum(len(one.text) for one in row) < 30 for row in left)
    return is_narrow and len(dates) > 1 and sum(_is_level(row, right) for row in dates) > len(dates) * 0.7


def _are_columns(band: list[Row], gutter: float, body: Style) -> bool:
    """Two sides that each have headings, or whose lines do not keep level. Otherwise one annotates the other."""
    sides = [
        _rows([one for row in band for one in row if (one.left >= gutter) == on_right]) for on_right in (False, True)
    ]
    if min(map(len, sides)) < FEWEST_ROWS:
        return False
    headings = [_headings(side, body) for side in sides]
    if any(len(found) > len(side) / 2 for found, side in zip(headings, sides, strict=True)):
        return False  # they stand in the margin
    shared = {one.style for one in headings[0]} & {one.style for one in headings[1]}
    stand_out = all(any(one.size > body.size + 0.5 or one.text.isupper() for one in side) for side in headings)
    if shared or stand_out:
        return (bool(shared) and min(map(len, headings)) > 1) or not _dates_entries(*sides)
    narrow, wide = sorted(sides, key=lambda side: sum(len(one.text) for row in side for one in row))
    texts = [" ".join(one.text for one in row) for row in narrow]
    notes = sum(bool(periods_in(text)) or is_known_heading(text) or is_place(text) for text in texts)
    level = sum(_is_level(row, wide) for row in narrow)
    return len(narrow) >= 2 * FEWEST_ROWS and notes < len(narrow) / 4 and level < len(narrow) / 2


def _bands(rows: list[Row], gutter: float) -> Iterator[range]:
    """The stretches of rows in which nothing crosses the gutter."""
    crossing = [at for at, row in enumerate(rows) if any(one.left < gutter < one.right for one in row)]
    for above, below in zip([-1, *crossing], [*crossing, len(rows)], strict=True):
        if below - above > FEWEST_ROWS:
            yield range(above + 1, below)


def _heads_first(band: list[Row], gutter: float) -> list[list[Row]]:
    """A table may set each entry's head beside its text. Then a head is read whole, and its text after it."""
    left, right = (
        _rows([one for row in band for one in row if (one.left >= gutter) == side]) for side in (False, True)
    )
    texts = [[" ".join(one.text for one in row) for row in side] for side in (left, right)]
    names = sum(leading_dates(text) < len(text) / 2 and not is_known_heading(text) for text in texts[0])
    dated = sum(bool(periods_in(text)) for text in texts[0])
    level = sum(_is_level(row, right) for row in left)
    beside = sum(any(abs(row[0].baseline - other[0].baseline) < row[0].size for other in right) for row in left)
    is_text = sum(len(text) > 45 or text.startswith("•") for text in texts[1]) > len(right) / 2
    if not (1 < dated < names and is_text and level < len(left) * 0.6 < beside and max(map(len, texts[0])) < 45):
        return []
    tops = [
        row[0].baseline - row[0].size
        for above, row in pairwise(left)
        if row[0].baseline - above[0].baseline > 2 * row[0].size
    ]
    cells = (
        [row for row in side if top <= row[0].baseline < bottom]
        for top, bottom in pairwise([-inf, *tops, inf])
        for side in (left, right)
    )
    return list(filter(None, cells))


def _split(rows: list[Row], body: Style, depth: int = 0) -> tuple[list[list[Row]], list[list[Row]]]:
    """The blocks of the main text, and those that stand beside it."""
    edges = Counter(round(one.left) for row in rows for one in row)
    margin = min(edges, default=0)
    starts = [edge for edge, _count in edges.most_common() if edges[edge] + edges[edge + 1] > 1]
    gutters = sorted([edge - 1.5 for edge in starts if edge > margin + 5 * body.size][:MOST_TRIES])
    bands = [(band, gutter) for gutter in gutters for band in _bands(rows, gutter)] * (depth < DEEPEST)
    bands = sorted(bands, key=lambda found: (-len(found[0]), -edges[round(found[1] + 1.5)]))[: 2 * MOST_TRIES]
    for band, gutter in bands:
        inside = rows[band.start : band.stop]
        if _are_columns(inside, gutter, body):
            sides = [[one for row in inside for one in row if (one.left >= gutter) == right] for right in (False, True)]
            widths = [max(one.right for one in side) - min(one.left for one in side) for side in sides]
            main, aside = sides[:: -1 if widths[1] > widths[0] * 1.15 else 1]
            parts = [_split(part, body, depth + 1) for part in (rows[: band.start], _rows(main), rows[band.stop :])]
            beside = [block for blocks in _split(_rows(aside), body, depth + 1) for block in blocks]
            return [block for part in parts for block in part[0]], [*(b for part in parts for b in part[1]), *beside]
    for band, gutter in bands:
        if len(band) > 3 * FEWEST_ROWS and (cells := _heads_first(rows[band.start : band.stop], gutter)):
            return list(filter(None, [rows[: band.start], *cells, rows[band.stop :]])), []
    return [rows] * bool(rows), []


def _without_running_heads(pages: list[list[Row]]) -> list[list[Row]]:
    def key(row: Row) -> tuple[str, int]:
        return regex.sub(r"\b\d{1,2}\b", "", " ".join(one.text for one in row)), round(row[0].baseline / 4)

    margins = [[*rows[:2], *rows[2:][-2:]] for rows in pages]
    seen = Counter(key(row) for rows in margins for row in rows)

    def runs_along(row: Row, number: int) -> bool:
        numbered = any(_PAGE_NUMBER.fullmatch(one.text) and str(number + 1) in one.text for one in row)
        at_the_top = not number and row in pages[0][:2]  # the first page's may be the only place of the name
        return not at_the_top and (seen[key(row)] > 1 or (numbered and row in (pages[number][0], pages[number][-1])))

    return [
        [row for row in rows if not (row in margins[number] and runs_along(row, number))]
        for number, rows in enumerate(pages)
    ]


def _turned(row: Row, margin: float, edge: float, mirrored: bool) -> Row:
    """A row that runs against the page, as an English entry does in a Persian CV, begins at the far edge."""

    def is_against(one: Fragment) -> bool:
        return is_right_to_left(one.text) != mirrored and any(map(str.isalpha, one.text))

    main = max(row, key=lambda one: (one.size, len(one.text)))
    if not (is_against(main) and edge - main.right < 3 * main.size):
        return row
    turned: Row = []
    for keeps_order, group in groupby(reversed(row), lambda one: one.size < main.size and not is_against(one)):
        cells = list(group)  # its dates may still run as the page does
        ends = cells[0].right + cells[-1].left
        for one in reversed(cells) if keeps_order else cells:
            shift = margin + edge - (ends if keeps_order else one.left + one.right)
            turned.append(replace(one, left=one.left + shift, right=one.right + shift))
    return turned


def _with_whole_titles(block: list[Row]) -> list[Row]:
    """A large title that ran out of room beside its dates goes on in the row below."""
    rows, baseline = block[:1], block[0][0].baseline
    for row in block[1:]:
        (title, *beside), rest = rows[-1], row[0]
        needed = (len(rest.text.split()[0]) * 0.6 + 3) * rest.size
        is_full = beside and title.size > beside[0].size + 0.4 and title.right + needed > beside[0].left
        is_below = abs(rest.left - title.left) < 2 and rest.baseline - baseline < 1.7 * rest.size
        if is_full and is_below and not row[1:] and rest.style[:3] == title.style[:3] and periods_in(beside[-1].text):
            runs = (*title.runs, (" ", title.style), *rest.runs)
            rows[-1] = [replace(title, runs=runs, depth=rest.baseline - title.baseline), *beside]
        else:
            rows.append(row)
        baseline = rest.baseline
    return rows


def _lines(block: list[Row], links: list[tuple[str, float]], mirrored: bool) -> Iterator[Line]:
    margin, edge = min(row[0].left for row in block), max(row[-1].right for row in block)
    block = _with_whole_titles([_turned(row, margin, edge, mirrored) for row in block])
    for above, row, below in zip([None, *block], block, [*block[1:], None], strict=False):
        runs: list[Run] = []
        for before, one in zip([None, *row], row, strict=False):
            if before:
                gap = (one.left - before.right) / one.size
                runs.append(
                    ("\t" if gap > TAB_GAP and not _MARKER.fullmatch(before.text) else " " * (gap > 0.1), before.style)
                )
            runs += one.runs
        size = max(one.size for one in row)
        next_word = (below[-1].text.split() or [""])[0] if below else ""
        yield Line(
            tuple(runs),
            indent=row[0].left,
            gap=(row[0].baseline - above[0].baseline - above[0].depth) / min(size, 12) - 1.2 if above else 0.5,
            wraps=row[-1].right + (min(len(next_word), 14) + 3) * size * 0.55 > edge and len(row[-1].text) > 20,
            links=tuple(address for address, height in links if -size / 2 < row[0].baseline - height < size),
        )


def pdf_lines(pages: list[dict[str, Any]]) -> list[Line]:
    found = [fragments([Character(*one) for one in page["characters"]]) for page in pages]
    text = "".join(one.text for page in found for one in page)
    if mirrored := len(regex.findall(r"\p{Arabic}", text)) > len(regex.findall(r"\p{Latin}", text)) / 2:
        found = [[replace(one, left=-one.right, right=-one.left) for one in page] for page in found]
    body = commonest_style(run for page in found for one in page for run in one.runs)
    main: list[Line] = []
    beside: list[Line] = []
    for page, rows in zip(pages, _without_running_heads(list(map(_rows, found))), strict=True):
        for into, blocks in zip((main, beside), _split(rows, body), strict=True):
            into += [line for block in blocks for line in _lines(block, page["links"], mirrored)]
    return [*main, *(replace(line, opens=True) for line in beside[:1]), *beside[1:]]
