"""Keep each message, within limits, and mail it to the owner."""

import logging
import textwrap
from datetime import datetime, timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from config.celery import nudge
from config.mail import mail_is_set_up
from config.postgres.schema_and_locks import exclusively
from records.contact.models import Message
from records.contact.sent_conversation import sent_with

logger = logging.getLogger("records.contact.inbox")  # the name that log filters know

WINDOW = timedelta(days=1)
FROM_ONE_VISITOR = 5
FROM_EVERYONE = 200
LONGEST_WAIT_MINUTES = 6 * 60


def _full_until(messages: QuerySet[Message], limit: int) -> datetime | None:
    last_that_counts = messages.order_by("-created")[limit - 1 :].first()
    return last_that_counts.created + WINDOW if last_that_counts else None


def receive(message: Message) -> datetime | None:
    """Store the message, or return the time from which there is room for it."""
    with exclusively("contact"):
        # Counted apart, so that a flood of plain spam cannot shut real visitors out.
        recent = Message.objects.filter(created__gt=timezone.now() - WINDOW)
        alike = recent.filter(suspect=message.suspect)
        same = alike.filter(name=message.name, email=message.email, text=message.text)
        if same.filter(conversation=message.conversation).exists():
            return None  # the same message twice, as after a double click
        own = recent.filter(visitor=message.visitor)
        if until := _full_until(own, FROM_ONE_VISITOR) or _full_until(alike, FROM_EVERYONE):
            return until
        message.save()
    nudge("records.tasks.mail_messages")
    return None


def _conversation(message: Message) -> str:
    """Indented, so that no line of a question can pass for the assistant's."""
    parts = [
        f"{speaker}:\n{textwrap.indent(words, '    ')}\n"
        for said in sent_with(message)
        for speaker, words in (("Visitor", said.question), ("Assistant", "\n".join(said.reply)))
    ]
    return "\n".join(["Their conversation with the assistant, from the site's log:\n", *parts, ""]) if parts else ""


def _mail(message: Message) -> None:
    body = f"{message.text}\n\n{_conversation(message)}-- \n{message}\n{message.get_lang_display()}\n"
    subject = f"Message from {message.name}"
    try:
        EmailMessage(subject, body, to=[settings.OWNER_EMAIL], reply_to=[message.email]).send()
    except (OSError, ValueError) as error:
        logger.warning("Message %d was not mailed, and will be tried again: %s", message.pk, error)
        message.next_attempt = timezone.now() + timedelta(minutes=min(2**message.attempts, LONGEST_WAIT_MINUTES))
    else:
        message.mailed = timezone.now()
    message.attempts += 1
    message.save(update_fields=["mailed", "attempts", "next_attempt"])


def mail_waiting() -> None:
    due = Message.objects.filter(mailed=None, suspect=False, handled=False, next_attempt__lte=timezone.now())
    while mail_is_set_up():
        with transaction.atomic():  # the row's lock keeps a second worker from mailing it too
            message = due.select_for_update(skip_locked=True).order_by("created").first()
            if not message:
                return
            _mail(message)


def forget_visitors() -> None:
    Message.objects.filter(created__lte=timezone.now() - WINDOW).exclude(visitor="").update(visitor="")
