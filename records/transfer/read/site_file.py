"""site.json: the language of a site folder, and its look, menu and redirects."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from records.languages import languages
from records.presentation.addresses import old_address
from records.presentation.models import HOME_SECTIONS, Look, MenuItem, Redirect
from records.transfer import field_parsers
from records.transfer.entries import Fields
from records.transfer.images import Images
from records.transfer.report import Invalid, quoted

LOOK_FIELDS = ("palette", "typeface", "accent", "logo", "home_sections", "uncropped", "stylesheet")


@dataclass
class Presentation:
    look: dict[str, Any] = field(default_factory=dict)
    menu: list[dict[str, Any]] = field(default_factory=list)  # each with a `target`, and perhaps `labels` and `hidden`
    redirects: dict[str, str] = field(default_factory=dict)


def _check(row: Model) -> None:
    """By the rules that the admin's forms apply."""
    try:
        row.full_clean(validate_unique=False, validate_constraints=False)
    except ValidationError as error:
        raise Invalid(" ".join(f"{name}: {' '.join(faults)}" for name, faults in error.message_dict.items())) from error


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Invalid(_("Expected named fields, such as a title."))
    return value


def _look(value: Any, images: Images) -> dict[str, Any]:
    readers: dict[str, Any] = {"home_sections": field_parsers.lines, "uncropped": field_parsers.flag}
    readers |= {"logo": partial(images.cover, file="site.json"), "stylesheet": field_parsers.body}
    look = {name: readers.get(name, field_parsers.text)(given) for name, given in _table(value).items() if given}
    for name in [*(look.keys() - set(LOOK_FIELDS)), *(set(look.get("home_sections", [])) - {*HOME_SECTIONS, "none"})]:
        raise Invalid(_("There is no such setting: %s.") % quoted(name))
    _check(Look(**look))
    return look | ({"stylesheet": images.rewrite_styles(look["stylesheet"])} if "stylesheet" in look else {})


def _menu(value: Any, images: Images) -> list[dict[str, Any]]:
    items = []
    for given in map(_table, value if isinstance(value, list) else [value]):
        labels = {
            code: field_parsers.text(label)
            for code, label in _table(given.get("labels") or {}).items()
            if code in languages()
        }
        item = {"target": images.linked(field_parsers.text(given.get("target")), "site.json"), "labels": labels}
        items.append(item | {"hidden": field_parsers.flag(given.get("hidden", False))})
        _check(MenuItem(**items[-1]))
    return items


def _redirects(value: Any, images: Images) -> dict[str, str]:
    found = {
        old_address(old): images.linked(field_parsers.text(new), "site.json") for old, new in _table(value).items()
    }
    for old, new in found.items():
        _check(Redirect(old=old, new=new))
    return found


def read_site_file(fields: Fields, images: Images) -> tuple[str | None, Presentation]:
    language: str | None = fields.take(["language", "lang"], field_parsers.language)
    presentation = Presentation(
        fields.take(["look"], partial(_look, images=images)) or {},
        fields.take(["menu"], partial(_menu, images=images)) or [],
        fields.take(["redirects"], partial(_redirects, images=images)) or {},
    )
    for key in fields.rest:
        fields.warn(key, _("There is no such setting: %s.") % quoted(key))
    return language, presentation
