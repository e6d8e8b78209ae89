"""The numbers in a text, as values: any digit system, each language's separators, number words and scales."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import cache

from records.languages import language
from records.text.mentions import affixes
from records.text.tokens import Span, Tokens, covered, is_unspaced, listed, word_set
from records.text.words import POWER

_LONGEST_DIGITS = 40  # a longer run is compared by its start
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:_\d{2,3})*_\d{3}")
_SUFFIXES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}


class Form(Enum):
    DIGITS = "digits"
    WORDS = "words"
    LABEL = "label"  # part of a name: the 3 of MobileNetV3
    LOOSE = "loose"  # perhaps no number at all: "one", "second", French "neuf"
    VAGUE = "vague"  # "thousands"


@dataclass(frozen=True)
class Figure:
    values: tuple[Decimal, ...]  # every reading, the likeliest first: "5m" is five metres or five million
    span: Span
    form: Form


@dataclass(frozen=True)
class _Lexicon:
    numbers: Mapping[tuple[str, ...], Decimal]
    scales: Mapping[str, Decimal]
    others: Mapping[str, tuple[Decimal, Form]]
    first_words: frozenset[str]


def _valued(lang: str, key: str) -> dict[tuple[str, ...], Decimal]:
    pairs = (entry.split("=") for entry in listed(lang, "numbers", key))
    return {tuple(Tokens(word, lang).folded): Decimal(value) for words, value in pairs for word in words.split("|")}


def _spelled(lang: str, purpose: str, numbers: list[int]) -> dict[tuple[str, ...], Decimal]:
    from unicode_rbnf import FormatPurpose, RbnfEngine

    found: dict[tuple[str, ...], Decimal] = {}
    try:
        engine = RbnfEngine.for_language(lang)
        for number in numbers:
            for ruleset, text in engine.format_number(number, FormatPurpose[purpose]).text_by_ruleset.items():
                words = tuple(Tokens(text, lang).folded)
                if not ruleset.endswith(("financial", "days", "year")) and (number < 100 or len(words) == 1):
                    found.setdefault(words, Decimal(number))
    except ValueError:  # Unicode has no such rules for the language, so its file's own words are all there is
        pass
    return found


@cache
def _lexicon(lang: str) -> _Lexicon:
    scales = {words[0]: value for words, value in _valued(lang, "scales").items()}
    numbers = _spelled(lang, "CARDINAL", [*range(100), *range(100, 1000, 100)]) | _valued(lang, "words")
    numbers = {words: value for words, value in numbers.items() if words[0] not in scales}
    loose = _spelled(lang, "ORDINAL", [*range(1, 32)]) | _valued(lang, "loose")
    others = {words[0]: (value, Form.LOOSE) for words, value in loose.items() if len(words) == 1}
    others |= {words[0]: (value, Form.VAGUE) for words, value in _valued(lang, "vague").items()}
    return _Lexicon(numbers, scales, others, frozenset([*(words[0] for words in numbers), *scales, *others]))


def digit_values(digits: str, lang: str) -> list[Decimal]:
    """The value of digits with separators; several for something like 2.1.3 or 15.03.2021."""
    decimal = language(lang).table("numbers").get("decimal", ".")
    marked = re.sub("[٬' ]", "_", digits[:_LONGEST_DIGITS].rstrip(".,٫٬'"))
    grouping, point = ("," if decimal == "." else "."), decimal
    if "." in marked and "," in marked:
        grouping, point = sorted(".,", key=marked.rindex)
    whole, _, fraction = marked.replace("٫", point).replace(grouping, "_").partition(point)
    if (whole.isdecimal() or _GROUPED.fullmatch(whole)) and (fraction.isdecimal() or not fraction):
        return [Decimal(f"{whole}.{fraction}")]
    parts = re.findall(r"\d+", marked)
    if len(parts) == 2:  # only a decimal reading is left: German "3.5"
        return [Decimal(".".join(parts))]
    return [Decimal("".join(parts))] if _GROUPED.fullmatch("_".join(parts)) else [*map(Decimal, parts)]


def _place(value: Decimal) -> Decimal:
    """What may still be added to a value: anything under 100 to 300, nothing whole to 7."""
    return Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)) if value else Decimal(0)


def _scaled(parts: list[Decimal], scale: Decimal) -> list[Decimal]:
    smaller = [part for part in parts if part < scale] or parts[-1:]
    return [*parts[: len(parts) - len(smaller)], sum(smaller) * scale]


class _Reader:
    def __init__(self, text: Tokens) -> None:
        self.text, self.lexicon = text, _lexicon(text.lang)
        self.rules = language(text.lang).table("numbers")
        self.joiners = word_set(text.lang, "numbers", "joiners")
        masked = covered([*text.find("numbers", "idioms"), *text.find("numbers", "percent")])
        self.words = ["" if index in masked else self._bare(word) for index, word in enumerate(text.folded)] + [""] * 3

    def _bare(self, word: str) -> str:
        known, prefixes = self.lexicon.first_words, affixes(self.text.lang, "prefixes")
        if not prefixes:
            return word
        stripped = (word.removeprefix(prefix) for prefix in ("", *prefixes))
        return next((bare for bare in stripped if bare in known), word)

    def _digits(self, index: int) -> tuple[list[Decimal], int]:
        tokens, end = self.text.tokens, index + 1
        base, raised, exponent = self.words[index].partition(POWER)
        if raised:
            return [Decimal(base) ** int(exponent.replace("−", "-"))], end
        spaces = "\u00a0\u202f\u2009" + (" " if self.rules.get("spaced_groups") else "")
        while (
            re.fullmatch(r"\d{1,3}", self.words[end - 1])
            and re.fullmatch(r"\d{3}(?:[.,]\d+)?", self.words[end])
            and self.text.text[tokens[end - 1].end : tokens[end].start] in list(spaces)
        ):
            end += 1
        slash = self.rules.get("slash_decimal") and self.words[end] == "/" and self.words[end + 1].isdecimal()
        if slash and "/" not in (self.words[index - 1], self.words[end + 2]) and self.text.touches_previous(end):
            return digit_values(f"{self.words[index]}٫{self.words[end + 1]}", self.text.lang), end + 2
        return digit_values(" ".join(self.words[index:end]), self.text.lang), end

    def _compound(self, word: str) -> Decimal | None:
        """The value of one word such as "zweihundertvierzig"."""
        for name, scale in sorted(self.lexicon.scales.items(), key=lambda item: -item[1]):
            head, found, tail = word.partition(name)
            if found:
                values = [self._compound(part) if part else empty for part, empty in ((head, 1), (tail, 0))]
                return None if values[0] is None or values[1] is None else values[0] * scale + values[1]
        bare = next((word[len(joiner) :] for joiner in self.joiners if word.startswith(joiner)), word)
        return self.lexicon.numbers.get((bare,))

    def _word(self, index: int) -> tuple[Decimal, int] | None:
        """The number word at `index`, and where it ends."""
        if self.words[index] in self.lexicon.first_words:
            for end in range(min(index + 4, len(self.words)), index, -1):
                if (value := self.lexicon.numbers.get(tuple(self.words[index:end]))) is not None:
                    return value, end
        elif (
            self.rules.get("compounds") and len(self.words[index]) < 80 and (sum_ := self._compound(self.words[index]))
        ):
            return sum_, index + 1
        return None

    def _digit_words(self, index: int) -> str:
        """Digits that are read out one by one, as in 二〇二一 or after a decimal point."""
        digits = ""
        while (value := self.lexicon.numbers.get((self.words[index + len(digits)],), 10)) < 10 and value == int(value):
            digits += str(value)
        return digits

    def _extend(self, parts: list[Decimal], index: int) -> tuple[list[Decimal], int] | None:
        """The number so far with the next word taken in, if that word continues it."""
        word, after_scale = self.words[index], self.words[index - 1] in self.lexicon.scales
        scale = self.lexicon.scales.get(word)
        if scale and sum(parts) < 10**15 and (parts[-1] < scale or not after_scale):  # "mille cent" adds
            return _scaled(parts, scale), index + 1
        if word in word_set(self.text.lang, "numbers", "point") and (digits := self._digit_words(index + 1)):
            return [sum(parts) + Decimal(f"0.{digits}")], index + 1 + len(digits)
        index += word in self.joiners
        if after_scale and self.words[index].isdecimal() and self.words[index + 1] in self.lexicon.scales:
            found: tuple[Decimal, int] | None = Decimal(self.words[index]), index + 1
        elif index and self.words[index] in self.lexicon.scales and not self.words[index - 1][:1].isdigit():
            found = self.lexicon.scales[self.words[index]], index + 1
        else:
            found = self._word(index)
        if not found or (self.words[index - 1 - (word in self.joiners)][:1].isdigit() and found[0] >= 1):
            return None
        units_first = self.rules.get("units_first") and parts[-1] < 10 and found[0] in range(10, 100, 10)
        return ([*parts, found[0]], found[1]) if found[0] < _place(parts[-1]) or units_first else None

    def _whole(self, value: Decimal, end: int) -> tuple[Decimal, int]:
        parts = [value]
        while longer := self._extend(parts, end):
            parts, end = longer
        return Decimal(sum(parts)), end

    def _from_digits(self, index: int) -> list[Figure]:
        values, end = self._digits(index)
        before = self.text.at(index - 1)
        label = self.text.touches_previous(index) and before.isascii() and before.isalpha()
        form = Form.LABEL if label else Form.DIGITS
        if len(values) > 1:
            return [Figure((value,), (index, end), form) for value in values]
        value, end = self._whole(values[0], end)
        if (suffix := _SUFFIXES.get(self.words[end])) and self.text.touches_previous(end):
            return [Figure((value * suffix, value)[: 1 if suffix == 1000 else 2], (index, end + 1), form)]
        return [Figure((value * suffix, value) if suffix else (value,), (index, end), form)]

    def _from_words(self, index: int) -> list[Figure]:
        word = self.words[index]
        if is_unspaced(word) and len(digits := self._digit_words(index)) > 2:
            return [Figure((Decimal(digits),), (index, index + len(digits)), Form.WORDS)]
        if word in self.lexicon.others:
            value, form = self.lexicon.others[word]
            return [Figure((value,), (index, index + 1), form)]
        first = (self.lexicon.scales[word], index + 1) if word in self.lexicon.scales else self._word(index)
        if not first:
            return []
        value, end = self._whole(*first)
        doubtful = end == index + 1 and (is_unspaced(word) or word in word_set(self.text.lang, "numbers", "ambiguous"))
        counted = doubtful and any(start == end for start, _ in self.text.find("numbers", "counters"))
        form = Form.LOOSE if value <= 1 or (doubtful and not counted) else Form.WORDS
        return [Figure((value,), (index, end), form)]

    def figures(self) -> Iterator[Figure]:
        index = 0
        while index < len(self.text.tokens):
            found = self._from_digits(index) if self.words[index][:1].isdecimal() else self._from_words(index)
            yield from found
            index = found[-1].span[1] if found else index + 1


def read_figures(text: Tokens) -> list[Figure]:
    return list(_Reader(text).figures())


def figures(text: str, lang: str) -> set[Decimal]:
    """The values that a text states. Words that may be no number, such as "one" or "second", are left out."""
    found = read_figures(Tokens(text, lang))
    return {figure.values[0] for figure in found if figure.form not in (Form.LOOSE, Form.VAGUE)}
