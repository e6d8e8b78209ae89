"""The assistant's codes in the owner's words."""

from typing import Any

from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from assistant.models import Turn
from records.languages import language, languages
from records.models import Kind
from records.text.words import languages_writing

OUTCOMES = {
    "answered": _("answered"),
    "related": _("only related passages"),
    "unknown": _("the site does not say"),
    "refused": _("refused"),
    "stopped": _("stopped"),
    "truncated": _("cut off"),
    "over-budget": _("over budget"),
    "unavailable": _("unavailable"),
}
ROUTES = {"refusal": _("refusal"), "records": _("your records"), "search": _("search of the site")}
VOTES = {1: _("helpful"), -1: _("not helpful")}
CHANNELS = {"chat": _("the chat"), "page": _("the page without JavaScript"), "lab": _("the lab")}
REFUSALS = {
    "terms": _("rates, availability or hiring"),
    "private": _("private details"),
    "speculation": _("predictions and comparisons"),
    "meta": _("the assistant’s instructions"),
    "task": _("unrelated tasks"),
}
UNKNOWNS = {"near-miss": _("on my subject"), "off-topic": _("nothing to do with me")}
TOPICS = {
    "current": _("current work"),
    "career": _("career"),
    "projects": _("projects"),
    "research": _("research"),
    "writing": _("articles"),
    "education": _("education"),
    "skills": _("skills"),
    "services": _("services"),
}
REQUESTS = {
    "answer": _("your own answer"),
    "courtesy": _("a greeting, thanks, or a question about the assistant"),
    "contact": _("how to reach you, or the CV"),
    "about": _("who you are, or where you are based"),
    "languages": _("the languages that you speak"),
    "has": _("whether the site mentions a skill, employer or subject"),
    "count": _("how many there are"),
    "period": _("what you did at a certain time"),
    "neighbour": _("what came first, last, before or after"),
    "duration": _("how long something lasted"),
    "detail": _("a detail of one record"),
    "advert": _("a job advert’s requirements"),
    "several": _("several questions in one"),
    **{kind.value: kind.label for kind in (Kind.TALK, Kind.TEACHING, Kind.NEWS)},
}
KINDS = {**REFUSALS, **TOPICS, **REQUESTS, "custom": _("your own phrases")}


def notice_label(code: str) -> Any:
    if code.startswith("refused-"):
        return f"{OUTCOMES['refused']}: {KINDS.get(code.removeprefix('refused-'), code)}"
    others = {
        "refused": _("any refusal"),
        "ended-early": _("an answer that ends early"),
        "try-later": _("no answer just now"),
        "no-mention": _("a name or skill that the site never mentions"),
        "courtesy-hello": _("reply to a greeting"),
        "courtesy-thanks": _("reply to thanks"),
        "courtesy-bye": _("reply to a goodbye"),
        "courtesy-self": _("what the assistant is"),
        "switched-off": _("switched off"),
        "rate-limited": _("too many questions"),
        "busy": _("busy"),
        "not-found": _("no mention, where something is kept from the assistant"),
        "conversation-full": _("conversation too long"),
    }
    return (OUTCOMES | others).get(code, code)


def outcome_badge(outcome: str) -> str:
    return format_html('<span class="badge {}">{}</span>', outcome, OUTCOMES.get(outcome, outcome))


def vote_badge(vote: int) -> str:
    return format_html('<span class="badge {}">{}</span>', "good" if vote > 0 else "bad", VOTES[vote]) if vote else ""


def turn_badge(turn: Turn) -> str:
    """Its outcome, or what else brings it to the inbox."""
    if turn.unanswered and turn.outcome == "answered":
        return format_html('<span class="badge warn">{}</span>', _("answered in part"))
    if turn.refused_by == "classifier":
        return format_html('<span class="badge refused">{}</span>', _("refused by the classifier alone"))
    return outcome_badge(turn.outcome)


def line_direction(line: str, lang: str) -> str:
    """A reply's lines are in its language, but for quotations, which may be in another script."""
    return direction(lang) if any(lang in languages_writing(word) for word in line.split()) else "auto"


def direction(lang: str) -> str:
    return language(lang).direction if lang in languages() else "auto"
