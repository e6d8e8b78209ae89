import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records import history
from records.models import LiveSite, Record
from records.revision import revision
from records.tasks import refresh_site
from records.transfer.live import import_address
from records.transfer.live.copies import forget_replies
from records.transfer.live.refreshing import refresh_soon
from tests.admin_users import editor, owner  # noqa: F401
from tests.records.transfer.live.invented_pages import PATHS, SITE, html, moved, origins, sitemap
from tests.records.transfer.sites import edit, page, text

PAGE = "/admin/records/refresh/"


@pytest.fixture
def site(host):
    import_address((site := host(SITE)).url)
    site.log.clear()
    return site


def writes(queries):
    return [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def refresh():
    """Returns why it failed."""
    refresh_soon()
    refresh_site()
    return LiveSite.objects.get().problem


@pytest.mark.parametrize("validators", [True, False])
def test_unchanged_pages_write_nothing(site, validators):
    site.validators, before = validators, revision()
    refresh_site()
    assert not site.log
    with CaptureQueriesContext(connection) as queries:
        assert not refresh()
    assert all("records_livesite" in sql for sql in writes(queries)) and revision() == before
    assert sorted(site.asked(304 if validators else 200)) == PATHS


def test_gone_is_removed_and_down_is_kept_and_a_failure_is_told(site, settings, mailoutbox, owner):  # noqa: F811
    settings.EMAIL_URL, settings.OWNER_EMAIL = "smtp://unused", "ada@example.org"
    site.replies |= {"/boat/": 410, "/net/": 503, "/shed/": html("Shed", "<p>It is red now.</p>")}
    assert not refresh() and "/net/" in owner.read(PAGE) and not mailoutbox
    assert origins(site) == ["/", "/net/", "/shed/", "/tide/"] and text(slug="shed").body == "It is red now."
    before, working = revision(), site.replies
    for site.replies, site.otherwise in [
        ({}, 404),
        ({"/": SITE["/"]}, 404),
        ({"/": SITE["/"], "/robots.txt": 404}, 503),
    ]:
        assert refresh() and revision() == before
    assert len(mailoutbox) == 1 and "404" in mailoutbox[0].body and "last refresh of" in owner.read("/admin/")
    site.replies, site.otherwise = working, 404
    assert not refresh() and revision() == before and "last refresh of" not in owner.read("/admin/")


def test_without_its_copies_as_after_a_restore_an_unread_page_is_still_not_removed(site):
    forget_replies()
    site.replies["/net/"] = 503
    assert "/net/" in refresh() and origins(site) == PATHS
    site.replies["/net/"] = SITE["/net/"]
    assert not refresh()


def test_a_site_that_now_leads_elsewhere_is_not_followed(site, host):
    site.replies["/"] = moved(host({"/": html("For sale")}).url)
    assert "now leads to" in refresh() and origins(site) == PATHS


def test_a_page_that_nothing_leads_to_goes_only_if_a_sitemap_says_so(site):
    site.replies["/"] = html("Harbour", "", *PATHS[:-1])
    assert not refresh() and origins(site) == PATHS
    site.replies["/sitemap.xml"] = sitemap(f"{site.url}/")
    assert not refresh() and origins(site) == PATHS[:-1]


def test_what_was_held_back_deleted_or_written_here_stays_so(site):
    edit(text(slug="boat"), draft=True)
    edit(text(slug="shed"), draft=True)
    history.discard(Record.objects.filter(slug="net"), None)
    own = Record.objects.create(kind="page", slug="oar").translations.create(lang="en", title="Mine", body="My words.")
    rivals = {f"/a/{name}/": html(f"Another {name}") for name in ("boat", "net", "oar")}
    site.replies |= rivals | {"/tide/": html("Tide", "", *rivals), "/shed/": 404}
    assert not refresh()
    site.replies |= {"/shed/": SITE["/shed/"], "/boat/": moved("/ship/"), "/ship/": SITE["/boat/"]}
    assert not refresh()
    drafts = {one.origin.removeprefix(site.url) for one in type(own).objects.filter(draft=True)}
    assert drafts == {"/ship/", "/shed/"} and origins(site) == ["", "/", *rivals, "/shed/", "/ship/", "/tide/"]
    assert text(slug="oar").body == "My words."


def test_a_refresh_does_not_undo_a_move_from_the_sources(site, load):
    load({"pages/boat.md": page("title: Boat", "It lives here now.")})
    assert "replaced" in refresh() and text(slug="boat").body == "It lives here now."


def test_the_owner_refreshes_and_stops(site, owner, editor):  # noqa: F811
    assert editor.post(PAGE, {"stop": "1"}).status_code == 403 and site.url in owner.read(PAGE)
    assert "as soon as" in owner.post(PAGE, {"now": "1"}, follow=True).text
    site.replies["/boat/"] = 404
    refresh_site()
    refresh_site()
    assert site.asked().count("/") == 1 and "/boat/" not in origins(site)
    assert "No site is being" in owner.post(PAGE, {"stop": "1"}, follow=True).text and len(origins(site)) == 4


@pytest.mark.parametrize("accept", [False, True])
def test_a_cv_page_is_read_once_and_not_offered_again(host, accept):
    job = "<h2>Experience</h2><h3>Surveyor, Tidewell Ltd</h3><p>March 2019 – June 2022</p><p>I charted the bay.</p>"
    site = host({"/": html("Ada Vale", "", "/cv/"), "/cv/": html("CV", job)})
    report = import_address(site.url, accept=accept)
    assert site.asked().count("/cv/") == 1 and Record.objects.filter(kind="work").count() == accept
    assert accept or any("Surveyor" in name for name in report.suggestions)
    with CaptureQueriesContext(connection) as queries:
        assert not refresh()
    assert all("records_livesite" in sql for sql in writes(queries))
