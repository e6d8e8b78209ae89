"""The chat on sites that Hugo and Jekyll built, served from a second origin."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from marionette_driver import By, keys
from playwright.sync_api import expect

from assistant.models import Turn
from content.vectors.pending import embed_pending
from records.models import UploadToken
from records.transfer import import_site
from tests.records.transfer.generated.real_generators import build
from tests.records.transfer.sites import page as markdown
from tests.records.transfer.sites import read_files, write_files, zipped
from tests.web import wait_for
from tests.web_servers import served

LAYOUT = """<!doctype html><html lang="LANG" dir="DIR"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src SERVER; connect-src SERVER">
<meta http-equiv="Content-Security-Policy" content="require-trusted-types-for 'script'; trusted-types 'none'">
<meta name="author" content="Omar Vell"><title>TITLE</title><link rel="stylesheet" href="/site.css">
<nav><a href="/shed/">Menu</a></nav><main><h1>TITLE</h1>CONTENT<button>Theirs</button></main>
<script src="SERVER/widget.js" defer OPTIONS></script>"""
CSS = """html { font-size: 10px; --accent: lime } * { letter-spacing: 3px } div, p { color: #300 }
.dark { background: #111; color: #eee }"""
GAUGE = "## The gauge\n\nThe harbour gauge is read at six every morning.\n\n" + "Other words follow.\n\n" * 3


def layout(**values):
    page = LAYOUT
    for name, value in values.items():
        page = page.replace(name, value)
    return page


def jekyll_site(server):
    return {
        "_layouts/page.html": layout(
            LANG="en", DIR="ltr", SERVER=server, TITLE="{{ page.title }}", CONTENT="{{ content }}", OPTIONS=""
        ),
        "_posts/2021-03-14-ebb.md": markdown("title: Ebb\nlayout: page\npermalink: /posts/ebb/", GAUGE),
        "shed.md": markdown("title: Shed\nlayout: page\npermalink: /shed/", "The shed has a green door."),
        "site.css": CSS,
    }


def hugo_site(server):
    options = 'data-accent="#ffcc00" data-corner="bottom-right" data-label="بپرس"'
    return {
        "config.toml": 'baseURL = "/"\ndefaultContentLanguage = "fa"\ndisableKinds = ["taxonomy", "term"]',
        "layouts/_default/single.html": layout(
            LANG="fa-IR", DIR="rtl", SERVER=server, TITLE="{{ .Title }}", CONTENT="{{ .Content }}", OPTIONS=options
        ),
        "content/posts/ebb.md": markdown("title: جزر", "عمق‌سنج بندر هر روز ساعت شش صبح خوانده می‌شود."),
        "content/shed.md": markdown("title: انبار", "درِ انبار سبز است."),
        "static/site.css": CSS,
    }


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def hosts(django_db_setup, tmp_path_factory):
    """The assistant's address, the host's, and the folder that the host serves."""
    folder = tmp_path_factory.mktemp("host") / "site-built"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        origin = f"http://localhost:{host.server_port}"
        with served(WIDGET_ORIGINS=origin, ENTAILMENT_MODEL="off") as server:
            yield server, origin, folder
        host.shutdown()


@pytest.fixture
def published(transactional_db, hosts):
    """Builds the site, serves it, and imports it. With `upload`, it is sent in as its CI would send it."""
    server, origin, folder = hosts

    def published(generator, files, upload=False):
        built = build(generator, write_files(folder.with_name(generator), files(server)))
        folder.unlink(missing_ok=True)
        folder.symlink_to(built)
        if upload:
            token = UploadToken(name="CI", published_at=origin)
            secret = token.new_secret()
            token.save()
            padded = zipped(read_files(built) | {"big.bin": os.urandom(300_000)})
            urlopen(Request(f"{server}/api/site", padded, {"Authorization": f"Bearer {secret}"})).close()
        else:
            import_site(built, published_at=origin)
        embed_pending()
        return origin

    return published


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_by_keyboard_on_a_jekyll_site(published, page, violations, hosts):
    origin, asked = published("jekyll", jekyll_site, upload=True), []
    page.on("request", lambda request: asked.append(request.url) if request.url.startswith(hosts[0]) else None)
    page.goto(f"{origin}/shed/")
    theirs = page.get_by_role("button", name="Theirs")
    before = [style(theirs, name) for name in ("backgroundColor", "padding", "fontSize")]
    assert asked == [f"{hosts[0]}/widget.js"]
    theirs.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".chat textarea")).to_be_focused()
    page.keyboard.type("When is the harbour gauge read?")
    page.keyboard.press("Enter")
    expect(page.locator(".quote")).to_contain_text("six every morning")
    expect(page.locator(".turn .actions")).to_be_visible()
    assert [style(theirs, name) for name in ("backgroundColor", "padding", "fontSize")] == before
    assert (style(page.locator(".chat textarea"), "fontSize"), style(page.locator(".turn"), "letterSpacing")) == (
        "16px",
        "normal",
    )
    assert not [fault for fault in violations(page) if "chat" in fault[1] or "turn" in fault[1]]
    link = page.locator(".quote figcaption a")
    assert link.get_attribute("href").startswith(f"{origin}/posts/ebb/#the-gauge:~:text=The%20harbour%20gauge")
    link.click()
    expect(page.locator("h1")).to_have_text("Ebb")
    expect(page.locator(".chat .question")).to_have_text("When is the harbour gauge read?")
    text = page.get_by_role("main").bounding_box()
    assert text["x"] + text["width"] <= page.locator(".chat").bounding_box()["x"]
    page.locator(".chat textarea").fill("summarise this page")
    page.keyboard.press("Enter")
    expect(page.locator(".turn").last).to_contain_text("Ebb")
    expect(page.locator(".turn .actions")).to_have_count(2)
    assert Turn.objects.values("conversation").distinct().count() == 1 and page.context.cookies() == []
    page.keyboard.press("Escape")
    expect(page.locator(".chat-launcher")).to_be_focused()


def test_right_to_left_and_dark_on_a_phone_on_a_hugo_site(published, new_page):
    origin, page = published("hugo", hugo_site), new_page(viewport={"width": 375, "height": 667}, has_touch=True)
    page.goto(f"{origin}/posts/ebb/")
    page.evaluate("document.body.className = 'dark'")
    launcher = page.get_by_role("button", name="بپرس")
    assert launcher.bounding_box()["x"] > 200 and style(launcher, "backgroundColor") == "rgb(255, 204, 0)"
    launcher.tap()
    panel = page.locator(".chat")
    expect(panel).to_be_visible()
    expect(panel).to_have_css("background-color", "rgb(26, 32, 29)")
    assert (panel.bounding_box()["width"], style(panel, "direction")) == (375, "rtl")
    page.locator(".chat textarea").fill("درِ انبار چه رنگی است؟")
    page.locator("[data-send]").tap()
    expect(page.locator(".quote").first).to_contain_text("سبز")
    page.go_back()
    expect(panel).to_be_hidden()
    assert page.url == f"{origin}/posts/ebb/"


def test_another_origin_and_a_wrong_token_are_refused(published, page, hosts):
    page.goto(published("jekyll", jekyll_site).replace("localhost", "127.0.0.1") + "/shed/")
    page.locator(".chat-launcher").click()
    expect(page.locator(".chat-launcher")).to_contain_text("did not load")
    with pytest.raises(HTTPError) as refusal:
        urlopen(Request(f"{hosts[0]}/api/site", b"x" * 1000, {"Authorization": "Bearer wrong"}))
    assert refusal.value.code == 401


# As a router does: the copy holds an empty twin of the widget's element.
SWAPS = ["document.body.replaceWith(document.body.cloneNode(true))", "document.body.replaceChildren('Another page')"]


def test_it_stays_once_when_the_page_swaps_its_body(published, page):
    page.goto(f"{published('jekyll', jekyll_site)}/shed/")
    for swap in SWAPS:
        page.evaluate(swap)
        page.locator(".chat-launcher").click()
        page.locator(".chat textarea").fill("Half a quest")
        page.evaluate(swap)
        expect(page.locator("vouchfolio-chat")).to_have_count(1)
        expect(page.locator(".chat textarea")).to_have_value("Half a quest")
        page.locator("[data-close]").click()
        expect(page.locator("html")).to_have_css("margin-right", "0px")


def test_in_firefox_it_answers_survives_a_swap_and_closes_on_back(published, firefox):
    def find(selector):
        script = "return document.querySelector('vouchfolio-chat')?.shadowRoot?.querySelector(arguments[0])"
        return firefox.execute_script(script, [selector])

    origin = published("jekyll", jekyll_site)
    firefox.navigate(f"{origin}/shed/")
    wait_for(lambda: find(".chat-launcher")).click()
    wait_for(lambda: find(".chat[open] textarea")).send_keys("When is the harbour gauge read?", keys.Keys.ENTER)
    wait_for(lambda: find(".actions"), 60)
    firefox.execute_script(SWAPS[0])
    wait_for(lambda: find(".quote figcaption a")).click()
    wait_for(lambda: "/posts/ebb/" in firefox.get_url())
    panel, text = wait_for(lambda: find(".chat[open]")).rect, firefox.find_element(By.TAG_NAME, "main").rect
    assert text["x"] + text["width"] <= panel["x"]
    try:
        firefox.set_window_rect(width=500, height=800)
        wait_for(lambda: find(".chat:modal"))
        firefox.execute_script("history.back()")
        wait_for(lambda: not find(".chat[open]"))
        assert "/posts/ebb/" in firefox.get_url()
    finally:
        firefox.set_window_rect(width=1280, height=800)
