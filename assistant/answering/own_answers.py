"""The owner's own answers. Each is quoted for its own question and for no other, so the search never sees them."""

from dataclasses import dataclass

from assistant.evidence.passages import Passage, card_passages
from assistant.evidence.same_question import Phrasing, phrasing, same_as
from assistant.questions import read
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState
from content.redaction import as_redacted
from records.cards import card, card_heading
from records.models import Kind, Translation, TranslationQuerySet
from records.revision_cache import per_revision

ANSWER = "answer"  # the turn's `kind`


@dataclass(frozen=True)
class _Known:
    record: int
    question: Phrasing


def quotable(text: Translation) -> tuple[Passage, ...]:
    """The question with its whole answer, or nothing for a question alone."""
    return tuple(card_passages(text)) if card(text) != card_heading(text) else ()


def _answers() -> TranslationQuerySet:
    return Translation.objects.for_assistant().filter(record__kind=Kind.ANSWER)


@per_revision()
def _known(site: SiteState) -> tuple[_Known, ...]:
    texts = as_redacted(_answers().order_by("record__position", "-record_id", "pk"))
    return tuple(
        _Known(text.record_id, phrasing(text.title, text.lang, site.context)) for text in texts if quotable(text)
    )


def matching_answer(asked: Inquiry, question: str, lang: str, several: bool) -> tuple[Passage, ...]:
    """The answer to this very question, in the reader's language where it has one."""
    if not (known := _known(asked.site)):
        return ()
    index = same_as(phrasing(question, lang, asked.site.context), [each.question for each in known])
    if index is None:
        return ()
    text = next(iter(as_redacted(_answers().filter(record=known[index].record).for_reader(lang))), None)
    # An answer to one of two questions would swallow the other.
    if not text or (several and not read(text.title, text.lang, (), asked.site.context, asked.classify).questions[1:]):
        return ()
    return quotable(text)
