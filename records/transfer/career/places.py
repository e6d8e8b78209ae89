"""Whether some words name a place, by the names of countries and cities that Babel has."""

from functools import cache, lru_cache

import regex
from babel import Locale
from babel.core import get_global

from records.languages import languages
from records.transfer.career import cv_words

_STATES = (
    "AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR "
    "PA RI SC SD TN TX UT VT VA WA WV WI WY ON QC BC AB NSW VIC QLD SP RJ MG RS PR PE CE BA DF NYC SF"
)
_LEGAL_FORMS = ("AB", "CO", "SC", "SP")  # these also end the names of companies


@cache
def _countries() -> frozenset[str]:
    locales = (Locale.parse(found.locale) for found in languages().values())
    return frozenset(cv_words.spaced(name) for locale in locales for name in locale.territories.values())


@cache
def _towns() -> frozenset[str]:
    names = {zone.rpartition("/")[2].replace("_", " ") for zone in get_global("zone_territories")}
    for locale in (Locale.parse(found.locale) for found in languages().values()):
        names |= {zone["city"] for zone in locale.time_zones.values() if "city" in zone}
    return frozenset(map(cv_words.spaced, [*names, *cv_words.entries("places")]))


def is_state_code(text: str) -> bool:
    return regex.sub(r"[\d.]", "", text.upper() if text.endswith(".") else text).strip() in _STATES.split()


def is_country(text: str) -> bool:
    return cv_words.spaced(text) in _countries() or text in ("USA", "UK", "UAE", "US")


@lru_cache(maxsize=8192)
def is_known_place(text: str) -> bool:
    town = cv_words.spaced(regex.sub(r"^г\.\s*+|\b\d{4,6}\b|市$", "", text))
    return is_state_code(text) or is_country(text) or town in _towns() or cv_words.only(text, "remote")


def could_be_a_town(text: str) -> bool:
    return not cv_words.names_a_post(text) and len(text.split()) <= 4 and not text[0].islower()


def is_place(text: str) -> bool:
    """Such as "Bergen, Norway", "Austin TX" or "Remote"."""
    *towns, last = [part for part in regex.split(r"\s*+[,，/()]\s*+|\s\p{Pd}\s|\s(?=\p{Lu}{2}$)", text) if part] or [""]
    if towns and text.endswith(f"{towns[-1]} {last}") and last in _LEGAL_FORMS:
        return all(map(is_known_place, towns))
    return is_known_place(last) and len(towns) < 3 and all(is_known_place(one) or could_be_a_town(one) for one in towns)
