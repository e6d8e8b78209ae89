"""A figure that differs between languages would let the assistant give two answers to one question."""

from decimal import Decimal

from django.utils.translation import gettext as _

from records.languages.numbers import figures
from records.models import Translation
from records.prose import plain

MOST_LISTED = 12


def _figures(text: Translation) -> set[Decimal]:
    parts = [text.title, text.subtitle, text.organisation, text.summary, *text.highlights, text.body]
    return figures(plain("\n\n".join(parts)), text.lang)


def _listed(found: set[Decimal]) -> str:
    shown = [f"{figure.normalize():f}" for figure in sorted(found)]
    return "; ".join(shown[:MOST_LISTED]) + (" …" if shown[MOST_LISTED:] else "")


def figure_warnings(text: Translation, original: Translation) -> list[str]:
    ours, theirs = _figures(text), _figures(original)
    warnings = []
    if extra := ours - theirs:
        warnings.append(_("Figures in this translation that the original does not have: %s") % _listed(extra))
    if missing := theirs - ours:
        warnings.append(_("Figures in the original that this translation leaves out: %s") % _listed(missing))
    return warnings
