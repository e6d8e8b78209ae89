"""Without a build, text is public only where we understand all that governs it."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from content.models import Chunk
from records.models import Translation
from records.text.markdown_html import render
from records.transfer import ImportFailed, import_site
from tests.records.transfer.generated.invented_sites import PROSE
from tests.records.transfer.sites import page, text, warned

ORDINARY = page("title: Ordinary\ndate: 2020-01-01\ncomments: true\nshowToc: false\nseo: {hidden: true}", "Shown.")
JOB = {"name": "Secret Ltd", "position": "Spy", "startDate": "2020"}
SECRET_CV = {"basics": {"name": "Omar Vell", "summary": "Secret"}, "work": [JOB]}


def secret(front=""):
    return page(f"title: Secret\ndate: 2020-01-02\n{front}", "Secret.")


def jekyll(settings="", **files):
    return {"_config.yml": f"title: Tides\n{settings}", "_posts/2020-01-01-ordinary.md": ORDINARY, **files}


def hugo(settings="", **files):
    return {"hugo.toml": f'title = "Tides"\n{settings}', "content/posts/ordinary.md": ORDINARY, **files}


def astro(choice="", loader="'**/*.{md,mdx}'", schema="", **files):
    return {
        "astro.config.mjs": "export default {}",
        "src/content.config.ts": "const notes = defineCollection({});\n"
        f"const blog = defineCollection({{"
        f"loader: glob({{pattern: {loader}, base: './src/content/blog'}}), {schema}}});",
        "src/pages/blog/[id].astro": "---\nexport async function getStaticPaths() {\n"
        f"  const all = await getCollection('blog'{choice});\n  return all.map(post => ({{props: post}}));\n}}\n---",
        "src/content/blog/ordinary.md": ORDINARY,
        **files,
    }


def post(front=""):
    return {"_posts/2020-01-02-a.md": secret(front)}


def entry(front="", file="content/posts/a.md"):
    return {file: secret(front)}


IN_ASTRO = "src/content/blog/a.md"
DRAFTING = '[[cascade]]\ndraft = true\n[cascade.target]\npath = "%s"\n'
PAGES = {
    "a theme's switch": jekyll(**post("hidden: true")),
    "a switch that shows": jekyll(**post("is_live: false")),
    "a switch in another language": jekyll(**post("entwurf: true")),
    "a state": jekyll(**post("stage: seedling")),
    "an embargo": jekyll(**post("go_live: 2999-01-01")),
    "a blank published": jekyll(**post("published:")),
    "a redirect": jekyll(**post("redirect_to: https://example.org/")),
    "a default by pattern": jekyll(
        "defaults: [{scope: {path: 'wip/*.md'}, values: {published: false}}]", **entry(file="wip/a.md")
    ),
    "a default by prefix": jekyll(
        "defaults: [{scope: {path: _posts/2020-01-02}, values: {published: false}}]", **post()
    ),
    "a merged default": jekyll(
        "x: &x {published: false}\ndefaults: [{scope: {path: a.md}, values: {<<: *x}}]", **entry(file="a.md")
    ),
    "an excluded resume": jekyll("exclude: [resume.json]", **{"resume.json": SECRET_CV}),
    "a hidden job": jekyll(**{"resume.json": {"work": [JOB | {"visible": False}]}}),
    "data that only a hidden page reads": jekyll(
        **{"_data/awards.yml": "- title: Secret", "won.md": page("published: false", "{{ site.data.awards }}")}
    ),
    "source": {"_config.yml": "source: www", "www/_posts/2020-01-01-a.md": ORDINARY, **post()},
    "a site in a folder": {
        "README.md": "",
        **{f"docs/{k}": v for k, v in jekyll("exclude: [a.md]", **entry(file="a.md")).items()},
    },
    "a second settings file": jekyll(**{"_config_production.yml": "exclude: [a.md]", "a.md": secret()}),
    "a plugin's setting": jekyll("jekyll-vault: {protected_dirs: [club]}", **entry(file="club/a.md")),
    "a layout with no text": jekyll(**{"_layouts/stub.html": "<h1>Soon</h1>"}, **post("layout: stub")),
    "a layout's condition": jekyll(
        **{"_layouts/post.html": "{% if page.client %}Ask me.{% else %}{{ content }}{% endif %}"},
        **post("layout: post\nclient: Acme"),
    ),
    "a cascade in production": hugo(**{"config/production/hugo.toml": DRAFTING % "/posts/a"}, **entry()),
    "a cascade with braces": hugo(DRAFTING % "{/private,/private/**}", **entry(file="content/private/a.md")),
    "a cascade with a star": hugo(DRAFTING % "/notes/*/a", **entry(file="content/notes/x/a.md")),
    "a cascade that we cannot read": hugo(DRAFTING % "/posts/a" + "colour = 'red'", **entry()),
    "a leftover hugo.yaml": hugo("ignoreFiles = ['/a.md']", **{"hugo.yaml": "ignoreFiles: []"}, **entry()),
    "published": hugo(**entry("published: 2999-01-01")),
    "a field of its own for the schedule": hugo("[frontmatter]\nexpiryDate = ['bis']", **entry("bis: 2020-02-02")),
    "a mount": hugo(
        "[[module.mounts]]\nsource = 'content'\ntarget = 'content'\nfiles = ['! old/**']",
        **entry(file="content/old/a.md"),
    ),
    "another content folder": {"hugo.toml": "contentDir = 'docs'", "docs/posts/a.md": ORDINARY, **entry()},
    "a copy": hugo(**entry(file="content.bak/posts/ordinary.md"), **entry(file="articles/pitch.md")),
    "no HTML": hugo(**entry("outputs: [json]")),
    "a resume that nothing reads": hugo(**{"resume.json": SECRET_CV}),
    "a draft biography": hugo(**entry("draft: true", "content/authors/admin/_index.md")),
    "a job's unknown switch": jekyll(**{"resume.json": {"work": [JOB | {"geheim": True}]}}),
    "a Markdown plugin": astro(**{IN_ASTRO: page("title: A", "%%Secret%%"), "cut.mjs": "text.replace(/%%.*?%%/g, '')"})
    | {"astro.config.mjs": "import cut from './cut.mjs';\nexport default {markdown: {remarkPlugins: [cut]}}"},
    "a list that skips a folder's category": jekyll(
        **{"index.html": '{% for p in site.posts %}{% if p.categories contains "home" %}{% continue %}'},
        **entry(file="home/_posts/2020-01-02-a.md"),
    ),
    "a layout that cuts the text": hugo(
        **{"layouts/_default/single.html": '{{ index (split .Content "Secret") 0 }}'}, **entry()
    ),
    "a filter among Astro's settings": astro(**entry(file=IN_ASTRO))
    | {"astro.config.mjs": "sitemap({filter: page => !page.includes('/blog/a/')})"},
    "a loader's pattern": astro(loader="['**/*.md', '!private/**']", **entry(file="src/content/blog/private/a.md")),
    "a route's filter": astro(", ({data}) => data.shelf !== 'attic'", **entry("shelf: attic", IN_ASTRO)),
    "a schema's default": astro(schema="schema: z.object({draft: z.boolean().default(true)})", **entry(file=IN_ASTRO))
    | {"src/content/blog/ordinary.md": page("title: Ordinary\ndraft: false", "Shown.")},
}
UNLISTED = {
    "Quiet.astro": astro(
        **{"src/layouts/Quiet.astro": '<meta name="robots" content="noindex"><slot />'},
        **entry("layout: ../layouts/Quiet.astro", "src/pages/a.md"),
    ),
    "noindex": jekyll(**post("noindex: true")),
    "robots": jekyll(**post("robots: noindex, nofollow")),
    "sitemap": hugo(**entry("sitemap: {disable: true}")),
    "build.list": hugo(**entry("build: {list: never}")),
    "robots.txt": hugo(**{"static/robots.txt": "User-agent: *\nDisallow: /posts/a/"}, **entry()),
    "_headers": hugo(**{"static/_headers": "/posts/a/*\n  X-Robots-Tag: noindex\n"}, **entry()),
    "shelf": astro(
        **{"src/pages/index.astro": "---\nconst all = await getCollection('blog', p => !p.data.shelf);\n---"},
        **entry("shelf: attic", IN_ASTRO),
    ),
}


def public_words():
    texts = Translation.objects.public()
    chunks = Chunk.objects.filter(translation__in=texts).values_list("text", flat=True)
    return " ".join([*(f"{t.heading} {t.summary} {render(t.body)}" for t in texts), *chunks])


@pytest.mark.parametrize("way", PAGES)
def test_a_hidden_page_is_held_back_and_an_ordinary_one_is_not(load, way):
    load(PAGES[way])
    assert "Shown" in public_words() and "Secret" not in public_words()
    assert not Translation.objects.reachable().filter(title="Secret")


@pytest.mark.parametrize("way", UNLISTED)
def test_an_unlisted_page_keeps_only_its_address(load, way):
    assert way in warned(load(UNLISTED[way]))
    assert "Shown" in public_words() and "Secret" not in public_words()
    assert Translation.objects.reachable().filter(title="Secret")


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (astro(", post => chosen.has(post.id)"), "src/pages/blog/[id].astro"),
        (astro(loader="patterns()"), "loader"),
        (jekyll(**{"_plugins/thin.rb": "site.posts.docs.reject! { |post| post.data['x'] }"}), "_plugins/thin.rb"),
        (jekyll("limit_posts: 1"), "limit_posts"),
        (jekyll(**hugo()), "hugo.toml"),
    ],
)
def test_what_we_do_not_understand_holds_back_all_that_it_may_govern(load, files, reason):
    assert f"cannot tell what this does to it: {reason}" in warned(load(files))
    assert "Shown" not in public_words()


@pytest.mark.parametrize("file", ["package.json", "gatsby-config.js", "mkdocs.yml"])
def test_an_unknown_generator_holds_back_its_pages_and_the_report_says_what_to_do(load, file):
    said = warned(load({file: "{}", "content/posts/a.md": ORDINARY}))
    assert f"{file} shows that a program builds this site, and we found no settings" in said and "--built" in said
    assert "Shown" not in public_words()


def test_a_switch_that_the_templates_use_for_decoration_holds_nothing_back(load):
    layout = "{% if page.confetti %}<script src='c.js'></script>{% endif %}{{ content }}"
    load(jekyll(**{"_layouts/post.html": layout, "a.md": page("title: A\nconfetti: true\nunread: false\nzig: true")}))
    assert text(slug="a").standing == "published"


@pytest.mark.parametrize(
    "files", [jekyll("author:\n\tname: A"), hugo("= ="), hugo(**{"config/production/hugo.json": "[]"})]
)
def test_unreadable_settings_stop_the_import(load, files):
    with pytest.raises(ImportFailed, match=r"_config|hugo"):
        load(files)
    assert not Translation.objects.exists()


SHORTCODES = {
    "layouts/shortcodes/note.html": "{{ if not hugo.IsProduction }}{{ .Inner }}{{ end }}",
    "layouts/shortcodes/mine.html": "<aside>{{ .Inner | markdownify }}</aside>",
    "assets/main.scss": "article {\n  // for me\n  .aside-to-self { display: none }\n}",
}
STRETCHES = [
    (hugo, "content/a.md", "{{< vault pw >}}Secret {{< vault >}}Secret{{< /vault >}} Secret{{< /vault >}}"),
    (hugo, "content/a.md", '{{% note %}}Secret{{% /note %}} {{< remind text="Secret" >}}'),
    (hugo, "content/a.md", "{{< mine >}}Kept{{< /mine >}}\n\n<p class='aside-to-self'>Secret</p>"),
    (hugo, "content/a.md", "```\nKept {{< vault >}}Secret{{< /vault >}}\n```"),
    (hugo, "content/a.md", "Secret\n{.hidden}"),
    (hugo, "content/a.md", "> [!TODO]\n> Secret\n\n> [!TIP]\n> Kept"),
    (hugo, "content/a.md", "<div>\nSecret\n</div>\n\n{{< rawhtml >}}\n<p>Kept</p>\n{{< /rawhtml >}}"),
    (hugo, "content/a.md", '{{< callout private="true" >}}Secret{{< /callout >}}'),
    (astro, "src/content/blog/a.mdx", '<Card>\n<p>Kept</p>\n<p slot="answer">Secret</p>\n</Card>'),
    (jekyll, "a.md", "{% members %}Secret{% endmembers %} {% if site.x %}Secret{% else %}Secret{% endif %}"),
    (jekyll, "a.md", "{::comment}\nSecret\n{:/comment}\n\n{% # Secret %}\n\n    {% comment %}Secret{% endcomment %}"),
    (jekyll, "a.md", '<div markdown="1" style="display: none">\n\nSecret\n\n</div>'),
    (astro, "src/content/blog/a.mdx", "{/* <Note>Secret</Note> */}\n\n{false && <p>Secret</p>}\n\n<CTA>Secret</CTA>"),
    (astro, "src/content/blog/a.mdx", "export const notes = [\n  'Secret',\n\n  'Secret',\n]\n\n$a_{Kept}$"),
    (astro, "src/content/blog/a.md", ":::private\nSecret\n:::\n\n:::tip\nKept\n:::"),
]


@pytest.mark.parametrize(("site", "file", "body"), STRETCHES)
def test_a_hidden_stretch_is_held_back_and_the_rest_is_not(load, site, file, body):
    load(site(**SHORTCODES, **{file: page("title: A", f"Before it. {PROSE}\n\n{body}\n\nAfter it.")}))
    words = public_words()
    assert "Secret" not in words and "Before it" in words and "After it" in words
    assert ("Kept" in words) == ("Kept" in body)


@pytest.mark.parametrize("site", ["own", "hugo", "jekyll", "astro"])
def test_a_post_waits_for_its_hour(load, monkeypatch, site):
    morning = datetime(2030, 5, 1, 9, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: morning)
    late = page("title: Late\ndate: 2030-05-01T22:00:00")
    files, hour = {
        "own": ({"articles/late.md": late}, 22),
        "hugo": (hugo('timeZone = "Asia/Tokyo"', **{"content/posts/late.md": late}), 13),
        "jekyll": (jekyll("timezone: Europe/Berlin", **{"_posts/2030-05-01-late.md": late}), 20),
        "astro": (astro(**{"src/content/blog/late.md": late}), 22),
    }[site]
    report = load(files)
    assert text(slug="late").publish_at == morning.replace(hour=hour) and text(slug="late").standing == "scheduled"
    assert [item.standing for item in report.items if item.name == "Late"] == ["scheduled"]


def test_an_expiry_date_is_kept(load):
    later = (timezone.now() + timedelta(days=9)).replace(microsecond=0)
    load(hugo(**entry(f"expiryDate: {later.isoformat()}")))
    assert text(slug="a").standing == "published" and text(slug="a").record.expires_at == later


def test_a_resume_that_was_held_back_is_published_by_importing_it_alone(load, folder):
    assert "import the file by itself" in warned(load(hugo(**{"resume.json": SECRET_CV})))
    import_site(folder({"resume.json": SECRET_CV}) / "resume.json")
    assert text(kind="work").standing == "published"
