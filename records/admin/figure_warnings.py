"""A figure that differs between languages would let the assistant give two answers to one question."""

from decimal import Decimal

from django.utils.translation import gettext as _

from records.models import Translation
from records.text.markdown_plain import plain
from records.text.numbers import figures, read_figures
from records.text.tokens import Tokens

MOST_LISTED = 12


def _words(text: Translation) -> str:
    return plain("\n\n".join([text.title, text.subtitle, text.organisation, text.summary, *text.highlights, text.body]))


def _only_in(text: Translation, other: Translation) -> set[Decimal]:
    """A word that may be no number, such as French "neuf", raises no warning but can answer for a figure."""
    readings = {value for figure in read_figures(Tokens(_words(other), other.lang)) for value in figure.values}
    return figures(_words(text), text.lang) - readings


def _listed(found: set[Decimal]) -> str:
    shown = [f"{figure.normalize():f}" for figure in sorted(found)]
    return "; ".join(shown[:MOST_LISTED]) + (" …" if shown[MOST_LISTED:] else "")


def figure_warnings(text: Translation, original: Translation) -> list[str]:
    warnings = []
    if extra := _only_in(text, original):
        warnings.append(_("Figures in this translation that the original does not have: %s") % _listed(extra))
    if missing := _only_in(original, text):
        warnings.append(_("Figures in the original that this translation leaves out: %s") % _listed(missing))
    return warnings
