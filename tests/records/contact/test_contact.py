import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core import signing
from django.test import Client
from django.utils import timezone

from config.celery import app
from records.contact import delivery, forms
from records.contact.models import Message
from records.tasks import mail_messages
from tests import web
from tests.site_visitor import Page

PATH = "/en/contact/"


def filled(seconds_ago=30, **fields):
    stamp = signing.dumps(time.time() - seconds_ago, salt=forms.SALT)
    return {"name": "Sam Reed", "email": "sam@example.com", "text": "What is your rate?", "stamp": stamp, **fields}


@pytest.fixture
def mail(settings, mailoutbox):
    settings.EMAIL_URL, settings.OWNER_EMAIL = "memorymail://", "owner@example.com"
    return mailoutbox


def test_a_message_is_stored_once_and_mailed_once(client, visit, mail, django_capture_on_commit_callbacks):
    fields = filled(name="Sam\r\nBcc: x", email="\u200fsam۱@example.com ", text="One\r\ntwo")
    with django_capture_on_commit_callbacks() as nudges:
        for _ in range(2):
            response = client.post(PATH, fields, REMOTE_ADDR="192.0.2.7")
    assert "has been received" in visit(response.url).main
    assert "192.0.2.7" not in str(Message.objects.values().get())
    assert [nudge.task for nudge in nudges] == [mail_messages.name]
    assert mail_messages.name in app.conf.beat_schedule
    mail_messages()
    mail_messages()
    [sent] = mail
    assert (sent.to, sent.reply_to) == (["owner@example.com"], ["sam1@example.com"])
    assert (sent.subject, sent.body[:7]) == ("Message from Sam Bcc: x", "One\ntwo")


def test_without_mail_a_message_waits_in_the_admin(client, admin_client, mailoutbox):
    client.post(PATH, filled(text="<b>Hello</b>"))
    mail_messages()
    assert not mailoutbox
    assert "/admin/records/message/?handled__exact=0" in admin_client.get("/admin/").text
    message = Message.objects.get()
    assert "&lt;b&gt;Hello" in admin_client.get(f"/admin/records/message/{message.pk}/change/").text
    admin_client.post("/admin/records/message/", {"action": "mark_handled", "_selected_action": message.pk})
    assert Message.objects.get().handled
    assert "handled__exact=0" not in admin_client.get("/admin/").text


def test_a_mail_server_that_is_down_loses_nothing(client, db, mail, settings):
    client.post(PATH, filled())
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", web.free_port()
    mail_messages()
    assert Message.objects.values_list("mailed", "attempts").get() == (None, 1)
    settings.EMAIL_BACKEND = working
    Message.objects.update(next_attempt=timezone.now())
    mail_messages()
    assert len(mail) == 1


@pytest.mark.parametrize(
    "fault", [{"email": "sam"}, {"name": " "}, {"name": "a\0"}, {"seconds_ago": 0}, {"stamp": "made up"}]
)
def test_a_rejected_form_keeps_what_was_typed(visit, fault):
    page = visit(PATH, filled(**fault), status=400)
    assert page.one("p", role="alert").text
    assert page.one("textarea", name="text").text.strip() == "What is your rate?"
    assert not Message.objects.exists()


def test_errors_are_in_the_pages_language(visit):
    page = visit("/de/contact/", filled(text="x" * (forms.LONGEST_MESSAGE + 1)), status=400)
    assert "Zeichen" in page.one("p", role="alert").text


def test_a_form_sent_too_soon_can_be_sent_again(visit, monkeypatch):
    sent, now = filled(seconds_ago=0.5), time.time()
    monkeypatch.setattr(forms, "time", SimpleNamespace(time=lambda: now))
    returned = visit(PATH, sent, status=400)
    now += forms.QUICKEST_SECONDS - 0.5
    visit(PATH, filled(stamp=returned.one("input", name="stamp")["value"]), status=302)
    assert Message.objects.count() == 1


def test_without_its_cookie_the_form_is_not_sent_but_comes_back_ready(db):
    browser = Client(enforce_csrf_checks=True)
    refused = browser.post(PATH, filled())
    page = Page(refused.text)
    assert (refused.status_code, Message.objects.count()) == (403, 0)
    assert "cookie was missing" in page.one("p", role="alert").text
    assert page.one("textarea", name="text").text.strip() == "What is your rate?"
    token = page.one("input", name="csrfmiddlewaretoken")["value"]
    assert browser.post(PATH, filled(csrfmiddlewaretoken=token)).status_code == 302


@pytest.mark.parametrize("sign", [{"topic": "SEO"}, {"text": "https://example.com " * 5}])
def test_likely_spam_is_kept_but_not_mailed(visit, mail, sign):
    visit(PATH, filled(**sign), status=302)
    mail_messages()
    assert Message.objects.get().suspect
    assert not mail


def test_the_limit_says_when_to_try_again_and_then_forgets_the_visitor(client, db):
    for number in range(delivery.FROM_ONE_VISITOR):
        client.post(PATH, filled(text=f"Message {number}"))
    Message.objects.update(created=timezone.now() - timedelta(hours=21, minutes=30))
    refused = client.post(PATH, filled(), headers={"X-Forwarded-For": "192.0.2.9"})
    assert (refused.status_code, round(int(refused["Retry-After"]) / 60)) == (429, 150)
    assert "again in 3 hours" in refused.text
    assert "What is your rate?" in refused.text
    assert client.post(PATH, filled(text="From another"), REMOTE_ADDR="192.0.2.9").status_code == 302

    Message.objects.update(created=timezone.now() - delivery.WINDOW)
    mail_messages()
    assert set(Message.objects.values_list("visitor", flat=True)) == {""}
    assert client.post(PATH, filled()).status_code == 302


def test_a_flood_of_spam_leaves_room_for_people(client, db):
    Message.objects.bulk_create(Message(suspect=True, visitor=str(n)) for n in range(delivery.FROM_EVERYONE))
    assert client.post(PATH, filled(topic="SEO")).status_code == 429
    assert client.post(PATH, filled()).status_code == 302
