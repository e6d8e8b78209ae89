import gzip
import io
import random
import time
from html import escape

import pytest
from django.core.management import CommandError, call_command

from records.models import LiveSite, Record, Translation
from records.transfer import ImportFailed, import_site
from records.transfer.live import address_import, crawling, fetching, import_address, is_address
from records.transfer.live.sitemaps import read_sitemap
from records.transfer.live.web_addresses import Scope, normalised, typed_address
from tests.records.transfer.live.invented_pages import PATHS, SITE, html, moved, origins, sitemap
from tests.records.transfer.sites import text, warned

PDF = b"%PDF-1.4\n%%EOF"


def test_pages_come_by_sitemaps_and_links_and_keep_their_addresses(host):
    other = host({"/": html("Elsewhere")})
    links = ["boat", "?p=7&utm_source=x", "?p=8", "old", "index.html", "گل/", "/outside/", other.url, "away", "a.png"]
    site = host({"/ada": moved("/ada/"), "/ada/old": moved("new.php"), "/ada/away": moved(other.url)})
    site.replies |= {"/ada/": (home := html("Harbour", "", *links)), "/ada/index.html": home}
    names = {"boat": "Boat", "?p=7": "Net", "?p=8": "Oar", "گل/": "Rose", "alone.html": "Alone"}
    site.replies |= {f"/ada/{path}": html(title) for path, title in names.items()}
    site.replies |= {
        "/ada/new.php": (200, {"Content-Type": "text/html; charset=koi8-r"}, html("Сеть").encode("koi8-r")),
        "/robots.txt": f"Sitemap: {site.url}/maps.xml",
        "/maps.xml": sitemap(f"{site.url}/pages.xml.gz", other.url, kind="sitemap"),
        "/pages.xml.gz": gzip.compress(sitemap(f"{site.url}/ada/alone.html", f"{site.url}/adam/").encode()),
    }
    steps = set()
    import_address(site.url.removeprefix("http://") + "/ada", progress=lambda step, done, total: steps.add(step))
    assert origins(site) == [
        f"/ada/{p}" for p in ("", "%DA%AF%D9%84/", "?p=7", "?p=8", "alone.html", "boat", "new.php")
    ]
    assert text(slug="net").address("") == f"{site.url}/ada/?p=7" and text(slug="new").title == "Сеть"
    assert not other.log and not {"/outside/", "/adam/", "/ada/a.png"} & set(site.asked())
    assert steps == {"fetching", "reading", "saving"} and len(site.asked()) == len(set(site.asked()))
    assert all(headers["User-Agent"].startswith("Vouchfolio") for _path, _status, headers in site.log)


def test_a_first_redirect_to_another_origin_is_followed(host):
    new = host({"/~ada/": html("Harbour", "", "boat", "/~bo/"), "/~ada/boat": html("Boat"), "/~bo/": html("Bo")})
    import_address(host({}, otherwise=moved(f"{new.url}/~ada/")).url)
    assert origins(new) == ["/~ada/", "/~ada/boat"]


def test_what_is_hidden_stays_out(host):
    styles = '<link rel="stylesheet" href="/a.css?v=1"><link rel="stylesheet" media="print" href="/print.css">'
    main = '<p class="screen">The harbour is open.</p><p class="off">Hiddenword</p>'
    site = host(SITE | {"/": html("Harbour", main, *PATHS, "/unstyled", head=styles)})
    site.replies |= {
        "/a.css?v=1": '@import "b.css";',
        "/b.css": b"/* \xe9 */ .off { display: none }",
        "/print.css": ".screen { display: none }",
        "/robots.txt": b"# caf\xe9\nUser-agent: *\nDisallow: /boat",
        "/net/": (200, {"X-Robots-Tag": "googlebot: noindex"}, html("Net")),
        "/shed/": html("Shed", head='<meta name="robots" content="none">'),
        "/tide/": (200, {"X-Robots-Tag": "otherbot: noindex"}, html("Tide")),
        "/unstyled": html("Unstyled", head='<link rel="stylesheet" href="/down.css">'),
        "/down.css": 503,
    }
    report = import_address(site.url)
    assert origins(site) == ["/", "/tide/"] and text(slug="home").body == "The harbour is open."
    assert "/boat/" not in site.asked() and all(name in warned(report) for name in ("boat", "net", "unstyled"))


def test_a_linked_cv_is_among_the_files(host, monkeypatch):
    main = (
        '<p><a href="/get?id=1">My CV</a>, <a href="/files/Lebenslauf.pdf">here</a>, <a href="/a.pdf">a paper</a></p>'
    )
    site = host({"/": html("Harbour", main), "/robots.txt": "#", "/files/Lebenslauf.pdf": PDF, "/a.pdf": PDF})
    site.replies["/get?id=1"] = 200, {"Content-Type": "application/pdf"}, PDF
    given = []
    monkeypatch.setattr(address_import, "import_site", lambda f, **rest: given.append(f) or import_site(f, **rest))
    import_address(site.url)
    assert set(given[0].openers) == {"index.html", "robots.txt", "get.pdf", "files/Lebenslauf.pdf"}
    assert given[0].read(given[0].file_at(f"{site.url}/get?id=1"), 100) == PDF


@pytest.mark.parametrize("robots", [410, 403, "User-agent: *\nDisallow: /\n\nUser-agent: Vouchfolio\nAllow: /"])
def test_robots_that_allow_everything(host, robots):
    import_address((site := host(SITE | {"/robots.txt": robots})).url)
    assert origins(site) == PATHS


@pytest.mark.parametrize(("robots", "message"), [(503, "status 503"), ("User-agent: *\nDisallow: /", "forbids")])
def test_robots_that_allow_nothing(host, robots, message):
    with pytest.raises(ImportFailed, match=message):
        import_address((site := host(SITE | {"/robots.txt": robots})).url)
    assert site.asked() == ["/robots.txt"]


def test_it_waits_as_it_is_asked_to(host, monkeypatch):
    waits, replies = [], iter([(429, {"Retry-After": "30"}, ""), html("Boat")])
    monkeypatch.setattr(fetching, "sleep", waits.append)
    site = host(SITE | {"/robots.txt": "User-agent: *\nCrawl-delay: 10", "/boat/": lambda request: next(replies)})
    import_address(site.url)
    assert origins(site) == PATHS and len(waits) == len(site.log)
    assert all(wait > 0 for wait in waits[1:]) and max(waits) > 10


def lost(request):
    return html("Oops", f"<p>We have nothing at {request.path}, sorry.</p>", "more/", "other/")


@pytest.mark.parametrize("otherwise", [lost, moved("/oops/"), moved("/"), html("Harbour", "", "deep/", *PATHS)])
def test_a_site_that_answers_for_any_address(host, otherwise):
    site = host(SITE | {"/": html("Harbour", "", "deep/", *PATHS), "/oops/": lost}, otherwise=otherwise)
    import_address(site.url)
    assert origins(site) == PATHS and len(site.log) < 20
    del site.replies["/boat/"]
    assert import_address(site.url).removed == ["pages/boat"]


def test_endless_links_end(host, monkeypatch):
    monkeypatch.setattr(crawling, "MOST_QUERIES", 3)
    site = host(
        {
            "/": html("Harbour", "", "a/", "/?day=1"),
            **{"/" + "a/" * n: html(f"Deep {n}", "", "a/") for n in range(1, 9)},
        }
    )
    site.replies |= {f"/?day={n}": html(f"Day {n}", "", f"?day={n + 1}") for n in range(1, 9)}
    assert "limit of 3 pages" in warned(import_address(site.url)) and len(origins(site)) == 7


def test_a_limit_is_reported_and_removes_nothing(host, monkeypatch):
    monkeypatch.setattr(crawling, "MOST_PAGES", 3)
    site = host(SITE)
    assert "limit of 3 pages" in warned(import_address(site.url)) and origins(site) == PATHS[:3]
    site.replies["/"] = html("Harbour", "", *reversed(PATHS))
    assert not import_address(site.url).changed
    monkeypatch.setattr(fetching, "MOST_MEGABYTES", 1e-5)
    report = import_address(site.url)
    assert "MB was reached" in warned(report) and not report.changed
    monkeypatch.setattr(fetching, "MOST_MEGABYTES", 1)
    site.replies["/robots.txt"] = "User-agent: *\nCrawl-delay: 9999"
    with pytest.raises(ImportFailed, match="limit of 15 minutes"):
        import_address(site.url)


def test_a_reply_that_is_too_large_or_never_ends_is_given_up(host, monkeypatch):
    def drip(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
        while True:
            request.wfile.write(b"x")
            time.sleep(0.05)

    def then_hurry(request):
        monkeypatch.setattr(fetching, "REPLY_SECONDS", 0.2)
        return html("Shed")

    monkeypatch.setattr(fetching, "LONGEST_PAUSE", 0)
    bomb = 200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 11 * 2**20)
    site = host(SITE | {"/boat/": bomb, "/shed/": then_hurry, "/tide/": drip})
    warnings = warned(import_address(site.url))
    assert origins(site) == ["/", "/net/", "/shed/"] and "limit of 10 MB" in warnings and "took over" in warnings


def test_a_site_that_needs_javascript(host):
    shell = '<title>Ada</title><noscript>Enable it.</noscript><div id="root"></div><script src="/a.js"></script>'
    with pytest.raises(ImportFailed, match=r"without JavaScript.*import its sources or your CV"):
        import_address(host({}, otherwise=shell).url)
    assert "JavaScript: Left out: /net/" in warned(import_address(host(SITE | {"/net/": shell}).url))


def test_an_import_takes_what_its_dry_run_read(host):
    site = host(SITE, validators=False)
    assert len(import_address(site.url, dry_run=True).added) == 5
    assert not (Record.objects.exists() or LiveSite.objects.exists())
    site.log.clear()
    import_address(site.url, withheld=["page/boat"])
    assert site.asked() == ["/robots.txt"] and text(slug="boat").draft and origins(site) == PATHS


def test_the_command(host):
    site = host(SITE)
    call_command("import_site", site.url, "--dry-run", stdout=io.StringIO())
    site.replies["/net/"] = 410
    call_command("import_site", site.url.removeprefix("http://"), stdout=(out := io.StringIO()), stderr=io.StringIO())
    assert "4 added" in out.getvalue() and "each day" in out.getvalue()
    call_command("import_site", site.url, "--move", stdout=io.StringIO(), stderr=io.StringIO())
    assert not (LiveSite.objects.exists() or Translation.objects.exclude(origin="").exists())
    with pytest.raises(CommandError, match="goes with an address"):
        call_command("import_site", "resume.json", "--move")


@pytest.mark.parametrize("address", ["ftp://a.example", "https://", "https://a:secret@a.example/", "a b", "http://[1"])
def test_what_is_no_web_address(address):
    with pytest.raises(ImportFailed, match="not a web address") as failure:
        import_address(address)
    assert "secret" not in str(failure.value)


def test_an_address_needs_no_scheme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ada.github.io").mkdir()
    assert not any(
        map(is_address, ["ada.github.io", "ada.github.io/x", "cv.md", "site.zip", "public", "./a.org", "v1.2"])
    )
    assert all(map(is_address, ["example.org", "www.example.org/~ada/cv.pdf", "localhost:4000", "bücher.example"]))
    assert typed_address(" Bücher.example ") == "https://xn--bcher-kva.example/"
    scope = Scope.of("http://example.org/", "https://www.example.org/en/")
    assert scope.own("http://example.org/a#b") == "https://www.example.org/a" and not scope.own(
        "https://b.example.org/"
    )
    assert not Scope("https://example.org", "/ada/").holds("https://example.org/ada/%2e%2e/bo/")


def test_any_sitemap_and_any_link_can_be_read():
    chance, pieces = random.Random(1), ["a", "/", "&copy=", "?", "é", "%", ":", "[", "@", "#", "<", "..", "\0", " x"]
    for _ in range(300):
        links = ["https://" + "".join(chance.choices(pieces, k=5)) for _ in range(3)]
        assert all(normalised(address) == address for address in map(normalised, links))
        data = f"<!-- <loc>no</loc> -->{sitemap(*map(escape, links))}".encode(chance.choice(["utf-8-sig", "utf-16"]))
        data = chance.choice([bytes, gzip.compress])(data)
        assert read_sitemap(data).addresses == links
        assert len(read_sitemap(data[: chance.randrange(len(data))]).addresses) <= 4
