"""What the contact form may know of the log."""

from datetime import datetime
from uuid import UUID

from assistant.models import Turn
from assistant.turn import log
from records.contact.sent_conversation import Said
from records.languages import language


def conversation_of(turn: UUID) -> str:
    kept = Turn.objects.filter(pk=turn, created__gte=log.oldest_kept())
    return kept.values_list("conversation", flat=True).first() or ""


def said_in(conversation: str, until: datetime) -> list[Said]:
    return [
        Said(question, [event["text"] for event in reply if event.get("text")], language(lang).direction)
        for question, reply, lang in log.turns_of(conversation, until).values_list("question", "reply", "lang")
    ]
