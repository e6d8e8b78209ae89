import json
from xml.etree import ElementTree

import feedparser
import pytest

from records.languages import languages
from records.models import Kind

ORIGIN = "https://ada.example.com"


@pytest.fixture
def article(write, owner, settings):
    settings.SITE_URL = ORIGIN
    record = {"slug": "ledgers", "date": "2024-03-20", "image": "images/a b.png"}
    text = write(
        title="Ledgers & \x0cbooks", summary="On ledgers.", body="Some *words*.", tags=["audit"], record=record
    )
    write(lang="fa", record=text.record, title="دفترها")
    return text


def alternates(page):
    return {link["hreflang"]: link["href"] for link in page.all("link", rel="alternate") if link["hreflang"]}


def test_canonical_and_hreflang_name_only_real_translations(visit, article):
    english, persian = (f"{ORIGIN}/{lang}/articles/ledgers/" for lang in ("en", "fa"))
    for lang, canonical in {"en": english, "fa": persian, "de": english}.items():
        page = visit(f"/{lang}/articles/ledgers/?utm_source=x")
        assert page.one("link", rel="canonical")["href"] == page.one("meta", property="og:url")["content"] == canonical
        assert alternates(page) == {"en": english, "fa": persian, "x-default": english}
    assert visit("/de/").one("link", rel="canonical")["href"] == f"{ORIGIN}/en/"
    for path in ("/en/search/?q=a", "/en/articles/?tag=audit"):
        assert visit(path).one("meta", name="robots")["content"] == "noindex"


def test_open_graph_and_json_ld_describe_the_page(visit, write, article):
    page = visit("/en/articles/ledgers/")
    assert page.one("meta", property="og:image")["content"] == f"{ORIGIN}/media/images/a%20b.png"
    assert page.one("meta", name="description")["content"] == "On ledgers."
    assert visit("/fa/articles/ledgers/").one("meta", property="og:locale")["content"] == "fa_IR"
    posting = json.loads(page.one("script", type="application/ld+json").text)
    assert (posting["@type"], posting["datePublished"]) == ("BlogPosting", "2024-03-20")
    assert posting["author"]["name"] == "Ada Quill"

    write(Kind.WORK, organisation="Now Ltd", record={"start": "2020"})
    write(Kind.WORK, organisation="Then Ltd", record={"start": "2010", "end": "2020"})
    person = json.loads(visit("/en/").one("script", type="application/ld+json").text)["mainEntity"]
    assert (person["jobTitle"], [place["name"] for place in person["worksFor"]]) == ("Auditor", ["Now Ltd"])


def test_the_sitemap_lists_pages_that_are_their_own_canonical(client, visit, article):
    listed = [place.text for place in ElementTree.fromstring(client.get("/sitemap.xml").content).iterfind(".//{*}loc")]
    paths = ("", "articles/", "articles/ledgers/", "contact/")
    assert sorted(listed) == sorted(f"{ORIGIN}/{lang}/{path}" for lang in ("en", "fa") for path in paths)
    assert [visit(url.removeprefix(ORIGIN)).one("link", rel="canonical")["href"] for url in listed] == listed
    assert f"Sitemap: {ORIGIN}/sitemap.xml" in client.get("/robots.txt").text


def test_the_feed_is_atom_and_newest_first(client, write, article):
    write(Kind.CASE_STUDY, title="Older", record={"date": "2018"})
    response = client.get("/en/feed.xml")
    assert response["Content-Type"].startswith("application/atom+xml")
    newer, older = ElementTree.fromstring(response.content).findall("{http://www.w3.org/2005/Atom}entry")
    assert (newer.findtext("{*}title"), older.findtext("{*}title")) == ("Ledgers & books", "Older")
    assert newer.find("{*}link").get("href") == f"{ORIGIN}/en/articles/ledgers/"
    assert "<em>words</em>" in newer.findtext("{*}content")
    assert [entry.findtext("{*}published")[:10] for entry in (newer, older)] == ["2024-03-20", "2018-01-01"]


def test_a_feed_reader_takes_every_languages_feed(client, demo, write):
    write(Kind.CASE_STUDY, title="Ended", body="See [the CV](/en/cv/).", record={"start": "2019-02", "end": "2019-06"})
    write(Kind.CASE_STUDY, title="Going on", record={"start": "2020-02", "end": "2999"})
    undated = write(Kind.CASE_STUDY, title="Undated <b>")
    for lang in languages():
        response = client.get(f"/{lang}/feed.xml")
        feed = feedparser.parse(response.content, response_headers={"content-type": response["Content-Type"]})
        assert (feed.bozo, feed.version, feed.feed.language) == (False, "atom10", lang)
        assert len({entry.id for entry in feed.entries}) == len(feed.entries) > 10
        assert all(entry.published_parsed and entry.updated_parsed and entry.title for entry in feed.entries)
        entries = {entry.title: entry for entry in feed.entries}
        [bakery] = (entry for entry in feed.entries if entry.link.endswith(f"/{lang}/case-studies/bakery-forecasting/"))
        assert bakery.published_parsed[:2] == (2026, 5)
    assert [entries[title].published_parsed[:2] for title in ("Ended", "Going on")] == [(2019, 6), (2020, 2)]
    assert entries["Undated <b>"].published_parsed[:3] == undated.updated.timetuple()[:3]
    assert 'href="http://testserver/en/cv/"' in entries["Ended"].content[0].value


@pytest.fixture
def uploads(settings, tmp_path, db):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    (settings.MEDIA_ROOT / "images").mkdir(parents=True)
    for name in ("outside.txt", "uploads/images/a b.svg", "uploads/page.html"):
        (tmp_path / name).write_text("<svg/>")


def test_uploads_cannot_run_as_pages(client, write, uploads):
    write(body="![](/media/images/a%20b.svg) [Notes](/media/page.html)")
    picture = client.get("/media/images/a%20b.svg")
    assert (picture.getvalue(), picture["Content-Type"]) == (b"<svg/>", "image/svg+xml")
    assert picture["Content-Security-Policy"].startswith("sandbox;")
    assert picture["X-Content-Type-Options"] == "nosniff"
    assert client.get("/media/page.html")["Content-Disposition"] == "attachment"
    unchanged = client.get("/media/images/a%20b.svg", headers={"If-Modified-Since": picture["Last-Modified"]})
    assert unchanged.status_code == 304
    for path in ("../outside.txt", "images", "images/none.png", "a%00b", "x" * 300, "page.html/x"):
        assert client.get(f"/media/{path}").status_code == 404


def test_a_picture_that_only_drafts_use_is_for_editors(client, admin_client, write, uploads):
    draft = write(body="![](/media/images/a%20b.svg)", draft=True)
    for path in ("images/a%20b.svg", "images/./a%20b.svg", "images//a%20b.svg"):
        assert client.get(f"/media/{path}").status_code == 404
    assert "private" in admin_client.get("/media/images/a%20b.svg")["Cache-Control"]
    draft.draft = False
    draft.save()
    assert client.get("/media/images/a%20b.svg").status_code == 200


def test_the_page_the_feed_the_excerpt_and_search_show_the_same_words(client, write):
    body = "<p hidden>Secret</p>\n\nTerns nest here.\n\n[//]: # (Secret)\n\n{::comment}Secret{:/comment}\n\nGulls too."
    write(title="Terns", body=body, record={"slug": "a"})
    write(title="Skuas", summary="Terns flee. <!-- Secret -->")
    for path in ("articles/a/", "articles/page-2/", "articles/", "feed.xml", "search/?q=terns"):
        assert "Terns" in (page := client.get(f"/en/{path}").text) and "Secret" not in page
