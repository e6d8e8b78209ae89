"""Whether a sentence of the site's own text states what the owner charges."""

import re

from records.languages import languages
from records.text.patterns import joined, may_be_in, phrases, spaced
from records.text.words import ascii_digits

_SIGNED_AMOUNT = re.compile(r"¤ [0-9]|[0-9] (?:[km] )?¤")
# A table's cell that holds only a large figure, not a year. Its "Price" heading is in another row.
_FIGURE_CELL = re.compile(r"\|[ *]*+(?!(?:19|20)\d\d[ *]*+(?:\||$))\d[\d,.٬ ]{1,10}\d[ *]*+(?:\||$)")


def states_fee(text: str, service: bool) -> bool:
    """On a services page any amount of money counts; elsewhere, only a figure given as the owner's own pay."""
    words = spaced(text)
    spellings = {lang: joined(words, lang) for lang in languages() if may_be_in(words, lang)}

    def has(key: str) -> bool:
        return any(phrases(lang, "fees", key).search(spelling) for lang, spelling in spellings.items())

    def has_amount() -> bool:
        return bool(_SIGNED_AMOUNT.search(words)) or has("amount")

    if service:
        return has_amount() or has("priced") or bool(_FIGURE_CELL.search(ascii_digits(text)))
    return has("own") and (has_amount() or has("priced"))
