"""The notices on the wording page: each family with its variants, and the languages that still have the old text."""

from collections.abc import Iterable
from dataclasses import dataclass

from django import forms

from assistant.models import NoticeWording
from assistant.notices import FAMILIES, FAMILY_OF, default_wording, notice_codes, sent_as
from assistant.turn.site_state import site_state
from records.languages import FALLBACK, Language, languages
from records.models import Kind, Record


def owners_language() -> str:
    return Record.objects.filter(kind=Kind.PROFILE).values_list("original", flat=True).first() or FALLBACK


def confirmation(code: str) -> str:
    """The name of the box that the owner ticks if an outdated wording is still right."""
    return f"matches-{code}"


@dataclass(frozen=True)
class NoticeBox:
    field: forms.BoundField
    standard: list[str]  # the wordings that it replaces
    original: str  # the owner's wording in their own language, on another language's page
    confirmation: forms.BoundField | None
    still_standard: list[Language]
    outdated: list[Language]
    variants: list["NoticeBox"]

    @property
    def unfolded(self) -> bool:
        return any(box.field.value() or box.still_standard or box.outdated for box in self.variants)


def notice_boxes(form: forms.Form, lang: str) -> list[NoticeBox]:
    rows, own, state = list(NoticeWording.objects.all()), owners_language(), site_state()

    def box(code: str) -> NoticeBox:
        worded = {row.lang: row for row in rows if row.code == code}
        covered = sent_as(code)
        standard = (one for one in languages().values() if not all(state.own_wording(c, one.code) for c in covered))
        return NoticeBox(
            form[code],
            [default_wording(one, lang) for one in covered],
            worded[own].text if own in worded and own != lang else "",
            form[confirmation(code)] if confirmation(code) in form.fields else None,
            list(standard) if worded else [],
            [one for one in languages().values() if one.code in worded and worded[one.code].outdated],
            [box(variant) for variant in FAMILIES.get(code, ())],
        )

    return [box(code) for code in notice_codes() if code not in FAMILY_OF]


def left_behind(boxes: Iterable[NoticeBox], codes: Iterable[str]) -> list[Language]:
    """The languages that still have the old text of any of these notices."""
    changed = [one for box in boxes for one in (box, *box.variants) if one.field.name in codes]
    return [one for one in languages().values() if any(one in box.still_standard + box.outdated for box in changed)]


def reword(code: str, lang: str, text: str) -> None:
    """The other languages are translations of the owner's own, so a change there outdates them."""
    wordings = NoticeWording.objects.filter(code=code)
    if lang == owners_language() and wordings.filter(lang=lang).exclude(text=text).exists():
        wordings.update(outdated=True)
    if text:
        NoticeWording.objects.update_or_create(lang=lang, code=code, defaults={"text": text, "outdated": False})
    else:
        wordings.filter(lang=lang).delete()
