"""The chat in Firefox, which reads a stream and leaves a page in its own way."""

import threading

from marionette_driver import By, keys

from tests.browser.test_chat import FELL, WASTE, stalling
from tests.scripted import Reply
from tests.web import wait_for


def test_an_answer_streams_and_its_citation_can_be_followed_before_it_ends(demo, chatting, firefox):
    def text(selector):
        return firefox.execute_script("return document.querySelector(arguments[0])?.innerText ?? ''", [selector])

    def click(selector):
        wait_for(lambda: firefox.find_elements(By.CSS_SELECTOR, selector))[-1].click()

    def ask(question):
        firefox.find_element(By.CSS_SELECTOR, ".chat textarea").send_keys(question, keys.Keys.ENTER)

    first_seen, second = threading.Event(), "Food waste fell by 23%, and sell-outs did not increase"
    chatting.reply = lambda call: Reply(
        [f"{FELL} {call.citing(FELL)}. Food ", first_seen, f"{second[5:]} {call.citing(FELL)}."]
    )
    firefox.navigate(f"{chatting.site}/en/cv/")
    click(".chat-launcher")
    ask(WASTE)
    wait_for(lambda: FELL in text(".answer"), 60)
    assert text(".working")
    first_seen.set()
    wait_for(lambda: text(".next"))
    assert second in text(".answer")

    click("[data-clear]")
    chatting.reply = stalling
    ask(WASTE)
    click(".cite")
    click(".passage a")
    assert wait_for(lambda: text("main mark")) == f"{second}."
    assert wait_for(lambda: text(".mishap-note")) == "You left the page before this answer ended."
    assert FELL in text(".answer")
    wait_for(chatting.calls[-1].hung_up.is_set)
