"""`{% load pages %}`: records and wording as the templates show them."""

import json
from typing import Any

from babel.core import get_global, parse_locale
from django import template
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from records.cards import period_of
from records.citations import bibtex
from records.languages import language
from records.models import Record
from records.pages import excerpts, interface_text, layout, rendered_texts
from records.presentation.own_lists import subjects
from records.superseded import public_original
from records.text.dates import format_partial, local_digits
from records.text.markdown_html import render_short

register = template.Library()
register.filter("shown", excerpts.shown)
register.filter("teaser", excerpts.teaser)
register.filter("web_address", excerpts.web_address)
register.filter("short_address", excerpts.short_address)
register.filter("profile_links", excerpts.profile_links)
register.filter("language_name", interface_text.language_name)
register.filter("materials", excerpts.materials)
register.filter("bibtex", bibtex)
register.filter("subjects", subjects)
register.filter("names", excerpts.names)
register.filter("public_original", public_original)
register.filter("day", format_partial)
register.filter("path", Record.path)


@register.simple_tag
def written_in(lang: str) -> SafeString:
    """The attributes of an element whose text is in `lang`. The style sheet chooses its type by the script."""
    found = language(lang)
    return format_html('lang="{}" dir="{}" data-script="{}"', lang, found.direction, found.script)


@register.simple_tag
def icon(name: str) -> SafeString:
    markup = '<svg class="icon icon-{0}" aria-hidden="true"><use href="{1}#{0}"/></svg>'
    return format_html(markup, name, static("site/icons.svg"))


@register.simple_tag
def length_limit(longest: int, lang: str) -> str:
    return flatatt(interface_text.length_limit(longest, lang))


@register.simple_tag
def fill(phrase: str, **values: object) -> str:
    return phrase.format(**values)


@register.filter
def section(key: str, lang: str) -> str:
    return language(lang).phrase("records", key)


@register.filter
def territorial(lang: str) -> str:
    """Open Graph names a locale with its country, as in fa_IR."""
    code, country, *_ = parse_locale(language(lang).locale)
    return f"{code}_{country or parse_locale(get_global('likely_subtags')[code])[1]}"


@register.filter
def digits(number: object, lang: str) -> str:
    return local_digits(str(number), lang)


@register.filter
def period(record: Record, lang: str) -> str:
    return period_of(record, lang)


@register.filter
def when(record: Record, lang: str) -> str:
    return period(record, lang) or format_partial(record.date, lang)


@register.filter
def absolute(path: str, request: HttpRequest) -> str:
    return layout.absolute(request, path)


@register.filter
def rendered(body: str) -> SafeString:
    return mark_safe(rendered_texts.rendered(body))


@register.filter
def short_text(markdown: str) -> SafeString:
    return mark_safe(render_short(markdown))


@register.filter
def one_line(markdown: str) -> SafeString:
    return mark_safe(render_short(markdown, inline=True))


@register.filter
def json_ld(thing: dict[str, Any]) -> SafeString:
    data = json.dumps({"@context": "https://schema.org", **thing}, ensure_ascii=False).replace("<", "\\u003c")
    return format_html('<script type="application/ld+json">{}</script>', mark_safe(data))
