"""The conversation that a visitor sends with their message. It is read from the assistant's log, and never copied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from records.contact.models import Message


@dataclass(frozen=True)
class Said:
    question: str
    reply: Sequence[str]  # a line for each sentence, quotation or notice
    direction: str


@dataclass
class Log:
    """It lives in an app that this one may not import, so that app supplies the answers."""

    conversation_of: Callable[[UUID], str] = lambda turn: ""
    said_in: Callable[[str, datetime], list[Said]] = lambda conversation, until: []


log = Log()


def conversation_named_by(turn: str) -> str:
    """Empty unless the log keeps that turn."""
    try:
        return log.conversation_of(UUID(turn))
    except ValueError:
        return ""


def sent_with(message: Message) -> list[Said]:
    """What the log still keeps of it. The visitor did not send what they asked afterwards."""
    return log.said_in(message.conversation, message.created) if message.conversation else []
