"""`{% opened form %}` goes inside each admin form: its note of what it showed, and any clashes."""

from typing import Any

from django import template
from django.http import HttpRequest

from config.admin_site import visits
from config.admin_site.merging import OPENED, Clash, MergingForm
from config.admin_site.saving import last_save

register = template.Library()


def _lines(clash: Clash, text: str, other: str) -> list[tuple[str, bool]]:
    """Each line as a person would read it, and whether the other version lacks it."""
    choices = {str(value): label for value, label in getattr(clash.field.field, "choices", ())}
    shared = set(other.split("\n"))
    return [(choices.get(line, line), line not in shared) for line in text.split("\n")]


def _described(clash: Clash, form: MergingForm, request: HttpRequest) -> dict[str, Any]:
    save = last_save(request.path, clash.field.html_name, form.opened.time)
    return {
        "field": clash.field,
        "who": save.username if save else form.last_editor(),
        "when": save and save.time,
        "stored": _lines(clash, clash.stored, clash.sent),
        "sent": _lines(clash, clash.sent, clash.stored),
    }


@register.inclusion_tag("admin/opened.html", takes_context=True)
def opened(context: template.Context, form: object) -> dict[str, Any]:
    if not isinstance(form, MergingForm):
        return {}
    request = context["request"]
    if visit := visits.current(request):
        form.show_on(visit)
    clashes = [_described(clash, form, request) for clash in form.clashes]
    return {"name": form.add_prefix(OPENED), "note": form.note(), "clashes": clashes, "user": request.user}
