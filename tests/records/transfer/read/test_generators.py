import pytest

from content.models import Chunk
from records.models import Translation
from records.text.markdown_html import render
from records.transfer import import_site
from tests.records.transfer.sites import page, text, warned

PROJECTS = "collections: {projects: {output: true}}\n"


def pages():
    return {(t.record.doc, t.lang, t.title, t.record.date, t.draft) for t in Translation.objects.all()}


def test_jekyll(load):
    report = load(
        {
            "_config.yml": "title: Omar\nlang: en-GB\ncollections: {projects: {output: true}}",
            "_posts/en-us/2019-4-2-low-water.md": page("tags: tides maps"),
            "_posts/pt-br/2019-04-02-low-water.markdown": page("title: Maré baixa"),
            "_posts/ja/2019-04-02-low-water.md": page(),
            "articles/_posts/2020-01-01-late.md": page("title: no\ndate: 2020-01-05 23:30:00 -0800\npublished: false"),
            "_posts/2021-01-01-old.html": page(),
            "_drafts/next-year.md": "Not yet.",
            "_projects/1_bay.md": page("title: The bay\ndescription: A survey."),
            "about.md": page(),
            "articles/index.md": page(),
            "README.md": "Build it.",
            "vendor/bundle/theme/_posts/2016-01-01-sample.md": page(),
        }
    )
    assert pages() == {
        ("articles/low-water", "en", "Low Water", "2019-04-02", False),
        ("articles/low-water", "pt", "Maré baixa", "2019-04-02", False),
        ("articles/late", "en", "no", "2020-01-05", True),
        ("articles/next-year", "en", "Next Year", "", True),
        ("case-studies/1_bay", "en", "The bay", "", False),
        ("articles/old", "en", "Tides", "2021-01-01", False),
        ("pages/about", "en", "Tides", "", False),
    }
    assert (text(slug="low-water").tags, text(slug="1_bay").summary) == (["tides", "maps"], "A survey.")
    left_out = {"_posts/ja/2019-04-02-low-water.md", "articles/index.md"}
    assert {warning.file for warning in report.warnings} == left_out


def test_hugo(load):
    load(
        {
            "hugo.toml": 'languageCode = "en-us"\ndefaultContentLanguage = "de"\n',
            "content/posts/_index.md": page(),
            "content/posts/ebbe/index.md": '+++\nTitle = "Ebbe"\ndate = 2020-02-03T23:00:00-05:00\n+++\nText.',
            "content/posts/ebbe/index.zh-Hans.md": page("title: 退潮\ndraft: yes"),
            "content/posts/ebbe/index.zh-Hant.md": page("title: 退潮（繁）"),
            "content/posts/ebbe/index.it.md": page(),
            "content/posts/ml/node.js.md": '{"title": "Node", "date": "2021"}\nText.',
            "content/posts/gone.md": page("title: Weg\nslug: vorbei\nexpiryDate: 2001-01-01"),
            "content/projects/bucht.md": page("title: Bucht"),
            "content/about.md": page("title: Ich\ndate: 2020"),
            "themes/plain/exampleSite/content/posts/sample.md": page(),
            "archetypes/default.md": page("title: {{ .Name }}"),
        }
    )
    assert pages() == {
        ("articles/ebbe", "de", "Ebbe", "2020-02-03", False),
        ("articles/ebbe", "zh", "退潮", "2020-02-03", True),
        ("articles/node-js", "de", "Node", "2021", False),
        ("articles/vorbei", "de", "Weg", "", True),
        ("case-studies/bucht", "de", "Bucht", "", False),
        ("pages/about", "de", "Ich", "", False),
    }


def test_hugo_with_a_folder_for_each_language(load):
    french = page("title: Marées\ntranslationKey: t")
    load(
        {
            "content/english/blog/tides.md": page("title: Tides\ntranslationKey: t"),
            "content/french/blog/marees.md": french,
        }
    )
    assert pages() == {("articles/tides", "en", "Tides", "", False), ("articles/tides", "fr", "Marées", "", False)}


def test_astro(load):
    load(
        {
            "src/content/blog/a.mdx": page("title: A\npubDate: 'Jul 08 2022'"),
            "src/content/posts/b.md": page("title: B\npublished: 2022-07-01\ndraft: true\nlang: zh_CN"),
            "src/data/blog/c.md": page("title: C\npubDatetime: 2022-09-23T15:22:00Z"),
            "src/pages/posts/d.md": page("title: D\npublishDate: 4 March 2024\nlang: ''"),
            "src/content/work/e/index.md": page("title: E"),
            "src/content/blog/_template.md": page(),
            "src/content/tag/sea.md": page(),
            "node_modules/kit/content/posts/sample.md": page(),
        }
    )
    assert pages() == {
        ("articles/a", "en", "A", "2022-07-08", False),
        ("articles/b", "zh", "B", "2022-07-01", True),
        ("articles/c", "en", "C", "2022-09-23", False),
        ("articles/d", "en", "D", "2024-03-04", False),
        ("case-studies/e", "en", "E", "", False),
        ("articles/_template", "en", "Tides", "", True),
    }


@pytest.mark.parametrize("inside", ["_posts", "content", "content/posts"])
def test_the_folder_of_posts_itself(db, folder, inside):
    site = folder(
        {"_posts/2020-01-01-tides.md": page(), "content/posts/tides.md": page("title: Tides\ndate: 2020-01-01")}
    )
    import_site(site / inside)
    assert pages() == {("articles/tides", "en", "Tides", "2020-01-01", False)}


def test_a_site_called_blog_keeps_its_pages_out(db, folder):
    import_site(folder({"blog/about.md": page(), "blog/_posts/2020-01-01-tides.md": page()}))
    assert text().record.slug == "tides"


def test_two_posts_with_one_name_are_both_kept(load):
    report = load({f"_posts/{year}-12-31-review.md": page(f"title: Of {year}") for year in (2020, 2021)})
    assert (text(slug="review").title, text(slug="review-2").title) == ("Of 2020", "Of 2021")
    assert "articles/review-2" in warned(report)


def test_template_tags_are_reported_and_never_indexed(load):
    body = 'Depth {{ site.fathoms }} here.\n\n{% include chart.html id="shoal" %}\n\n`{{ example }}` is code.'
    report = load({"_posts/2020-01-01-tides.md": page(body=body)})
    assert text().body.replace("<!--", "").replace("-->", "") == body
    assert render(text().body).split() == [
        "<p>Depth",
        "here.</p>",
        "<p><code>{{",
        "example",
        "}}</code>",
        "is",
        "code.</p>",
    ]
    assert "site.fathoms" in warned(report) and "chart.html" in warned(report) and "example" not in warned(report)
    indexed = " ".join(Chunk.objects.values_list("embedded_text", flat=True))
    assert "Depth" in indexed and "fathoms" not in indexed and "shoal" not in indexed


def test_a_draft_or_a_later_date_holds_back_one_language(load):
    load(
        {
            "articles/tides.md": page("title: Tides\ndate: 2020-01-01"),
            "articles/tides.fa.md": page("title: Codename\ndraft: true"),
            "articles/tides.de.md": page("title: Codename\ndate: 2999-01-01"),
            "articles/soon.md": page("title: Codename\ndate: 2999-01-01"),
            "content/posts/due.md": page("title: Codename\ndate: 2020-01-01\npublishDate: 2999-01-01T09:00:00Z"),
        }
    )
    assert Translation.objects.count() == 5
    assert [found.title for found in Translation.objects.public()] == ["Tides"]


@pytest.mark.parametrize(
    ("marker", "inside"),
    [
        (
            {"_config.yml": f"{PROJECTS}defaults:\n- scope: {{type: projects}}\n  values: {{published: false}}"},
            "_projects",
        ),
        ({"_config.yml": "defaults:\n- scope: {path: _posts/new/}\n  values: {published: false}"}, "_posts/new"),
        ({"content/posts/new/_index.md": page("cascade:\n  draft: true", "")}, "content/posts/new"),
        ({"hugo.toml": '[[cascade]]\ndraft = true\ntarget = {path = "/posts/new/**"}'}, "content/posts/new"),
    ],
)
def test_a_draft_flag_is_inherited_unless_the_file_has_its_own(load, marker, inside):
    jekyll = inside.startswith("_")
    load(
        {
            **marker,
            f"{inside}/2020-01-01-hidden.md": page(),
            f"{inside}/2020-01-01-shown.md": page("published: true" if jekyll else "draft: false"),
            f"{'_posts' if jekyll else 'content/posts'}/newer/2020-01-01-other.md": page(),
        }
    )
    drafts = {text.record.slug: text.draft for text in Translation.objects.all()}
    assert drafts == {"hidden": True, "shown": False, "other": False}
