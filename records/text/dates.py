"""Dates that keep their precision: 2021, 2021-03 or 2021-03-15."""

import datetime
import math

import jdatetime
import regex
from babel.dates import format_date, format_skeleton, format_timedelta

from records.languages import language
from records.text.words import normalise

_PARTIAL = regex.compile(r"(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?)?")
EARLIEST_YEAR = 1600  # below it, a year is a slip or a Solar Hijri one


def parse_partial(text: str) -> str:
    """The canonical form of a date typed in any digits. Raises ValueError with the cause."""
    match = _PARTIAL.fullmatch(normalise(text))
    if not match:
        raise ValueError(f"“{text}” is not a date. Write 2021, 2021-03 or 2021-03-15.")
    year, *rest = (int(part) for part in match.groups() if part)
    if year < EARLIEST_YEAR:
        raise ValueError(f"“{text}” is not a Gregorian date. Pages convert it for each reader.")
    try:
        datetime.date(year, *[*rest, 1, 1][:2])
    except ValueError:
        raise ValueError(f"“{text}” is not in the calendar. The order is year, month, day.") from None
    return "-".join([str(year), *(f"{part:02}" for part in rest)])


def first_day(partial: str) -> datetime.date:
    return datetime.date.fromisoformat(f"{partial}-01-01"[:10])


def is_full(partial: str) -> bool:
    return len(partial) == len("2021-03-15")


def local_digits(text: str, lang: str) -> str:
    return text.translate(str.maketrans("0123456789", language(lang).digits))


def format_partial(partial: str, lang: str) -> str:
    """As the language writes it. Only a full date changes calendar: a Gregorian month or year spans two others."""
    if len(partial) <= len("2021"):
        return local_digits(partial, lang)
    day, locale = first_day(partial), language(lang).locale
    if len(partial) == len("2021-03"):
        text = format_skeleton("yMMMM", datetime.datetime.combine(day, datetime.time()), locale=locale)
    elif language(lang).calendar == "solar-hijri":
        solar = jdatetime.date.fromgregorian(date=day)
        text = f"{solar.day} {solar.j_months_fa[solar.month - 1]} {solar.year}"
    else:
        text = format_date(day, "long", locale=locale)
    return local_digits(text, lang)


def format_period(start: str, end: str, current: bool, lang: str, expected: bool = False) -> str:
    """Where only one end changes calendar, it keeps its Gregorian year too, so that the two can be compared."""
    ends = [date for date in (start, "" if current else end) if date]
    mixed = language(lang).calendar != "gregorian" and len({is_full(date) for date in ends}) > 1
    texts = [
        format_partial(date, lang) + (f" ({local_digits(date[:4], lang)})" if mixed and is_full(date) else "")
        for date in ends
    ]
    if expected:
        texts[-1] = language(lang).phrase("records", "expected").format(date=texts[-1])
    return " – ".join(dict.fromkeys([*texts, language(lang).phrase("records", "present")] if current else texts))


def format_wait(seconds: float, lang: str) -> str:
    """Such as "in 3 minutes". It is rounded up, so that the wait is over by then."""
    unit = 1 if seconds < 60 else 60 if seconds < 3600 else 3600
    wait = datetime.timedelta(seconds=max(math.ceil(seconds / unit), 1) * unit)
    return local_digits(format_timedelta(wait, threshold=1, add_direction=True, locale=language(lang).locale), lang)
