from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.db import connection
from django.utils import timezone

from assistant.limits.budget import reserve
from assistant.models import Charge, WeeklyMail
from assistant.tasks import mail_week
from assistant.weekly.weekly_sending import last_week_end
from config.models import FailedBackup
from records.live_sites import LiveSite
from records.models import Kind, Message
from tests import web
from tests.admin_users import MARKUP

PAGE, WEEK = "/admin/assistant/weeklymail/", timedelta(weeks=1)


@pytest.fixture(autouse=True)
def then(db, settings):
    """A moment in a week that is due to be mailed."""
    settings.EMAIL_URL, settings.OWNER_EMAIL = "smtp://127.0.0.1", "ada@example.com"
    WeeklyMail.objects.create(pk=1, told_until=last_week_end() - WEEK)
    return last_week_end() - timedelta(days=2)


def test_it_tells_the_week_once(asked, then, mailoutbox, settings):
    settings.SITE_URL = "https://ada.example"
    for question in ("Rust?", "rust", f"Two\n\nlines {MARKUP}"):
        asked(question, created=then)
    asked("Terns?", outcome="answered", vote=-1, created=then)
    asked("Dealt with?", handled=True, created=then)
    asked("From the lab?", channel="lab", vote=-1, created=then)
    asked("Next week's?", created=last_week_end())
    for name, suspect in (("Bo", False), ("Spammer", True)):
        Message.objects.create(name=name, email="bo@example.com", lang="en", suspect=suspect, created=then)
    reserve("chat", Decimal("0.25"))
    Charge.objects.update(created=then)
    mail_week()
    mail_week()
    [mail] = mailoutbox
    told = ["Questions: 5", "(×2)", "Still unanswered: 3", "Voted down: 1\n- Terns?", "Enquiries: 1\n- Bo <bo@"]
    told += ["Spend: $0.25", f"Two lines {MARKUP}", "https://ada.example/admin/assistant/inbox/"]
    assert [words for words in told if words not in mail.body] == []
    assert not any(words in mail.body for words in ("lab?", "Next week", "Spammer"))
    assert mail.to == ["ada@example.com"] and MARKUP not in mail.alternatives[0].content


def test_an_empty_week_sends_nothing_but_a_failure_does(asked, then, mailoutbox):
    asked("From the lab?", channel="lab", created=then)
    mail_week()
    assert (mailoutbox, WeeklyMail.objects.get().told_until) == ([], last_week_end())
    FailedBackup.objects.create(problem="The disk is full.")
    LiveSite.objects.create(address="https://old.example", public_only=True, due=then, refreshed=then, problem="Gone.")
    WeeklyMail.objects.update(told_until=last_week_end() - WEEK)
    mail_week()
    assert all(words in mailoutbox[0].body for words in ("The disk is full.", "https://old.example", "Gone."))


def test_weeks_of_downtime_make_one_mail_and_a_new_site_none(asked, then, mailoutbox):
    for back in range(3):
        asked("Rust?", created=then - back * WEEK)
    WeeklyMail.objects.all().delete()
    mail_week()
    assert mailoutbox == []
    WeeklyMail.objects.update(told_until=last_week_end() - 3 * WEEK)
    mail_week()
    mail_week()
    assert ["Questions: 3" in mail.body for mail in mailoutbox] == [True]


@pytest.mark.parametrize(("hour", "day"), [(5, 24), (6, 31)])
def test_a_week_is_due_on_monday_morning_by_the_sites_clock(monkeypatch, settings, hour, day):
    settings.TIME_ZONE = "Europe/Berlin"  # whose clocks went forward on the 30th
    monkeypatch.setattr(timezone, "now", lambda: datetime(2025, 3, 31, hour, 30, tzinfo=UTC))
    assert f"{last_week_end():%d %H:%M}" == f"{day} 00:00"


@pytest.mark.parametrize(("chosen", "words"), [("", 'lang="fa" dir="rtl"'), ("de", "Fragen: 1")])
def test_it_is_in_the_owners_language(asked, then, mailoutbox, write, owner, chosen, words):
    write(Kind.PROFILE, lang="fa", title="آدا")
    asked("Rust?", created=then)
    owner.save(PAGE, lang=chosen)
    mail_week()
    assert words in mailoutbox[0].alternatives[0].content and "Your site" not in mailoutbox[0].subject


def test_it_can_be_switched_off_and_brings_no_old_news_afterwards(asked, then, mailoutbox, owner, editor):
    asked("Rust?", created=then)
    assert editor.get(PAGE).status_code == 403
    assert "Rust?" in owner.read(PAGE)
    owner.save(PAGE, enabled=None)
    mail_week()
    owner.save(PAGE, enabled="on")
    mail_week()
    assert (mailoutbox, WeeklyMail.objects.get().enabled) == ([], True)


def test_it_waits_for_the_mail_server_and_two_workers_send_one(transactional_db, asked, then, settings, owner):
    class Mailbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    def worker(_):
        mail_week()
        connection.close()

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", web.free_port()
    asked("Rust?", created=then)
    mail_week()
    assert "could not be sent" in owner.read("/admin/")
    server = Controller(mailbox := Mailbox(), hostname="127.0.0.1", port=settings.EMAIL_PORT)
    server.start()
    try:
        mail_week()
        assert mailbox == []  # it pauses between attempts
        WeeklyMail.objects.update(next_attempt=timezone.now())
        with ThreadPoolExecutor(2) as workers:
            list(workers.map(worker, range(4)))
        assert len(mailbox) == 1 and "could not be sent" not in owner.read("/admin/")
        WeeklyMail.objects.update(told_until=last_week_end() - WEEK)  # as if the worker had died before noting it
        mail_week()
        assert mailbox[0]["Message-ID"] == mailbox[1]["Message-ID"]
    finally:
        server.stop()
