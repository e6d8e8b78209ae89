"""A field that holds only a date or a period, in any of the site's languages. What is not clear is never guessed."""

from collections.abc import Iterator
from contextlib import suppress

import regex

from records.languages import languages
from records.text.date_mentions import read_dates
from records.text.numbers import read_figures
from records.text.tokens import Tokens, word_set
from records.text.words import normalise
from records.transfer import field_parsers
from records.transfer.career.cv_words import any_of
from records.transfer.report import Invalid

_YEAR_MARKS = {"г", "года", "年", "日"}


def _by_month_name(written: str) -> Iterator[str]:
    """A reading for each language that finds a month. It is empty if the date is not the whole text."""
    for lang in languages():
        text, spare = Tokens(written, lang), word_set(lang, "calendar", "fillers") | _YEAR_MARKS
        for date in (date for date in read_dates(text, read_figures(text)) if not date.numeric):
            rest = [*text.folded[: date.span[0]], *text.folded[date.span[1] :]]
            whole = all(word in spare or word in ".," for word in rest)
            days = date.days() if whole and (date.day or not date.solar) else None
            yield days[0].isoformat()[: 10 if date.day else 7] if days else ""


def clear_date(written: str) -> str:
    """At the precision that it was written with, or nothing."""
    if len(written) > field_parsers.LONGEST_DATE:
        return ""
    with suppress(Invalid):
        if not (readings := set(_by_month_name(written))):
            return field_parsers.date(regex.sub(rf"(?<=^\d{{4}}) ?(?:{'|'.join(_YEAR_MARKS)})\.?$", "", written))
        if len(readings := readings - {""}) == 1:
            return field_parsers.date(readings.pop())
    return ""


def _without(text: str, *keys: str) -> str:
    words = rf"\(?{any_of(*keys)}[.:)]?"
    return regex.sub(rf"^{words}|{words}$", "", text.strip()).strip(" ,")


def is_present(written: str) -> bool:
    return bool(regex.fullmatch(any_of("present"), normalise(written).replace(".", "").strip()))


def _ranges(text: str) -> Iterator[tuple[str, str]]:
    for between in regex.finditer(rf"[\p{{Pd}}−~→]++|{any_of('to', 'until')}", text):
        first, last = _without(text[: between.start()], "from", "since"), text[between.end() :].strip()
        start, bare = clear_date(first), _without(last, "expected", "until")
        if start and (is_present(last) or is_present(bare)):
            yield start, ""
            continue
        end = clear_date(start[:2] + bare if len(start) == 4 and len(bare) == 2 else bare)  # as in 2019–21
        start = start or (clear_date(f"{first} {end[:4]}") if first.rstrip(".").isalpha() and end[4:] else "")
        if start and end and start[: len(end)] <= end:
            yield start, end


def clear_period(written: str) -> tuple[str, str] | None:
    """Its start and end. One date is both, and only a period that says it goes on has no end."""
    if len(written) > field_parsers.LONGEST_DATE:
        return None
    text = normalise(written)
    if date := clear_date(text):
        # "2011-12" is a month or two years.
        return None if any(_ranges(text)) else (date, date)
    readings = set(_ranges(text))
    if not readings and (start := clear_date(_without(text, "since"))):
        return start, ""
    if not readings and (end := clear_date(_without(text, "expected", "until"))):
        return "", end
    return readings.pop() if len(readings) == 1 else None
