"""Words as a search box should find them: by their start, inside a compound, and in any of their written forms."""

import re
from dataclasses import dataclass
from os.path import commonprefix

import regex

from records.languages import language
from records.text.tokens import is_unspaced
from records.text.words import keywords, normalise, stem

SHORTEST_OPENING = 3  # letters; "go" and "ai" are found only as whole words
SHORTEST_INSIDE = 4
SHORTEST_INSIDE_ELSEWHERE = 6  # in a language that joins few words, "rate" is in "accurate" by chance
LONGEST_WORD = 120
# 42,000 and 42 000, and the Indian 4,20,000. Digits of any system, so that it also serves unfolded text.
GROUPED_NUMBER = r"(?<![\d.,])(?!0)\d{1,3}(?:(?:,\d\d)*(?:[,.٬،'’]\d{3})+|(?:\s\d{3})+)(?!\d)"
_GROUPED = re.compile(GROUPED_NUMBER)
_POINT = re.compile(r"(?<=\d)[,٫](?=\d)")
_DECIMAL = re.compile(r"(?<!\w)\d+(?:\.\d+)+")
_HAN = regex.compile(r"\p{Han}")
_UNSPACED_RUN = regex.compile(r"\p{Han}+")
# `re` is several times as fast as `regex` here, but its \w lacks the vowel signs of Indian scripts.
_LETTER = r"[\w\u0900-\u0963]"


def fold(text: str) -> str:
    """`normalise`, with half-spaces closed, numbers in one form, and spaces around Chinese."""
    text = normalise(text.replace("\u200c", ""))
    if not text.isascii() and _HAN.search(text):
        text = _UNSPACED_RUN.sub(r" \g<0> ", text).strip()
    return _POINT.sub(".", _GROUPED.sub(lambda number: re.sub(r"\D", "", number[0]), text))


@dataclass(frozen=True)
class LooseWord:
    """Patterns for folded text. Each matches wherever the one before it does."""

    whole: re.Pattern[str]
    opening: re.Pattern[str]
    anywhere: re.Pattern[str]


def _opens(word: str, rest: str = "") -> str:
    # The look-behind follows the first letter, which lets `re` skip ahead to that letter.
    return f"{re.escape(word[0])}(?<!{_LETTER}.){rest or re.escape(word[1:])}"


def _loose(word: str, lang: str) -> LooseWord:
    if is_unspaced(word):
        return LooseWord(*[re.compile(re.escape(word))] * 3)
    if word[0].isdigit() and word[-1].isdigit():
        return LooseWord(*[re.compile(rf"(?<!\d)(?<!\d\.){re.escape(word)}(?!\.?\d)")] * 3)
    # "ecommerce" is also "e-commerce", and a Persian word may have a space for its half-space.
    parted = "".join(f"[ -]?{re.escape(letter)}" for letter in word[1:]) if len(word) >= SHORTEST_INSIDE else ""
    whole = rf"{_opens(word, parted)}(?!{_LETTER}|\+\+|#)"
    root = commonprefix([word, stem(word, lang)])  # noqa: RUF071
    root = root if len(root) > SHORTEST_INSIDE else word
    opening = f"{whole}|{_opens(root)}" if len(root) >= SHORTEST_OPENING else whole
    shortest = SHORTEST_INSIDE if language(lang).table("numbers").get("compounds") else SHORTEST_INSIDE_ELSEWHERE
    anywhere = f"{opening}|{re.escape(root)}" if len(root) >= shortest else opening
    return LooseWord(re.compile(whole), re.compile(opening), re.compile(anywhere))


def loose_words(query: str, lang: str) -> list[LooseWord]:
    folded = fold(query)
    words = [*_DECIMAL.findall(folded), *keywords(_DECIMAL.sub(" ", folded), lang)]
    return [_loose(word, lang) for word in dict.fromkeys(words) if len(word) <= LONGEST_WORD]
