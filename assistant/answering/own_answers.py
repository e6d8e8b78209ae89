"""The owner's own answers. Each is quoted for its own question and for no other, so the search never sees them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.answering.candidates import on_page
from assistant.answering.catalogue import catalogue
from assistant.conversation import State
from assistant.evidence.passages import Passage, card_passages
from assistant.evidence.same_question import Phrasing, phrasing, same_as
from assistant.questions.message_parts import after_greeting
from assistant.questions.owner_and_titles import names
from assistant.questions.question import impersonal
from assistant.questions.reading import apart
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState
from content.redaction import as_redacted
from records.cards import card, card_heading
from records.models import Kind, Translation, TranslationQuerySet
from records.revision_cache import per_revision
from records.text.words import words

ANSWER = "answer"  # the turn's `kind`


@dataclass(frozen=True)
class Known:
    """An answer's question, in one language."""

    record: int
    question: Phrasing
    overrides: bool  # it goes ahead of a refusal
    not_for: frozenset[str]  # the digests of the wordings that the owner excluded
    about: frozenset[int]  # the records named before its colon, as in "Ferry routes: How big was the team?"


@dataclass(frozen=True)
class OwnAnswer:
    passages: tuple[Passage, ...]
    overrides: bool
    follows: bool = False  # it was found by what the conversation is about


def quotable(text: Translation) -> tuple[Passage, ...]:
    """The question with its whole answer, or nothing for a question alone."""
    return tuple(card_passages(text)) if card(text) != card_heading(text) else ()


def _answers() -> TranslationQuerySet:
    return Translation.objects.for_assistant().filter(record__kind=Kind.ANSWER)


def digest(question: str, lang: str, site: SiteState) -> str:
    """All that is kept of an excluded question. Digests are stored and exported, so the recipe must not change."""
    text = impersonal(after_greeting(question, lang) or question, lang, names(site.context))
    return hashlib.sha256((" ".join(words(text)) or text).encode()).hexdigest()[:16]


def as_known(text: Translation, site: SiteState) -> Known:
    record = text.record
    not_for = frozenset(record.not_for) - {digest(text.title, text.lang, site)}
    about = frozenset(names(site.context).records_named(text.title.rpartition(": ")[0]))
    question = phrasing(text.title, text.lang, site.context)
    return Known(record.pk or 0, question, record.overrides_refusal, not_for, about)


@per_revision()
def known_answers(site: SiteState) -> tuple[Known, ...]:
    """Of two with the same question, the first is used."""
    texts = as_redacted(_answers().order_by("-record__overrides_refusal", "record__position", "-record_id", "pk"))
    return tuple(as_known(text, site) for text in texts if quotable(text))


def taker(question: str, lang: str, among: Sequence[Known], site: SiteState) -> Known | None:
    """The one that this question goes to."""
    excluded = digest(question, lang, site) if any(each.not_for for each in among) else ""
    named = names(site.context).records_named(question) if any(each.about for each in among) else set()
    known = [each for each in among if excluded not in each.not_for and (not each.about or each.about & named)]
    if not known:
        return None
    index = same_as(phrasing(question, lang, site.context), [each.question for each in known])
    return None if index is None else known[index]


def asks_several(asked: Inquiry, text: str, lang: str) -> bool:
    return sum(part.asks for part in apart(text, lang, asked.site.context, asked.classify)) > 1


def with_subject(asked: Inquiry, question: str, lang: str, state: State) -> list[str]:
    """A follow-up as it would stand alone, the likeliest wording first. The admin starts an answer with that one."""
    records = catalogue(asked.site)
    in_view = records.with_ids(state.focus) or on_page(records, asked.page)
    subjects = ["" if in_view[1:] or not in_view else in_view[0].title(lang), ", ".join(state.subjects)]
    # After "Does she know Kafka?", the record in view is only where Kafka was found.
    subjects = subjects[::-1] if state.operation == "has" else subjects
    return [f"{subject}: {question}" for subject in subjects if subject]


def matching_answer(asked: Inquiry, question: str, lang: str, several: bool) -> OwnAnswer | None:
    """The answer to this very question, in the reader's language where it has one."""
    if not (known := taker(question, lang, known_answers(asked.site), asked.site)):
        return None
    text = next(iter(as_redacted(_answers().filter(record=known.record).for_reader(lang))), None)
    # An answer to one of two questions would swallow the other.
    if not text or (several and not asks_several(asked, text.title, text.lang)):
        return None
    return OwnAnswer(passages, known.overrides) if (passages := quotable(text)) else None


def follow_up_answer(asked: Inquiry, question: str, lang: str, state: State) -> OwnAnswer | None:
    for wording in with_subject(asked, question, lang, state) if known_answers(asked.site) else ():
        if own := matching_answer(asked, wording, lang, False):
            return OwnAnswer(own.passages, own.overrides, follows=True)
    return None
