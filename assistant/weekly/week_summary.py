"""What happened between two moments, in the active language. A section with nothing to say is left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.conf import settings
from django.db.models import Q, QuerySet, Sum
from django.urls import reverse
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _

from assistant.admin import inbox, labels, question_groups
from assistant.admin.charts import dollars
from assistant.limits import budget
from assistant.models import Charge, Turn
from config.models import FailedBackup
from records.contact.models import Message
from records.live_sites import LiveSite

MOST_LISTED = 5
LONGEST_LINE = 160
LEAST_SPEND = Decimal("0.01")  # less is no reason for a mail by itself


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[str]
    url: str = ""


def admin_address(page: str) -> str:
    """Empty without SITE_URL, since the worker has no request to learn the address from."""
    return f"{settings.SITE_URL}{reverse(f'admin:{page}')}" if settings.SITE_URL else ""


def _line(text: str) -> str:
    """On one line, so that a visitor's words cannot pass for the mail's own."""
    return Truncator(" ".join(text.split())).chars(LONGEST_LINE)


def _first_of(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return lines if rest <= 0 else [*lines[:MOST_LISTED], _("Not listed here: %d") % rest]


def _most_asked(turns: QuerySet[Turn]) -> list[str]:
    asked = [(_line(same[0].open_question), len(same)) for same in question_groups.wordings(turns)]
    return _first_of([f"{question} (×{times})" if times > 1 else question for question, times in asked])


def _failures() -> Iterator[Section]:
    if backup := FailedBackup.objects.first():
        yield Section(_("The daily backup is failing."), [backup.problem], admin_address("backups"))
    if live := LiveSite.objects.exclude(problem="").defer("names").first():
        heading = _("The last refresh of %s failed, so the assistant answers from the earlier pages.") % live.address
        yield Section(heading, _first_of(list(map(_line, live.problem.splitlines()))), admin_address("refresh"))


def _enquiries(within: Q) -> Iterator[Section]:
    if senders := [_line(str(message)) for message in Message.objects.filter(within, suspect=False)]:
        heading = _("Enquiries: %d") % len(senders)
        yield Section(heading, _first_of(senders), admin_address("records_message_changelist"))


def _questions(within: Q) -> Iterator[Section]:
    turns = Turn.objects.filter(within).exclude(channel="lab")
    if not (outcomes := Counter(turns.values_list("outcome", flat=True))):
        return
    counts = [f"{capfirst(label)}: {outcomes[key]}" for key, label in labels.OUTCOMES.items() if outcomes[key]]
    yield Section(_("Questions: %d") % outcomes.total(), counts)
    yield Section(_("Asked most"), _most_asked(turns), admin_address("assistant_turn_changelist"))
    waiting = inbox.waiting()
    # One that was answered is in the inbox only for its vote, which has a section of its own.
    if count := (unanswered := turns.filter(pk__in=waiting.values("pk")).exclude(outcome="answered", vote=-1)).count():
        yield Section(_("Still unanswered: %d") % count, _most_asked(unanswered))
    if count := (disliked := turns.filter(vote=-1)).count():
        yield Section(_("Voted down: %d") % count, _most_asked(disliked))
    if count := waiting.count():
        yield Section(_("Inbox"), [f"{_('Questions in the inbox')}: {count}"], admin_address("inbox"))


def summary(start: datetime, end: datetime) -> list[Section]:
    """Empty for an empty week. A failure is told for as long as it lasts."""
    within = Q(created__gte=start, created__lt=end)
    sections = [*_failures(), *_enquiries(within), *_questions(within)]
    spent = Charge.objects.filter(within).aggregate(sum=Sum("cost", default=0))["sum"]
    if spent >= LEAST_SPEND or (spent and sections):
        month = budget.standing()
        amounts = {"spent": dollars(month.spent), "cap": dollars(month.cap)}
        lines = [_("The assistant has spent %(spent)s of this month’s %(cap)s.") % amounts]
        sections.append(Section(_("Spend: %s") % dollars(spent), lines))
    return sections
