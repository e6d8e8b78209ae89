import re
import time

import pytest
from playwright.sync_api import expect

from assistant.models import Turn
from records.contact.forms import QUICKEST_SECONDS
from records.contact.models import Message
from records.languages import language
from tests.scripted import Reply
from tests.web import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
PHONE = {"width": 375, "height": 667}
WASTE = "How much did food waste fall at the bakery?"
FELL = "Food waste fell by 23%"


def ask(page, question):
    page.locator(".chat textarea").fill(question)
    page.keyboard.press("Enter")
    return page.locator(".turn").nth(page.locator(".turn").count() - 1)


def answered(page, question):
    turn = ask(page, question)
    expect(turn.locator(".actions")).to_be_attached()
    return turn


def stalling(call):
    """One sentence, the start of another, and then a long silence."""
    return Reply([f"{FELL} {call.citing(FELL)}. The trial ran for a ", 60.0])


def test_a_written_answer_by_keyboard_from_question_to_highlighted_passage(page, demo, chatting, violations):
    url = chatting.site
    written = [FELL, "Food waste was halved", "She saved 7719 loaves"]  # one to pass, one to doubt, one to stop at
    chatting.reply = lambda call: " ".join(f"{sentence} {call.citing(FELL)}." for sentence in written)
    page.goto(f"{url}/en/cv/")
    page.get_by_role("button", name="Ask", exact=True).press("Enter")
    expect(page.get_by_role("textbox", name="Your question")).to_be_focused()
    turn = answered(page, WASTE)
    expect(page.get_by_role("log")).to_contain_text(f"{FELL}.")
    expect(turn.locator(".quote.in-place")).to_contain_text(re.compile("sell-outs.*in place of a sentence", re.S))
    expect(turn.locator(".notice")).to_contain_text("The answer was stopped here")
    expect(turn).not_to_contain_text(re.compile("7719|halved"))

    turn.get_by_role("button", name="Not helpful").press("Enter")
    expect(turn.get_by_role("button", name="Not helpful")).to_have_attribute("aria-pressed", "true")
    assert Turn.objects.get().vote == -1

    turn.get_by_role("button", name=re.compile("^Source 1")).first.press("Enter")
    expect(turn.locator(".passage mark")).to_contain_text(FELL)
    assert violations(page) == []
    turn.locator(".passage a").press("Enter")
    expect(page.locator("main mark")).to_have_text(f"{FELL}, and sell-outs did not increase.")
    expect(page.locator("main mark")).to_be_in_viewport()
    expect(page.locator("main mark")).to_be_focused()

    # The conversation has come along, and goes on.
    expect(page.locator(".turn .answer")).to_be_visible()
    answered(page, "<b>What is her day rate?</b>")
    expect(page.locator(".question").last).to_have_text("<b>What is her day rate?</b>")
    assert len({turn.conversation for turn in Turn.objects.all()}) == 1
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Ask", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Clear").press("Enter")
    page.reload()
    expect(page.locator(".chat-welcome")).to_be_visible()

    # Stop keeps what has passed and hangs up on the model; Retry asks again.
    chatting.reply = stalling
    turn = ask(page, WASTE)
    expect(turn.locator(".working")).to_be_visible()
    expect(turn.locator(".sentence")).to_contain_text(FELL)
    page.get_by_role("button", name="Stop").press("Enter")
    expect(turn).to_contain_text("You stopped this answer.")
    wait_for(chatting.calls[-1].hung_up.is_set)
    page.get_by_role("button", name="Retry").press("Enter")
    expect(page.locator(".working")).to_be_visible()
    expect(page.locator(".sentence")).to_have_count(1)

    # Leaving the page cuts the stream.
    page.goto(f"{url}/en/articles/")
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.locator(".turn")).to_contain_text(re.compile(f"{FELL}.*You left the page"))

    def without_its_end(route):
        route.fulfill(body=route.fetch().text().rpartition("data:")[0], content_type="text/event-stream")

    chatting.reply = lambda call: f"{FELL} {call.citing(FELL)}."
    page.route("**/api/chat", without_its_end, times=1)
    expect(answered(page, WASTE)).to_contain_text(re.compile(f"{FELL}.*This answer is incomplete"))
    page.context.set_offline(True)
    expect(answered(page, WASTE)).to_contain_text("did not get through")
    page.context.set_offline(False)
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".turn").last.get_by_role("button", name="Helpful", exact=True)).to_be_visible()


def test_persian_on_a_phone_with_an_input_method_and_the_keyboard_open(new_page, write, chatting, violations):
    sentence = "Django ابزار اصلی او است"
    write(lang="fa", title="ابزارها", body=f"{sentence}. او هر روز با آن کار می‌کند.", embed=True)
    chatting.reply = f"{sentence} [1]."
    page = new_page(viewport=PHONE, is_mobile=True, has_touch=True, color_scheme="dark")
    requests = []
    page.on("request", lambda request: requests.append(request) if request.url.endswith("/api/chat") else None)
    page.goto(f"{chatting.site}/fa/")
    page.locator(".chat-launcher").tap()
    field = page.locator(".chat textarea")
    field.fill("Django ابزار اصلی او")

    keys = page.context.new_cdp_session(page)
    keys.send("Input.imeSetComposition", {"text": " است", "selectionStart": 4, "selectionEnd": 4})
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keys.send("Input.insertText", {"text": " است؟"})
    field.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # as Safari sends it
    expect(field).to_have_value(f"{sentence}؟")
    assert (requests, page.locator(".turn").count()) == ([], 0)
    page.keyboard.press("Enter")
    expect(page.locator(".turn .actions")).to_be_attached()
    assert len(requests) == 1

    expect(page.locator(".answer")).to_contain_text(sentence)
    expect(page.locator(".cite")).to_have_text("۱")
    for paragraph in (".question", ".answer"):
        expect(page.locator(paragraph)).to_have_css("direction", "rtl")
    assert violations(page) == []

    def all_above_the_keyboard():
        boxes = [page.locator(part).bounding_box() for part in (".question", ".answer", ".chat textarea")]
        return all(box["y"] >= 0 and box["y"] + box["height"] <= 340 for box in boxes)

    # iOS leaves the page its size and shrinks only the visual viewport; Android shrinks the page.
    page.evaluate("Object.defineProperty(visualViewport, 'height', {value: 340, configurable: true})")
    page.evaluate("visualViewport.dispatchEvent(new Event('resize'))")
    wait_for(all_above_the_keyboard)
    page.evaluate("delete visualViewport.height")
    page.set_viewport_size(PHONE | {"height": 340})
    wait_for(all_above_the_keyboard)
    for part in (".question", ".answer", ".chat textarea"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.locator(".cite").tap()
    page.locator(".passage a").tap()
    expect(page.locator("main mark")).to_have_text(f"{sentence}.")
    expect(page.locator(".chat")).to_be_hidden()


def test_quote_mode_has_no_dead_ends(page, demo, serve):
    url = serve(CHAT_RATE_LIMITS="4/hour", ENTAILMENT_MODEL="off")
    page.goto(f"{url}/en/")
    page.locator(".ask-card").get_by_role("button", name="What is the current role?").click()
    quote = page.locator(".quote").first
    expect(quote).to_contain_text(re.compile("Tavrandi Data Studio.*Quoted from the site", re.S))
    fonts = [part.evaluate("e => getComputedStyle(e).fontFamily") for part in (quote.locator("blockquote"), quote)]
    assert fonts[0] != fonts[1]
    quote.get_by_role("link").click()
    expect(page.locator(".entry:target")).to_contain_text("Tavrandi Data Studio")

    # A page with no German text opens in English, inside the German site.
    page.goto(f"{url}/de/")
    answered(page, "Was ist ein Token Bucket beim Rate Limiting?").locator(".quote a").first.click()
    expect(page).to_have_url(re.compile("/de/articles/rate-limiting/"))
    expect(page.locator("main mark").first).to_be_in_viewport()

    page.goto(f"{url}/en/")
    unknown = answered(page, "How far away is the Moon?")
    expect(unknown.locator(".notice")).to_have_text(language("en").phrase("notices", "unknown"))
    expect(unknown.locator(".nearest a").first).to_be_visible()

    answered(page, "What is her day rate?").get_by_role("link", name="Write a message").click()
    expect(page.get_by_label("Message", exact=True)).to_have_value("What is her day rate?")
    page.get_by_label("Your name").fill("Sam Reed")
    page.get_by_label("Your e-mail address").fill("sam@example.com")
    time.sleep(QUICKEST_SECONDS)
    page.get_by_role("button", name="Send the message").click()
    expect(page.get_by_role("status")).to_contain_text("has been received")
    assert Message.objects.values_list("text", "suspect").get() == ("What is her day rate?", False)

    expect(answered(page, WASTE)).to_contain_text("try again in 1 hour")
