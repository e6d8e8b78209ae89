"""The home page, the lists and the old addresses stay what they were."""

import re

import pytest

from records.models import MenuItem, Record, Redirect, Translation
from records.pages.layout import PublicSite
from records.transfer import export_site, import_site
from tests.records.transfer.generated.invented_sites import PROSE
from tests.records.transfer.generated.real_generators import build
from tests.records.transfer.sites import page, read_files, text, warned

LAYOUTS = dict.fromkeys(
    ["layouts/_default/single.html", "layouts/_default/list.html"], "<h1>{{ .Title }}</h1>{{ .Content }}"
)
HUGO = 'baseURL = "https://omar.example/"\ntitle = "Omar Vell"\n'
JEKYLL = "title: Omar Vell\n"
ASTRO = {"astro.config.mjs": "export default {site: 'https://omar.example'}"}


def post(title, front=""):
    return page(f"title: {title}\ndate: 2021-03-04\n{front}", f"All about {title}, and nothing else.")


def route(collection, params="slug: post.slug"):
    paths = f"(await getCollection('{collection}')).map(post => ({{params: {{{params}}}, props: post}}))"
    return f"---\nexport async function getStaticPaths() {{\n  return {paths};\n}}\n---\n<Content />"


def sitemap(*paths):
    return "<urlset>{}</urlset>".format("".join(f"<url><loc>https://omar.example{p}</loc></url>" for p in paths))


def titles(client, path):
    return re.findall(r'class="title"[^>]*><a[^>]*>([^<]+)', client.get(path, follow=True).text)


def menu():
    return PublicSite.load("en").menu()


WHOLE_PAGE = (
    "<!doctype html><html><head><title>Omar</title></head><body><nav><a href='/x'>Menu</a></nav>"
    f"<main><p>{PROSE}</p><p hidden>Not yet.</p></main><footer>Small print</footer></body></html>"
)


@pytest.mark.parametrize(
    "files",
    [
        {"hugo.toml": HUGO, "content/_index.md": PROSE},
        {"_config.yml": JEKYLL, "index.md": PROSE},
        {"_config.yml": JEKYLL, "index.html": WHOLE_PAGE},
        {"_config.yml": f"{JEKYLL}theme: jekyll-theme-minimal", "README.md": PROSE},
        {"_config.yml": f"{JEKYLL}theme: jekyll-theme-minimal", "README.md": "Build it.", "index.md": PROSE},
    ],
)
def test_a_home_page_needs_no_front_matter(load, client, files):
    load(files)
    assert text(kind="profile").body == PROSE and PROSE in client.get("/en/").text
    assert Record.objects.count() == 1


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        ({"hugo.toml": HUGO, "content/uses.md": PROSE}, True),
        ({"_config.yml": JEKYLL, "Gemfile": 'gem "github-pages"', "uses.md": PROSE}, True),
        ({"_config.yml": JEKYLL, "Gemfile": '# gem "github-pages"', "uses.md": PROSE}, False),
    ],
)
def test_another_page_with_no_front_matter_comes_if_the_generator_shows_it(load, files, shown):
    load(files)
    assert Translation.objects.public().filter(record__slug="uses").exists() == shown


def looping(title, over):
    return page(f"title: {title}", f"{{% for post in site.{over} %}}{{{{ post.title }}}}{{% endfor %}}")


THREE_LISTS = {
    "hugo": {
        "hugo.toml": HUGO
        + "".join(
            f'[[menu.main]]\nname = "{name}"\nurl = "/{name.lower()}/"\n' for name in ("Blog", "Notes", "Reviews")
        ),
        "content/blog/ebb.md": post("Ebb", "tags: [notes]"),
        "content/notes/knots.md": post("Knots"),
        "content/notes/rope/index.md": post("Rope"),
        "content/reviews/atlas.md": post("Atlas"),
    },
    "jekyll-collections": {
        "_config.yml": JEKYLL + "collections: {notes: {output: true}, reviews: {output: true}}",
        "_data/navigation.yml": str(
            [{"name": one, "link": f"/{one.lower()}/"} for one in ("Blog", "Notes", "Reviews")]
        ),
        **{f"{name.lower()}.html": looping(name, name.lower()) for name in ("Notes", "Reviews")},
        "blog.html": looping("Blog", "posts"),
        "_posts/2021-03-04-ebb.md": post("Ebb"),
        "_notes/knots.md": post("Knots"),
        "_notes/rope.md": post("Rope"),
        "_reviews/atlas.md": post("Atlas"),
    },
    "jekyll-categories": {
        "_config.yml": JEKYLL,
        **{
            f"{one.lower()}/index.html": looping(one, f"categories.{one.lower()}")
            for one in ("Blog", "Notes", "Reviews")
        },
        "_posts/2021-03-04-ebb.md": post("Ebb", "category: blog"),
        "_posts/2021-03-04-knots.md": post("Knots", "categories: notes sea"),
        "notes/_posts/2021-03-04-rope.md": post("Rope"),
        "_posts/2021-03-04-atlas.md": post("Atlas", "categories: [reviews]"),
    },
    "astro": ASTRO
    | {f"src/pages/{name}/[...slug].astro": route(name) for name in ("blog", "notes", "reviews")}
    | {
        "src/content/blog/ebb.md": post("Ebb"),
        "src/content/notes/knots.md": post("Knots"),
        "src/content/notes/rope.md": post("Rope"),
        "src/content/reviews/atlas.md": post("Atlas"),
    },
}


@pytest.mark.parametrize("files", THREE_LISTS.values(), ids=THREE_LISTS)
def test_each_list_stays_its_own_through_export_and_import(load, client, tmp_path, files):
    load(files)
    assert not load(files).changed
    export_site(tmp_path / "first")
    for model in (Record, MenuItem, Redirect):
        model.objects.all().delete()
    import_site(tmp_path / "first")
    export_site(tmp_path / "second")
    assert read_files(tmp_path / "second") == read_files(tmp_path / "first")
    assert menu()[:-1] == [("/en/articles/", "Blog"), ("/en/notes/", "Notes"), ("/en/reviews/", "Reviews")]
    assert [sorted(titles(client, path)) for path in ("/blog/", "/notes/", "/reviews/")] == [
        ["Ebb"],
        ["Knots", "Rope"],
        ["Atlas"],
    ]


def test_each_list_keeps_its_own_introduction_and_name(load, client):
    intros = {f"content/{name}/_index.md": page(f"title: My {name}", f"{name}: {PROSE}") for name in ("blog", "notes")}
    load(THREE_LISTS["hugo"] | intros | {"hugo.toml": HUGO, "content/contact/x.md": post("X")})
    assert [label for _, label in menu()][:3] == ["My blog", "My notes", "Reviews"]
    blog, notes = (client.get(path, follow=True).text for path in ("/blog/", "/notes/"))
    assert f"blog: {PROSE}" in blog and f"notes: {PROSE}" in notes and "notes: " not in blog and "Knots" in notes


def test_a_translated_folder_is_no_list_of_its_own(load, client):
    files = {"content/posts/ebb.md": post("Ebb", "translationKey: ebb")}
    files["content/billets/jusant.fr.md"] = post("Jusant", "translationKey: ebb")
    load(files | {"hugo.toml": HUGO + "[languages.en]\n[languages.fr]"})
    assert titles(client, "/fr/articles/") == ["Jusant"] and not PublicSite.load("fr").lists


@pytest.mark.parametrize("built", [False, True])
@pytest.mark.parametrize("front", ['title: ""\nslug: ""\ndraft: true', "title: Next\nurl: /blog/\ndraft: true"])
def test_a_draft_never_takes_a_lists_address(db, folder, leads_to, front, built):
    files = {"content/blog/a-next.md": page(front, ""), "content/blog/ebb.md": post("Ebb"), **LAYOUTS}
    source = folder(files | {"hugo.toml": HUGO + '[permalinks]\nblog = "/blog/:slug/"'})
    import_site(source, built=build("hugo", source) if built else None)
    assert (leads_to("/blog/"), leads_to("/blog/ebb/")) == ("/en/articles/", "/en/articles/ebb/")


def test_an_alias_gives_way_to_a_pages_own_address(load, leads_to):
    load({"hugo.toml": HUGO, "content/blog/a.md": post("A", "aliases: [/blog/b/]"), "content/blog/b.md": post("B")})
    assert leads_to("/blog/b/") == "/en/articles/b/"


def built_pages(built):
    """The title of each post, by its address."""
    found = {path: re.search(r"All about (\w+)", path.read_text()) for path in built.rglob("*.html")}
    return {f"/{path.relative_to(built)}".removesuffix("index.html"): one[1] for path, one in found.items() if one}


@pytest.mark.parametrize("order", ['":filename", ":default"', '":default", ":filename"'])
def test_a_date_in_a_hugo_files_name_gives_its_slug_too(db, folder, client, order):
    settings = f'[frontmatter]\ndate = [{order}]\n[permalinks]\nposts = "/:year/:month/:day/:slug/"'
    files = {
        "content/posts/2020-09-14-salt.md": page("title: Flow", "All about Flow."),
        "content/posts/2020-09-15-weir.md": post("Dam"),
        "content/posts/2020-09-16-gauge/index.md": page("title: Staff\nslug: own", "All about Staff."),
        "content/notes/2020-09-17-rope.md": post("Knots"),
    }
    report = import_site(source := folder(files | LAYOUTS | {"hugo.toml": HUGO + settings}))
    pages = built_pages(build("hugo", source))
    assert len(pages) == 4 and "/2020/09/14/salt/" in pages and "--built" not in warned(report)
    for address, title in pages.items():
        assert f"All about {title}" in client.get(address, follow=True).text, address


NOT_UNDERSTOOD = {
    "languages.en.contentDir": {
        "hugo.toml": HUGO + '[languages.en]\ncontentDir = "content/english"\n[languages.de]\ncontentDir = "inhalt"',
        "content/english/blog/ebb.md": post("Ebb"),
        "inhalt/blog/ebb.md": post("Ebbe"),
        **LAYOUTS,
    },
    ":sections[last]": {
        "hugo.toml": HUGO + '[permalinks]\nblog = "/:sections[last]/:filename/"',
        "content/blog/sea/_index.md": page("title: Sea", ""),
        "content/blog/sea/ebb.md": post("Ebb"),
        **LAYOUTS,
    },
    "module.mounts": {
        "hugo.toml": HUGO + '[[module.mounts]]\nsource = "content/blog"\ntarget = "content/log"',
        "content/blog/ebb.md": post("Ebb"),
        **LAYOUTS,
    },
    ":hour": {
        "_config.yml": JEKYLL + "permalink: /:year/:hour/:title/",
        "_posts/2021-03-04-ebb.md": post("Ebb"),
        "index.md": page("", PROSE),
    },
}


@pytest.mark.parametrize("setting", NOT_UNDERSTOOD)
def test_a_setting_that_we_do_not_understand_needs_a_build_or_a_sitemap(db, folder, client, setting):
    files = NOT_UNDERSTOOD[setting]
    built = build("hugo" if "hugo.toml" in files else "jekyll", source := folder(files))
    pages = built_pages(built)
    [warning] = [str(one) for one in import_site(source).warnings if "--built" in one.message]
    assert setting in warning and pages and not Redirect.objects.filter(new__contains="/ebb/").exists()
    for path, options in [(source, {"built": built}), (folder(files | {"sitemap.xml": sitemap(*pages)}), {})]:
        Redirect.objects.all().delete()
        assert "--built" not in warned(import_site(path, **options))
        assert Redirect.objects.filter(new__contains="/ebb/").count() == len(pages)
        for address, title in pages.items():
            assert f"All about {title}," in client.get(address, follow=True).text, address


RULES = HUGO + '[[permalinks]]\npattern = "/log/:slug/"\n[permalinks.target]\npath = "/blog/**"'
ENTRY = ASTRO | {"src/content/blog/ebb.md": post("Ebb")}


@pytest.mark.parametrize(
    ("setting", "files"),
    [
        ("[[permalinks]]", {"hugo.toml": RULES, "content/blog/ebb.md": post("Ebb")}),
        (":weekday", {"hugo.toml": HUGO + 'permalinks.blog = "/:weekday/:slug"', "content/blog/ebb.md": post("Ebb")}),
        ("[slug].astro", ENTRY | {"src/pages/blog/[slug].astro": route("blog", "slug: slugOf(post.data.title)")}),
        ("[slug].astro", ENTRY | {"src/pages/[year]/[slug].astro": route("blog", "year: y(post), slug: post.slug")}),
        ("slug", ASTRO | {"src/pages/blog/[slug].astro": route("blog"), "src/content/blog/Ebb!.md": post("Ebb")}),
    ],
)
def test_no_redirect_is_guessed(load, setting, files):
    [warning] = [one for one in load(files).warnings if "--built" in one.message]
    assert setting in warning.field and Translation.objects.public().filter(record__slug="ebb").exists()
    assert not Redirect.objects.filter(new__contains="/ebb/").exists()


def test_what_a_page_says_of_its_own_address_holds_under_any_setting(load, leads_to):
    linking = page("title: Flood\naliases: [/old/, near]", "See [ebb](/kept/) and [slack](/blog/slack/).")
    files = {"content/blog/ebb.md": post("Ebb", "url: /kept/"), "content/blog/slack.md": post("Slack")}
    load(files | {"hugo.toml": RULES, "content/blog/flood.md": linking})
    assert [leads_to(path) for path in ("/kept/", "/old/", "/blog/near/", "/blog/slack/")] == [
        "/en/articles/ebb/",
        "/en/articles/flood/",
        404,
        404,
    ]
    assert text(slug="flood").body == "See [ebb](/en/articles/ebb/) and [slack](/en/articles/slack/)."


def test_a_sitemaps_address_goes_only_to_the_one_page_that_fits_it(load, leads_to):
    files = {f"content/blog/{name}.md": post(name.title()) for name in ("ebb", "flood", "slack")}
    files |= {"content/blog/p7.md": post("Low water"), "content/blog/p8.md": post("Slack")}
    files["content/blog/p9.md"] = post("Neap", "canonicalURL: https://omar.example/log/9/")
    mapped = ["/log/ebb/", "/log/low-water/", "/log/9/", "/tags/flood/", "/log/slack/"]
    report = load(files | {"hugo.toml": RULES, "static/sitemap.xml": sitemap(*mapped)})
    assert list(map(leads_to, mapped)) == ["/en/articles/ebb/", "/en/articles/p7/", "/en/articles/p9/", 404, 404]
    assert "no redirect: 3." in warned(report)


def test_a_builds_copy_of_a_page_leads_to_it_too(db, folder, leads_to):
    html = '<link rel="canonical" href="https://omar.example/log/one/"><h1>Ebb</h1>All about Ebb, and nothing else.'
    built = folder({"a/index.html": html, "log/one/index.html": html})
    import_site(folder({"hugo.toml": RULES, "content/blog/ebb.md": post("Ebb")}), built=built)
    assert leads_to("/a/") == leads_to("/log/one/") == "/en/articles/ebb/"


@pytest.mark.parametrize("end", ["---", "---\n", "---\r\n# the end\r\n---\r\n", "...\n"])
def test_settings_may_end_with_a_line_of_dashes(load, end):
    load({"config.yaml": f"---\nignoreFiles: [b.md]\n{end}", "content/a.md": post("A"), "content/b.md": post("B")})
    assert [one.title for one in Translation.objects.public().documents()] == ["A"]


def test_settings_after_a_line_of_dashes_are_refused(errors):
    files = {"config.yaml": "title: Omar\n---\nignoreFiles: [a.md]", "content/a.md": post("A")}
    assert errors(files) == {("config.yaml", "line 3")}


def test_a_title_says_what_its_reader_sees(load):
    title = "<s>Five</s>10<sup>6</sup> <b>tons</b> of CO<sub>2</sub> &amp; the <details> tag"
    load({"_config.yml": JEKYLL, "_posts/2020-01-01-a.md": page(f'title: "{title}"')})
    assert text(slug="a").title == "10⁶ tons of CO₂ & the <details> tag"
