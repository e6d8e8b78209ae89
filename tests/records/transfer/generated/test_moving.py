import pytest

from content.models import Chunk
from records.models import MenuItem, PrivateDetails, Record, Redirect, Translation
from records.pages.layout import PublicSite
from records.transfer import export_site, import_site
from tests.records.transfer.generated.invented_sites import (
    ACADEMICPAGES,
    AL_FOLIO,
    ASTRO,
    BIBTEX,
    HUGO_BLOX,
    PDF,
    PROSE,
)
from tests.records.transfer.sites import RESUME, edit, page, read_files, text, warned, write_files


def public():
    return {t.record.doc for t in Translation.objects.public().documents()}


def links(record):
    return [link["url"] for link in record.links]


def test_al_folio(load, leads_to, client):
    report = load(AL_FOLIO)
    assert report.opening()[0] == "This is the site of Omar Vell." and "Article: 4 (draft: 3)" in report.opening()
    assert public() == {"articles/ebb", "news/one", "pages/shed", "publications/vell2021"}
    profile = text(kind="profile")
    assert (profile.subtitle, profile.record.email) == ("Surveyor of tides", "omar@omar.example")
    assert profile.body == f"{PROSE} See [my papers](/en/publications/) and [a post](/en/articles/ebb/)."
    assert links(profile.record) == ["https://github.com/ovell", "https://orcid.org/0000-0001"]
    assert client.get(profile.record.file.url).getvalue() == PDF + b"% cv" and profile.record.image
    assert PrivateDetails.objects.get().birth_date == "1990-02-03"
    degree, job = text(kind="education"), text(kind="work")
    assert (degree.heading, degree.record.end, degree.record.current) == ("PhD · Aldermoor", "2019", False)
    assert (job.heading, job.record.current, job.highlights) == ("Surveyor · Tidewell", True, ["Mapped the **bay**."])
    assert text(kind="news").title == "The gauge is back."
    assert [label for _, label in PublicSite.load("en").menu()] == ["cv", "papers", "Articles", "News", "Contact"]
    assert [leads_to(path) for path in ("/blog/2021/ebb/", "/Shed/index.html", "/feed.xml", "/blog/page/2/")] == [
        "/en/articles/ebb/",
        "/en/shed/",
        "/en/feed.xml",
        "/en/articles/",
    ]
    assert leads_to("/blog/2015/diary/") == leads_to("/projects/1_project/") == 404
    for told in ("mood", "Sea shanties", "reading.bib", "/nowhere/", "qc6CJjYAAAAJ", "books.output", "undated.md"):
        assert told in warned(report)


def test_bibtex(load, folder):
    import_site(folder({"mine.bib": BIBTEX.replace("pdf = {ebb.pdf},", "")}) / "mine.bib")
    paper = text()
    assert (paper.title, paper.organisation, paper.summary) == (
        "Ebb & Flow at 5% in Tromsø",
        "Journal of Tides",
        "We measured the ebb.",
    )
    record = paper.record
    assert record.authors == ["Omar Vell", "Jérôme Müller", "Ana van der Berg"]
    assert (record.date, record.doi, links(record)) == ("2021-03", "10.1234/ebb.7", ["https://example.org/ebb"])
    assert "journal = {Journal of Tides}" in record.bibtex and "/home/omar" not in record.bibtex


def test_a_broken_bibtex_entry_is_named_and_a_repeated_key_loses_nothing(load, errors):
    assert errors({"a.bib": "@misc{a, title={A}}\n@misc{b, title={B}\n@misc{c, title={C}}"}) == {("a.bib", "line 2")}
    load({"a.bib": "@misc{a, title={One}}\n@misc{a, Title={Two}}"})
    assert sorted(Translation.objects.values_list("title", flat=True)) == ["One", "Two"]


def test_a_paper_in_the_resume_and_the_bibliography_is_one(load):
    resume = RESUME | {"publications": [{"name": "Ebb & flow at 5% in Tromsø", "releaseDate": "2021"}]}
    load({"resume.json": resume})
    load({"resume.json": resume, "papers.bib": BIBTEX})
    assert Record.objects.get(kind="publication").slug == "vell2021"


def test_academicpages(load, leads_to, client):
    report = load(ACADEMICPAGES)
    assert public() == {"pages/talks", "talks/2020-01-02-quay", "publications/2020-ebb"}
    assert text(kind="education").draft and "GitHub University" not in str(list(Chunk.objects.values_list("text")))
    assert "_data/cv.json" in warned(report)
    profile, paper = text(kind="profile"), text(kind="publication")
    assert (profile.subtitle, links(profile.record)) == ("Surveyor of tides", ["https://github.com/ovell"])
    assert (paper.record.authors, paper.organisation, paper.record.doi) == (
        ["Vell, O.", "Quill, A."],
        "Tides 7",
        "10.1234/ebb",
    )
    assert PublicSite.load("en").menu()[:2] == [("/en/talks/", "Lectures"), ("https://lab.example/", "Lab")]
    talks = client.get("/en/talks/").text
    assert PROSE in talks and "On piers" in talks and "Invited" not in talks
    assert (leads_to("/about.html"), leads_to("/publication/ebb")) == ("/en/", "/en/publications/2020-ebb/")
    assert client.get("/files/s.pdf", follow=True).getvalue() == PDF


def test_hugo_blox(load, leads_to):
    report = load(HUGO_BLOX)
    assert public() == {"pages/now", "talks/quay", "publications/ebb"}
    profile, paper = text(kind="profile"), text(kind="publication")
    assert (profile.title, profile.subtitle, profile.record.email) == ("Omar Vell", "Surveyor", "omar@omar.example")
    assert profile.body == f"{PROSE}\n\n## Aims\n\nChart it all." and profile.record.image and "hero" in warned(report)
    assert (text(kind="education").heading, text(kind="work").record.current) == ("PhD Geodesy · Aldermoor", True)
    assert (text(kind="skill").tags, text(kind="interest").tags) == (["Sonar"], ["Tides"])
    assert (paper.record.authors, paper.organisation) == (["Omar Vell", "Ada Quill"], "In Tides")
    assert paper.record.file and paper.record.bibtex == "@article{ebb, title={Ebb}}"
    assert text(slug="now").body.endswith("[Ebb](/en/publications/ebb/)")
    assert [label for _, label in PublicSite.load("en").menu()][:2] == ["Now", "Papers"]
    assert leads_to("/site/talk/on-quays/") == leads_to("/talk/on-quays") == "/en/talks/quay/"
    assert (leads_to("/site/authors/admin/"), leads_to("/site/index.xml")) == ("/en/", "/en/feed.xml")


def test_astro(load, leads_to):
    load(ASTRO)
    assert public() == {"articles/low-water", "pages/about"}
    assert {found.title for found in Translation.objects.filter(draft=True)} == {"Next", "Monday"}
    assert (text(kind="profile").title, text(slug="about").body) == ("Omar Vell", PROSE)
    assert text(slug="low-water").record.date == "2023-11-01"
    assert leads_to("/notes/low-water/") == leads_to("/old/low-water") == "/en/articles/low-water/"
    assert MenuItem.objects.get().labels == {"en": "Me"}


def test_rendercv(load, folder):
    cv = """
cv:
  name: Omar Vell
  location: Brest
  phone: "+33 1 23 45 67 89"
  social_networks: [{network: LinkedIn, username: ovell}]
  sections:
    summary: [I map bays.]
    education: [{institution: Aldermoor, area: Geodesy, degree: PhD, start_date: 2016-09, end_date: 2019-05}]
    professional_experience:
      - {company: Tidewell, position: Surveyor, start_date: 2020-01, end_date: present}
      - {company: Quay, position: Hand, date: "Summers 2014, 2015"}
    skills: [{label: Tools, details: "Sonar, QGIS"}]
"""
    import_site(folder({"Omar_CV.yaml": cv}) / "Omar_CV.yaml")
    profile = text(kind="profile")
    assert (profile.summary, profile.location, links(profile.record)) == (
        "I map bays.",
        "Brest",
        ["https://www.linkedin.com/in/ovell"],
    )
    assert PrivateDetails.objects.get().phone == "+33 1 23 45 67 89"
    assert (text(kind="education").heading, text(kind="skill").tags) == ("PhD · Geodesy · Aldermoor", ["Sonar", "QGIS"])
    jobs = {(job.title, job.record.current, job.summary) for job in Translation.objects.filter(record__kind="work")}
    assert jobs == {("Surveyor", True, ""), ("Hand", False, "Summers 2014, 2015")}


@pytest.mark.parametrize(
    "site", [AL_FOLIO, ACADEMICPAGES, HUGO_BLOX, ASTRO], ids=["al-folio", "academicpages", "blox", "astro"]
)
def test_a_repeat_changes_nothing_and_the_export_moves_whole(load, tmp_path, site):
    load(site)
    assert not load(site).changed
    export_site(tmp_path / "first")
    shown = public()
    for model in (Record, MenuItem, Redirect):
        model.objects.all().delete()
    import_site(tmp_path / "first")
    export_site(tmp_path / "second")
    assert read_files(tmp_path / "second") == read_files(tmp_path / "first") and public() == shown


def test_the_owners_menu_and_redirects_outlast_an_import(load):
    load(AL_FOLIO)
    edit(Redirect.objects.get(old="/shed"), new="/en/cv/")
    edit(MenuItem.objects.get(target="cv/"), hidden=True)
    load(AL_FOLIO)
    assert Redirect.objects.get(old="/shed").new == "/en/cv/" and MenuItem.objects.get(target="cv/").hidden


@pytest.mark.parametrize("resume_first", [True, False])
def test_a_resume_and_a_blog_fill_each_others_gaps(load, resume_first):
    resume = {"resume.json": RESUME | {"basics": {"name": "Omar K. Vell", "summary": "I map bays."}}}
    for files in [resume, HUGO_BLOX][:: 1 if resume_first else -1] * 2:
        load(files)
    profile = text(kind="profile")
    assert (profile.title, profile.summary, profile.body[:20]) == ("Omar K. Vell", "I map bays.", PROSE[:20])
    assert Record.objects.filter(kind="work").count() == 2 and text(kind="education")


def test_a_site_that_names_nobody_says_so(load):
    report = load({"hugo.toml": 'title = "Harbour Notes"', "content/posts/a.md": page()})
    assert report.opening()[0] == "The files name nobody as the site's owner."


def test_a_title_with_a_no_break_space_still_names_the_owner(load):
    load({"hugo.toml": 'title = "Nora\u00a0Lind"', "content/posts/a.md": page()})
    assert Translation.objects.get(record__kind="profile").title == "Nora Lind"


def test_a_talk_that_the_first_release_took_for_an_article_is_not_doubled(load, leads_to):
    load({"articles/quay.md": page("title: On quays")})
    load({"content/talk/quay.md": page("title: On quays")})
    assert (text().record.doc, leads_to("/en/articles/quay/")) == ("talks/quay", "/en/talks/quay/")


def test_hindi_slugs_keep_their_vowels(load, client):
    load({f"articles/{name}.hi.md": page(f"title: {name}") for name in ("काम", "कीमा")})
    assert "कीमा" in client.get("/hi/articles/कीमा/").text and public() == {"articles/काम", "articles/कीमा"}


@pytest.mark.parametrize(
    ("front", "line"), [('title:\xa0"Tides"\nsummary: Short', 2), ("title: A\ntags:\n-\xa0a\n- b", 4)]
)
def test_a_no_break_space_is_named_with_its_line(db, tmp_path, front, line):
    with pytest.raises(Exception, match=rf"line {line}: It has a no-break space"):
        import_site(write_files(tmp_path / "site", {"articles/a.md": page(front)}))
