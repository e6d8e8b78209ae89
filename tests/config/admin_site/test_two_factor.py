import re
from base64 import b32decode
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import totp
from django_otp.plugins.otp_static.models import StaticDevice
from django_otp.plugins.otp_totp.models import TOTPDevice

from config.admin_site import sign_in
from tests.admin_users import Person

PAGE, CODE_STEP, PASSWORD = "/admin/two-factor/", "/admin/login/code/", "tern-and-puffin"


class Account:
    def __init__(self):
        self.user = User.objects.create_superuser("ada", password=PASSWORD)
        self.browser = Person(self.user)

    def press(self, action, code=""):
        return self.browser.post(PAGE, {"action": action, "code": code}, follow=True).text

    def begin(self):
        page = self.press("begin")
        assert 'src="data:image/svg+xml' in page
        self.key = b32decode(re.search(r">([A-Z2-7 ]{39})<", page)[1].replace(" ", ""))

    def turn_on(self):
        self.begin()
        self.spent = self.code(0)
        self.recovery = recovery_codes(self.press("on", self.spent))
        return self

    def code(self, step=1):
        return f"{totp(self.key, drift=step):06}"


def recovery_codes(page):
    return re.findall(r"<code>(\w{4}-\w{4})</code>", page)


def with_password(password=PASSWORD, then="/admin/"):
    browser = Client()
    browser.page = browser.post("/admin/login/", {"username": "ada", "password": password, "next": then}, follow=True)
    return browser


def is_in(browser):
    return browser.get(PAGE).status_code == 200


def signs_in(code):
    (browser := with_password()).post(CODE_STEP, {"code": code})
    return is_in(browser)


def wait():
    for model in (TOTPDevice, StaticDevice):
        model.objects.update(throttling_failure_timestamp=timezone.now() - timedelta(days=1))


@pytest.fixture
def ada(db):
    return Account().turn_on()


def test_it_is_off_until_a_code_confirms_it_and_the_recovery_codes_are_shown_once(db):
    ada = Account()
    ada.begin()
    assert "That code is wrong" in ada.press("on", "nonsense") and not TOTPDevice.objects.exists()
    other = with_password()
    assert is_in(other) and "svg+xml" not in other.get(PAGE).text
    assert len(set(recovery_codes(ada.press("on", ada.code())))) == 10
    assert not recovery_codes(ada.browser.read(PAGE) + ada.press("on", ada.code()) + ada.press("begin"))
    assert TOTPDevice.objects.count() == 1


def test_a_password_alone_opens_nothing(ada, write):
    draft = write(title="Terns", draft=True).address() + "?preview"
    browser = with_password(then=draft)
    assert not is_in(browser) and browser.get(draft).status_code == 404
    persian = ada.code().translate(str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹"))
    assert "Terns" in browser.post(browser.page.redirect_chain[0][0], {"code": persian}, follow=True).text
    assert is_in(browser)


def test_a_code_alone_or_a_late_one_opens_nothing(ada, client, monkeypatch):
    client.post(CODE_STEP, {"code": ada.code()})
    monkeypatch.setattr(sign_in, "SECONDS_FOR_CODE", -1)
    assert not is_in(client) and not signs_in(ada.code())


def test_each_code_is_good_once(ada):
    assert signs_in(ada.recovery[0].upper()) and not signs_in(ada.recovery[0]) and not signs_in(ada.spent)
    assert "Recovery codes left: 9." in ada.browser.read(PAGE)


def test_wrong_guesses_count_across_browsers_and_pages(ada):
    for _ in range(5):
        assert not signs_in(ada.code(9))
        wait()
        assert "That code is wrong" in ada.press("off", ada.code(9))
        wait()
    TOTPDevice.objects.update(throttling_failure_timestamp=timezone.now())
    assert TOTPDevice.objects.get().throttling_failure_count == 10
    assert "Too many wrong codes" in with_password().post(CODE_STEP, {"code": ada.code()}).text
    wait()
    assert signs_in(ada.code())


def test_older_sessions_end_and_do_not_come_back(db, write):
    draft, ada = write(title="Terns", draft=True).address(), Account()
    used, idle = with_password(), with_password()
    ada.turn_on()
    assert used.get(draft).status_code == 404 and not is_in(used) and not is_in(Person(ada.user))
    assert "is off" in ada.press("off", ada.code())
    assert not is_in(idle) and is_in(ada.browser) and is_in(with_password())


def test_a_new_password_still_needs_a_code(ada):
    halfway = with_password()
    ada.user.set_password("gannet-and-auk")
    ada.user.save()
    halfway.post(CODE_STEP, {"code": ada.code()})
    browser = with_password("gannet-and-auk")
    assert not any(map(is_in, [halfway, browser]))
    browser.post(CODE_STEP, {"code": ada.code()})
    assert is_in(browser)


def test_turning_it_off_or_new_recovery_codes_take_a_code(ada):
    assert "is on" in ada.press("off") and not recovery_codes(ada.press("renew"))
    assert ada.browser.get("/admin/otp_totp/totpdevice/").status_code == 404
    new = recovery_codes(ada.press("renew", ada.code()))
    assert signs_in(new[0]) and not signs_in(ada.recovery[1])


def test_the_command_resets_it(ada):
    with pytest.raises(CommandError, match="The accounts are: ada"):
        call_command("reset_two_factor", "bob")
    call_command("reset_two_factor", "ada")
    assert is_in(with_password()) and not is_in(ada.browser) and not StaticDevice.objects.exists()
