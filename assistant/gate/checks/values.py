"""Numbers, dates, web addresses and e-mail addresses must be in a cited source, as values."""

from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.links import stands_in
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading
from assistant.gate.parsing.quantity import proportions
from records.languages import FALLBACK
from records.text.date_mentions import Date, other_calendar_years
from records.text.language_detection import detect_language
from records.text.numbers import Figure, Form, figures
from records.text.tokens import covered, word_set

_YEARS = (1900, 2100)  # a figure between these is taken for a year, which is no ground for "thousands"
_LIST_OPENS_WITHIN = 5  # tokens after its count


@lru_cache(maxsize=256)
def _dates(source: SourceReading) -> list[Date]:
    ends = ParsedText(f"{source.source.start} {source.source.end}", source.lang)
    return [*source.dates, *ends.dates]


@lru_cache(maxsize=256)
def _numbers(source: SourceReading) -> frozenset[Decimal | int]:
    """The numbers that a source states. The month of 2023-08 and the 3 of MobileNetV3 do not count."""
    in_dates = covered(date.span for date in source.dates if date.numeric)
    found: set[Decimal | int] = {
        int(end[:4]) for end in (source.source.start, source.source.end) if end[:4].isdecimal()
    }
    for figure in source.figures:
        if figure.span[0] not in in_dates and (figure.form != Form.LABEL or source.at(figure.span[0] - 1) == "v"):
            found.update(figure.values, other_calendar_years(source, figure))
    if not source.source.lang and detect_language(source.original, FALLBACK) != source.lang:
        found |= figures(source.original, FALLBACK) - figures(source.original, source.lang)  # too short to tell
    for date in _dates(source):
        found.update([date.year] if date.year else [], [day.year for day in date.days() or ()] if date.solar else [])
    return frozenset(found)


def _same_date(said: Date, known: Date, numbers: frozenset[Decimal | int]) -> bool:
    if said.solar != known.solar:
        ours, theirs = said.days(), known.days()
        return bool(ours and theirs and ours[0] <= theirs[1] and theirs[0] <= ours[1] and (known.day or not said.day))
    year = said.year in (None, known.year) or (known.year is None and said.year in numbers)
    return said.month == known.month and year and (said.day in (None, known.day) or said.day in numbers)


def _counted(text: ParsedText, figure: Figure) -> list[str]:
    """The stems of what a figure counts: the one or two words after it."""
    end = figure.span[1]
    after = text.content((end, end + 2))
    return [word.stem for word in after] if after and after[0].span[0] == end else []


def _counts_own_list(claim: Claim, figure: Figure) -> bool:
    """As in "three languages: Polish, Urdu and Somali"."""
    rest = claim.folded[figure.span[1] :]
    opening = next(
        (index for index, token in enumerate(rest[:_LIST_OPENS_WITHIN]) if token in (":", "(", "—", ",")), None
    )
    if opening is None or figure.form != Form.WORDS:
        return False
    breaks = {",", ";"} | word_set(claim.lang, "claims", "and")
    return figure.values[0] == sum(a in breaks and b not in breaks for a, b in pairwise([",", *rest[opening + 1 :]]))


def _counts_here(claim: Claim, figure: Figure) -> bool:
    """Persian "نه" is "no" or "nine". Such a word is a number before something that the source counts."""
    if claim.at(figure.span[0]) not in word_set(claim.lang, "numbers", "ambiguous"):
        return False
    counted = {
        stem for of in claim.cited for other in of.figures if other.form == Form.DIGITS for stem in _counted(of, other)
    }
    return bool(counted.intersection(_counted(claim, figure)[:1]))


def _figure_objection(claim: Claim, figure: Figure, numbers: frozenset[Decimal | int]) -> str | None:
    written = claim.written(figure.span)
    stated = any(value in numbers for value in [*figure.values, *other_calendar_years(claim, figure)])
    if figure.form == Form.LOOSE and not _counts_here(claim, figure):
        return None
    if figure.form == Form.VAGUE:
        stated = any(number >= figure.values[0] and not _YEARS[0] < number < _YEARS[1] for number in numbers)
    elif figure.form == Form.LABEL:
        stated = stated or any(figure.values == other.values for source in claim.cited for other in source.figures)
    if not stated and not _counts_own_list(claim, figure):
        return f"The number “{written}” is not in the cited source."
    return None


def objection(claim: Claim) -> str | None:
    links = frozenset[str]().union(*(source.links for source in claim.cited))
    for link in sorted(claim.links):
        if not stands_in(link, links):
            return f"The address “{link}” is not in the cited source."
    numbers = frozenset[Decimal | int]().union(*map(_numbers, claim.cited))
    for date in claim.dates:
        if not any(_same_date(date, known, numbers) for source in claim.cited for known in _dates(source)):
            return f"The date “{claim.written(date.span)}” is not in the cited source."
    elsewhere = covered([*(date.span for date in claim.dates), *proportions(claim)])  # "two thirds" holds no 2
    for figure in claim.figures:
        if figure.span[0] not in elsewhere and (reason := _figure_objection(claim, figure, numbers)):
            return reason
    return None
