"""Asks for drafts, and makes them in the worker, one call at a time."""

import logging
from collections.abc import Iterable

from django.conf import settings
from django.db import OperationalError, transaction
from django.utils import timezone

from assistant.llm.prompt import Prompt
from assistant.writing.paid_call import whole_reply
from assistant.writing.translating.assembly import Assembly, digest_of, words_of
from assistant.writing.translating.pieces import next_call, translations_in
from config.celery import nudge
from config.postgres.schema_and_locks import exclusively
from records.machine_drafts import DraftState, MachineDraft, MachineDrafts
from records.models import Record, Translation

logger = logging.getLogger(__name__)
TASK = "assistant.tasks.draft_translations"
MOST_FAILURES = 3  # in a row; then the other drafts would only fail too, perhaps at a price


def is_kept_from_model(record: Record) -> bool:
    return record.excluded or record.overrides_refusal


def is_public(original: Translation) -> bool:
    return original.is_reachable and not original.record.unlisted


def is_up_to_date(draft: MachineDraft, original: Translation, text: Translation | None) -> bool:
    """Whether it is whole, and neither the original nor the translation has changed since."""
    return draft.source == words_of(original) and draft.replaces == digest_of(text)


def waiting() -> MachineDrafts:
    return MachineDraft.objects.filter(state=DraftState.WAITING)


def ask_for(wanted: Iterable[tuple[Record, str]], send_unpublished: bool = False) -> None:
    request = {"state": DraftState.WAITING, "requested": timezone.now(), "send_unpublished": send_unpublished}
    MachineDraft.objects.bulk_create(
        [MachineDraft(record=record, lang=lang, **request) for record, lang in wanted],
        update_conflicts=True,
        unique_fields=["record", "lang"],
        update_fields=list(request),
    )
    nudge(TASK)


@transaction.atomic
def _prepare(pk: int) -> tuple[list[str], Prompt] | None:
    """The next call, if one is needed. All is read anew each time, so an edit or a retraction holds at once."""
    if not (draft := waiting().needed().select_for_update().filter(pk=pk).first()):
        return None
    record = draft.record
    texts = {text.lang: text for text in record.translations.all()}
    original, text = texts.get(record.original), texts.get(draft.lang)
    if not original or is_kept_from_model(record) or not (is_public(original) or draft.send_unpublished):
        draft.state = DraftState.STOPPED
    elif (assembly := Assembly(draft, original, text)).missing:
        return next_call(assembly.missing, record.kind, original.lang, draft.lang)
    else:
        draft.words, draft.source, draft.replaces = assembly.words, words_of(original), digest_of(text)
        draft.state, draft.withheld, draft.received = DraftState.READY, assembly.withheld, {}
    draft.save()
    return None


def _call(pk: int, sent: list[str], prompt: Prompt) -> DraftState:
    if not (reply := whole_reply(prompt)):
        return DraftState.CAPPED
    if not (found := translations_in(reply.text, sent, reply.ending == "complete")):
        if reply.ending == "complete":  # any other cause is in the log already
            logger.warning("The model's reply had no whole translation in the form that was asked for")
        return DraftState.FAILED
    row = MachineDraft.objects.filter(pk=pk)  # an editor may have corrected or discarded it meanwhile
    for received in row.values_list("received", flat=True):
        row.update(received=received | found)
    return DraftState.WAITING


def _step(pk: int) -> DraftState:
    try:
        call = _prepare(pk)
        return _call(pk, *call) if call else DraftState.READY
    except OperationalError:
        raise
    except Exception:  # or this text would be tried at every sweep, and hold up the rest
        logger.exception("A translation could not be drafted")
        return DraftState.FAILED


def draft_waiting() -> None:
    """The newest request goes first, so that one text does not wait behind a whole site."""
    with exclusively("drafting", wait=False) as alone:
        if not alone:
            return
        MachineDraft.objects.needless().delete()
        if not settings.CHAT_MODEL:
            waiting().update(state=DraftState.STOPPED)
        failures = 0
        while pk := waiting().needed().order_by("-requested", "pk").values_list("pk", flat=True).first():
            state = _step(pk)
            failures = failures + 1 if state == DraftState.FAILED else 0
            # Nothing goes on by itself next month, when the visitors need the budget.
            if state == DraftState.CAPPED or failures == MOST_FAILURES:
                waiting().update(state=state)
            elif failures:
                waiting().filter(pk=pk).update(state=state)
