"""The generator's own output says what is public, and at which address."""

import re

import pytest

from records.models import Translation
from records.transfer import import_site
from tests.records.transfer.generated.real_generators import build
from tests.records.transfer.sites import page


def marked(fronts):
    return {file: page(f"title: Page {n}b\n{front}", f"Marker{n}x.") for n, (file, front) in enumerate(fronts.items())}


HUGO = {
    "config.toml": """
baseURL = "https://omar.example/"
ignoreFiles = ['\\.old\\.md$']
disableKinds = ["taxonomy", "term"]
[permalinks]
posts = "/:year/:month/:title/"
[languages.en]
weight = 1
[languages.de]
weight = 2
""",
    "layouts/_default/single.html": "{{ .Content }}",
    "layouts/_default/list.html": "A list.",
    "content/secret/_index.md": page("cascade: {_build: {render: never}}", ""),
    **marked(
        {
            "content/posts/plain.md": "date: 2021-03-14T23:20:00-07:00\naliases: [/old/one/]",
            "content/posts/plain.de.md": "date: 2021-03-14",
            "content/posts/moved.md": "date: 2021-01-01\nurl: /elsewhere/",
            "content/posts/never.md": "date: 2021-01-01\n_build: {render: never}",
            "content/posts/later.md": "date: 2021-01-01\npubdate: 2999-01-01",
            "content/posts/copy.old.md": "date: 2021-01-01",
            "content/posts/bundle/index.md": "date: 2021-01-01",
            "content/posts/bundle/scratch.md": "date: 2021-01-01",
            "content/notes/Deep Sea/Two Words.md": "date: 2021-01-01",
            "content/notes/named.md": "slug: other",
            "content/secret/plan.md": "date: 2021-01-01",
            "content/talks/soon.md": "date: 2999-01-01",
            "content/uses.md": "",
        }
    ),
}
JEKYLL = {
    "_config.yml": """
timezone: Asia/Tokyo
exclude: [private, "*.old.md"]
plugins: [jekyll-redirect-from]
collections: {talks: {output: true}, books: {output: false}}
""",
    **marked(
        {
            "_posts/2021-03-14-Late Boat.md": "date: 2021-03-14 23:20:00 -0700\ncategories: Sea boats",
            "_posts/2021-03-15-moved.md": "permalink: /notes/night/\nredirect_from: [/old/boat/]",
            "travel/_posts/2021-03-16-away.md": "slug: abroad",
            "_posts/undated.md": "",
            "_posts/2999-01-01-later.md": "",
            "_drafts/next.md": "",
            "_talks/quay.md": "",
            "_talks/soon.md": "date: 2999-01-01",
            "_books/novel.md": "",
            "_projects/bay.md": "",
            "_pages/hidden.md": "",
            "private/plan.md": "",
            "copy.old.md": "",
            "uses.md": "",
            "shed/index.html": "",
        }
    ),
}


@pytest.mark.parametrize(("generator", "files"), [("hugo", HUGO), ("jekyll", JEKYLL)], ids=["hugo", "jekyll"])
def test_what_is_public_and_where(db, folder, client, generator, files):
    built = build(generator, source := folder(files))
    import_site(source)
    markers = {path: re.findall(r"Marker\d+x", path.read_text()) for path in built.rglob("*.html")}
    public = re.findall(r"Marker\d+x", " ".join(Translation.objects.public().values_list("body", flat=True)))
    assert len(public) >= 6 and sorted(public) == sorted(marker for found in markers.values() for marker in found)
    for path, found in markers.items():
        address = f"/{path.relative_to(built)}".removesuffix("index.html")
        if found or "refresh" in path.read_text():
            response = client.get(address, follow=True)
            assert response.status_code == 200 and all(marker in response.text for marker in found), address
