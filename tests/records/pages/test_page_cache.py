import gzip
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assistant.models import Controls
from records.models import Translation
from records.pages import rendered_texts, views
from records.pages.page_cache import public_page

PAGE = "/en/articles/ledgers/"
LISTS = ("/en/", "/en/articles/", "/en/feed.xml", "/sitemap.xml", "/en/search/?q=balance")


@pytest.fixture
def article(write, owner):
    return write(title="Ledgers", body="They must balance.", tags=["books"], record={"slug": "ledgers"})


def test_a_repeated_page_costs_one_query_whatever_a_link_adds_to_its_address(client, article):
    for path in (PAGE, *LISTS, "/en/cv/", "/en/questions/", "/robots.txt", "/en/icon.svg"):
        first = client.get(path)
        with CaptureQueriesContext(connection) as queries:
            again = client.get(f"{path}{'&' if '?' in path else '?'}fbclid=abc")
        assert (again.status_code, again.content, len(queries)) == (200, first.content, 1)


def test_a_retraction_and_a_due_text_hold_at_once(client, article, monkeypatch):
    def shown():
        return {client.get(PAGE).status_code == 200, *("/ledgers/" in client.get(path).text for path in LISTS)}

    assert shown() == {True}
    due = timezone.now() + timedelta(minutes=1)
    Translation.objects.filter(pk=article.pk).update(publish_at=due)  # no signal tells the cache
    assert shown() == {False}
    monkeypatch.setattr(timezone, "now", lambda: due)
    assert shown() == {True}
    assert "chat_panel" in client.get(PAGE).text
    Controls.objects.create(pk=1, enabled=False)
    assert "chat_panel" not in client.get(PAGE).text


def test_a_browser_asks_each_time_and_is_sent_only_what_changed(client, article, write):
    plain, packed = client.get(PAGE), client.get(PAGE, headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.content) == plain.content
    assert (packed["Content-Encoding"], packed["Cache-Control"]) == ("gzip", "no-cache")
    assert "Accept-Encoding" in plain["Vary"] and "Content-Security-Policy" in packed
    assert "Content-Encoding" not in client.get(PAGE, headers={"Accept-Encoding": "gzip;q=0, br"})
    held = {"If-None-Match": packed["ETag"]}
    write(title="Unseen", draft=True)
    assert client.get(PAGE, headers=held).status_code == 304
    Translation.objects.filter(pk=article.pk).update(body="They never do.")
    assert "They never do." in client.get(PAGE, headers=held).text
    assert client.post(PAGE).status_code == 405


def test_nobody_is_served_a_preview_or_a_form_of_somebody_elses(client, admin_client, article, write):
    write(lang="de", record=article.record, title="Geheim", draft=True)
    write(title="Unready", draft=True, record={"slug": "unready"})
    for _ in range(2):
        assert "Geheim" in admin_client.get("/de/articles/ledgers/?preview").text
        assert "Geheim" not in client.get("/de/articles/ledgers/?preview").text
        assert "Unready" in admin_client.get("/en/articles/unready/").text
        assert client.get("/en/articles/unready/").status_code == 404
    zipped = {"Accept-Encoding": "gzip"}
    for path in ("/en/contact/", "/admin/", f"{PAGE}?preview"):
        assert not {"Content-Encoding", "ETag"} & set(admin_client.get(path, headers=zipped).headers)
    assert client.get("/en/contact/").cookies["csrftoken"].value != admin_client.cookies["csrftoken"].value


def test_each_language_host_scheme_and_query_has_its_own_page(client, article, write):
    write(title="Otters")
    write(lang="de", record=article.record, title="Bücher")
    assert "Bücher" not in client.get(PAGE, headers={"Accept-Language": "de"}).text
    assert "Bücher" in client.get(f"{PAGE}?text=de").text
    assert "Otters" in client.get("/en/articles/").text
    assert "Otters" not in client.get("/en/articles/?tag=books").text
    assert f"https://localhost{PAGE}" in client.get(PAGE, secure=True, headers={"Host": "localhost"}).text
    assert f"http://localhost{PAGE}" in client.get(PAGE, headers={"Host": "localhost"}).text
    assert client.get(PAGE, headers={"Host": "elsewhere.example"}).status_code == 400
    assert [client.get("/", headers={"Accept-Language": lang}).url for lang in ("de", "en")] == ["/de/", "/en/"]


def test_a_view_is_told_nothing_of_who_asks(rf, db):
    @public_page("q")
    def nosy(request):
        return HttpResponse(
            repr([request.COOKIES, list(request.headers), request.GET.dict(), hasattr(request, "user")])
        )

    request = rf.get("/nosy/?q=1&token=2", headers={"Cookie": "sessionid=3", "Authorization": "4"})
    request.user = object()
    assert nosy(request).text == "[{}, ['Host'], {'q': '1'}, False]"


def test_a_crowd_makes_a_page_once(transactional_db, monkeypatch):
    together, made, render = threading.Barrier(20), [], views.render_page
    monkeypatch.setattr(views, "render_page", lambda *given: made.append(1) or render(*given))

    def visit(_):
        together.wait()
        try:
            return Client().get("/en/cv/").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as crowd:
        assert set(crowd.map(visit, range(20))) == {200}
    assert made == [1]


def test_a_text_is_rendered_once_for_all_its_pages_and_through_other_edits(client, write, monkeypatch):
    texts, render = [], rendered_texts.render
    monkeypatch.setattr(rendered_texts, "render", lambda text: texts.append(text) or render(text))
    write(title="Ledgers", body="Rendered *once*.", record={"slug": "ledgers"})
    for path in (PAGE, "/fa/articles/ledgers/", "/en/feed.xml"):
        assert "Rendered " in client.get(path).text
        write(title="Another")
    assert texts.count("Rendered *once*.") == 1


def test_pictures_follow_their_texts_and_no_request_but_the_first_reads_a_body(client, write, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    names = ("a.png", "b.png", "cover.png", "cv.pdf", "hidden.png")
    for name in names:
        (tmp_path / name).touch()
    record = {"image": "cover.png", "links": [{"url": "https://example.com/media/cv.pdf"}]}
    write(body="![](/media/b.png) ![](/media/a.png) <!-- ![](/media/hidden.png) -->", record=record)
    client.get("/media/a.png")
    with CaptureQueriesContext(connection) as queries:
        assert [client.get(f"/media/{name}").status_code for name in names[:4]] == [200] * 4
    assert len(queries) == 4 and not any("body" in query["sql"] for query in queries)
    assert client.get("/media/hidden.png").status_code == 404
    Translation.objects.update(draft=True)
    assert {client.get(f"/media/{name}").status_code for name in names} == {404}


def test_documents_share_what_they_have_in_common_until_the_next_edit(client, article, write):
    other = write(title="Otters", record={"slug": "otters"})
    assert "Otters" in client.get(PAGE).text
    with CaptureQueriesContext(connection) as queries:
        assert "Ledgers" in client.get("/en/articles/otters/").text
    assert len(queries) == 2  # the revision and the texts
    Translation.objects.filter(pk=other.pk).update(draft=True)
    assert "Otters" not in client.get(PAGE).text
    assert client.get("/en/articles/otters/").status_code == 404


def test_a_preview_neither_reads_nor_leaves_a_shared_part(client, admin_client, article, write):
    write(title="Unready", draft=True, record={"slug": "unready"})
    assert "Unready" in admin_client.get("/en/articles/unready/").text
    assert "Unready" not in client.get(PAGE).text
    assert "Unready" in admin_client.get("/en/articles/unready/").text


def test_a_document_offers_two_others_and_first_those_that_share_a_tag(client, article, write):
    for year, slug, tags in ((2020, "old-books", ["books"]), (2021, "older-news", []), (2022, "news", ["otters"])):
        write(title=slug, tags=tags, record={"slug": slug, "date": date(year, 1, 1)})
    offered = re.findall(r'href="/en/articles/([\w-]+)/"', client.get(PAGE).text)
    assert [slug for slug in dict.fromkeys(offered) if slug != "ledgers"] == ["old-books", "news"]
