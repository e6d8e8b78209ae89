"""An outdated translation whose figures differ from the original's may state what the owner has since corrected."""

from decimal import Decimal

from records.models import Translation
from records.text.markdown_plain import plain, visible
from records.text.numbers import figures, read_figures
from records.text.tokens import Tokens


def _words(text: Translation) -> str:
    parts = [text.title, text.subtitle, text.organisation, text.summary, *text.highlights, visible(text.body)]
    return plain("\n\n".join([*parts, getattr(text, "score", "")]))  # a migration's row may have none


def figures_only_in(text: Translation, other: Translation) -> set[Decimal]:
    """A word that may be no number, such as French "neuf", is not counted but can answer for a figure."""
    readings = {value for figure in read_figures(Tokens(_words(other), other.lang)) for value in figure.values}
    return figures(_words(text), text.lang) - readings


def is_superseded(text: Translation, original: Translation) -> bool:
    if text.lang == original.lang or text.original_digest in ("", Translation.digest(original)):
        return False
    return bool(figures_only_in(text, original) or figures_only_in(original, text))


def public_original(text: Translation) -> Translation | None:
    return Translation.objects.public().filter(record=text.record_id, lang=text.record.original).first()


def mark_superseded(record_id: int, changed: str = "") -> None:
    """After a save. `changed` is its language, if it had one: a translation's change bears on no other."""
    texts = list(Translation.objects.filter(record=record_id).select_related("record"))
    original = next((text for text in texts if text.lang == text.record.original), None)
    for text in texts:
        if changed in ("", text.lang, text.record.original):
            superseded = original is not None and is_superseded(text, original)
            if superseded != text.superseded:
                Translation.objects.filter(pk=text.pk).update(superseded=superseded)
