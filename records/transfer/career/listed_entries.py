"""The sections that list titles: awards, certificates, papers and projects."""

from collections import Counter
from collections.abc import Iterator

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.contact_details import LINK, is_link
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.entry_blocks import blocks
from records.transfer.career.headings import Section
from records.transfer.career.lines import Line, Words
from records.transfer.career.paragraphs import is_prose, length, paragraphs, unlike_a_name
from records.transfer.career.rows import Row, rows_of
from records.transfer.career.suggestions import Suggestion, unwrapped

LONGEST_TITLE = 30  # words
_NUMBER = regex.compile(r"\[\w{1,4}\]\s*+|\d{1,3}[.)](?:\s++|$)")
_AFTER_A_TITLE = regex.compile(r"(?:\t|\s?[|·•]\s?|\s\p{Pd}++\s|—|[:：](?!//)|(?<=\p{L}{4})\.\s)(?![^()]{0,200}+\))")
_BETWEEN_NAMES = regex.compile(r"\s[|·•]\s")
_QUOTED = regex.compile(r"[“\"«„《]([^”\"»“》]{15,}+)[”\"»“》]")
_SENTENCE_END = regex.compile(
    r"(?<!\b\p{Lu}|\b(?:vs|pp|vol|Proc|al))\.\s|(?<=\?|\bet al\.)\s|(?<=\(\d{4}\))[.,:]?\s|\t"
)
_AUTHOR = r"(?:\p{Lu}[\p{L}'’-]++[*†]?,?\s(?:\p{Lu}\.[\s-]?)++|(?:\p{Lu}\.[\s-]?)++\p{Lu}[\p{L}'’-]++)[*†]?"
_AUTHORS = regex.compile(rf"(?:{_AUTHOR}[\s,;.]*+(?:(?:and|&)\s)?)++")
_DOI = regex.compile(r"10\.\d{4,9}/[^\s,;]*[^\s,;.)]")


def _items(lines: list[Line]) -> list[list[Row]]:
    """A list's items. Each starts as the first one does: with a number, a bullet, a date, or a look."""
    rows = rows_of(lines)
    items: list[list[Row]] = []
    levels = Counter(row.line.level for row in rows if row.line.level)
    level = next((level for level, count in levels.most_common(1) if count > len(rows) / 12), 0)
    numbered = sum(bool(_NUMBER.match(row.line.text)) for row in rows) > len(rows) / 8
    dated = sum(bool(row.period) for row in rows) > len(rows) / 4
    for row in rows:
        line, first = row.line, rows[0]
        at_margin, alike = line.indent < first.line.indent + 3, row.look == first.look and not row.continues
        if level:
            starts = 0 < line.level <= level
        elif numbered or first.line.bullet:
            starts = bool(_NUMBER.match(line.text)) or (line.bullet and at_margin)
        elif first.period and dated and ("\t" in first.line.text or not first.cells or not first.period.span[0]):
            starts = bool(row.period) or (alike and row.look != rows[1 % len(rows)].look and not row.is_prose)
        else:
            spaced = (
                line.gap > 0.3 and not (line.bullet or row.continues) and (line.style.size >= first.line.style.size)
            )
            starts = (
                at_margin
                and bool(row.cells)
                and (alike or (spaced and (row.line.style.bold or not first.line.style.bold)))
            )
        items += [[]] * (starts or not items)
        items[-1].append(row)
    return [item for item in items if item[0].line.level == level or not level]


def _put_date(entry: Suggestion, rows: list[Row]) -> None:
    """One that stands apart, or else the only year that the item names."""
    named = [(row.line.words.cut(*period.span), period) for row in rows for period in periods_in(row.line.text)]
    apart = [(row.dates[0], row.period) for row in rows if row.period]
    for words, period in (apart or named * (len({period.end[:4] for _words, period in named}) == 1))[:1]:
        entry.put("date", words, period.start or period.end)


def _cells(rows: list[Row]) -> list[Words]:
    """Without dates and the item's number, and with wrapped lines joined."""
    cells: list[Words] = []
    for continues, cell in [(row.continues, cell) for row in rows for cell in row.cells]:
        joins = cells and continues and cells[-1].end + 1 == cell.start
        cells.append(Words(f"{cells[-1].text}\n{cell.text}", cells.pop().start) if joins else cell)
    if cells and (number := _NUMBER.match(cells[0].text)):
        cells[0] = cells[0].cut(number.end())
    return [cell for cell in map(Words.tidy, cells) if any(map(str.isalpha, cell.text))]


def _put_rest(entry: Suggestion, rest: list[Words]) -> None:
    rest = [words for words in map(Words.tidy, rest) if any(map(str.isalpha, words.text))]
    entry.put("summary", rest, " · ".join(unwrapped(words.text) for words in rest))


def _names_a_giver(text: str) -> bool:
    named = cv_words.has("schools", text) or cv_words.has("employers", text)
    return named and length(text) < 9 and unlike_a_name(text) < 0.4


def _is_set_larger(rows: list[Row]) -> bool:
    """Whether its first words are larger than its date or its next line. Then they are its title, and all of it."""
    first = rows[0]
    if not first.cells or first.line.level:  # a heading's size is not known
        return False
    size = first.line.style_at(first.cells[0].start).size
    others = [first.line.style_at(date.start) for date in first.dates] + [row.line.style for row in rows[1:3]]
    return first.line.style_at(first.cells[0].end - 1).size == size and any(one.size < size for one in others)


def _name_below(cells: list[Words]) -> Words | None:
    """Under a title of its own, the next line begins with the giver or the journal, unless it is a sentence."""
    name = next(iter(cells[1].split(_BETWEEN_NAMES)), None) if cells[1:] else None
    is_name = name and not (is_prose(name.text) or is_link(name.text) or name.text.endswith((".", "。", "।")))
    are_authors = name and regex.search(r"[,.;]", name.text) and _are_authors(name.text)
    return name if name and is_name and unlike_a_name(name.text) < 0.5 and not are_authors else None


def honours(kind: str, section: Section) -> Iterator[Suggestion]:
    for rows in _items(section.lines):
        cells = _cells(rows)
        parts = cells[0].split(_AFTER_A_TITLE) if cells else []
        is_cut_short = parts[1:] and length(parts[0].text) < 3 and not _names_a_giver(parts[1].text)  # "Winner: Tide"
        is_whole = cells and _is_set_larger(rows) and not any(_names_a_giver(part.text) for part in parts[1:])
        title = cells[0] if is_cut_short or is_whole else next(iter(parts), None)
        if title and length(title.text) <= LONGEST_TITLE:
            entry, rest = Suggestion(kind), [cells[0].after(title.end).tidy(), *cells[1:]]
            giver = next((words for words in rest if _names_a_giver(words.text)), None)
            giver = (_name_below(cells) if is_whole else None) or giver
            entry.put("title", title.tidy())
            entry.put("organisation", giver)
            _put_rest(entry, [part for words in rest for part in (words.around(giver) if giver else [words])])
            _put_date(entry, rows)
            yield entry


def _are_authors(text: str) -> bool:
    names = regex.split(r"[,;&]|\band\b", text)
    listed = names[1:] or regex.search(r"\b\p{Lu}\.|\bet al", text)
    return bool(listed) and max(map(length, names)) < 5 and unlike_a_name(max(names, key=len)) < 0.3


def _paper_title(cells: list[Words]) -> Words | None:
    """What stands in quotes, or else the first long part that is no list of names."""
    quoted = (cell.cut(*match.span(1)) for cell in cells for match in _QUOTED.finditer(cell.text))
    bare = (cell.cut(found.end()) if (found := _AUTHORS.match(cell.text)) else cell for cell in cells)
    parts = (part.tidy() for cell in bare for part in cell.split(_SENTENCE_END))
    long = (part for part in parts if 3 < length(part.text) <= LONGEST_TITLE and not _are_authors(part.text))
    return next(quoted, None) or next(long, None)


def papers(section: Section) -> Iterator[Suggestion]:
    for rows in _items(section.lines):
        cells, entry = _cells(rows), Suggestion(Kind.PUBLICATION)
        _put_date(entry, rows)
        if cells and _is_set_larger(rows) and length(cells[0].text) <= 2 * LONGEST_TITLE:
            entry.put("title", cells[0])
            entry.put("organisation", venue := _name_below(cells))
            _put_rest(entry, [part for cell in cells[1:] for part in (cell.around(venue) if venue else [cell])])
        elif entry.values and (title := _paper_title(cells)):  # with no year it may be a remark, or a broken-off part
            entry.put("title", title.tidy())
            _put_rest(entry, [part.trimmed('“”"«».') for cell in cells for part in cell.around(title)])
        if entry.get("title"):
            entry.put("doi", next((one.cut(*found.span()) for one in cells if (found := _DOI.search(one.text))), None))
            yield entry


def _project_name(head: Row, cell: Words) -> Words:
    name, styled = cell.split(_AFTER_A_TITLE)[0], Words(head.line.runs[0][0], head.line.start).trimmed()
    is_bold = head.line.style.bold and name.start == styled.start and 2 < len(styled.text) < len(name.text)
    return (styled if is_bold else name).tidy()


def projects(section: Section) -> Iterator[Suggestion]:
    every, items = rows_of(section.lines), _items(section.lines)
    dates = [row for row in every if row.period]
    # Where each has a heading above its dates, the headings show best where one begins.
    headed = len(items) >= len(dates) > 1 and items[0][0].line.level and items[0][0].line.start <= dates[0].line.start
    for rows in [block.rows for block in blocks(section.lines)] if dates[1:] and not headed else items:
        named = [row for row in rows if row.cells]
        size = next((at for at, row in enumerate(named) if at and not row.continues), len(named))
        if not (cells := _cells(named[:size])) or not cells[0].split(_AFTER_A_TITLE):
            continue
        name, entry = _project_name(named[0], cells[0]), Suggestion(Kind.PROJECT)
        if not name or is_prose(name.text) or (name.text[0].islower() and length(name.text) > 2):
            continue
        entry.put("title", name)
        _put_rest(entry, [cell.after(name.end) for cell in cells if not is_link(cell.text)])
        entry.put("highlights", paragraphs([row.line for row in named[size:]]))
        written = [cell for cell in cells if is_link(cell.text)][:1]
        entry.put("url", written, next((one for one in named[0].line.links if LINK.match(one)), None))
        if (row := next((row for row in (rows if headed else rows[:3]) if row.period), None)) and row.period:
            entry.put("start", row.dates, row.period.start)
            entry.put("date" if row.period.lone else "end", row.dates, row.period.end)
        is_like_the_dated = any(row.look == named[0].look and _is_set_larger([row]) for row in dates)
        if (len(entry.values) > 1 or is_like_the_dated) and (
            unlike_a_name(name.text) < 0.7 or not name.text.endswith(".")
        ):
            yield entry
