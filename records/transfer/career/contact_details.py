"""Ways to reach a person, and the labelled details that a CV gives of them."""

from collections.abc import Iterator

import regex

from records.text.private_values import FEWEST_DIGITS
from records.transfer.career import cv_words
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.lines import Words

EMAIL = regex.compile(r"[a-zA-Z\d_.+-]++@[\w-]++(?:\.[\w-]++)++")
LINK = regex.compile(
    r"(?<![@\w.])(?:https?://[^\s<>]++|(?:[\w-]++\.)+(?:com|org|net|io|dev|me|edu|ai|app|co|[a-z]{2}(?=/))\b[^\s<>,;)|]*+)"
)
_NUMBER = regex.compile(r"(?<![\w/.=-])\(?\+?\(?\d(?:[ \p{Pd}.()/]{0,3}+\d){6,16}+(?![\w%])")
_LABEL_END = regex.compile(r"\s*+[:：\t]\s*+|(?<=\p{L})\.?\s++(?=[+(\d])")
LONGEST_LABEL = 30  # characters


def is_link(text: str) -> bool:
    return bool(LINK.fullmatch(text))


def labelled(words: Words, key: str) -> Words | None:
    """What follows one of the key's labels, such as "Phone:"."""
    mark = _LABEL_END.search(words.text[: LONGEST_LABEL + 4])
    if mark and cv_words.only(words.text[: mark.start()], key):
        return words.cut(mark.end()).trimmed() or None
    return None


def phones(words: Words) -> Iterator[Words]:
    for match in _NUMBER.finditer(words.text):
        dated = sum(period.span[1] - period.span[0] for period in periods_in(match[0])) >= len(match[0].strip("( ")) - 3
        code = regex.fullmatch(
            r"(?:\d{4}-){3}\d{3,4}|\d{5}-\d{3,4}|\d{4}\.\d{4,5}|10\.\d{4,}/.*", match[0]
        )  # ORCID, ZIP, arXiv, DOI
        if not dated and not code and sum(map(str.isdigit, match[0])) > FEWEST_DIGITS:
            yield words.cut(*match.span())


def reaches_someone(text: str) -> bool:
    """Outside the owner's own details, a phone number or an e-mail address may be a referee's."""
    numbers = (found.text for found in phones(Words(text, 0)))
    dialled = any(
        regex.match(r"[+(0]|\d{3}\W\d{3}\W\d{4}$|1\d{10}$", one) or cv_words.has("phone_label", text) for one in numbers
    )
    label = regex.split("[:：]", text)[0]
    return dialled or bool(EMAIL.search(text)) or (label != text and cv_words.only(label, "references"))
