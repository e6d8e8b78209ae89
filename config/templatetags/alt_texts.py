"""Django's lists give their icons alternative texts in English, with no way to translate them."""

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

register = template.Library()
_SPOKEN = {"True": _("Yes"), "False": _("No"), "Search": _("Search")}


@register.filter(is_safe=True)
def alt_texts(html: str) -> str:
    for english, spoken in _SPOKEN.items():
        html = html.replace(f' alt="{english}"', format_html(' alt="{}"', spoken))
    return html
