"""The sections that are lists: skills, languages, awards, certificates, papers and projects."""

from collections.abc import Iterator
from functools import cache

import regex
from babel import Locale

from records.languages import languages
from records.models import Kind
from records.transfer.career import vocabulary
from records.transfer.career.contact_details import LINK
from records.transfer.career.entry_blocks import blocks
from records.transfer.career.headings import Section
from records.transfer.career.lines import Line, Words
from records.transfer.career.paragraphs import grouped, is_prose, length, paragraphs, words_of
from records.transfer.career.periods import periods_in
from records.transfer.career.rows import Row, rows_of
from records.transfer.career.suggestions import Suggestion

LONGEST_TITLE = 300  # characters
_ITEMS = regex.compile(r"(?:[,;，；、،|•·●∙\t]|\s[/\p{Pd}]\s)(?![^()]*+\))")
_LABEL = regex.compile(r"([^:：\t,]{2,45}?)\s*+(?:[:：](?!//)|\t|\s\p{Pd}\s(?=.*,))\s*+", regex.S)
_AFTER_A_TITLE = regex.compile(r"\t|\s?[|·•]\s?|\s\p{Pd}++\s|—|[:：](?!//)|(?<=\p{L}{4})\.\s")
_QUOTED = regex.compile(r"[“\"«„《]([^”\"»“》]{15,}+)[”\"»“》]")
_SENTENCES = regex.compile(r"(?<!\b\p{Lu}|\bvs|\bpp|\bvol|\bProc)[.?]\s|(?<=\(\d{4}\))\.?\s|\t")
_DOI = regex.compile(r"10\.\d{4,9}/[^\s,;]*[^\s,;.)]")


@cache
def _language_names() -> frozenset[str]:
    locales = (Locale.parse(found.locale) for found in languages().values())
    names = (name for locale in locales for code, name in locale.languages.items() if len(code) == 2)
    return frozenset(map(vocabulary.spaced, [*names, *vocabulary.entries("tongues")]))


def _tongues(words: Words) -> list[Words]:
    found = (
        words.cut(*match.span()) for match in regex.finditer(r"\p{Han}{1,4}?[语文话]|[\p{L}\p{M}]{3,}+", words.text)
    )
    return [word for word in found if vocabulary.spaced(word.text) in _language_names()]


def spoken_languages(words: Words) -> Iterator[Suggestion]:
    """A level counts only where it follows its language, with nothing else between that and the next language."""
    names = _tongues(words)
    for name, after in zip(names, [*names[1:], None], strict=False):
        rest = words.cut(name.end - words.start, after.start - words.start if after else None)
        level = Words.tidy(
            next(iter(rest.split(regex.compile(r"[,;，；、|•·](?![^()]*+\))|\s(?:and|und|et|y|e)\s*$"))), rest)
        )
        leads_on = after and regex.match(r"\s*+[,;]", rest.text)
        entry = Suggestion(Kind.LANGUAGE)
        entry.put("title", name)
        graded = vocabulary.has("fluency", level.text) or regex.search(r"\b[ABC][12]\b", level.text)
        entry.put("subtitle", level if graded and not leads_on and length(level.text) < 9 else None)
        yield entry


def _is_spoken(items: list[Words]) -> bool:
    return sum(bool(_tongues(item)) for item in items) * 2 >= len(items) > 0


def named_lists(kind: str, section: Section) -> Iterator[Suggestion]:
    """Skills or interests: one entry for each labelled list, and one for all that has no label."""
    heading, loose = Words(section.heading, -1), list[Words]()
    groups = grouped(section.lines)
    label: Words | None = None
    for group, after in zip(groups, [*groups[1:], None], strict=False):
        words = words_of(group)
        if (
            (mark := _LABEL.match(words.text))
            and mark.end() < len(words.text)
            and (
                ":" in mark[0]
                or "：" in mark[0]
                or _ITEMS.search(words.text.replace("\t", ""), mark.end())
                or group[0].style != group[0].runs[-1][1]
            )
        ):
            label, words = words.cut(*mark.span(1)), words.cut(mark.end())
        elif (
            after
            and length(words.text) < 6
            and not _ITEMS.search(words.text)
            and not _tongues(words)
            and (
                words.text.endswith((":", "："))
                or (
                    group[0].style != after[0].style
                    and (group[0].style.bold or group[0].style.size > after[0].style.size)
                )
            )
        ):
            label = Words.tidy(words)
            continue
        items = [item for item in map(Words.tidy, words.split(_ITEMS)) if any(map(str.isalpha, item.text))]
        entry = Suggestion(kind)
        if _tongues(label or words) and not label is None and length(label.text) < 3 or _is_spoken(items):
            yield from spoken_languages(words_of(group))
        elif any(length(item.text) > 8 for item in items):
            entry.put("title", label, None if label else section.heading)
            entry.put("summary", words)
            yield entry
        elif label:
            entry.put("title", label)
            entry.put("tags", items)
            yield entry
        else:
            loose += items
        label = None if mark else label
    if loose:
        entry = Suggestion(kind)
        entry.put("title", None, heading.text.capitalize() if heading.text.isupper() else heading.text)
        entry.put("tags", loose)
        yield entry


def _items(lines: list[Line]) -> list[list[Row]]:
    """A list's items. Each starts as the first one does: with a bullet, a date, a look or a margin."""
    rows = rows_of(lines)
    items: list[list[Row]] = []
    for row in rows:
        line, first = row.line, rows[0].line
        numbered = regex.match(r"\[\w{1,4}\]|\d{1,3}[.)]\s", line.text)
        if first.bullet or regex.match(r"\[\w{1,4}\]|\d{1,3}[.)]\s", first.text):
            starts = bool(numbered) or (line.bullet and line.indent < first.indent + 3)
        elif rows[0].period and "\t" in first.text and sum(bool(one.period) for one in rows) > len(rows) / 4:
            starts = bool(row.period) or (
                row.look == rows[0].look and not row.continues and row.look[0] != rows[1 % len(rows)].look[0]
            )
        else:
            starts = (
                not (row.continues or line.bullet)
                and (row.look == rows[0].look or line.gap > 0.3)
                and line.indent < first.indent + 3
            )
        items += [[]] * (starts or not items)
        items[-1].append(row)
    return items


def _put_date(entry: Suggestion, rows: list[Row]) -> None:
    dated = next((row for row in rows if row.period), None)
    if dated and dated.period:
        entry.put("date", dated.dates, dated.period.start or dated.period.end)
    elif (
        len(years := [(row, one) for row in rows for one in periods_in(row.line.text)])
        and len({one.end[:4] for _row, one in years}) == 1
    ):
        entry.put("date", years[0][0].line.words.cut(*years[0][1].span), years[0][1].end)


def _cells(rows: list[Row]) -> list[Words]:
    cells: list[Words] = []
    for row in rows:
        for cell in row.cells:
            joins = cells and row.continues and cells[-1].end + 1 == cell.start
            cells.append(Words(f"{cells[-1].text}\n{cell.text}", cells.pop().start) if joins else cell)
    if cells and (number := regex.match(r"\[\w{1,4}\]\s*+|\d{1,3}[.)](?:\s++|$)", cells[0].text)):
        cells[0] = cells[0].cut(number.end())
    return [cell for cell in map(Words.tidy, cells) if cell]


def honours(kind: str, section: Section) -> Iterator[Suggestion]:
    for rows in _items(section.lines):
        if cells := _cells(rows):
            entry, (title, *rest) = Suggestion(kind), cells[0].split(_AFTER_A_TITLE) or cells[:1]
            whole = length(title.text) < 3 and rest  # "Winner – Coastal Prize"
            entry.put("title", cells[0] if whole else title)
            more = [*([] if whole else [cells[0].cut(rest[0].start - cells[0].start)] if rest else []), *cells[1:]]
            giver = next(
                (
                    one
                    for one in more
                    if length(one.text) < 9 and any(vocabulary.has(key, one.text) for key in ("schools", "employers"))
                ),
                None,
            )
            entry.put("organisation", giver)
            entry.put("summary", [one for one in more if one is not giver])
            _put_date(entry, rows)
            yield entry


def _are_authors(text: str) -> bool:
    words = regex.findall(r"\p{L}++", text)
    return (
        sum(word[0].isupper() for word in words) > len(words) * 0.75
        and bool(regex.search(r",|\b\p{Lu}\.|\bet al| and ", text))
        and max(map(length, regex.split(r"[,;&]|\band\b", text))) < 5
    )


def papers(section: Section) -> Iterator[Suggestion]:
    """The title is what stands in quotes, or else the first long part that is no list of names."""
    for rows in _items(section.lines):
        cells, entry = _cells(rows), Suggestion(Kind.PUBLICATION)
        quoted = [cell.cut(*match.span(1)) for cell in cells for match in _QUOTED.finditer(cell.text)]
        parts = [part for cell in cells for part in cell.split(_SENTENCES)]
        title = next(
            iter(quoted or [part for part in parts if length(part.text) > 3 and not _are_authors(part.text)]), None
        )
        if title and len(cells + parts) > 2:
            entry.put("title", Words.tidy(title))
            before = [cell.cut(0, max(0, title.start - cell.start)).trimmed('“"«.,:') for cell in cells]
            after = [cell.cut(max(0, title.end - cell.start)).trimmed('”"».,') for cell in cells]
            entry.put(
                "summary", [*before, *after], ". ".join(" ".join(one.text.split()) for one in (*before, *after) if one)
            )
            entry.put(
                "doi", next((cell.cut(*found.span()) for cell in cells if (found := _DOI.search(cell.text))), None)
            )
            _put_date(entry, rows)
            yield entry


def projects(section: Section) -> Iterator[Suggestion]:
    rows = rows_of(section.lines)
    dated = sum(bool(row.period) for row in rows) > 1
    found = [block.rows for block in blocks(section.lines)] if dated else _items(section.lines)
    for item in found:
        if not (cells := _cells(item[:1] if item[0].cells and not item[0].is_prose else item[:2])):
            continue
        entry, head = Suggestion(Kind.PROJECT), next(row for row in item if row.cells)
        title = cells[0].split(_AFTER_A_TITLE)[0]
        styled = Words(head.line.runs[0][0], head.line.start).trimmed()
        title = (
            styled
            if head.line.style.bold and title.start == styled.start and 2 < len(styled.text) < len(title.text)
            else title
        )
        if is_prose(title.text):
            continue
        entry.put("title", Words.tidy(title))
        used = item[: item.index(head) + 1 + (head.is_prose and len(item) > 1)]
        entry.put("summary", [Words.tidy(cell.cut(max(0, title.end - cell.start))) for cell in _cells(used)])
        entry.put("highlights", paragraphs([row.line for row in item[len(used) :] if row.cells]))
        entry.put("url", None, next((one for one in head.line.links if LINK.match(one)), ""))
        if row := next((row for row in item[:3] if row.period), None):
            entry.put("start", row.dates, row.period.start if row.period else "")
            entry.put(
                "date" if row.period and row.period.lone else "end", row.dates, row.period.end if row.period else ""
            )
        yield entry
