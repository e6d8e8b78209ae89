"""`{% assistant as assistant %}`: what the chat's templates need, or None while the assistant is off."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.templatetags.static import static

from assistant.questions.limits import MAX_QUESTION
from assistant.turn.site_state import site_state
from records.languages import language, languages
from records.pages.interface_text import duration, wording
from records.pages.shared_parts import shared_part

register = template.Library()


@dataclass(frozen=True)
class Panel:
    lab: bool
    suggested: list[str]
    privacy: str
    script: dict[str, Any]  # the settings that static/chat reads
    longest: int = MAX_QUESTION


def _privacy(lang: str) -> str:
    """What is kept, and who receives a question."""
    words = wording(lang)["chat"]
    host = urlsplit(settings.OPENAI_BASE_URL).hostname
    if not (settings.CHAT_MODEL or settings.EMBEDDING_MODEL):
        receiver = words["sent_nowhere"]
    elif host in ("localhost", "127.0.0.1", "::1"):
        receiver = words["sent_here"]
    else:
        receiver = words["sent_to"].format(host=host)
    return f"{words['kept'].format(period=duration(settings.CONVERSATION_DAYS, 'day', lang))} {receiver}"


@shared_part
def panel_for(lang: str) -> Panel | None:
    state = site_state()
    if not state.enabled:
        return None
    site = wording(lang)["site"]
    script = {
        "lang": lang,
        "digits": language(lang).digits,
        "scripts": {code: found.script for code, found in languages().items()},
        "icons": static("site/icons.svg"),
        "words": {
            **wording(lang)["chat"],
            "write": site["write"],
            "book": site["book"],
            "search": site["search_label"],
        },
    }
    return Panel(state.lab, state.suggested(lang), _privacy(lang), script)


@register.simple_tag(takes_context=True)
def assistant(context: template.Context) -> Panel | None:
    return panel_for(context["lang"])
