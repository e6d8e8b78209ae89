"""Each Monday morning, mail whatever the owner has not been told, up to the midnight before."""

import logging
from datetime import datetime, time, timedelta
from email.utils import parseaddr
from urllib.parse import quote

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, get_connection
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from assistant.admin.notice_boxes import owners_language
from assistant.weekly.models import WeeklyMail
from assistant.weekly.week_summary import admin_address, summary
from config.logs import masked
from config.mail import mail_is_set_up
from config.postgres.schema_and_locks import exclusively
from records.languages import FALLBACK, Language, language, languages

logger = logging.getLogger(__name__)
MORNING = timedelta(hours=8)
LONGEST_WAIT_MINUTES = 6 * 60


def last_week_end() -> datetime:
    """The midnight that began a Monday, in TIME_ZONE: the last one whose morning has come."""
    day = (timezone.localtime() - MORNING).date()
    return timezone.make_aware(datetime.combine(day - timedelta(days=day.weekday()), time()))


def _language_of(row: WeeklyMail) -> Language:
    code = row.lang or owners_language()
    return language(code if code in languages() else FALLBACK)


def _compose(start: datetime, end: datetime, reader: Language) -> EmailMultiAlternatives | None:
    with translation.override(reader.django):
        if not (sections := summary(start, end)):
            return None
        days = {"first": timezone.localdate(start), "last": timezone.localdate(end) - timedelta(days=1)}
        subject = _("Your site from %(first)s to %(last)s") % {key: date_format(day) for key, day in days.items()}
        context = {
            "sections": sections,
            "lang": reader.django,
            "dir": reader.direction,
            "footer": _("You can switch this mail off in the admin, under “Weekly mail”."),
            "settings_url": admin_address("assistant_weeklymail_changelist"),
        }
        # A worker may die after the server has taken the mail. Its repeat has the same id, so mailboxes can drop it.
        name = salted_hmac("weekly mail", f"{start.timestamp()} {end.timestamp()}", algorithm="sha256").hexdigest()
        domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
        headers = {"Message-ID": f"<{name[:32]}@{quote(domain)}>", "Auto-Submitted": "auto-generated"}
        text = render_to_string("mail/week.txt", context)
        mail = EmailMultiAlternatives(subject, text, to=[settings.OWNER_EMAIL], headers=headers)
        mail.attach_alternative(render_to_string("mail/week.html", context), "text/html")
        return mail


def _close_week(end: datetime, **more: datetime) -> None:
    WeeklyMail.objects.update(told_until=end, problem="", attempts=0, next_attempt=None, **more)


def _send(mail: EmailMultiAlternatives, row: WeeklyMail, end: datetime) -> None:
    try:
        with get_connection() as server:
            server.send_messages([mail])
            _close_week(end, mailed=timezone.now())  # before the goodbye, which may fail or hang
    except (OSError, ValueError) as error:
        logger.warning("The weekly mail met a fault; check EMAIL_URL and OWNER_EMAIL: %s", error)
        wait = timedelta(minutes=min(2**row.attempts, LONGEST_WAIT_MINUTES))
        WeeklyMail.objects.filter(told_until__lt=end).update(
            problem=masked(str(error) or type(error).__name__),
            attempts=row.attempts + 1,
            next_attempt=timezone.now() + wait,
        )


def mail_if_due() -> None:
    # Not a lock on the row: the owner's save must not wait for a mail server.
    with exclusively("weekly mail", wait=False) as alone:
        if not alone:
            return
        row, end = WeeklyMail.objects.get_or_create(pk=1)[0], last_week_end()
        if row.told_until and row.told_until >= end:
            return
        # Weeks pass while it is off too, so switching it on brings no mail about the past.
        if not (row.told_until and row.enabled and mail_is_set_up()):
            _close_week(end)
        elif not row.next_attempt or row.next_attempt <= timezone.now():
            if mail := _compose(row.told_until, end, _language_of(row)):
                _send(mail, row, end)
            else:
                _close_week(end)
