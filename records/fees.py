"""Whether a sentence states what the owner charges. The same rule cuts the site's text and stops a model's."""

import re

from records.languages import language, languages
from records.text.numbers import read_figures
from records.text.patterns import joined, may_be_in, phrases, spaced
from records.text.tokens import Span, Tokens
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


def currency_words(text: Tokens) -> list[Span]:
    return [span for unit in language(text.lang).table("currencies") for span in text.find("currencies", unit)]


def answer_states_fee(sentence: Tokens, service: bool) -> bool:
    """Whatever `states_fee` finds, and any other price: a model does not say "my", so whose price it is cannot be told.

    Money that a project saved or handled is no price.
    """
    if states_fee(sentence.text, service):
        return True
    money = currency_words(sentence) or sentence.find("promises", "money")
    asked = money and (service or sentence.find("promises", "price")) and not sentence.find("promises", "saving")
    return bool(asked and read_figures(sentence))
