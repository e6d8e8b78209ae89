"""The stretch of time that a question names: a year, two years, "last year", or all on one side of a year."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

import jdatetime

from records.languages import language
from records.text.numbers import figures
from records.text.patterns import phrases

YEAR = "2020"  # stands for any period, as it does in the examples
BOUNDS = ("before", "after", "since", "until")
_YEARS = re.compile(r"(?<![0-9])(?<![0-9]{3}\.)(19[5-9]\d|20\d\d|13[3-9]\d|14[0-4]\d)(?![0-9]|\.[0-9]{3})")
_FIRST_GREGORIAN = 1900
_YEAR_DAYS = 366
_LONGEST_AGO = 80  # years


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    bound: str = ""  # one of BOUNDS, if the time meant lies to one side of these days

    def bounded(self, bound: str) -> "Period":
        """Two years named are the two ends already."""
        return Period(self.first, self.last, bound if (self.last - self.first).days <= _YEAR_DAYS else "")

    def overlaps(self, first: date, last: date) -> bool:
        day = timedelta(days=1)
        start = {"before": date.min, "until": date.min, "after": self.last + day}.get(self.bound, self.first)
        end = {"after": date.max, "since": date.max, "before": self.first - day}.get(self.bound, self.last)
        return first <= end and start <= last

    def __str__(self) -> str:
        return f"{self.bound} {self.first}..{self.last}".strip()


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


def is_year(word: str, lang: str) -> bool:
    return bool(_YEARS.fullmatch(word)) and (int(word) >= _FIRST_GREGORIAN or language(lang).calendar == "solar-hijri")


def years_in(text: str, lang: str) -> Period | None:
    """From the earliest year that a text names to the latest."""
    years = [_year(int(year)) for year in _YEARS.findall(text) if is_year(year, lang)]
    return Period(min(year.first for year in years), max(year.last for year in years)) if years else None


def find_period(text: str, lang: str, today: date) -> tuple[Period | None, str]:
    """The period in a spaced-out text, and the text with `YEAR` in its place."""
    if period := years_in(text, lang):
        return period, _YEARS.sub(YEAR, text)
    return _relative(text, lang, today) or (None, text)
