"""The dates in a text, in digits or with a month's name, Gregorian or Solar Hijri."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import jdatetime
from babel import Locale

from records.languages import language
from records.text.numbers import Figure
from records.text.patterns import compile_literals
from records.text.tokens import Span, Tokens, covered, listed, word_set
from records.text.words import ascii_digits, normalise

SOLAR_YEARS = range(1300, 1500)
_YEAR, _MONTH, _DAY = r"(?P<year>1[349]\d\d|20\d\d)", r"(?P<month>0?[1-9]|1[0-2])", r"(?P<day>[0-3]?\d)"
_NUMERIC = [
    re.compile(rf"(?<![\d.,/]){shape}(?![.,/]?\d)")
    for shape in (
        rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
        rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}",
        rf"{_MONTH}/{_DAY}/{_YEAR}",
        rf"{_YEAR}[-/](?=\d\d){_MONTH}",
        rf"{_MONTH}/{_YEAR}",
    )
]


@dataclass(frozen=True)
class Date:
    year: int | None
    month: int
    day: int | None
    solar: bool = False
    span: Span = (0, 0)
    numeric: bool = False

    def days(self) -> tuple[datetime.date, datetime.date] | None:
        """The first and last Gregorian day that a date with a year may mean."""
        try:
            parts = (self.year or 0, self.month, self.day or 1)
            first = jdatetime.date(*parts).togregorian() if self.solar else datetime.date(*parts)
        except ValueError:
            return None
        return first, first + datetime.timedelta(days=0 if self.day else 29)


@cache
def month_names(lang: str) -> dict[str, tuple[int, bool, bool]]:
    """For each name: the month's number, whether it is Solar Hijri, and whether it can be nothing but a month."""
    cldr = Locale.parse(language(lang).locale).months
    names = [
        (name, number, False, width == "wide")
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in cldr[context][width].items()
    ]
    for key in ("months", "solar_months"):
        for number, choices in enumerate(listed(lang, "calendar", key), 1):
            names += [(name, number, key == "solar_months", True) for name in choices.split("|")]
    doubtful = word_set(lang, "calendar", "ambiguous")
    return {
        " ".join(Tokens(name.rstrip("."), lang).folded): (number, solar, wide and normalise(name) not in doubtful)
        for name, number, solar, wide in names
    }


@cache
def _month_pattern(lang: str) -> re.Pattern[str]:
    return compile_literals(month_names(lang), lang)


def _numeric(text: Tokens) -> Iterator[Date]:
    digits = ascii_digits(text.text)
    for shape in _NUMERIC:
        for match in shape.finditer(digits):
            inside = [index for index, token in enumerate(text.tokens) if match.start() <= token.start < match.end()]
            year, day = int(match["year"]), int(match.groupdict().get("day", 0)) or None
            if inside:
                yield Date(year, int(match["month"]), day, year in SOLAR_YEARS, (inside[0], inside[-1] + 1), True)
        digits = shape.sub(lambda match: " " * len(match[0]), digits)


def _named(text: Tokens, figures: list[Figure]) -> Iterator[Date]:
    fillers = word_set(text.lang, "calendar", "fillers")
    at = {index: figure for figure in figures for index in range(*figure.span)}

    def neighbour(index: int, step: int, allowed: range) -> Figure | None:
        index = next((near for near in range(index, index + 3 * step, step) if text.at(near) not in fillers), index)
        figure = at.get(index)
        return figure if figure and int(figure.values[0]) in allowed and figure.values[0] % 1 == 0 else None

    for start, end in text.search(_month_pattern(text.lang)):
        name = " ".join(text.folded[start:end])
        known = month_names(text.lang)
        month, solar, certain = known[next(name[cut:] for cut in range(len(name)) if name[cut:] in known)]
        years, days = SOLAR_YEARS if solar else range(1000, 2200), range(1, 32)
        day = neighbour(start - 1, -1, days) or neighbour(end, 1, days)
        if day and not text.at(day.span[0])[:1].isdigit() and day.span[0] >= end and day.values[0] == 1:
            day = None  # the article in "in März eine"
        year = neighbour(max(end, day.span[1] if day else 0), 1, years)
        if language(text.lang).table("calendar").get("year_first"):
            year = neighbour(start - 1, -1, years)
        if certain or year or (day and text.tokens[start].text.istitle()):
            spans = [(start, end), *(figure.span for figure in (year, day) if figure)]
            span = min(first for first, _ in spans), max(last for _, last in spans)
            yield Date(int(year.values[0]) if year else None, month, int(day.values[0]) if day else None, solar, span)


def read_dates(text: Tokens, figures: list[Figure]) -> list[Date]:
    numeric = list(_numeric(text)) if figures else []
    taken = covered(date.span for date in numeric)
    return [*numeric, *_named(text, [figure for figure in figures if figure.span[0] not in taken])]


def other_calendar_years(text: Tokens, figure: Figure) -> list[int]:
    """The two Gregorian years that a Solar Hijri year spans, where the figure is plainly a year."""
    year, (start, _) = figure.values[0], figure.span
    plain = text.at(start).isdecimal() and int(year) in SOLAR_YEARS
    if plain and text.at(start - 1) in word_set(text.lang, "calendar", "before_solar_year"):
        return [int(year) + 621, int(year) + 622]
    return []
