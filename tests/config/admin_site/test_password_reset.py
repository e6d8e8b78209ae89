import importlib
import re

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.urls import clear_url_caches
from django_otp.plugins.otp_totp.models import TOTPDevice

import config.urls


@pytest.fixture
def with_mail(settings):
    def route(url):
        settings.EMAIL_URL = url
        importlib.reload(config.urls)
        clear_url_caches()

    settings.OWNER_EMAIL = "owner@example.com"
    cache.clear()
    route("smtp://127.0.0.1")
    yield
    route("")


def test_without_mail_the_sign_in_page_names_the_command(client, db):
    assert "changepassword admin" in client.get("/admin/login/").text


def test_the_first_account_resets_its_password_through_the_owners_address(client, db, with_mail, mailoutbox):
    User.objects.create_superuser("admin", password="forgotten for good")
    form = client.get("/admin/login/").text
    assert "/admin/password_reset/" in form
    assert "changepassword" not in form
    for address in ("stranger@example.com", "Owner@example.com", "owner@example.com"):
        assert client.post("/admin/password_reset/", {"email": address}).url == "/admin/password_reset/sent/"
    [mail] = mailoutbox
    assert mail.to == ["owner@example.com"]

    link = re.search(r"/admin/password_reset/\S+", mail.body)[0]
    new = dict.fromkeys(("new_password1", "new_password2"), "seven gannets diving")
    assert client.post(client.get(link).url, new).url == "/admin/password_reset/done/"
    assert User.objects.get().check_password("seven gannets diving")
    assert "new_password1" not in client.get(link, follow=True).text


def test_a_reset_is_no_way_round_the_second_factor(client, db, with_mail, mailoutbox):
    TOTPDevice.objects.create(user=User.objects.create_superuser("admin", password="forgotten for good"))
    client.post("/admin/password_reset/", {"email": "owner@example.com"})
    form = client.get(re.search(r"/admin/password_reset/\S+", mailoutbox[0].body)[0]).url
    client.post(form, dict.fromkeys(("new_password1", "new_password2"), "seven gannets diving"))
    step = client.post("/admin/login/", {"username": "admin", "password": "seven gannets diving"})
    assert step.url.startswith("/admin/login/code/") and client.get("/admin/").status_code == 302
