"""The interface's words, and the language that a visitor is served."""

from collections.abc import Collection, Mapping
from functools import cache

from babel import Locale
from babel.units import format_unit
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from records.languages import FALLBACK, language, languages
from records.text.dates import local_digits

TABLES = ("site", "chat", "contact", "lab")


@cache
def wording(lang: str) -> Mapping[str, Mapping[str, str]]:
    """Templates read it as `t.site.search`."""
    return {table: {**language(FALLBACK).table(table), **language(lang).table(table)} for table in TABLES}


def language_name(code: str, reader: str) -> str:
    return str(Locale.parse(language(reader).locale).languages.get(code) or language(code).name)


def duration(count: int, unit: str, lang: str) -> str:
    """Such as "90 days", in the right plural."""
    return local_digits(format_unit(count, f"duration-{unit}", locale=language(lang).locale), lang)


def length_limit(longest: int, lang: str) -> dict[str, str]:
    """A field's attributes, by which static/site/fields.js holds back a longer text and says why."""
    too_long = wording(lang)["site"]["too_long"].format(count=local_digits(str(longest), lang))
    return {"data-longest": str(longest), "data-too-long": too_long}


def preferred_language(request: HttpRequest, written: Collection[str] = (), otherwise: str = FALLBACK) -> str:
    """The browser's first choice among the languages that the site is `written` in, else among all."""
    asked = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    codes = [code for tag, weight in asked if weight for code in (tag, tag.partition("-")[0]) if code in languages()]
    return next((code for code in codes if code in written), codes[0] if codes else otherwise)
