import pytest
from django.contrib.auth.models import User
from PIL import Image
from playwright.sync_api import expect

from assistant.models import Calibration, Turn
from records.models import Kind, Translation


@pytest.fixture
def sign_in(new_page, live_server, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    User.objects.create_superuser("owner", password="a long phrase 7")

    def sign_in(**options):
        page = new_page(base_url=live_server.url, **options)
        page.goto("/admin/")
        page.fill("#id_username", "owner")
        page.fill("#id_password", "a long phrase 7")
        page.keyboard.press("Enter")
        page.wait_for_selector(".panels")
        return page

    return sign_in


def test_an_article_is_written_translated_and_moved(sign_in, tmp_path):
    page = sign_in()
    page.get_by_role("link", name="Write an article").click()
    page.get_by_label("Written in").select_option("fa")
    expect(page.locator("#id_body")).to_have_attribute("dir", "rtl")
    page.get_by_label("Title").fill("پرستوها")
    page.get_by_label("Address").fill("terns")
    page.fill("#id_body", "## نتیجه\n\nما ۹ لانه شمردیم. <img src=x onerror=alert(1)>")
    Image.new("RGB", (30, 20)).save(tmp_path / "nest.png")
    page.set_input_files(".editor input", tmp_path / "nest.png")
    page.wait_for_function("() => id_body.value.includes('/media/images/')")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".preview h2")).to_have_text("نتیجه")
    page.wait_for_function("() => document.querySelector('.preview img[src^=\"/media\"]').naturalWidth === 30")
    page.get_by_label("Published").check()
    page.click("[name=_continue]")

    page.get_by_role("link", name="English missing").click()
    expect(page.locator(".pair-body .source")).to_contain_text("۹ لانه")
    page.get_by_label("Title").fill("Terns")
    page.fill("#id_body", "We counted 6 nests.")
    page.click("[name=_save]")
    expect(page.locator(".figures-differ").first).to_contain_text("does not have: 6")

    page.get_by_role("link", name="فارسی original").click()
    page.get_by_label("Address").fill("nests")
    page.click("[name=_save]")
    page.goto("/en/articles/terns/")
    assert page.url.endswith("/en/articles/nests/")
    expect(page.locator("main")).to_contain_text("We counted 6 nests.")


def test_leaving_unsaved_words_asks_first(sign_in):
    page = sign_in()
    page.goto("/admin/records/article/add/")
    page.get_by_label("Title").press_sequentially("Terns")
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Services").click(no_wait_after=True)
    expect(page.get_by_label("Title")).to_have_value("Terns")
    assert dialogs == ["beforeunload"]


def test_an_unanswered_question_becomes_a_draft(sign_in):
    Turn.objects.create(question="Does she know Rust?", lang="en", outcome="unknown")
    page = sign_in()
    page.get_by_role("link", name="Open the inbox").click()
    page.get_by_role("button", name="Write an article").click()
    expect(page.get_by_label("Title")).to_have_value("Does she know Rust?")
    assert Translation.objects.get().draft


@pytest.mark.parametrize(("lang", "scheme", "width"), [("en", "light", 1280), ("fa", "dark", 375)])
def test_our_pages_are_accessible_and_fit_the_screen(violations, sign_in, write, lang, scheme, width):
    write(Kind.PROFILE, title="Ada")
    pk = write(title="Terns", body="We counted 9 nests.").record_id
    turn = Turn.objects.create(question="Rust?", lang="en", outcome="stopped", withheld="She does.", reason="support")
    report = {"answerable": [0.9], "unanswerable": [0.1], "curve": [[0.4, 9, 2], [0.5, 8, 0]]}
    report |= {"asked": 12, "chosen": 0.5}
    Calibration.objects.create(threshold=0.5, embedder="other", space=0, corpus=[], report=report)
    page = sign_in(color_scheme=scheme, viewport={"width": width, "height": 800})
    if lang != "en":
        page.select_option(".language-switch select", lang)
    expect(page.locator("html")).to_have_attribute("lang", lang)
    records = ["profile/", "article/", f"article/{pk}/change/", f"article/{pk}/in/fa/"]
    assistant = ["inbox/", "console/", "controls/", "languagecontrols/", f"turn/{turn.pk}/change/"]
    assistant += ["inbox/left/", f"turn/{turn.pk}/conversation/"]
    assistant += ["calibration/", "weeklymail/"]
    for path in [
        "",
        "backups/",
        *(f"records/{path}" for path in records),
        *(f"assistant/{path}" for path in assistant),
    ]:
        page.goto(f"/admin/{path}")
        assert violations(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
