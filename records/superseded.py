"""A translation is behind once its original has changed. It may say what the owner has since taken back."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from records.models import Translation
from records.text.markdown_plain import plain, visible
from records.text.numbers import figures, read_figures
from records.text.tokens import Tokens

_NAME = regex.compile(r"\b\p{Lu}\w{2,}+")


def _words(text: Translation) -> str:
    parts = [text.title, text.subtitle, text.organisation, text.summary, *text.highlights, visible(text.body)]
    return plain("\n\n".join([*parts, text.score]))


def figures_only_in(text: Translation, other: Translation) -> set[Decimal]:
    """A word that may be no number, such as French "neuf", is not counted but can answer for a figure."""
    readings = {value for figure in read_figures(Tokens(_words(other), other.lang)) for value in figure.values}
    return figures(_words(text), text.lang) - readings


def is_superseded(text: Translation, original: Translation) -> bool:
    return text.lang != original.lang and text.original_digest not in ("", Translation.digest(original))


def _edited_parts(before: Translation, after: Translation) -> Iterator[tuple[str, int]]:
    """Each field that differs, and each of its paragraphs or items that is gone, with their number in all."""
    for name in Translation.TEXT_FIELDS:
        old, new = (
            value if isinstance(value, list) else regex.split(r"\n\s*\n", value.replace("\r", "").strip())
            for value in (getattr(before, name), getattr(after, name))
        )
        if old != new:
            yield name, len(old)
            yield from ((name, place) for place, part in enumerate(old) if part not in new)


def follows_the_change(original: tuple[Translation, Translation], text: tuple[Translation, Translation]) -> bool:
    """Whether an edit of a translation does what the original's did. Each pair is before and after.

    It must touch the same paragraphs, and keep no name or figure that the original dropped. Mending a typo does not.
    """
    dropped = set(_NAME.findall(_words(original[0]))) - set(_NAME.findall(_words(original[1])))
    words = _words(text[1])
    kept = any(name in words for name in dropped) or figures_only_in(*original) & figures(words, text[1].lang)
    return not kept and set(_edited_parts(*original)) <= set(_edited_parts(*text))


def public_original(text: Translation) -> Translation | None:
    return Translation.objects.public().filter(record=text.record_id, lang=text.record.original).first()


def mark_superseded(record_id: int, changed: str = "") -> None:
    """After a save. `changed` is its language, if it had one: a translation's change bears on no other."""
    texts = list(Translation.objects.filter(record=record_id).select_related("record"))
    original = next((text for text in texts if text.lang == text.record.original), None)
    for text in (text for text in texts if changed in ("", text.lang, text.record.original)):
        if original and text is not original and not text.original_digest:
            # It was made in code. It counts as written against the original as that now stands.
            Translation.objects.filter(pk=text.pk).update(original_digest=original.digest(), superseded=False)
        elif (superseded := original is not None and is_superseded(text, original)) != text.superseded:
            Translation.objects.filter(pk=text.pk).update(superseded=superseded)
