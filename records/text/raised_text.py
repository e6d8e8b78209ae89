"""Superscripts and subscripts in plain text, where 10⁶ must not become 106."""

import regex

from records.text.words import ascii_digits

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
_FIGURE = regex.compile(r"[\d+\-−–,*†‡§ ]*+")
# The ending of an ordinal or a title, as in 1st, 2e and Mme, and a sign that nobody takes for a part of its word.
_READ_ON = regex.compile(r"st|nd|rd|th|[eè]re?s?|[eè]?mes?|es?|nde|[oaºª]s?|lles?|[\W™]++")


def raised(words: str) -> str:
    if _FIGURE.fullmatch(words):
        return ascii_digits(words).translate(_RAISED)
    return words if _READ_ON.fullmatch(words) else "™" if words == "TM" else _marked("^", words)


def lowered(words: str) -> str:
    return ascii_digits(words).translate(_LOWERED) if _FIGURE.fullmatch(words) else _marked("_", words)


def _marked(sign: str, words: str) -> str:
    return sign + (words if words.isalnum() else f"({words})")
