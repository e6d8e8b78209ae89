import json

import pytest
from django.test import Client

from assistant.answering.candidates import on_page
from assistant.answering.catalogue import catalogue
from assistant.turn.site_state import site_state
from assistant.turn.text_fragments import with_fragment
from content.models import Chunk
from records.models import Record, Translation, UploadToken
from records.transfer import ImportFailed, export_site, import_site
from tests.admin_users import owner  # noqa: F401
from tests.records.transfer.generated.invented_sites import BIBTEX, PROSE
from tests.records.transfer.sites import RESUME, text, warned, zipped

AT = "https://omar.example/site"
PERSON = {"@type": "Person", "name": "Omar Vell", "jobTitle": "Surveyor", "sameAs": ["https://github.com/ovell"]}


def html(title, main, head="", lang="en"):
    return f"""<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>{title} | Harbour</title>{head}
<header><a href="/site/">Harbour</a></header><nav><a href="/site/posts/">Menuword</a></nav>
<main><h1>{title}</h1>{main}<div class="box"><p>Subscribe to Everyword.</p></div></main><footer>Footword</footer>"""


def post(name, main, **options):
    dated = '<meta property="article:published_time" content="2021-03-14T10:00:00Z">'
    return html(name, main, **options | {"head": dated + options.get("head", "")})


BOTH = "".join(
    f'<link rel="alternate" hreflang="{lang}" href="{AT}/{path}">'
    for lang, path in [("en", "posts/ebb/"), ("de", "de/posts/ebbe/")]
)
TEASERS = "".join(
    f'<article><h2><a href="/site/posts/{name.lower()}/">{name}</a></h2><p>Teaserword</p></article>'
    for name in ("Ebb", "Flow")
)
SITE = {
    "index.html": html(
        "Welcome",
        f"<p>{PROSE} {PROSE}</p><h2>Recent</h2>{TEASERS}",
        f'<script type="application/ld+json">{json.dumps(PERSON)}</script>',
    ),
    "posts/index.html": html("Posts", TEASERS),
    "posts/ebb/index.html": post(
        "Ebb",
        """<p>See <a href="../flow/">Flow</a>, where 2*3*4 &lt;b&gt; holds.</p>
        <aside data-pagefind-ignore>Ignoreword</aside>
        <h2 id="the-gauge">The gauge<a class="anchor" href="#the-gauge">#</a></h2><ul><li>It reads 4 m.</li></ul>
        <table><tr><th>Day</th><th>Depth</th></tr><tr><td>Monday</td><td>4</td></tr></table>""",
        head=BOTH,
    ),
    "de/posts/ebbe/index.html": post("Ebbe", "<p>Das Wasser geht.</p>", head=BOTH, lang="de-DE"),
    "posts/flow/index.html": post("Flow", "<p>The water comes back.</p>"),
    "shed.html": html("Shed", "<p>It has a green door.</p>"),
    "tags/sea/index.html": html("Sea", "<p>Tagword</p>"),
    "secret.html": html("Secret", "<p>Secretword</p>", '<meta name="robots" content="noindex, follow">'),
    "old.html": '<meta http-equiv="refresh" content="0; url=/site/">Moved',
    "404.html": html("Lost", "<p>Lostword</p>"),
}


def origins():
    return sorted(
        origin.removeprefix(AT) for origin in Translation.objects.documents().values_list("origin", flat=True)
    )


def test_only_content_arrives(load):
    report = load(SITE, published_at=AT)
    assert origins() == ["/", "/de/posts/ebbe/", "/posts/ebb/", "/posts/flow/", "/shed.html"]
    indexed = " ".join(Chunk.objects.values_list("embedded_text", flat=True))
    assert "word" not in indexed and "Recent" not in indexed and "green door" in indexed
    ebb = text(slug="ebb")
    assert (ebb.title, ebb.record.date, text("de").record) == ("Ebb", "2021-03-14", ebb.record)
    assert ebb.body == (
        f"See [Flow]({AT}/posts/flow/), where 2\\*3\\*4 \\<b> holds.\n\n## The gauge\n\n- It reads 4 m.\n\n"
        "| Day | Depth |\n| --- | --- |\n| Monday | 4 |"
    )
    assert ebb.address("The gauge") == f"{AT}/posts/ebb/#the-gauge"
    profile = text(kind="profile")
    assert (profile.title, profile.subtitle, profile.record.links[0]["network"]) == ("Omar Vell", "Surveyor", "GitHub")
    assert all(file in warned(report) for file in ("secret.html", "posts/index.html", "404.html"))


def test_a_site_that_marks_its_content_for_pagefind_is_read_by_that(load):
    load(
        {
            "a.html": html("A", "<p>Out</p><div data-pagefind-body><p>In here.</p></div>"),
            "b.html": html("B", "<p>Out</p>"),
        },
        published_at=AT,
    )
    assert text().body == "In here."


def test_a_resume_and_bibtex_beside_it_feed_the_records(load):
    load(SITE | {"resume.json": RESUME, "papers.bib": BIBTEX}, published_at=AT)
    assert (
        Record.objects.filter(kind="work").count() == 2 and text(kind="publication").organisation == "Journal of Tides"
    )
    assert text(kind="profile").subtitle == "Surveyor"


def test_no_second_copy_is_shown_to_search_engines(load, client):
    load(SITE, published_at=AT)
    assert client.get("/en/articles/ebb/")["Location"] == f"{AT}/posts/ebb/"
    for path in ("/en/", "/en/articles/", "/en/cv/"):
        assert '<meta name="robots" content="noindex">' in client.get(path).text
    assert "<loc>" not in client.get("/sitemap.xml").text and "<entry" not in client.get("/en/feed.xml").text


def test_again_it_embeds_what_changed_and_retracts_what_is_gone(load):
    load(SITE, published_at=AT)
    assert not load(SITE, published_at=AT).changed
    before = set(Chunk.objects.values_list("pk", flat=True))
    later = {name: page.replace("green door", "red door") for name, page in SITE.items() if "ebbe" not in name}
    report = load(
        later | {"posts/flow/index.html": SITE["secret.html"], "posts/index.html": SITE["secret.html"]}, published_at=AT
    )
    assert origins() == ["/", "/posts/ebb/", "/shed.html"] and "articles/flow" in report.removed
    assert all("red door" in chunk.text or "Teaser" in chunk.text for chunk in Chunk.objects.exclude(pk__in=before))


def test_a_build_that_lost_most_pages_needs_prune(load):
    load(SITE, published_at=AT)
    with pytest.raises(ImportFailed, match="lacks 4 of the site's 5 pages"):
        load({"shed.html": SITE["shed.html"]}, published_at=AT)
    assert len(origins()) == 5
    load({"shed.html": SITE["shed.html"]}, published_at=AT, prune=True)
    assert origins() == ["/shed.html"]


@pytest.mark.parametrize(
    ("files", "address", "message"), [(SITE, "not a url", "not a web address"), ({"a.md": "A"}, AT, "Found no page")]
)
def test_a_wrong_address_or_folder_is_named(load, files, address, message):
    with pytest.raises(ImportFailed, match=message):
        load(files, published_at=address)


def test_a_lone_folder_is_named_unless_a_page_shows_it_to_be_the_top(load):
    assert "taken for the top" in warned(load({"bees/index.html": SITE["shed.html"]}, published_at=AT))
    canonical = html("Home", "<p>It has a door.</p>", f'<link rel="canonical" href="{AT}/">')
    assert not load({"public/index.html": canonical}, published_at=AT).warnings
    load({"bees/index.html": SITE["shed.html"]}, published_at=f"{AT}/bees", prune=True)
    assert origins() == ["/bees/"]


def test_an_export_keeps_the_addresses(load, tmp_path):
    load(SITE, published_at=AT)
    export_site(tmp_path / "out")
    Record.objects.all().delete()
    import_site(tmp_path / "out")
    assert text(slug="ebb").address("The gauge") == f"{AT}/posts/ebb/#the-gauge"


def test_the_visitors_page_is_known_by_its_own_address(load):
    load(SITE, published_at=AT)
    records = catalogue(site_state())
    found = [on_page(records, f"{AT}/{path}") for path in ("shed", "de/posts/ebbe/index.html#a", "secret.html")]
    assert [[entry.record.slug for entry in entries] for entries in found] == [["shed"], ["ebb"], []]


@pytest.mark.parametrize("head", ["106 eggs", "10⁶ eggs"])
def test_a_title_keeps_its_raised_digits(load, head):
    eggs = f"<title>{head}</title><main><h1>10<sup>6</sup> eggs</h1><p>We counted them.</p></main>"
    load(SITE | {"eggs.html": eggs}, published_at=AT)
    assert (text(slug="eggs").title, text(slug="eggs").body) == ("10⁶ eggs", "We counted them.")


def test_a_text_fragment_names_both_ends():
    assert (
        with_fragment("https://a.example/", "Low-water, twice") == "https://a.example/#:~:text=Low%2Dwater%2C%20twice"
    )
    assert (
        with_fragment("https://a.example/#b", "a b c d e\nf | g h") == "https://a.example/#b:~:text=a%20b%20c%20d,g%20h"
    )


@pytest.mark.parametrize(
    ("excerpt", "ends"),
    [
        ("Fortran · Rust", "Fortran,Rust"),
        ("CO₂ fell by a third in 10⁶ m².", "fell%20by%20a%20third%20in"),
        ("We counted 10⁻⁶ of 2^n eggs.", "We%20counted,eggs."),
        ("共10⁶个", "%E5%85%B1,%E4%B8%AA"),
    ],
)
def test_a_text_fragment_holds_no_word_that_the_page_spells_otherwise(excerpt, ends):
    assert with_fragment("https://a.example/", excerpt) == f"https://a.example/#:~:text={ends}"


def test_the_upload_route(owner):  # noqa: F811
    shown = owner.save("/admin/records/uploadtoken/add/", name="CI", published_at=AT)
    secret = "vf_" + shown.partition(">vf_")[2].partition("<")[0]
    assert secret not in owner.read("/admin/records/uploadtoken/") + str(list(UploadToken.objects.values()))

    def send(data, token=secret):
        response = Client(enforce_csrf_checks=True).post(
            "/api/site", data, "application/zip", headers={"Authorization": f"Bearer {token}"}
        )
        return response.status_code, response.json().get("code")

    assert send(zipped(SITE), "vf_wrong") == (401, "wrong-token") and not Record.objects.exists()
    assert send(zipped(SITE)) == (200, None) and UploadToken.objects.get().last_used
    assert send(zipped(SITE)[:-30]) == (422, "invalid")
    assert send(zipped({"shed.html": SITE["shed.html"]})) == (409, "pages-lost")
    assert len(origins()) == 5
    owner.post(f"/admin/records/uploadtoken/{UploadToken.objects.get().pk}/delete/", {"post": "yes"})
    assert send(zipped(SITE)) == (401, "wrong-token")
