"""A figure read as a quantity: its unit, its sign, the change that it is part of, and what it measures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise

from babel import Locale

from assistant.gate.parsing.clauses import clause_at, within
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading
from records.languages import FALLBACK, language
from records.text.numbers import Figure, Form
from records.text.table_rows import cell_spans
from records.text.tokens import Span, Tokens, covered, is_unspaced, listed
from records.text.words import stem, stop_words

PERCENT = "%"
RATIOS = {
    **{"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "two_thirds": 2 / 3, "three_quarters": 3 / 4},
    **{"double": 2, "triple": 3, "quadruple": 4, "tenfold": 10},
}
_UNITS = {
    "duration": "year month week day hour minute second millisecond microsecond",
    "length": "kilometer meter centimeter millimeter micrometer mile foot inch",
    "mass": "tonne kilogram gram milligram",
    "volume": "liter milliliter",
    "area": "hectare acre",
    "digital": "terabyte gigabyte megabyte kilobyte",
    "power": "megawatt kilowatt watt milliwatt",
    "frequency": "gigahertz megahertz kilohertz hertz",
    "electric": "volt ampere milliampere",
}
_LONGEST_UNIT = 4  # tokens
_SHORTEST_STEMMED = 4  # letters; a symbol such as "ms" has no endings
_LONGEST_CHANGE = 5  # tokens between the figures of "from 31 to 18"
_YEARS = range(1900, 2100)


@dataclass(frozen=True)
class Quantity:
    figure: Figure
    end: int  # the token after its unit
    unit: str | None
    negative: bool
    label: Span  # what it measures: its clause, or the first cell of its row
    column: Span | None = None  # its column's header

    @property
    def value(self) -> Decimal:
        return self.figure.values[0]

    @property
    def start(self) -> int:
        return self.figure.span[0]


def _spellings(lang: str) -> Iterator[tuple[str, str]]:
    patterns = Locale.parse(language(lang).locale)._data["unit_patterns"]  # Babel offers no list of a unit's forms
    for kind, units in _UNITS.items():
        for unit in units.split():
            forms = (patterns.get(f"{kind}-{unit}", {}).get(length, {}) for length in ("short", "long"))
            counted = (text for plurals in forms for plural, text in plurals.items() if plural != "per")
            yield from ((text.replace("{0}", ""), unit) for text in counted)
    for entry in listed(lang, "numbers", "units"):
        names, _, unit = entry.partition("=")
        yield from ((name.replace("_", " "), unit) for name in names.split("|"))


def _key(words: list[str], lang: str) -> str:
    letters = "".join(words)
    return stem(letters, lang) if len(letters) >= _SHORTEST_STEMMED else letters


@cache
def _units(lang: str) -> dict[str, str]:
    """English symbols are written in every language."""
    found = {}
    for name, unit in [*_spellings(FALLBACK), *_spellings(lang)]:
        words = [word for word in Tokens(name, lang).folded if word[0].isalpha()]
        if words and "".join(words) not in stop_words(lang):
            found[_key(words, lang)] = unit
    return found


def _unit_at(text: ParsedText, index: int) -> tuple[str, int] | None:
    """The unit of measure that begins at a token, and where it ends."""
    for end in range(min(index + _LONGEST_UNIT, len(text.tokens)), index, -1):
        words = text.folded[index:end]
        if all(word[0].isalpha() for word in words) and (unit := _units(text.lang).get(_key(words, text.lang))):
            return unit, end
    return None


def _signs(text: ParsedText) -> list[tuple[Span, str]]:
    """Currencies and percent, which may stand on either side of a figure."""
    units = language(text.lang).table("currencies")
    signs = [(span, unit) for unit in units for span in text.find("currencies", unit)]
    return signs + [(span, PERCENT) for span in text.find("numbers", "percent")]


def _unit_of(text: ParsedText, figure: Figure) -> tuple[str | None, int]:
    start, end = figure.span
    after = end + (text.at(end) == "-")
    for (first, last), unit in _signs(text):
        if first == after or (first == end + 1 and unit != PERCENT and text.at(end).isalpha()):
            return unit, last
    for (first, last), unit in _signs(text):
        if last == start and not any(other.span[1] == first for other in text.figures):
            return unit, end
    return _unit_at(text, after) or (None, end)


def _unit_named_in(text: ParsedText, span: Span) -> str | None:
    """The unit in a heading such as "Hours per hectare" or "Length (m)"."""
    signs = [unit for (first, _), unit in _signs(text) if span[0] <= first < span[1]]
    bracketed = [index + 1 for index in range(*span) if text.at(index) == "("]
    found = (_unit_at(text, index) for index in [*bracketed, span[0]] if index < span[1])
    return next(iter([*signs, *(unit[0] for unit in found if unit)]), None)


def _is_negative(text: ParsedText, index: int) -> bool:
    """A hyphen is no token. One that touches a word, or opens a line as a bullet might, is no sign."""
    before = text.text[: text.tokens[index].start]
    return before.endswith(("-", "−")) and before[-2:-1] in (" ", "(", "|", ":") and not before[-3:-2].isdigit()


def _cells(source: SourceReading, start: int, row: str) -> list[Span]:
    return [source.token_span(start + first, start + last) for first, last in cell_spans(row)]


def _in_table(source: SourceReading, quantity: Quantity) -> Quantity:
    position = source.tokens[quantity.start].start
    if not (row := next((row for row in source.rows if row.start <= position < row.end), None)):
        return quantity
    cells = _cells(source, row.start, source.original[row.start : row.end])
    above = source.original.rfind(row.header, 0, row.start)
    columns = _cells(source, above if above >= 0 else source.original.rfind(row.header), row.header)
    column = next((head for head, cell in zip(columns, cells, strict=False) if quantity.start < cell[1]), (0, 0))
    unit = quantity.unit or _unit_named_in(source, column) or _unit_named_in(source, cells[0])
    return replace(quantity, unit=unit, label=cells[0], column=column)


def _sentence_at(text: ParsedText, index: int) -> Span | None:
    if not isinstance(text, SourceReading):
        return None
    position = text.tokens[index].start
    return next((text.token_span(*span) for span in text.sentences if span[0] <= position < span[1]), None)


def _is_change(text: ParsedText, first: Quantity, second: Quantity, keys: tuple[str, str]) -> bool:
    """Whether two figures stand as in "from 31 to 18", or with the keys reversed, "to 18 from 31"."""
    opens, joins = (covered(text.find("numbers", key)) for key in keys)
    between = range(first.end, second.start)
    if len(between) > _LONGEST_CHANGE or any(text.at(index) in (",", ".", "|") for index in between):
        return False
    if language(text.lang).table("numbers").get("postpositions"):
        return keys[0] == "from" and not opens.isdisjoint(between)
    return not opens.isdisjoint(range(first.start - 2, first.start)) and not joins.isdisjoint(between)


def _prose_changes(text: ParsedText, found: list[Quantity]) -> Iterator[tuple[Quantity, Quantity]]:
    taken = None
    for first, second in pairwise(found):
        if _is_change(text, first, second, ("from", "to")):
            taken = second
            yield first, second
        elif first is not taken and _is_change(text, first, second, ("to", "from")):
            yield second, first


def proportions(text: ParsedText) -> dict[Span, float]:
    """Each "halved", "a third" and "doubled", as a ratio. Of two that overlap, the one listed first in RATIOS."""
    found: dict[Span, float] = {}
    for name, ratio in RATIOS.items():
        taken = covered(found)
        found |= {span: ratio for span in text.find("proportions", name) if taken.isdisjoint(range(*span))}
    return found


@lru_cache(maxsize=256)
def quantities(text: ParsedText) -> list[Quantity]:
    """The figures that measure something: no dates, and no digits of a name."""
    skipped = covered([*(date.span for date in text.dates), *proportions(text)])
    found = []
    for figure in text.figures:
        start = figure.span[0]
        unit, end = _unit_of(text, figure)
        is_year = unit in (None, "year") and int(figure.values[0]) in _YEARS and text.at(start).isdecimal()
        if figure.form in (Form.DIGITS, Form.WORDS) and start not in skipped and not is_year:
            label = clause_at(text, start, _sentence_at(text, start))
            found.append(Quantity(figure, end, unit, _is_negative(text, start), label))
    if isinstance(text, SourceReading):
        found = [_in_table(text, quantity) for quantity in found]
    # "From 10 weeks to 3" names its unit once.
    shared = {one.start: other.unit for pair in _prose_changes(text, found) for one, other in (pair, pair[::-1])}
    return [replace(quantity, unit=quantity.unit or shared.get(quantity.start)) for quantity in found]


@lru_cache(maxsize=256)
def changes(text: ParsedText) -> list[tuple[Quantity, Quantity]]:
    """Each old figure with its new one: in words, or as the only two figures of a table's row."""
    found = list(_prose_changes(text, quantities(text)))
    rows: dict[Span, list[Quantity]] = {}
    for quantity in quantities(text):
        if quantity.column and quantity.start >= quantity.label[1]:
            rows.setdefault(quantity.label, []).append(quantity)
    for first, second in (row for row in rows.values() if len(row) == 2 and row[0].column != row[1].column):
        after_first = first.column and within(text.find("time", "after"), first.column)
        found.append((second, first) if after_first else (first, second))
    return found


def counted(text: ParsedText, quantity: Quantity) -> Span:
    """The words that say what a figure with no unit counts: the one or two straight after it."""
    reach = 2 + 2 * is_unspaced(text.at(quantity.end))
    end = quantity.end if quantity.unit or quantity.column else min(quantity.end + reach, quantity.label[1])
    words = text.content((quantity.end, end))
    adjoins = words and words[0].span[0] <= quantity.end + is_unspaced(text.at(quantity.end))  # after a measure word
    return (quantity.end, end) if adjoins else (0, 0)
