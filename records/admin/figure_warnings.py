"""A figure that differs between languages would let the assistant give two answers to one question."""

from decimal import Decimal

from django.utils.translation import gettext as _

from records.models import Translation
from records.superseded import figures_only_in

MOST_LISTED = 12


def _listed(found: set[Decimal]) -> str:
    shown = [f"{figure.normalize():f}" for figure in sorted(found)]
    return "; ".join(shown[:MOST_LISTED]) + (" …" if shown[MOST_LISTED:] else "")


def figure_warnings(text: Translation, original: Translation) -> list[str]:
    warnings = []
    if extra := figures_only_in(text, original):
        warnings.append(_("Figures in this translation that the original does not have: %s") % _listed(extra))
    if missing := figures_only_in(original, text):
        warnings.append(_("Figures in the original that this translation leaves out: %s") % _listed(missing))
    return warnings
