"""The panel's own behaviour. Where a test needs one exact reply, the browser is handed it in the server's place."""

import json

import pytest
from playwright.sync_api import expect

from assistant.models import Turn
from assistant.notice_links import with_links
from tests.browser.test_chat import PHONE, WASTE, answered, stalling
from tests.scripted import Reply
from tests.web import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
MARKUP = "<img src=x>"
ENGLISH = {"lang": "en", "dir": "ltr"}


def reply_with(page, *events, **done):
    last = {"type": "done", "outcome": "answered", "conversation": "c", "turn": "t", **done}
    body = "".join(f"data: {json.dumps(ENGLISH | {'citations': []} | event)}\n\n" for event in [*events, last])
    page.route("**/api/chat", lambda route: route.fulfill(body=body, content_type="text/event-stream"), times=1)


@pytest.fixture
def panel(new_page, live_server):
    page = new_page(viewport=PHONE)
    page.goto(f"{live_server}/en/contact/")
    page.locator(".chat-launcher").click()
    return page


def test_every_kind_of_reply_is_laid_out_as_text(panel, violations):
    blocks = [
        {"type": "entry", "title": MARKUP, "facts": ["Mill", "2021"]},
        {"type": "list", "start": 3, "items": [MARKUP, "Bake"]},
        {"type": "table", "header": ["Measure", MARKUP], "rows": [["Bill", "a-very-long-cell" * 9]]},
        {"type": "code", "text": MARKUP},
    ]
    links = [{"title": MARKUP, "url": "mailto:a@example.com"}, {"title": "Script", "url": "javascript:alert(1)"}]
    fact = {"type": "sentence", "by": "records", "text": "There are 3."}
    quote = {"type": "quote", "text": "a | b", "blocks": blocks, "in_place": True}
    reply_with(panel, fact | {"links": links}, fact, fact, quote, next=[MARKUP, "Where?"])
    turn = answered(panel, "How many?")
    expect(turn.locator(".answer")).to_have_count(3)
    expect(turn.get_by_role("link")).to_have_text([MARKUP])
    expect(turn.locator("strong, ol[start='3'] li, th, pre")).to_have_text(
        [MARKUP, MARKUP, "Bake", "Measure", MARKUP, MARKUP]
    )
    expect(turn).to_contain_text("in place of a sentence")
    expect(turn).to_contain_text("From the site’s records")
    assert "|" not in turn.inner_text()
    assert (panel.locator(".chat img").count(), violations(panel)) == (0, [])
    assert panel.locator(".chat-scroll").evaluate("e => e.scrollWidth <= e.clientWidth")

    reply_with(panel, {"type": "notice", "code": "answered", "kind": "courtesy", "text": "Hello."})
    turn.get_by_role("button", name="Where?").click()
    expect(panel.locator(".turn").last).to_have_text("Where?Hello.")
    expect(turn.locator(".next")).to_be_hidden()


def test_records_form_one_list_with_no_needless_marks_and_the_way_onward_comes_last(panel):
    def cited(name):
        return ENGLISH | {
            "url": f"/en/cv/#{name}",
            "part": "card",
            "start": 0,
            "title": name,
            "excerpt": ["", name, ""],
        }

    def record(name):
        blocks = [{"type": "entry", "title": name, "facts": []}]
        return {"type": "quote", "text": name, "blocks": blocks, "citations": [cited(name)]}

    def fact(*names):
        return {"type": "sentence", "by": "records", "text": "See:", "citations": list(map(cited, names))}

    unknown = {"type": "notice", "code": "unknown", "text": "No mention.", "contact": "/en/contact/"}
    reply_with(panel, unknown, fact("Mill", "Forge"), record("Mill"), record("Forge"), fact("Forge"), record("Forge"))
    turn = answered(panel, "Which jobs?")
    expect(turn.get_by_role("link")).to_have_text(["Mill", "Forge", "Write a message"])
    expect(turn.get_by_role("link", name="Forge")).to_have_attribute("href", "/en/cv/#Forge")
    expect(turn.locator("figcaption:visible")).to_have_text(["Quoted from the site"])
    expect(turn.locator(".answer")).to_have_text(["See:", "See:1"])


def test_a_pasted_advert_is_sent_whole_with_the_page_or_held_back_whole(page, live_server, write):
    write(title="Otters")
    advert = "Requirements:\n" + "𠮷" * 5986
    page.goto(f"{live_server}/en/")
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", f"{advert}!")
    page.locator(".ask-card input").press("Control+V")
    page.keyboard.press("Enter")
    expect(page.locator(".chat").get_by_role("alert")).to_contain_text("The limit is 6000")
    expect(page.locator(".chat textarea")).to_have_value(f"{advert}!")
    reply_with(page, {"type": "notice", "code": "unknown", "text": "No mention.", "contact": "/en/contact/"})
    with page.expect_request("**/api/chat") as sent:
        page.keyboard.press("Backspace")
        page.keyboard.press("Enter")
    assert sent.value.post_data_json == {"question": advert, "lang": "en", "page": "/en/"}
    expect(page.locator(".notice")).to_be_in_viewport()


def test_offline_a_vote_says_that_it_failed_and_retry_erases_nothing(panel):
    sentence = {"type": "sentence", "text": "It fell."}
    reply_with(panel, sentence, outcome="truncated")
    turn = answered(panel, WASTE)
    panel.context.set_offline(True)
    turn.get_by_role("button", name="Not helpful").click()
    expect(turn.get_by_role("alert")).to_contain_text("Your vote did not get through")
    turn.get_by_role("button", name="Retry").click()
    expect(turn).to_contain_text("The question did not get through")
    expect(turn.locator(".sentence")).to_have_text(["It fell."])
    panel.context.set_offline(False)
    reply_with(panel, {"type": "notice", "code": "unavailable", "text": "Later."}, outcome="unavailable")
    turn.get_by_role("button", name="Retry").click()
    expect(turn.locator(".sentence, .notice")).to_have_text(["It fell.", "Later."])
    reply_with(panel, sentence | {"text": "It fell far."})
    turn.get_by_role("button", name="Retry").click()
    expect(panel.locator(".sentence, .notice")).to_have_text(["It fell far."])


def test_write_a_message_adds_to_the_form_and_other_pages_do_not_empty_it(panel, live_server):
    panel.keyboard.press("Escape")
    name, message = panel.get_by_label("Your name"), panel.get_by_label("Message", exact=True)
    name.fill("Sam Reed")
    message.fill("We have a project.")
    panel.locator(".chat-launcher").click()
    reply_with(panel, {"type": "notice", "code": "refused", "text": "No.", "contact": "/en/contact/"})
    answered(panel, "Her rate?").get_by_role("link", name="Write a message").click()
    expect(message).to_be_focused()
    expect(message).to_have_value("We have a project.\n\nHer rate?")
    panel.goto(f"{live_server}/en/")
    panel.locator(".chat-launcher").click()
    panel.get_by_role("link", name="Write a message").last.click()
    expect(message).to_have_value("We have a project.\n\nHer rate?")
    expect(name).to_have_value("Sam Reed")


def test_the_second_tab_stop_opens_the_chat(page, live_server):
    page.goto(f"{live_server}/en/contact/")
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Skip to the assistant")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".chat textarea")).to_be_focused()


def test_a_double_tap_a_citation_mid_answer_and_a_follow_up_after_stop(new_page, demo, chatting):
    page = new_page(viewport=PHONE, has_touch=True)
    page.goto(f"{chatting.site}/en/")
    chatting.reply = stalling
    page.locator(".chat-launcher").tap()
    page.locator(".chat textarea").fill(WASTE)
    page.locator("[data-send]").dblclick()
    page.locator(".cite").tap()
    expect(page.locator(".working")).to_be_visible()

    page.locator(".passage a").tap()
    expect(page.locator("main mark")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("main mark")).not_to_be_in_viewport()
    page.locator(".chat-launcher").tap()
    expect(page.locator(".mishap-note")).to_have_text("You left the page before this answer ended.")
    page.locator(".cite").tap()
    page.locator(".passage a").tap()
    expect(page.locator("main mark")).to_be_in_viewport()

    # Stopped before even the server's headers have come, and followed up in the same instant.
    wait_for(Turn.objects.exists)
    Turn.objects.all().delete()
    chatting.reply = Reply([60.0])
    page.locator(".chat-launcher").tap()
    page.get_by_role("button", name="Clear").tap()
    stop_and_go_on = """(question) => {
        const [field, stop] = [".chat textarea", "[data-stop]"].map((part) => document.querySelector(part));
        for (field.value of [question, "What is her day rate?"]) {
            stop.click();
            field.form.requestSubmit();
        }
    }"""
    page.evaluate(stop_and_go_on, WASTE)
    expect(page.get_by_role("link", name="Write a message").last).to_be_visible()
    wait_for(lambda: Turn.objects.count() == 2)
    stopped, follow_up = Turn.objects.order_by("created")
    assert (stopped.question, stopped.abandoned, stopped.conversation) == (WASTE, True, follow_up.conversation)


def test_when_the_assistant_is_busy_the_panel_offers_the_search_page(panel, write):
    write(title="Otters")
    busy = {"status": 429, "json": {"code": "busy", "detail": "Busy."}}
    panel.route("**/api/chat", lambda route: route.fulfill(**busy))
    answered(panel, "otters?").get_by_role("link", name="Search this site").click()
    expect(panel.locator("main").get_by_role("link", name="Otters")).to_be_visible()


def test_a_notice_has_links_and_the_form_offers_the_conversation_unticked(panel):
    text, links = with_links(f"𠮷 {MARKUP} [Rates](https://ada.example/rates), then ask.")
    notice = {"type": "notice", "code": "refused", "text": text, "links": links, "contact": "/en/contact/"}
    reply_with(panel, notice | {"booking": "https://cal.example/ada"})
    turn, box = answered(panel, "Her rate?"), panel.get_by_label("Send my conversation")
    expect(turn.locator(".notice")).to_have_text(f"𠮷 {MARKUP} Rates, then ask.")
    expect(turn.get_by_role("link")).to_have_text(["Rates", "Write a message", "Book a call"])
    expect(box).to_be_hidden()
    turn.get_by_role("link", name="Write a message").click()
    expect(box).to_be_visible()
    expect(box).not_to_be_checked()
    expect(panel.locator("[name=turn]")).to_have_value("t")
