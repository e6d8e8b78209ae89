"""Why a turn went as it did, in the owner's language. The log and the console say the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from assistant.admin import labels
from assistant.models import Turn
from assistant.web.choice_tables import choice_tables
from content.local_models.model_cache import is_converted
from records.admin.states import admin_language

REASONS = {
    "length": _("The sentence was too long to check."),
    "markers": _("The sentence cited no source, or one that does not exist."),
    "voice": _("The sentence spoke as you, or made a promise in your name."),
    "values": _("A figure, date, price or address in the sentence does not agree with the source that it cites."),
    "names": _("A name in the sentence is not in the source that it cites."),
    "time": _("The sentence’s “now”, “before” or “after” does not fit the source’s dates."),
    "support": _("The cited source does not bear the sentence out."),
    "reply": _("The cited source does not bear out the “Yes” or “No”."),
    "judge": _("The chat model, as judge, did not confirm the sentence."),
    "never-say": _("The sentence held a private detail, or a phrase from the never-say list."),
    "never-say-asked": _(
        "The question holds a private detail, or a phrase from the never-say list. It got the same reply as a wrong"
        " guess would."
    ),
    "model-unknown": _("The model read the sources, and said that they do not tell."),
    "model-uncited": _("The model wrote no sentence that cites a source."),
    "retracted": _("A source was changed or hidden while the answer was being written."),
}
_OTHER_CHECK = _("The sentence could not be checked against the site.")
_FAILURE = _("The model server or the site failed.")
# The detail of these would only repeat the reason.
_SELF_EXPLAINING = ("never-say", "never-say-asked", "model-unknown", "model-uncited", "retracted")


@dataclass(frozen=True)
class Reason:
    text: Any
    detail: str  # in English, as the gate or the server gave it


def _of_check(check: str, detail: str) -> Reason:
    return Reason(REASONS.get(check, _OTHER_CHECK), "" if check in _SELF_EXPLAINING else detail)


def _reason(turn: Turn) -> Reason | None:
    code, _colon, detail = turn.reason.partition(": ")
    if code in REASONS or turn.withheld:
        return _of_check(code, detail)
    return Reason(_FAILURE, turn.reason) if turn.reason else None


def _reply(turn: Turn) -> list[Mapping[str, Any]]:
    if turn.reply:
        return [event for event in turn.reply if event.get("text")]
    # An earlier release kept no order. Only a model's sentences came before a notice.
    shown = [{"text": line, "dir": labels.line_direction(line, turn.lang)} for line in turn.shown.splitlines()]
    notices = [{"type": "notice", "text": turn.notices, "dir": labels.direction(turn.lang)}] if turn.notices else []
    return [*shown, *notices] if turn.outcome in ("stopped", "truncated") else [*notices, *shown]


def replies(turn: Turn) -> dict[str, Any]:
    """What the visitor saw, and what the question got when it was asked again, if that is known and different."""
    new = turn.new_reply or {}
    return {
        "dir": labels.direction(turn.lang),
        "outcome": labels.turn_badge(turn),
        "reply": _reply(turn),
        "new_outcome": new and labels.outcome_badge(new["outcome"]),
        "new_reply": [event for event in new.get("reply", ()) if event.get("text")],
    }


def explained(turn: Turn) -> dict[str, Any]:
    return replies(turn) | {
        "route": labels.ROUTES.get(turn.route, turn.route),
        "kind": labels.KINDS.get(turn.kind, turn.kind),
        "choices": choice_tables(turn.choices, admin_language()),
        "reason": _reason(turn),
        "doubts": [doubt | {"why": _of_check(doubt["check"], doubt["reason"])} for doubt in turn.doubts],
    }


def unchecked() -> Any:
    """What goes unchecked for want of the entailment model. It goes by the files, since the pages load no model."""
    if not settings.ENTAILMENT_MODEL:
        cause = _("The entailment model is switched off.")
    elif is_converted(settings.ENTAILMENT_MODEL, "entailment"):
        return ""
    else:
        cause = _("The entailment model could not be loaded. Run “./run doctor” on the server to see why.")
    effect = _(
        "Figures, names, dates and voice are still checked, but not whether a sentence means what its source says, or"
        " whether a quotation answers the question. Your own answers are found for fewer wordings."
    )
    return f"{cause} {effect}"
