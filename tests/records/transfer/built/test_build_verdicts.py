"""With a build, it decides what is public and where."""

import shutil
from io import StringIO

import pytest
from django.core.management import call_command

from records.models import Translation
from records.text.markdown_html import render
from records.transfer import ImportFailed, import_site
from tests.records.transfer.generated.real_generators import build
from tests.records.transfer.generated.test_hidden import public_words
from tests.records.transfer.sites import page, text, warned

BODY = """It's a "plain" post -- with *marks*, a note[^1] and `code`.

{{< twice >}}Kept words.{{< /twice >}} {{< vault >}}Secret words.{{< /vault >}}

<!-- a comment -->

A client, Secret Ltd, paid.

| Quay | Length |
| --- | --- |
| Risoy | 215 |

```python {linenos=true}
tide = 1
ebb = 2
```

[^1]: The note.
"""
HUGO = {
    "config.toml": 'baseURL = "https://omar.example/site/"\n[permalinks]\nposts = "/:sections[last]/x/:filename/"',
    "layouts/_default/single.html": "<title>{{ .Title }}</title>{{ if .Params.shy }}<meta name=robots content=noindex>"
    '{{ end }}{{ .Content | replaceRE "Secret Ltd" "somebody" | safeHTML }}',
    "layouts/_default/list.html": "{{ range site.RegularPages }}<a href={{ .RelPermalink }}>{{ .Title }}</a>{{ end }}",
    "layouts/shortcodes/twice.html": "{{ range seq 2 }}{{ if true }}{{ $.Inner }}{{ end }}{{ end }}",
    "layouts/shortcodes/vault.html": "{{ sha1 .Inner }}",
    "content/posts/plain.md": page("title: Plain\ndate: 2020-01-01\naliases: [/old/]\ndescription: Secret aim", BODY),
    "content/posts/shy.md": page("title: Shy\nshy: true", "Secret and quiet."),
    "content/posts/odd.md": page("title: Odd\nzigzag: true", "An unknown switch did nothing."),
    "content/posts/soon.md": page("title: Soon\ndate: 2999-01-01", "Secret until then."),
    "data/awards.yml": "- title: Secret prize",
}


def test_hugo(db, folder, client):
    built = build("hugo", source := folder(HUGO))
    (source / "content/posts/copy.md").write_text(HUGO["content/posts/plain.md"])
    (source / "content/posts/new.md").write_text(page("title: New", "Secret, and written since."))
    report = import_site(source, built=built)
    standing = {item.name: item.standing for item in report.items if item.kind != "Profile"}
    assert standing | {"Plain": ""} == {
        **{
            "Plain": "",
            "Odd": "published",
            "Shy": "unlisted",
            "Soon": "scheduled",
            "New": "draft",
            "Secret prize": "draft",
        }
    }
    assert text(slug="plain").standing == "published" and text(slug="copy").draft and "Secret" not in public_words()
    shown = render(text(slug="plain").body)
    assert all(words in shown for words in ("plain", "Kept words", "Risoy", "ebb", "The note"))
    assert "Secret Ltd" in text(slug="plain").body and "A client" in warned(report)
    for old in ("/site/x/plain/", "/old/"):
        assert client.get(old)["Location"] == "/en/articles/plain/"
    assert not import_site(source, built=built).changed


JEKYLL = {
    "_config.yml": "hiring: false",
    "_plugins/thin.rb": "Jekyll::Hooks.register(:site, :post_read) { |s| s.posts.docs.reject! { |p| p['mood'] } }",
    "_posts/2020-01-01-a.md": page("title: A", "I am {% if site.hiring %}Secret{% else %}content{% endif %} here."),
    "_posts/2020-01-02-b.md": page("title: B\nmood: blue", "Secret."),
}


def test_a_build_beside_the_sources_is_offered_and_settles_a_plugin_and_a_branch(db, folder):
    shutil.move(build("jekyll", source := folder(JEKYLL)), source / "_site")
    call_command("import_site", source, "--dry-run", stdout=StringIO(), stderr=(said := StringIO()))
    assert "_site/: This looks like the site's build" in said.getvalue()
    assert import_site(source, use_build=lambda name: name == "_site").items
    assert render(Translation.objects.public().get().body) == "<p>I am content here.</p>\n"


def test_a_build_does_not_publish_what_its_owner_marked(db, folder):
    source = folder({"hugo.toml": "", "content/posts/a.md": page("title: A\ndraft: true", "Words.")})
    import_site(source, built=folder({"index.html": "", "posts/a/index.html": "<h1>A</h1>Words."}))
    assert text().draft


def test_a_folder_with_no_page_is_no_build(db, folder):
    with pytest.raises(ImportFailed, match="--built"):
        import_site(folder(JEKYLL), built=folder({"a.txt": ""}))


def test_a_site_that_stays_leaves_out_what_it_hides(load):
    def html(words, head=""):
        return f"<html lang=en><head><title>{words[:9]}</title>{head}</head><body><main><p>{words}</p></main></body>"

    load(
        {
            "robots.txt": "User-agent: *\nDisallow: /private/\nDisallow: /*-old/",
            "sitemap.xml": "".join(f"<loc>https://a.example/{path}/</loc>" for path in ("m", "d", "projects/search")),
            "a.css": ".x { display: none }",
            "index.html": html("Home. <a href=/private/a/>A</a><a href=/g/>G</a><a href=/series/bees/one/>One</a>"),
            "private/a/index.html": html("Secret offer"),
            "g/index.html": html("Secret page", "<meta name=googlebot content=noindex>"),
            "orphan/index.html": html("Secret orphan"),
            "d/index.html": html("Kept1 <span style='display:none'>Secret</span><span class=x>Secret</span>"),
            "m/index.html": html("Kept2", "<meta name=robots content='index, max-image-preview:none'>"),
            "projects/search/index.html": html("Kept3"),
            "series/bees/one/index.html": html("Kept4"),
        },
        published_at="https://a.example",
    )
    assert "Secret" not in public_words() and all(f"Kept{n}" in public_words() for n in range(1, 5))
