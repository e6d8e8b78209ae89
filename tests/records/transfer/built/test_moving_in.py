from records.models import LiveSite, MenuItem, Translation
from records.transfer.live import import_address
from tests.records.transfer.generated.test_site_shape import titles
from tests.records.transfer.live.conftest import host  # noqa: F401
from tests.records.transfer.live.invented_pages import html, moved, sitemap
from tests.records.transfer.sites import picture, text, warned


def test_a_move_brings_files_links_and_old_addresses(host, client):  # noqa: F811
    main = """<p>See <a href="/was-flow#top">the flow</a>, <a href="../">the rest</a>, <a href="a%20b.pdf">my notes</a>
    and <a href="data.csv">the data</a>.</p><p><img src="data:," data-src="/img?id=1" alt="A gauge"></p>"""
    site = host({"/": html("Harbour", "", "/blog/"), "/was-flow": moved("/blog/flow.html")})
    site.replies |= {
        "/blog/": html("Blog", '<ul><li><a href="ebb/">Ebb</a></li></ul>'),
        "/blog/ebb/": html("Ebb", main),
        "/blog/flow.html": html("Flow"),
        "/blog/ebb/a b.pdf": b"%PDF-1.4\n%%EOF",
        "/img?id=1": (200, {"Content-Type": "image/png"}, picture()),
        "/2019/alone": html("Alone"),
        "/sitemap.xml": sitemap(f"{site.url}/2019/alone"),
    }
    import_address(site.url)
    report = import_address(site.url, move=True)
    assert not (LiveSite.objects.exists() or Translation.objects.exclude(origin="").exists())
    body = text(slug="ebb").body
    assert "[the flow](/en/articles/flow/#top), [the rest](/en/articles/)" in body
    assert report.new_images == 2 and "![A gauge](/media/" in body
    assert f"({site.url}/blog/ebb/data.csv)" in body and "data.csv" in warned(report)
    leads = {"/blog/ebb/": "/en/articles/ebb/", "/was-flow": "/en/articles/flow/", "/blog/": "/en/articles/"}
    leads["/2019/alone"] = "/en/alone/"
    assert {old: client.get(old)["Location"] for old in leads} == leads
    assert f"[my notes]({client.get('/blog/ebb/a%20b.pdf')['Location']})" in body
    assert not import_address(site.url, move=True).changed


def test_the_home_page_and_its_cv_go_to_the_front(host, client):  # noqa: F811
    home = html(
        "Harbour", "<p>I survey harbours.</p>", "shed", "cv.pdf", head='<meta name="author" content="Ada Vale">'
    )
    shed = html("Shed", '<p>Go <a href="./">home</a>, or follow <a href="index.xml">the feed</a>.</p>')
    site = host({"/ada/": home, "/ada/shed": shed, "/ada/cv.pdf": b"%PDF-1.4\n%%EOF"})
    import_address(f"{site.url}/ada/", move=True, accept=True)
    assert "I survey harbours." in client.get("/en/").text and Translation.objects.documents().count() == 1
    assert text(slug="shed").body == "Go [home](/en/), or follow [the feed](/en/feed.xml)."
    assert client.get("/ada/cv.pdf")["Location"] == text(kind="profile").record.file.url
    assert [client.get(old)["Location"] for old in ("/ada/", "/ada/shed", "/shed")] == ["/en/", *["/en/shed/"] * 2]


def test_an_embed_becomes_a_link_or_is_named_in_the_report(host):  # noqa: F811
    main = """<p>Watch these.</p><h2>Film</h2><iframe data-src="https://v.example/1" title="Dive"></iframe>
    <video><source src="https://v.example/2.mp4"></video><object data="https://v.example/3.pdf">Fallback</object>
    <lite-youtube videoid="abc"></lite-youtube><script src="https://gist.github.com/ada/5.js"></script>
    <iframe srcdoc="x" title="Chart"></iframe><map-viewer></map-viewer><site-icon></site-icon>
    <object hidden data="https://v.example/secret"></object>"""
    only = html("Reel", '<iframe src="https://v.example/reel"></iframe>')
    site = host({"/": html("Harbour", "", "/shed/", "/reel/"), "/shed/": html("Shed", main), "/reel/": only})
    said, body = warned(import_address(site.url, move=True)), text(slug="shed").body
    assert "## Film\n\n[Dive](https://v.example/1)" in body and "secret" not in body and "Fallback" not in body
    for end in ("v.example/2.mp4)", "v.example/3.pdf)", "abc)", "gist.github.com/ada/5)"):
        assert end in body
    assert "no address to link to: <iframe> Chart, <map-viewer>." in said
    assert "(https://v.example/reel)" in text(slug="reel").body


def test_blog_notes_and_reviews_stay_separate_lists(host, client):  # noqa: F811
    dated = '<meta property="article:published_time" content="2021-03-14">'
    posts = {"blog": "Ebb", "notes": "Flow", "reviews": "Moby", "sailing/2021": "Gale"}
    pages = {f"/{folder}/{title.lower()}/": html(title, head=dated) for folder, title in posts.items()}
    for folder, title in list(posts.items())[:3]:
        pages[f"/{folder}/"] = html(folder, f'<ul><li><a href="{title.lower()}/">{title}</a></li></ul>')
    site = host({"/": html("Harbour", "", *pages), **pages})
    import_address(site.url, move=True)
    lists = {
        "/blog/": ("articles", ["Ebb", "Gale"]),
        "/notes/": ("notes", ["Flow"]),
        "/reviews/": ("reviews", ["Moby"]),
    }
    for old, (new, wanted) in lists.items():
        assert client.get(old)["Location"] == f"/en/{new}/" and sorted(titles(client, f"/en/{new}/")) == wanted
    assert [item.labels["en"] for item in MenuItem.objects.all()] == ["Blog", "Notes", "Reviews"]
    assert not import_address(site.url, move=True).changed
