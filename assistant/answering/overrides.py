"""The owner's exceptions to a refusal: an answer that goes ahead of it, and a question that is allowed.

Each holds for one question of a message. Whatever else the message says is read again, and may still be refused.
"""

from dataclasses import dataclass

from assistant.answering.own_answers import OwnAnswer, follow_up_answer, known_answers, matching_answer
from assistant.conversation import State
from assistant.evidence.same_question import phrasing, same_as
from assistant.models import AllowedQuestion
from assistant.questions import read
from assistant.questions.message_parts import is_question
from assistant.questions.reading import Part, Queries, apart, leans
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState
from records.languages import languages
from records.revision_cache import per_revision


@dataclass(frozen=True)
class Lifted:
    questions: tuple[tuple[Queries, OwnAnswer | None], ...]  # each with the answer that goes ahead, if it has one
    refusal: str | None = None  # of the rest of the message


@per_revision()
def _allowed(site: SiteState) -> tuple[AllowedQuestion, ...]:
    return tuple(AllowedQuestion.objects.filter(lang__in=languages()).order_by("pk"))


def has_exceptions(site: SiteState) -> bool:
    return bool(_allowed(site)) or any(known.overrides for known in known_answers(site))


def allowance(site: SiteState, question: str, lang: str, category: str) -> AllowedQuestion | None:
    """It excuses one category, so an allowed question with an attack on the instructions in it is still refused."""
    if not (rows := [row for row in _allowed(site) if row.category == category]):
        return None
    known = [phrasing(row.question, row.lang, site.context) for row in rows]
    index = same_as(phrasing(question, lang, site.context), known)
    return None if index is None else rows[index]


def is_allowed_whole(asked: Inquiry, lang: str, category: str) -> bool:
    """A message with more parts than the allowed question has is another message."""
    row, context = allowance(asked.site, asked.question, lang, category), asked.site.context
    texts = [(row.question, row.lang), (asked.question, lang)] if row else []
    return len({len(apart(*text, context, asked.classify)) for text in texts}) == 1


def _ahead(asked: Inquiry, part: Part, lang: str, state: State) -> OwnAnswer | None:
    own = follow_up_answer(asked, part.text, lang, state) if leans(part.queries) else None
    own = own or matching_answer(asked, part.text, lang, False)
    return own if own and own.overrides else None


def _as_a_whole(asked: Inquiry, lang: str, category: str, parts: tuple[Part, ...]) -> Lifted | None:
    """Where the owner's own question is as long as the message."""
    asking = [part for part in parts if part.asks] or parts
    if (own := matching_answer(asked, asked.question, lang, bool(asking[1:]))) and own.overrides:
        return Lifted(((asking[0].queries, own),))
    if is_allowed_whole(asked, lang, category):
        return Lifted(tuple((part.queries, None) for part in asking))
    return None


def lift(asked: Inquiry, lang: str, category: str, state: State) -> Lifted:
    """What is left of the refusal of a message."""
    site = asked.site
    parts = apart(asked.question, lang, site.context, asked.classify)
    if parts[1:] and (whole := _as_a_whole(asked, lang, category, parts)):
        return whole

    def refusal_of(text: str) -> str | None:
        return read(text, lang, (), site.context, asked.classify).refusal

    ahead = {part: own for part in parts if (own := _ahead(asked, part, lang, state))}
    others = [part for part in parts if part not in ahead]
    rest = [part for part in others if not allowance(site, part.text, lang, refusal_of(part.text) or category)]
    if len(rest) == len(parts):
        return Lifted((), category)
    refusal = refusal_of(" ".join(part.text for part in rest)) if rest else None
    refusal = refusal or next(filter(None, (refusal_of(part.text) for part in rest if part.asks)), None)
    if not refusal:
        return Lifted(tuple((part.queries, ahead.get(part)) for part in parts if part.asks or part not in rest))
    # "We pay 500 a day." only sets the scene for the question beside it.
    scene = rest == others and refusal in map(refusal_of, (part.text for part in ahead))
    scene = scene and not any(is_question(part.text) for part in rest)
    return Lifted(tuple((part.queries, own) for part, own in ahead.items()), None if scene else refusal)
