"""What the owner holds back, corrects or deletes is not shown by another way."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from assistant.pipeline import ask
from content.vectors.pending import embed_pending
from records import history
from records.admin.states import admin_url
from records.models import Kind, Record, Translation
from tests.admin_users import Inputs
from tests.records.admin.test_record_admin import NEW_ARTICLE, page_of, translation_of
from tests.records.transfer.sites import picture
from tests.web import shown

LATER = "2999-01-01T10:00"


def statuses():
    return set(Translation.objects.values_list("draft", "publish_at__year"))


@pytest.fixture
def scheduled(write):
    return write(title="Terns", publish_at=timezone.now() + timedelta(days=1))


def test_a_translation_follows_the_status_that_it_took(editor, scheduled):
    editor.save(translation_of(scheduled), title="پرستو")
    opened = editor.open(translation_of(scheduled, "de"))
    assert "also holds for: فارسی" in editor.save(page_of(scheduled), publish_at=LATER)
    assert statuses() == {(False, 2999)}
    editor.save(page_of(scheduled), status="draft")
    editor.save(translation_of(scheduled, "de"), opened, title="Seeschwalben")
    assert statuses() == {(True, 2999)}
    editor.save(page_of(scheduled), status="published")
    assert Translation.objects.public().count() == 3


def test_a_translation_that_was_made_a_draft_stays_one(editor, write):
    text = write(title="Terns")
    editor.save(translation_of(text), title="پرستو", status="draft")
    for status in ("draft", "published"):
        editor.save(page_of(text), status=status)
    assert Translation.objects.public().get() == text


def test_the_save_offers_to_hold_back_a_translation_with_its_own_time(editor, scheduled):
    editor.save(translation_of(scheduled), title="پرستو", publish_at="2998-01-01T10:00")
    hold = admin_url(Kind.ARTICLE, "hold", scheduled.record_id)
    assert hold not in editor.read(page_of(scheduled))
    page = editor.save(page_of(scheduled), publish_at=LATER)
    assert "Going public before the original: فارسی" in page and hold in page
    assert "Held back" in editor.save(hold) and statuses() == {(False, 2999)}
    assert "No translation is ahead" in editor.post(hold, follow=True).text


def test_a_corrected_figure_is_not_said_in_another_language(editor, client, write):
    text = write(title="Counting terns", summary="We counted 48 tern nests on the island.", record={"slug": "terns"})
    editor.save(translation_of(text), title="شمارش پرستوها", summary="ما ۴۸ لانهٔ پرستو در جزیره شمردیم.")
    editor.save(page_of(text), summary="We counted 64 tern nests on the island.")
    embed_pending()
    said = shown(ask("چند لانهٔ پرستو در جزیره شمرده شد؟", "fa").events)
    assert "64" in said and "۴۸" not in said
    page = client.get("/fa/articles/terns/").text
    assert "از این ترجمه تازه‌تر است" in page and 'href="/en/articles/terns/">خواندن' in page
    assert "متن اصلی تازه‌تر است" in client.get("/fa/articles/").text
    found = client.get("/fa/search/", {"q": "جزیره"}).text
    assert "64" in found and "۴۸" not in found
    editor.save(translation_of(text), summary="ما ۶۴ لانهٔ پرستو در جزیره شمردیم.")
    assert Translation.objects.for_assistant().count() == 2 and "تازه‌تر" not in client.get("/fa/articles/terns/").text


def test_a_picture_survives_a_form_error_and_is_public_only_with_its_page(editor, client):
    page = editor.save(NEW_ARTICLE, image=SimpleUploadedFile("nest.png", picture()))
    page = editor.save(NEW_ARTICLE, Inputs(page).values)
    editor.save(NEW_ARTICLE, Inputs(page).values, title="Terns", status="published")
    text = Translation.objects.get()
    url = text.record.image.url
    assert client.get(url).status_code == 200
    editor.save(page_of(text), body=f"<!-- ![]({url}) -->", **{"image-clear": "on"})
    assert client.get(url).status_code == 404
    editor.save(page_of(text), body=f"![]({url})")
    assert client.get(url).status_code == 200
    history.discard(Record.objects.all(), None)
    assert (client.get(url).status_code, editor.get(url).status_code) == (404, 200)


@pytest.mark.parametrize("kind", [Kind.ARTICLE, Kind.WORK, Kind.PROFILE, Kind.ANSWER])
def test_staff_see_a_draft_as_a_page(editor, client, write, kind):
    text = write(kind, title="Codename", draft=True)
    [url] = re.findall(r'href="([^"]+)">View as a page', editor.read(page_of(text)))
    response = editor.get(url)
    assert "Codename" in response.text and "Preview." in response.text and "no-store" in response["Cache-Control"]
    assert "Codename" not in client.get(url).text


@pytest.fixture
def named(editor, write):
    text = write(title="Ovens", body="We rebuilt the ovens for Marlowick.\n\nIt took a year.", record={"slug": "ovens"})
    editor.save(
        translation_of(text, "de"), title="Öfen", body="Wir bauten die Öfen für Marlowick.\n\nEs dauerte ein Jar."
    )
    return text, editor.save(page_of(text), body="We rebuilt the ovens for a client.\n\nIt took a year.")


def test_a_name_taken_out_of_the_original_is_not_said_in_a_translation(editor, client, named):
    text, saved = named
    embed_pending()
    said = shown(ask("Für wen wurden die Öfen (ovens) neu gebaut?", "de").events)
    assert "a client" in said and "Marlowick" not in said
    withdraw = admin_url(Kind.ARTICLE, "withdraw", text.record_id)
    assert "earlier words in: Deutsch" in saved and withdraw in saved and withdraw in editor.read(page_of(text))
    assert "Held back: Deutsch" in editor.save(withdraw)
    assert "Marlowick" not in client.get("/de/articles/ovens/").text
    assert "No public translation is behind" in editor.post(withdraw, follow=True).text


@pytest.mark.parametrize(
    ("change", "used"),
    [
        ({"body": "Wir bauten die Öfen für einen Kunden.\n\nEs dauerte ein Jar."}, True),
        ({"matches": "on"}, True),
        ({"body": "Wir bauten die Öfen für Marlowick.\n\nEs dauerte ein Jahr."}, False),
        ({"body": "Wir erneuerten die Öfen für Marlowick.\n\nEs dauerte ein Jar."}, False),
        ({"title": "Die Öfen"}, False),
    ],
)
def test_a_translation_is_used_again_once_it_is_updated_or_confirmed(editor, named, change, used):
    editor.save(translation_of(named[0], "de"), **change)
    assert Translation.objects.for_assistant().filter(lang="de").exists() == used


@pytest.mark.parametrize("part", ["article", "publication", "talk"])
def test_a_new_page_starts_as_a_draft(editor, part):
    editor.save(f"/admin/records/{part}/add/", title="Ebb")
    assert Translation.objects.get().draft


def test_an_unlisted_page_is_only_at_its_own_address(editor, client, write):
    text = write(title="Codename", body="Terns nest here.", record={"slug": "quiet"})
    write(title="Gulls")
    assert "unlisted" in editor.save(page_of(text), unlisted="on")
    page = client.get("/de/articles/quiet/").text
    assert "Terns nest here" in page and '<meta name="robots" content="noindex">' in page and "hreflang" not in page
    for path in (
        "/en/",
        "/en/articles/",
        "/en/articles/page-2/",
        "/en/feed.xml",
        "/sitemap.xml",
        "/en/search/?q=terns",
    ):
        assert "quiet" not in client.get(path).text
    assert text not in Translation.objects.for_assistant()


def test_a_page_is_withdrawn_when_its_time_comes(editor, client, write, monkeypatch):
    text, now = write(title="Codename", record={"slug": "offer"}), timezone.now()
    editor.save(page_of(text), expires_at=f"{timezone.localtime(now + timedelta(minutes=2)):%Y-%m-%dT%H:%M}")
    assert "Codename" in client.get("/en/articles/").text and client.get("/en/articles/offer/").status_code == 200
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(minutes=3))
    assert "Codename" not in client.get("/en/articles/").text and client.get("/en/articles/offer/").status_code == 404
    assert not Translation.objects.for_assistant() and "expired" in editor.read("/admin/records/article/")
