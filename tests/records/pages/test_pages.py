import gzip
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assistant.models import Controls
from config import folders
from records.languages import language, languages
from records.models import CV_KINDS, FOLDERS, Kind, PrivateDetails, Record
from records.pages import page_cache
from records.pages.views import PAGE_SIZE

SECTIONS = ["", "cv/", "case-studies/", "articles/", "services/", "search/?q=data", "contact/", "lab/"]
# The lab page reads the database from other threads, which cannot see a test's transaction.
committed = pytest.mark.django_db(transaction=True)


@committed
def test_every_page_opens_in_every_language(demo, visit):
    for lang in languages():
        for path in [*SECTIONS, "case-studies/bakery-forecasting/"]:
            page = visit(f"/{lang}/{path}", headers={"Accept-Language": "ru"})
            assert (page.one("html")["lang"], page.one("html")["dir"]) == (lang, language(lang).direction)
            assert page.one("h1").text
            assert language(lang).phrase("site", "demo") in page.one("p", class_="demo-banner").text
            assert "7700 900461" not in page.html
            assert "Quillfeather" not in page.html


@committed
def test_a_site_with_no_records_still_has_pages(visit, client):
    for path in SECTIONS:
        assert visit(f"/en/{path}").one("a", class_="brand").text == "Portfolio"
    assert "Nothing has been published" in visit("/en/").main
    assert [client.get(path).status_code for path in ("/sitemap.xml", "/en/feed.xml", "/en/icon.svg")] == [200] * 3


@pytest.mark.parametrize(
    ("accepted", "chosen"),
    [("fa-IR,en;q=0.8", "fa"), ("de,en;q=0.5", "en"), ("zh-TW", "zh"), ("ja", "fa"), ("en;q=0", "fa"), (";;", "fa")],
)
def test_the_root_prefers_a_language_that_the_site_is_written_in(client, write, accepted, chosen):
    write(lang="en", record=write(Kind.PROFILE, "fa", title="آدا").record, title="Ada")
    response = client.get("/", headers={"Accept-Language": accepted})
    assert (response.status_code, response.url) == (302, f"/{chosen}/")
    assert "Accept-Language" in response["Vary"]


def test_an_untranslated_page_falls_back_and_says_so(visit, write):
    text = write(title="Ledgers", body="Plain words.", record={"slug": "ledgers"})
    page = visit("/fa/articles/ledgers/")
    assert "به زبان انگلیسی" in page.one("p", class_="stand-in").text
    assert (page.one("div", class_="prose")["lang"], page.one("div", class_="prose")["dir"]) == ("en", "ltr")
    assert all(page.all("a", href=f"/{lang}/articles/ledgers/") for lang in languages())

    write(lang="fa", record=text.record, title="دفترها")
    assert visit("/fa/articles/ledgers/").one("h1").text == "دفترها"
    cited = visit("/fa/articles/ledgers/?text=en")
    assert (cited.one("html")["lang"], cited.one("h1").text, cited.all("p", class_="stand-in")) == ("fa", "Ledgers", [])


def test_drafts_future_texts_and_private_fields_show_nowhere(client, write, owner):
    live = write(title="Live", body="Ordinary words.", record={"slug": "live"}, extra={"note": "Kestrel"})
    write(lang="fa", record=live.record, title="Kestrel", body="Kestrel", tags=["Kestrel"], draft=True)
    write(title="Kestrel", tags=["Kestrel"], record={"slug": "kestrel", "date": "2999-01-01"})
    write(Kind.SERVICE, title="Kestrel", publish_at=timezone.now() + timedelta(hours=1))
    write(Kind.WORK, title="Kestrel", draft=True)
    PrivateDetails.objects.create(record=owner.record, address="Kestrel Lane")
    pages = ["", "cv/", "articles/", "services/", "articles/live/", "articles/live/?text=fa", "feed.xml"]
    for path in ["/sitemap.xml", *(f"/{lang}/{page}" for lang in ("en", "fa") for page in pages)]:
        response = client.get(path)
        assert response.status_code == 200
        assert b"kestrel" not in response.content.lower(), path
    assert b"/fa/" not in client.get("/sitemap.xml").content
    assert b'hreflang="fa"' not in client.get("/en/articles/live/").content
    assert b'class="row"' not in client.get("/fa/search/?q=Kestrel").content
    assert [client.get(f"/en/articles/{rest}").status_code for rest in ("kestrel/", "?tag=Kestrel")] == [404, 404]


def test_the_cv_shows_every_kind_and_invents_no_month(visit, write, owner):
    texts = [write(kind, title=f"Title of {kind}") for kind in CV_KINDS]
    over = write(Kind.WORK, title="Later", record={"start": "2020-05", "end": "2021"})
    ongoing = write(Kind.WORK, title="Earlier", highlights=["Found a gap."], record={"start": "2018"})
    page = visit("/en/cv/")
    assert all(text.title in page.one("li", id=text.record.anchor).text for text in texts)
    assert "Ada Quill" in page.one("div", id=owner.record.anchor).text
    assert "Earlier Found a gap. 2018 – present Later May 2020 – 2021" in page.main
    assert ["current" in page.one("li", id=text.record.anchor)["class"] for text in (ongoing, over)] == [True, False]


def test_the_owners_text_stays_text(visit, write):
    markup = '</script><img src=x onerror="a">'
    links = [{"network": "Bad", "url": "javascript:a"}, {"network": "Good", "url": "https://example.org/a"}, {}]
    write(Kind.PROFILE, title=markup, summary=markup, location=markup, record={"links": links})
    write(Kind.WORK, title=markup, highlights=[markup], record={"url": "javascript:a"})
    write(title=markup, summary=markup, tags=[markup], record={"slug": "a"})
    for path in ("", "cv/", "articles/", "articles/a/"):
        page = visit(f"/en/{path}")
        assert markup in page.main
        assert not page.all("img")
        assert "javascript:" not in page.html
    assert visit("/en/").one("a", href="https://example.org/a").text == "Good"


def test_lists_are_paged_and_filtered_by_tag(visit, write):
    for number in range(PAGE_SIZE + 2):
        write(title=f"Note {number}", tags=["R&D"] if number else ["C#"], record={"date": str(1990 + number)})
    first = visit("/en/articles/?tag=R%26D")
    assert len(first.all("li", class_="row")) == PAGE_SIZE
    assert first.all("h2", class_="title")[0].text == f"Note {PAGE_SIZE + 1}"
    assert visit("/en/articles/" + first.one("a", rel="next")["href"]).one("h2", class_="title").text == "Note 1"
    assert visit("/en/articles/" + first.one("a", href="?tag=C%23")["href"]).one("h2", class_="title").text == "Note 0"
    assert visit("/en/articles/?page=2").one("link", rel="canonical")["href"].endswith("/en/articles/?page=2")
    for query in ("page=3", "page=x", "page=-1", "tag=none", "tag=%00x"):
        visit(f"/en/articles/?{query}", status=404)


def test_a_text_with_no_summary_is_introduced_by_its_opening(visit, write):
    write(title="Note", body="<!-- to do -->\n\n## Start\n\nThe **first** words.\n\nThe rest.")
    assert visit("/en/articles/").one("p", class_="teaser").text == "The first words."


def test_a_former_address_redirects_while_its_page_is_public(client, write):
    text = write(title="Note", record={"slug": "old"})
    text.record.slug = "تازه"
    text.record.save()
    response = client.get("/de/articles/old/", follow=True)
    assert response.redirect_chain == [("/de/articles/%D8%AA%D8%A7%D8%B2%D9%87/", 301)]
    assert response.status_code == 200
    text.draft = True
    text.save()
    assert client.get("/de/articles/old/").status_code == 404


def test_demo_records_under_a_real_name_are_marked(visit, write, owner):
    write(title="Invented", record={"demo": True, "slug": "invented"})
    write(Kind.WORK, title="Invented", record={"demo": True})
    for path in ("", "cv/", "articles/", "articles/invented/"):
        assert "Fictional demo" in visit(f"/en/{path}").main


def test_pages_use_a_fixed_number_of_queries(client, write, owner):
    paths = ["/sitemap.xml", "/fa/feed.xml", "/fa/articles/first/", *(f"/fa/{path}" for path in SECTIONS[:-1])]
    write(title="Data", record={"slug": "first"})

    def add(count):
        for kind in [*FOLDERS, Kind.WORK, Kind.SKILL] * count:
            write(kind, title="Data", body="Data words.", tags=["data"])

    def queries(path):
        client.get(path)  # what is cached for each revision is read once
        page_cache._pages.clear()  # but not the page itself
        with CaptureQueriesContext(connection) as made:
            assert client.get(path).status_code == 200
        return len(made)

    add(1)
    few = {path: queries(path) for path in paths}
    add(8)
    assert {path: queries(path) for path in paths} == few
    assert max(few.values()) <= 8


def test_error_pages_speak_the_readers_language(visit, owner):
    assert visit("/fa/nothing/", status=404).one("h1").text == language("fa").phrase("site", "missing")
    assert visit("/xx/cv/", status=404, headers={"Accept-Language": "de"}).one("html")["lang"] == "de"
    assert visit("/en/articles/%00/", status=404).one("form", role="search")["action"] == "/en/search/"


def test_the_page_for_a_fault_needs_no_database(db):
    with connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {Record._meta.db_table} RENAME TO gone")
    response = Client(raise_request_exception=False).get("/fa/cv/")
    assert response.status_code == 500
    assert language("fa").phrase("site", "broken") in response.content.decode()


@pytest.mark.parametrize(
    ("setting", "address", "said"),
    [
        (None, "https://models.example.com/v1", "Nobody else receives them."),
        ("CHAT_MODEL", "https://key@models.example.com/v1", "service at models.example.com."),
        ("EMBEDDING_MODEL", "https://models.example.com/v1", "service at models.example.com."),
        ("CHAT_MODEL", "http://localhost:11434/v1", "on this site’s own server."),
    ],
)
def test_the_chat_says_what_it_is_what_is_kept_and_who_receives_it(visit, settings, setting, address, said):
    settings.OPENAI_BASE_URL, settings.CONVERSATION_DAYS = address, 30
    if setting:
        setattr(settings, setting, "some-model")
    panel = visit("/en/cv/").one("dialog").text
    assert all(words in panel for words in ("Automated assistant", "kept for 30 days", said))


def test_a_switched_off_assistant_leaves_no_trace(visit, owner):
    Controls.objects.create(id=1, enabled=False)
    page = visit("/en/")
    assert not page.all("dialog")
    assert "Ask this site" not in page.html
    assert "/lab/" not in page.html


def test_the_scripts_stay_under_15_kilobytes():
    scripts = [path for name in ("site", "chat") for path in (folders.PROJECT / "static" / name).glob("*.js")]
    assert 0 < sum(len(gzip.compress(path.read_bytes())) for path in scripts) < 15_000


def test_the_tags_of_another_translation_lead_to_the_readers_list(visit, write):
    english = write(title="Bread", tags=["baking"], record={"slug": "bread"})
    write(lang="fa", record=english.record, title="نان", tags=["پخت"])
    write(lang="de", record=english.record, title="Brot", tags=["geheim"], draft=True)
    [tag] = (link for link in visit("/fa/articles/bread/?text=en").all("a") if link.text == "baking")
    assert "نان" in visit(tag["href"]).main
    visit("/fa/articles/?tag=geheim", status=404)
