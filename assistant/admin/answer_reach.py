"""Which logged questions an answer would take, and which answer a logged question already has."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from assistant.admin import labels
from assistant.admin.answer_obstacles import reading_of, standing_refusal
from assistant.answering.own_answers import Known, as_known, asks_several, digest, known_answers, taker, with_subject
from assistant.conversation import State
from assistant.models import Turn
from assistant.questions.reading import apart, leans
from assistant.turn import log
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState
from records.languages import languages
from records.models import Kind, Translation

MOST_TRIED = 1000  # wordings, the newest first
PATIENCE = 1.5  # seconds that one request spends on them; the page then asks for the next


@dataclass(frozen=True)
class Taken:
    question: str
    lang: str
    dir: str
    digest: str  # empty for the answer's own wording, which cannot be excluded


def _inquiry(turn: Turn, site: SiteState) -> Inquiry:
    return Inquiry(turn.question, turn.lang, site, page=turn.page)


def _with_subject(turn: Turn, site: SiteState) -> list[str]:
    asked = _inquiry(turn, site)
    parts = apart(turn.question, turn.lang, site.context, asked.classify)
    if not (turn.earlier or (len(parts) == 1 and leans(parts[0].queries))):
        return []
    # Where the turn before it has been deleted, its own state tells what was in view.
    before = log.history(turn.conversation, turn.created, most=1)
    state = (before[0].state if before else None) or State(focus=State.from_json(turn.state).focus * bool(turn.earlier))
    return with_subject(asked, " ".join(turn.question.split()), turn.lang, state)


def standalone(turn: Turn, site: SiteState) -> str:
    """The question with its subject named, as an answer's must be."""
    found = _with_subject(turn, site) or [f"{turn.follows} {turn.question}"]
    return " ".join(found[0].split())


def existing_answer(question: str, lang: str, site: SiteState) -> int | None:
    """Its record. A draft or a lapsed answer counts, since that is the one to mend."""
    texts = Translation.objects.filter(record__kind=Kind.ANSWER, lang__in=languages()).select_related("record")
    among = dict.fromkeys([*known_answers(site), *(as_known(text, site) for text in texts.order_by("-pk"))])
    found = taker(question, lang, list(among), site)
    return found.record if found else None


def _questions_in(turn: Turn, text: Translation, site: SiteState) -> Iterator[str]:
    """What a turn would look up among the answers, were the message sent now."""
    asked, reading = _inquiry(turn, site), reading_of(site, turn.question, turn.lang)
    if reading.requirements:
        return
    if standing_refusal(site, turn.question, turn.lang) and not text.record.overrides_refusal:
        return
    if reading.refusal:
        parts = [part.text for part in apart(turn.question, turn.lang, site.context, asked.classify) if part.asks]
    else:
        parts = [queries[0].text for queries in reading.questions]
    yield from _with_subject(turn, site)
    if not parts[1:] or asks_several(asked, text.title, text.lang):
        yield turn.question
    if parts[1:] or reading.refusal:
        yield from parts


def logged() -> QuerySet[Turn]:
    """The newest turn of each wording. A follow-up is another question after each turn."""
    wording = ("question", "lang", "earlier", "page")
    turns = Turn.objects.filter(lang__in=languages())
    newest = turns.order_by(*wording, "-created").distinct(*wording).values("pk")
    return turns.filter(pk__in=newest).defer("sources", "reply", "choices").order_by("-created")[:MOST_TRIED]


def taken_by(text: Translation, turns: list[Turn], site: SiteState) -> tuple[list[Taken], int]:
    """Those that the unsaved text would take or has excluded, and how many of the turns there was time to try."""
    record = text.record
    own = replace(as_known(text, site), not_for=frozenset())
    ours: list[Known] = [own]
    ours += (
        replace(as_known(other, site), overrides=own.overrides, not_for=frozenset())
        for other in Translation.objects.for_assistant().filter(record=own.record).exclude(lang=text.lang)
    )
    rivals = [known for known in known_answers(site) if known.record != own.record]
    own_wording, deadline = digest(text.title, text.lang, site), time.monotonic() + PATIENCE

    def is_listed(question: str, lang: str) -> bool:
        if digest(question, lang, site) in record.not_for:
            return True
        return bool(taker(question, lang, ours, site)) and taker(question, lang, ours + rivals, site) in ours

    found, tried = [], 0
    for turn in turns:
        for question in _questions_in(turn, text, site):
            if is_listed(question, turn.lang):
                key = digest(question, turn.lang, site)
                found.append(Taken(question, turn.lang, labels.direction(turn.lang), key * (key != own_wording)))
        tried += 1
        if time.monotonic() > deadline:
            break
    return found, tried
