"""Asking with no script, Back on a phone, and paper."""

import pytest
from playwright.sync_api import expect

from assistant.models import Turn
from tests.browser.test_chat import FELL, PHONE, WASTE, answered
from tests.web import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def test_without_javascript_a_question_is_answered_once(new_page, demo, chatting):
    chatting.reply = lambda call: "UNKNOWN"
    page = new_page(java_script_enabled=False)
    page.goto(f"{chatting.site}/en/")
    page.get_by_role("button", name="What is the current role?").click()
    expect(page.locator("#latest .question")).to_have_text("What is the current role?")
    chatting.reply = lambda call: f"{FELL} {call.citing(FELL)}."
    page.locator("textarea").fill(WASTE)
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#latest")).to_contain_text(FELL)
    page.reload()
    page.locator("#latest a.cite").click()
    expect(page.locator("h1")).to_contain_text("bread")
    page.go_back()
    page.go_back()
    expect(page.locator(".turn")).to_have_count(1)
    assert Turn.objects.count() == 2 and page.context.cookies() == []


def test_back_closes_the_chat_on_a_phone_and_no_entry_is_left(new_page, demo, chatting):
    chatting.reply = lambda call: f"{FELL} {call.citing(FELL)}."
    page = new_page(viewport=PHONE)
    page.goto(first := f"{chatting.site}/en/articles/")
    page.goto(second := f"{chatting.site}/en/cv/")
    panel = page.locator(".chat")
    for leave in (page.go_back, page.locator("[data-close]").click, lambda: page.keyboard.press("Escape")):
        page.locator(".chat-launcher").click()
        page.reload()
        expect(panel).to_be_visible()
        leave()
        expect(panel).to_be_hidden()
        wait_for(lambda: not page.evaluate("history.state"))
        assert page.url == second
    page.locator(".chat-launcher").click()
    answered(page, WASTE).locator(".cite").click()
    page.locator(".passage a").click()
    expect(page.locator("main mark").first).to_be_in_viewport()
    page.go_back()
    expect(page).to_have_url(second)
    expect(panel).to_be_hidden()
    page.go_back()
    expect(page).to_have_url(first)


def test_paper_shows_a_wide_table_and_folded_words(new_page, write, live_server):
    row = "|" + " Harbourmaster |" * 12
    body = f"{row}\n|{' --- |' * 12}\n{row}\n\n<details><summary>More</summary><p>Folded words</p></details>"
    page = new_page(java_script_enabled=False, viewport={"width": 680, "height": 900})
    page.goto(live_server.url + write(body=body).record.path("en"))
    page.emulate_media(media="print")
    last = page.locator("td").last.bounding_box()
    assert last["x"] + last["width"] <= 680
    assert page.get_by_text("Folded words").evaluate("(words) => words.checkVisibility()")
