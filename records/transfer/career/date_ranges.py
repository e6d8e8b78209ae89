"""Dates and ranges of dates as CVs write them, in any of the site's languages. No end is invented, and no start."""

import datetime
from dataclasses import dataclass
from functools import cache, lru_cache

import jdatetime
import regex

from records.languages import languages
from records.text.date_mentions import SOLAR_YEARS, month_names
from records.text.words import normalise
from records.transfer.career import cv_words

YEARS_AHEAD = 8  # a degree may be expected this far ahead
_DASH = r"[\p{Pd}−~～〜→➔_•]++|>"
_MARKED_WORD = regex.compile(r"\b\p{L}++\p{M}[\p{L}\p{M}]*+")
_GREGORIAN_TOO = regex.compile(r"(?<=\b1[34]\d\d ?)\((?:19|20)\d\d\)")  # after a Solar Hijri year


@dataclass(frozen=True)
class Period:
    span: tuple[int, int]
    start: str = ""
    end: str = ""
    lone: bool = False  # one date with nothing to say which end it is. It stands in `end`.
    dangling: bool = False  # a dash follows the start, and nothing else does


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    folded = normalise(character)
    return folded if len(folded) == 1 else " " if not character.strip() or character == "\u200c" else character


def _folded(text: str) -> str:
    """Of the same length, so that places stay. A mark that folding drops leaves a space at its word's end."""
    text = _MARKED_WORD.sub(lambda word: "".join(filter(normalise, word[0])).ljust(len(word[0])), text)
    return _GREGORIAN_TOO.sub(lambda year: " " * len(year[0]), "".join(map(_fold, text)))


@cache
def _months() -> dict[str, tuple[int, bool]]:
    named = ((name, month) for lang in reversed(list(languages())) for name, month in month_names(lang).items())
    found = {name: month[:2] for name, month in named if len(name) > 1 and not regex.search(r"\d|\p{Han}", name)}
    # Russian's standard abbreviations have up to four letters, and CVs cut them all to three.
    return {name[:3]: month for name, month in found.items() if regex.match(r"\p{Cyrillic}", name)} | found


@cache
def _tokens() -> regex.Pattern[str]:
    kinds = {key: cv_words.entries(key) for key in ("present", "expected", "until", "since", "from", "to", "seasons")}
    words = "|".join(
        f"(?P<{key}>{cv_words.pattern(phrases)})" for key, phrases in ({"month": _months()} | kinds).items()
    )
    year, month, day = r"(?:19[4-9]\d|20\d\d|13[4-9]\d|14[01]\d)", r"(?:1[0-2]|0?[1-9])", r"(?:[0-3]?\d)"
    numeric = [
        rf"(?P<y>{year}) ?年 ?(?:(?P<m>{month}) ?月(?: ?{day} ?日)?)?",
        rf"(?P<y>{year})(?P<mark>[./-])(?P<m>{month})(?P=mark){day}(?![./]?\d)",
        rf"(?P<y>{year})(?: ?[./] ?(?P<m>{month})|-(?P<m>0[1-9]|1[0-2]))(?![./]?\d)",
        rf"(?P<a>{day})(?P<mark>[./-])(?P<b>{day})(?P=mark) ?(?P<y>{year})",
        rf"(?P<m>{month})(?: ?[./|] ?|[- ](?<=\d\d.))(?P<y>{year})",
        rf"(?P<y>{year})",
        r"(?P<m>0[1-9]|1[0-2])/(?P<short>\d\d)(?!/)",
        r"['’‘`](?P<short>\d\d)",
    ]
    number = rf"(?<!\d|[$€£#+]|\d[.,])(?P<date>{'|'.join(numeric)})(?!\d|[%+k]|[.,]\d)"
    return regex.compile(
        rf"{number}|(?P<small>(?<!\d)\d\d?(?!\d)(?:st|nd|rd|th|月)?)|{words}|(?P<dash>{_DASH}|/)", regex.V1
    )


# Each token becomes a letter, and a range is a pattern of those letters. A space is anything else.
_LETTERS = {
    **{"date": "D", "small": "n", "month": "M", "present": "P", "expected": "E", "until": "U", "since": "S"},
    **{"from": "F", "to": "-", "seasons": "Q", "dash": "-"},
}
_POINT = r"(?:n?Mn?-?D|Q-?D|DQ(?!D)|D(?:M(?![-n]*D)(?=-|E|\ |$))?)"
_RANGE = regex.compile(
    rf"(?:[FSE]?(?P<start>{_POINT}|n?Mn?|Q|n(?=-D))[-U]++(?:(?P<now>P+)(?:E{_POINT})?|E?(?P<end>{_POINT}|n(?![MD]))E?)"
    rf"|(?P<start>D)(?P<end>D)|[FS]?(?P<start>{_POINT})(?P<now>P)|[FS](?P<start>{_POINT})(?P<now>)|(?P<start>{_POINT})(?P<now>S)"
    rf"|[UE]++(?P<end>{_POINT})|(?P<start>{_POINT})(?P<dangling>-)(?=$|\|)|(?P<lone>{_POINT})E?)"
)
_YEAR_WORD = regex.compile(r" ?(?:гг?|года?)\b\.?")  # Russian ends a date with it
_BETWEEN = regex.compile(r"(?:[\s.,:(）（'’]|\b(?:de|del|of|г|гг|года?|سال|ماه)\b)*+")


def _year(token: regex.Match[str]) -> int:
    if token["y"]:
        return int(token["y"])
    year = 2000 + int(token["short"] or token["small"][:2])
    return year - 100 * (year > datetime.date.today().year + YEARS_AHEAD)


def _point(tokens: list[regex.Match[str]], year: int = 0) -> str:
    """`year` stands in where the range names only one, as "June – August 2019" does."""
    date = next((token for token in tokens if token["date"]), None)
    named = next((_months()[token["month"]][0] for token in tokens if token["month"] in _months()), 0)
    year, month = (_year(date), int(date["m"] or named)) if date else (year, named)
    if date and date["a"]:  # the order of day and month is certain only with dots, or with a day past 12
        a, b = int(date["a"]), int(date["b"])
        month = b if date["mark"] == "." or a > 12 or a == b else a if b > 12 else 0
    if not date and not named and tokens[0]["small"]:
        month = int(regex.sub(r"\D", "", tokens[0]["small"]))
    month *= month <= 12
    if year in SOLAR_YEARS:  # such a month or year spans two Gregorian ones, so its day or its middle decides
        day = int(regex.sub(r"\D", "", tokens[0]["small"])) if named and tokens[0]["small"] else 15
        middle = jdatetime.date(year, month or 6, 1).togregorian() + datetime.timedelta(days=min(day, 31) - 1)
        year, month = middle.year, middle.month * bool(month)
    return f"{year}-{month:02}" if month else str(year)


def _period(match: regex.Match[str], tokens: list[regex.Match[str]]) -> Period | None:
    first, last = (tokens[slice(*match.span(name))] for name in ("start", "lone" if match["lone"] else "end"))
    dates = [token for token in (*first, *last) if token["date"]]
    if not dates:
        return None
    start, end = _point(first, _year(dates[0])) if first else "", _point(last, _year(dates[0])) if last else ""
    if match["end"] == "n" and not last[0][0].endswith("月"):  # 2019–21
        end = start[:2] + last[0][0].zfill(2)[:2] if "-" not in start else ""
        end = end or f"{start[:2]}{last[0][0][:2]}" * (match["start"] != "D")
    final = tokens[match.end() - 1]
    span = tokens[match.start()].start(), (_YEAR_WORD.match(final.string, final.end()) or final).end()
    if start and match["end"] and end < start[: len(end) or 9] + "~" * (not end):
        if any(token["date"] for token in first) and last[-1]["date"]:
            start, end = end, start  # right-to-left text, or the latest date first
        elif last[-1]["date"]:
            start = f"{int(start[:4]) - 1}{start[4:]}"  # November – March 2020
        else:
            return Period((span[0], first[-1].end()), end=start, lone=True)
    if max(start, end)[:4] > str(datetime.date.today().year + YEARS_AHEAD):
        return None
    return Period(span, start, end, bool(match["lone"]), bool(match["dangling"]))


def leading_dates(text: str) -> int:
    """How many of its first characters are dates and the words that go with dates."""
    folded, end, last = _folded(text[:60]), 0, 0
    for token in _tokens().finditer(folded):
        if not _BETWEEN.fullmatch(folded[end : token.start()].replace("|", " ")):
            break
        end = token.end()
        last = last if token["small"] else end  # a bare number may count months
    return last


@lru_cache(maxsize=16384)
def periods_in(text: str) -> tuple[Period, ...]:
    if not regex.search(r"\d\d", text):
        return ()
    folded, letters, tokens, end = _folded(text), "", list[regex.Match[str]](), 0
    for token in _tokens().finditer(folded):
        if token["from"] and letters.endswith(("M", "n", "Q")):  # as in "marzo de 2019"
            continue
        between = text[end : token.start()]
        wide = "\t" in between and not letters.endswith("-") and not token["dash"]
        if wide or not _BETWEEN.fullmatch(folded[end : token.start()]):
            letters += "|" if regex.match(r" *+[\t|)]", between) else " "
            tokens.append(token)
        letters += _LETTERS[str(token.lastgroup)]
        tokens.append(token)
        end = token.end()
    letters += "|" if regex.match(r" *+(?:[\t|)]|$)", text[end:]) else " "
    return tuple(filter(None, (_period(match, tokens) for match in _RANGE.finditer(letters))))
