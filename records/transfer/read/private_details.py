"""The parts of a resume's `basics` that need care: private details, and the place where the owner lives."""

from typing import Any

import regex
from babel import Locale
from django.utils.translation import gettext as _

from records.languages import language
from records.models import PrivateDetails
from records.transfer import field_parsers
from records.transfer.entries import Fields, limited
from records.transfer.report import Invalid
from records.transfer.schema import PRIVATE, folded

_FIELD_OF = {prefix + folded(key): name for name, keys in PRIVATE.items() for key in keys for prefix in ("", "x")}
_PHONE_NETWORKS = {"phone", "telephone", "mobile", "tel"}


def _without_private(data: dict[str, Any], found: dict[str, list[str]]) -> dict[str, Any]:
    rest = {}
    for key, value in data.items():
        if name := _FIELD_OF.get(folded(key)):
            found[name].append(field_parsers.joined(value))
        else:
            rest[key] = _without_private(value, found) if isinstance(value, dict) else value
    return rest


def _is_phone(link: Any) -> bool:
    link = link if isinstance(link, dict) else {"url": link}
    return str(link.get("url")).lower().startswith("tel:") or str(link.get("network")).lower() in _PHONE_NETWORKS


def take_private(resume: Fields) -> dict[str, str]:
    """Take them out of the resume, wherever outside its lists they stand."""
    found: dict[str, list[str]] = {name: [] for name in PRIVATE}
    resume.rest = _without_private(resume.rest, found)
    for basics in (resume.rest[key] for key in resume.keys(["basics"]) if isinstance(resume.rest[key], dict)):
        if isinstance(links := basics.get("profiles"), list):
            basics["profiles"] = [link for link in links if not _is_phone(link)]
            for link in filter(_is_phone, links):
                number = (link.get("username") or link.get("url")) if isinstance(link, dict) else link
                found["phone"].append(field_parsers.joined(number).removeprefix("tel:"))
        place = basics.get("location")
        if not isinstance(place, dict) and regex.search(r"\d", field_parsers.joined(place)):
            found["address"].append(field_parsers.joined(basics.pop("location")))
            resume.warn("basics.location", _("It looks like a street address, so it is private. Give the city apart."))
    private = {name: "; ".join(dict.fromkeys(filter(None, written))) for name, written in found.items()}
    for name, value in private.items():
        try:
            limited(PrivateDetails, name, value)
        except Invalid as error:
            resume.error(f"basics.{PRIVATE[name][0]}", str(error))
    return private if any(private.values()) else {}


def place_name(place: dict[str, Any], lang: str) -> str:
    """City, region and country, the last as the language names it."""
    parts = {folded(key): field_parsers.joined(value) for key, value in place.items()}
    code = parts.get("countrycode", "")
    country = parts.get("country") or Locale.parse(language(lang).locale).territories.get(code.upper(), code)
    region = parts.get("region") or parts.get("state")
    return ", ".join(dict.fromkeys(filter(None, [parts.get("city"), region, country])))
