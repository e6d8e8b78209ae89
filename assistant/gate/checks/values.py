"""Numbers, dates, web addresses and e-mail addresses must be in a cited source, as values."""

from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.date_mentions import Date, other_calendar_years
from assistant.gate.parsing.links import stands_in
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading
from records.languages import FALLBACK, language
from records.text.language_detection import detect_language
from records.text.numbers import Figure, Form, figures
from records.text.tokens import covered, word_set

_YEARS = (1900, 2100)  # a figure between these is taken for a year, which is no ground for "thousands"
_NEAR_BEFORE, _NEAR_AFTER = 3, 4  # tokens round a figure that may say what it counts
_LONGEST_CHANGE = 4  # tokens between the figures of "from 31 to 18"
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


def _unit(text: ParsedText, figure: Figure) -> str | None:
    """The currency, or "%", written next to a figure."""
    start, end = figure.span
    for unit in language(text.lang).table("currencies"):
        if any(first in (end, end + 1) or last == start for first, last in text.find("currencies", unit)):
            return unit
    return "%" if any(first == end or last == start for first, last in text.find("numbers", "percent")) else None


def _counted(text: ParsedText, figure: Figure) -> list[str]:
    """The stems of what a figure counts: the one or two words after it."""
    end = figure.span[1]
    after = text.content((end, end + 2))
    return [word.stem for word in after] if after and after[0].span[0] == end else []


def _misused(claim: Claim, figure: Figure) -> bool:
    """Whether the sources have the value only for something else: 3 hospitals and 7 engineers are not 3 engineers."""
    known = [(source, other) for source in claim.cited for other in source.figures if other.form != Form.LOOSE]
    same = [(source, other) for source, other in known if set(other.values) & set(figure.values)]
    if not same:
        return False
    if unit := _unit(claim, figure):
        if all(_unit(*use) not in (None, unit) for use in same):
            return True
        return unit == "%" and not any(source.find("numbers", "percent") for source, _ in same)
    counted = set(_counted(claim, figure)[:1])
    if not counted or any(source.lang != claim.lang or not _counted(source, use) for source, use in same):
        return False
    nearby = {
        word.stem
        for source, use in same
        for word in source.content((use.span[0] - _NEAR_BEFORE, use.span[1] + _NEAR_AFTER))
    }
    return not counted & nearby and any(counted.intersection(_counted(*use)) for use in known)


def _changes(text: ParsedText) -> set[tuple[Decimal, Decimal]]:
    """Each "from 31 to 18"."""
    froms, tos = (covered(text.find("numbers", key)) for key in ("from", "to"))
    side = language(text.lang).table("numbers").get("postpositions")
    changes = set()
    for old, new in pairwise(figure for figure in text.figures if figure.form != Form.LOOSE):
        leads = range(old.span[1], old.span[1] + 2) if side else range(old.span[0] - 2, old.span[0])
        if (
            new.span[0] - old.span[1] <= _LONGEST_CHANGE
            and froms & {*leads}
            and (side or tos & {*range(old.span[1], new.span[0])})
        ):
            changes.add((old.values[0], new.values[0]))
    return changes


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
    elif stated and _misused(claim, figure):
        return f"The cited source has “{written}” only for something else."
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
    in_dates = covered(date.span for date in claim.dates)
    for figure in claim.figures:
        if figure.span[0] not in in_dates and (reason := _figure_objection(claim, figure, numbers)):
            return reason
    for old, new in sorted(_changes(claim)):
        known = set().union(*map(_changes, claim.cited))
        if (new, old) in known and (old, new) not in known:
            return f"The cited source goes from {new:f} to {old:f}, not the other way."
    return None
