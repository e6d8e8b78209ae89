"""Phone numbers, streets and birth dates, found in a text by their value, however it is written there."""

import datetime
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import jdatetime
import regex

from records.languages import languages
from records.text.date_mentions import Date, read_dates
from records.text.mentions import mentions
from records.text.numbers import read_figures
from records.text.tokenizer import UNSPACED
from records.text.tokens import Tokens, is_unspaced, listed
from records.text.words import normalise

FEWEST_DIGITS = 7  # of a phone number without its area code
SUBSCRIBER_DIGITS = 9  # a number is the same with a country code, a trunk prefix or neither
SHORTEST_NAME = 4  # letters; a shorter word, such as "de la" or "San", does not tell one street from another
_GROUPED = regex.compile(r"\d++(?:[\s\p{Pd}−./()·•_]{1,4}+\d++)*+")
_SPELLED_DIGITS = regex.compile(r"\p{Numeric_Type=Numeric}{4,}")  # 一九八七
_PART_END = regex.compile(r"[\n,;،؛，；、|()]|\s\p{Pd}\s")
_PIECE = regex.compile(rf"{UNSPACED}|\d(?:(?!{UNSPACED})\w)*+|(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])++")


def _folded(text: str) -> str:
    def digits(run: regex.Match[str]) -> str:
        return "".join(f"{value:.0f}" if (value := unicodedata.numeric(one, 10)) < 10 else one for one in run[0])

    return _SPELLED_DIGITS.sub(digits, normalise(text)).replace("(0)", "")


def _digit_groups(folded: str) -> Iterator[list[str]]:
    runs = (regex.findall(r"\d+", run) for run in _GROUPED.findall(folded))
    return (groups for groups in runs if sum(map(len, groups)) >= FEWEST_DIGITS)


def _numbers(field: str) -> Iterator[str]:
    """Only a space may part two numbers, so one may end at any group that leaves enough digits for another."""
    for groups in (groups for line in field.splitlines() for groups in _digit_groups(_folded(line))):
        digits = "".join(groups)
        ends = (end for end in accumulate(map(len, groups)) if FEWEST_DIGITS <= end <= len(digits) - FEWEST_DIGITS)
        yield from (digits[:end].lstrip("0") for end in (*ends, len(digits)))


def _holds_number(groups: list[str], number: str) -> bool:
    """Some groups in a row end as the number does, and differ from it at most by the codes in front."""
    for last in range(len(groups)):
        written = ""
        for group in reversed(groups[max(last - SUBSCRIBER_DIGITS, 0) : last + 1]):
            written = group + written
            needed = max(FEWEST_DIGITS, min(SUBSCRIBER_DIGITS, len(number), len(written.lstrip("0"))))
            if len(written) >= needed and number.endswith(written[-needed:]):
                return True
    return False


@cache
def _address_words(key: str) -> dict[str, tuple[str, ...]]:
    """Each word of every language, with all of its spellings. An address need not be in its CV's language."""
    groups = [tuple(normalise(group).split("|")) for lang in languages() for group in listed(lang, "addresses", key)]
    return {word: sum((group for group in groups if word in group), ()) for group in groups for word in group}


@cache
def _compound_end() -> regex.Pattern[str]:
    return regex.compile(r"(\p{L}{3,}?)(\L<ends>)", ends=list(_address_words("joined")))


def _pieces(part: str) -> list[str]:
    """Its words, with "Lindenstraße" as two. In a script without spaces, each character is one."""
    found: list[str] = []
    for word in _PIECE.findall(normalise(part)):
        compound = word not in _address_words("after_name") and _compound_end().fullmatch(word)
        found += compound.groups() if compound else [word]
    return found


def _name(neighbours: list[str]) -> list[str]:
    """The words next to a street's kind or number, nearest first, up to the first that tells the street."""
    name: list[str] = []
    for word in neighbours:
        if word.isdigit() or word in _address_words("within"):
            break
        name.append(word)
        if len(word) >= SHORTEST_NAME or (is_unspaced(word) and name[1:]):
            break
    return name


@dataclass(frozen=True)
class Street:
    phrases: tuple[str, ...]
    name: str
    numbers: frozenset[str]  # of the house

    def found_in(self, text: str, folded: str) -> bool:
        """In small letters and with no number, "the high street" is no address."""
        if not mentions(text, self.phrases):
            return False
        capitalised = normalise(" ".join(regex.findall(r"\p{Lu}\w*", text)))
        numbered = not self.numbers.isdisjoint(regex.findall(r"\d+", folded))
        return numbered or not self.name.islower() or self.name[:SHORTEST_NAME] in capitalised


def _by_kind(pieces: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each name that stands beside a word such as "Lane", with the phrases that spell the two."""
    for at, word in enumerate(pieces):
        kinds = (*_address_words("after_name").get(word, ()), *_address_words("joined").get(word, ()))
        if kinds and (name := _name(pieces[:at][::-1])[::-1]):
            yield name, [" ".join([*name, kind]) for kind in kinds]
        if (kinds := _address_words("before_name").get(word, ())) and (name := _name(pieces[at + 1 :])):
            yield name, [" ".join([kind, *name]) for kind in kinds]


def _by_number(pieces: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """For a street whose kind no language file names. "Flat 2" is none."""
    for at, word in enumerate(pieces):
        if word[0].isdigit() and _address_words("within").keys().isdisjoint(pieces[max(at - 1, 0) : at + 2]):
            for name in filter(None, (_name(pieces[:at][::-1])[::-1] or _name(pieces[at + 1 :]),)):
                yield name, [" ".join([*name, word]), " ".join([word, *name])]


def _streets(address: str) -> Iterator[Street]:
    parts: list[list[str]] = []
    for pieces in filter(None, map(_pieces, _PART_END.split(address))):
        house = parts and len(pieces) == 1 and pieces[0][0].isdigit()  # as in "Via Roma, 12"
        parts.append(parts.pop() + pieces if house else pieces)
    numbers = frozenset(regex.findall(r"\d+", normalise(address)))
    for pieces in parts:
        for name, phrases in list(_by_kind(pieces)) or _by_number(pieces):
            yield Street(tuple(phrases), max(name, key=len), numbers)


def _days_meant(date: Date) -> Iterator[datetime.date]:
    """In digits, 04/12/1987 is April to some and December to others."""
    if date.year and date.day:
        swapped = [Date(date.year, date.day, date.month, date.solar)] if date.numeric else []
        yield from (days[0] for one in (date, *swapped) if (days := one.days()))


def _days_in(text: str) -> set[datetime.date]:
    found: set[datetime.date] = set()
    for tokens in (Tokens(text, lang) for lang in languages()):
        for date in read_dates(tokens, read_figures(tokens)):
            days = list(_days_meant(date))
            found.update(days[:1] if tokens.at(date.span[0]).startswith(str(date.year)) else days)
    return found


@dataclass(frozen=True)
class Birthday:
    day: datetime.date

    def found_in(self, folded: str) -> bool:
        day, solar = self.day, jdatetime.date.fromgregorian(date=self.day)
        short = [
            rf"0?{first}[-/.] ?0?{second}[-/.] ?(?:{day.year // 100})?{day:%y}"
            for first, second in ((day.day, day.month), (day.month, day.day))
        ]
        short += [f"{day:%Y%m%d}", rf"{solar.year % 100:02}/0?{solar.month}/0?{solar.day}"]
        if regex.search(rf"(?<!\d[-/.]?)(?:{'|'.join(short)})(?![-/.]?\d)", folded):
            return True
        around_years = regex.findall(rf"(?:\S*\s){{0,6}}\S*(?:{day.year}|{solar.year})(?:\S*\s?){{0,6}}", folded)
        return any(day in _days_in(words) for words in around_years)


@dataclass(frozen=True)
class PrivateValues:
    """Only what cannot be innocent: a town, or a postal code that could be any figure, is left out."""

    numbers: tuple[str, ...] = ()
    streets: tuple[Street, ...] = ()
    birthdays: tuple[Birthday, ...] = ()
    codes: tuple[str, ...] = ()

    def found_in(self, text: str) -> bool:
        if not (self.numbers or self.streets or self.birthdays or self.codes):
            return False
        folded = _folded(text)
        return (
            any(_holds_number(groups, number) for groups in _digit_groups(folded) for number in self.numbers)
            or any(street.found_in(text, folded) for street in self.streets)
            or any(birthday.found_in(folded) for birthday in self.birthdays)
            or mentions(text, self.codes)
        )


def private_values(
    phones: Iterable[str] = (), addresses: Iterable[str] = (), codes: Iterable[str] = (), births: Iterable[str] = ()
) -> PrivateValues:
    """From the fields as the owner typed them."""
    codes, days = sorted(set(codes)), {birth: _days_in(_folded(birth)) for birth in births}
    lettered = [code for code in codes if regex.search(r"\p{L}", code) and regex.search(r"\d", code)]
    unread = sorted(birth for birth in days if not days[birth] and len(regex.findall(r"\d", birth)) > len("1987"))
    return PrivateValues(
        numbers=tuple(sorted({number for field in (*phones, *codes) for number in _numbers(field)})),
        streets=tuple(dict.fromkeys(street for address in sorted(set(addresses)) for street in _streets(address))),
        birthdays=tuple(map(Birthday, sorted(set().union(*days.values())))),
        codes=(*lettered, *unread),
    )
