from urllib.parse import urlencode

import pytest
from PIL import Image
from playwright.sync_api import expect

from records.models import CV_KINDS, FOLDERS, Kind

pytestmark = pytest.mark.django_db(transaction=True)
PHONE, DESK = {"width": 375, "height": 667}, {"width": 1280, "height": 800}
PAGE_TYPES = [
    *("", "cv/", "case-studies/", "case-studies/bakery-forecasting/", "articles/", "articles/rate-limiting/"),
    *("services/", "search/?q=Kafka", "contact/", "nothing/", "lab/"),
]


def too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize(("lang", "scheme", "viewport"), [("en", "light", DESK), ("fa", "dark", PHONE)])
def test_no_page_type_has_a_serious_violation(new_page, demo, live_server, violations, lang, scheme, viewport):
    page = new_page(viewport=viewport, color_scheme=scheme)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for path in PAGE_TYPES:
        page.goto(f"{live_server}/{lang}/{path}")
        if path == "lab/":
            page.locator(".query [name=question]").fill("Who built the fraud detection pipeline on Kafka?")
            page.keyboard.press("Enter")
            page.wait_for_selector(".scores")
        assert (path, violations(page), too_wide(page)) == (path, [], False)
    assert all(url.startswith(live_server.url) for url in requests)


def test_long_words_and_photos_fit_a_small_phone(new_page, write, live_server, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    Image.new("RGB", (2400, 900), "teal").save(tmp_path / "wide.png")
    word = "Donaudampfschifffahrtsgesellschaft" * 3
    body = f"## {word}\n\n`{word}`\n\n```\n{word}\n```\n\n| {word} | b |\n|-|-|\n\n![](/media/wide.png)"
    for kind in [Kind.PROFILE, *FOLDERS, *CV_KINDS, Kind.ARTICLE, Kind.ARTICLE, Kind.ARTICLE]:
        texts = dict.fromkeys(("title", "subtitle", "organisation", "location", "summary"), word)
        last = write(kind, body=body, tags=[word], record={"image": "wide.png", "url": f"https://{word}.de"}, **texts)
    page = new_page(viewport={"width": 320, "height": 568})
    for path in ("", "cv/", "articles/", "case-studies/", "contact/", f"{last.record.doc}/", f"search/?q={word}"):
        page.goto(f"{live_server}/de/{path}")
        assert not too_wide(page), path


def test_pages_work_without_javascript(new_page, demo, live_server):
    page = new_page(java_script_enabled=False)
    page.goto(f"{live_server}/en/")
    expect(page.locator(".chat-launcher")).to_be_hidden()
    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_role("searchbox").fill("croissants")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Forecasting tomorrow's bread").click()
    page.locator(".languages summary").click()
    page.get_by_role("link", name="فارسی").click()
    expect(page).to_have_url(f"{live_server}/fa/case-studies/bakery-forecasting/")


def test_joined_and_square_scripts_are_never_slanted_or_spaced(page, demo, live_server):
    styled = """[...document.querySelectorAll("body *")].filter((element) => {
        const { fontStyle, letterSpacing } = getComputedStyle(element);
        const own = [...element.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data).join("");
        return /[\\p{sc=Arabic}\\p{sc=Devanagari}\\p{sc=Han}]/u.test(own)
            && (fontStyle !== "normal" || letterSpacing !== "normal");
    }).map((element) => element.outerHTML)"""
    for lang in ("en", "fa", "zh", "hi"):
        for path in ("", "case-studies/bakery-forecasting/"):
            page.goto(f"{live_server}/{lang}/{path}")
            assert page.evaluate(styled) == []


def test_the_cv_prints_on_two_pages_without_the_menus(new_page, demo, live_server):
    page = new_page(color_scheme="dark")
    page.goto(f"{live_server}/en/cv/")
    page.emulate_media(media="print")
    for part in (".masthead", ".chat-launcher", "[data-print]"):
        expect(page.locator(part)).to_be_hidden()
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert b"/Count 2" in page.pdf(format="A4")


def test_a_passage_is_found_through_markup_and_repeats_but_not_after_an_edit(page, write, live_server):
    body = (
        "It worked. First try.\n\nA **bold** claim, with `code`, holds for every shop[^why] in the whole wide chain"
        " today.\n\n| Error | 31% |\n|-|-|\n\nThen again. It worked.\n\n[^why]: Because."
        "\n\nOf ~~14~~ 6, 10<sup>6</sup> m² of CO<sub>2</sub>[^why] at <ruby>港<rt>gang</rt></ruby> Café."
    )
    text = write(title="Trials", summary="What 𠮷田 tried.", body=body)
    page.goto(f"{live_server}{text.record.path('en')}")

    def marked(passage, after=""):
        page.goto(f"{live_server}{text.record.path('en')}#{urlencode({'passage': passage, 'after': after})}")
        page.evaluate("new Promise(requestAnimationFrame)")
        return page.locator("mark")

    expect(marked("It worked.", after="Then again.").locator("..")).to_have_text("Then again. It worked.")
    claim = marked("A bold claim, with code, holds for every shop[^why] in the whole wide chain today.")
    assert "".join(claim.all_inner_texts()).startswith("A bold claim, with code, holds for every shop")
    assert marked("| Error | 31% |").all_inner_texts() == ["Error", "31%"]
    assert marked("Trials | 2024\nWhat 𠮷田 tried.").all_inner_texts() == ["What 𠮷田 tried."]
    assert "".join(marked("Of 6, 10⁶ m² of CO₂ at 港 Café.").all_text_contents()) == "Of  6, 106 m² of CO2 at 港 Café."
    assert marked("A sentence that has since been removed.").count() == 0
