"""The stretch of time that a question names: a year, two years, or "last year"."""

import re
from dataclasses import dataclass
from datetime import date

import jdatetime

from records.languages import language
from records.text.numbers import figures
from records.text.patterns import phrases

YEAR = "2020"  # stands for any period, as it does in the examples
_YEARS = re.compile(r"(?<![0-9.])(19[5-9]\d|20\d\d|13[3-9]\d|14[0-4]\d)(?![0-9.])")
_FIRST_GREGORIAN = 1900
_LONGEST_AGO = 80  # years


@dataclass(frozen=True)
class Period:
    first: date
    last: date


def _whole(first: int, last: int) -> Period:
    return Period(date(first, 1, 1), date(last, 12, 31))


def _year(number: int) -> Period:
    if number >= _FIRST_GREGORIAN:
        return _whole(number, number)
    first, following = (jdatetime.date(year, 1, 1).togregorian() for year in (number, number + 1))
    return Period(first, date.fromordinal(following.toordinal() - 1))


def _relative(text: str, lang: str, today: date) -> tuple[Period, str] | None:
    for key in ("past_years", "years_ago", "last_year", "this_year"):
        if not (found := phrases(lang, "request_words", key).search(text)):
            continue
        back = int(key == "last_year")
        if key in ("past_years", "years_ago"):
            back = int(min(figures(found[0], lang), default=0))
            if not 0 < back <= _LONGEST_AGO:
                continue
        period = _whole(today.year - back, today.year if key == "past_years" else today.year - back)
        return period, f"{text[: found.start()]} {YEAR} {text[found.end() :].lstrip()}"
    return None


def find_period(text: str, lang: str, today: date) -> tuple[Period | None, str]:
    """The period in a spaced-out text, and the text with `YEAR` in its place."""
    solar = language(lang).calendar == "solar-hijri"
    years = sorted(year for year in map(int, _YEARS.findall(text)) if solar or year >= _FIRST_GREGORIAN)
    if not years:
        return _relative(text, lang, today) or (None, text)
    first, last = min(_year(year).first for year in years), max(_year(year).last for year in years)
    if len(years) == 1 and phrases(lang, "request_words", "since").search(text):
        last = max(last, today)
    return Period(first, last), _YEARS.sub(YEAR, text)
