"""The contact form and the lab, where a browser's own habits matter."""

import pytest
from playwright.sync_api import expect

from assistant.models import Turn
from records.contact.models import Message

pytestmark = pytest.mark.django_db(transaction=True)
PHONE = {"width": 375, "height": 667}


def send(page, email="sam@example.com", text="We have a project."):
    page.locator("[name=name]").fill("Sam Reed")
    page.locator("[name=email]").fill(email)
    page.locator("[name=text]").fill(text)
    page.locator("[data-contact] button").click()


@pytest.fixture
def no_haste_check(monkeypatch):
    monkeypatch.setattr("records.contact.forms.QUICKEST_SECONDS", 0)


@pytest.mark.parametrize("email", ["sam@example", "sam@example.com"])
def test_on_a_phone_the_error_is_in_sight_and_nothing_covers_the_form(new_page, demo, live_server, email):
    page = new_page(viewport=PHONE)
    page.goto(f"{live_server}/fa/contact/")
    page.locator("[name=stamp]").evaluate("field => field.value = 'from yesterday'")
    send(page, email)
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    form, launcher = (page.locator(part).bounding_box() for part in ("[data-contact]", ".chat-launcher"))
    assert launcher["y"] > form["y"] + form["height"]


def test_back_after_the_contact_form_shows_it_again(page, live_server, no_haste_check):
    page.goto(f"{live_server}/en/contact/")
    send(page, "sam@example")
    expect(page.get_by_role("alert")).to_be_visible()
    send(page)
    expect(page.get_by_role("status")).to_be_visible()
    page.go_back()
    expect(page.locator("[name=name]")).to_have_value("Sam Reed")
    page.goto(f"{live_server}/en/contact/")
    expect(page.locator("[name=text]")).to_be_empty()
    assert Message.objects.count() == 1


def test_the_lab_lays_its_reply_out_and_back_shows_it_again(page, demo, chatting):
    page.goto(f"{chatting.site}/en/lab/")
    page.locator(".lab textarea").fill("How can I get in contact?")
    page.keyboard.press("Enter")
    page.locator("[data-layer=reply]").get_by_role("link", name="Contact").click()
    expect(page.locator("[data-contact]")).to_be_visible()
    page.go_back()
    expect(page.locator("[data-layer=reply]")).to_contain_text("hello@example.com")
    assert Turn.objects.count() == 1


def test_a_lost_cookie_or_a_huge_paste_loses_no_words(page, live_server, no_haste_check):
    page.goto(f"{live_server}/en/contact/")
    send(page, text="word " * 2000)
    expect(page.get_by_role("alert")).to_contain_text("The limit is 5000")
    expect(page.locator("[name=text]")).to_have_value("word " * 2000)
    page.context.clear_cookies()
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("cookie was missing")
    page.locator("[data-contact] button").click()
    expect(page.get_by_role("status")).to_be_visible()
    assert Message.objects.get().text == "We have a project."


def test_without_javascript_a_body_over_the_limit_gets_a_page_and_back_has_the_words(new_page, chatting):
    page, text = new_page(java_script_enabled=False), "word " * 60_000
    page.goto(f"{chatting.site}/de/contact/")
    send(page, text=text)
    expect(page.locator("main")).to_contain_text("Der Text war zu lang")
    page.go_back()
    expect(page.locator("[name=text]")).to_have_value(text)
