"""How long records lasted, claiming no more precision than their dates have."""

from collections.abc import Iterable
from datetime import date, timedelta

from babel.units import format_unit

from assistant.questions.periods import Period
from records.languages import language
from records.models import Record
from records.text.dates import first_day, local_digits

_YEAR_ONLY = len("2021")
_MIDYEAR = 6  # a date that is only a year is taken to fall in its middle
_IN_MONTHS_UNDER = 24


def last_day(partial: str) -> date:
    day = first_day(partial)
    if len(partial) == _YEAR_ONLY:
        return day.replace(month=12, day=31)
    return day if partial[len("2021-03") :] else (day + timedelta(days=31)).replace(day=1) - timedelta(days=1)


def overlaps(record: Record, period: Period, today: date) -> bool:
    start, end = record.start or record.end, record.end or record.start
    lasted = start and period.overlaps(first_day(start), today if record.open else last_day(end))
    return bool(lasted or (record.date and period.overlaps(first_day(record.date), last_day(record.date))))


def _month(partial: str, ending: bool) -> int:
    day = first_day(partial)
    return day.year * 12 + (_MIDYEAR if len(partial) == _YEAR_ONLY else day.month - 1 + ending)


def months(records: Iterable[Record], today: date) -> int:
    """Up to today, with overlaps counted once."""
    now = today.year * 12 + today.month
    worked: set[int] = set()
    for record in records:
        if record.start and (record.end or record.open):
            worked.update(range(_month(record.start, False), min(_month(record.end, True), now) if record.end else now))
    return len(worked)


def length(records: list[Record], today: date, lang: str) -> str:
    """Such as "3 years". Empty when the dates do not tell."""
    count = months(records, today)
    exact = all(len(day) != _YEAR_ONLY for record in records for day in (record.start, record.end))

    def written(number: int, unit: str) -> str:
        return local_digits(format_unit(number, f"duration-{unit}", "long", locale=language(lang).locale), lang)

    if exact and count < _IN_MONTHS_UNDER:
        return written(count, "month") if count else ""
    years = (count + _MIDYEAR) // 12
    return written(years, "year") if years else ""
