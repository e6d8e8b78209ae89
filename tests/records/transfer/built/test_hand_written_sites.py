"""Sites with no generator behind them, whose tags are chosen for their looks."""

import io

import pytest

from content.chunking import chunk_markdown
from records.text.markdown_plain import plain
from records.transfer.built.built_site import read_built_site
from records.transfer.career.readings import read_sources
from records.transfer.read.files import Files
from records.transfer.report import Report

OWN = "We drew a library that stands open to the street on all four sides."
OTHER = "My first studio project, which I finished during a very long wet autumn."
SHARED = "This line about the weather in the harbour stands beside more than one page."


def page(body, title="Home"):
    return f"<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title><body>{body}"


def read(**pages):
    files = {f"{name}.html": (lambda text=text: io.BytesIO(text.encode())) for name, text in pages.items()}
    report = Report()
    site = read_built_site(Files("site", files), "https://mara.example/", None, report, lambda *_: None)
    texts = {entry.slug or entry.kind: entry.texts["en"].own for entry in site.entries}
    return texts, read_sources(site.careers, site.entries).suggestions, " ".join(map(str, report.warnings))


def test_a_sidebar_is_furniture_only_if_it_says_nothing_of_its_own():
    texts, _found, _warned = read(
        index=page(f"<header><p>{OTHER}</p></header><main><p>Hello.</p></main><div id=comments>{OWN} Guest</div>"),
        library=page(f'<main><aside class="info-sidebar"><div>{OWN}</div></aside></main>', "Library"),
        shed=page(f"<main><p>Green door.</p><aside>{SHARED}</aside></main>", "Shed"),
        boat=page(f"<main><p>Red sail.</p></main><aside>{SHARED}</aside>", "Boat"),
    )
    bodies = {name: text["body"].strip() for name, text in texts.items()}
    assert bodies == {"home": f"{OTHER}\n\nHello.", "library": OWN, "shed": "Green door.", "boat": "Red sail."}


def test_a_card_keeps_its_title_and_what_its_page_does_not_say():
    card = '<a href="{0}.html"><div class="project-meta"><h3>{0}</h3></div><p>{1}</p></a>'
    texts, _found, _warned = read(
        index=page(f"<p>{SHARED} {SHARED}</p><div>{card.format('library', OTHER)}{card.format('shed', OWN)}</div>"),
        library=page("<p>Four floors.</p>", "library"),
        shed=page(f"<p>{OWN}</p>", "shed"),
    )
    assert "### [library]" in texts["home"]["body"] and OTHER in texts["home"]["body"]
    assert OWN not in texts["home"]["body"]


def test_sentences_that_are_typed_as_headings_arrive():
    texts, _found, _warned = read(index=page(f"<h2>About</h2><h5>Born in Bergen</h5><h5>{OWN}</h5>"))
    assert texts["home"]["body"].strip() == f"## About\n\nBorn in Bergen\n\n{OWN}"


def test_text_that_opens_on_a_click_stays_out_and_is_reported():
    texts, _found, warned = read(index=page(f'<li onclick="show()">Tides<div style="display:none">{OWN}</div></li>'))
    assert OWN not in texts["home"]["body"] and "only a script can show" in warned and "index.html" in warned


@pytest.mark.parametrize(
    ("title", "body", "name"),
    [
        ("Mara Quill", "<h1>Hello, I'm Mara.</h1>", "Mara Quill"),
        ("Home | Mara Quill", '<a href="mailto:mara.quill@post.example">Write</a>', "Mara Quill"),
        ("Tide Tables", "<h1>Tide Tables</h1><p>I'm Mara.</p>", None),
    ],
)
def test_a_title_names_the_owner_if_they_go_by_it(title, body, name):
    texts, _found, _warned = read(index=page(f"{body}<p>{OWN}</p>", title))
    assert texts.get("profile", {}).get("title") == name


@pytest.mark.parametrize("words", ["Check out my finished projects.", "Nothing here yet", "{{project.title}}"])
def test_a_teaser_or_a_placeholder_is_no_entry(words):
    body = f'<h2>Projects</h2><h3>{words}</h3><div><a href="p.html">Click here</a></div><h2>Contact</h2><p>{OWN}</p>'
    assert not [one for one in read(index=page(body))[1] if one.kind != "profile"]


def test_projects_begin_at_their_headings_though_their_dates_come_last():
    card = "<h3>{}</h3><p><b>Study</b></p><p>{}</p><p><b>Tools:</b> Python</p><p><b>Timeline:</b> {}</p>"
    cards = card.format("Tide Clock", OWN, "May 2020 - June 2020") + card.format("Buoy Map", OTHER, "2021 - 2022")
    found = read(index=page(f"<h2>Projects</h2>{cards}"))[1]
    assert [one.name for one in found if one.kind == "project"] == [
        "Tide Clock · 2020-05 · 2020-06",
        "Buoy Map · 2021 · 2022",
    ]


def test_a_job_whose_employer_runs_into_its_title_is_kept():
    body = f"<h2>Experience</h2><h4>Tidewell Survey Intern</h4><span>June 2024 - August 2024</span><p>{OWN}</p>"
    found = read(index=page(body))[1]
    assert [one.name for one in found if one.kind == "work"] == ["Tidewell Survey Intern · 2024-06 · 2024-08"]


def test_no_sentence_holds_half_of_a_link():
    (piece,) = chunk_markdown(f"[{OWN} {OTHER}](https://mara.example/a) See [Dr. Vell](https://vell.example).", "en")
    assert [plain(piece.text[start:end]) for start, end in piece.sentences] == [OWN, OTHER, "See Dr. Vell."]
    assert "https://vell.example" in piece.text


def test_a_label_or_a_page_heading_is_no_title():
    school = "<h2>Education</h2><ul><li><b>Skerry University</b></li><li>Relevant Courses: Tides, Charts</li></ul>"
    job = f"<h1>Past Work</h1><h3>June 2019 - Current, Tidewell Ltd</h3><p>{OWN}</p>"
    found = read(index=page(school), experience=page(job, "Experience"))[1]
    assert {one.get("organisation"): one.get("title") for one in found if one.kind in ("work", "education")} == {
        "Skerry University": "",
        "Tidewell Ltd": "",
    }


def test_a_link_to_the_skills_is_no_skill_and_a_language_comes_once():
    skills = '<h2>Skills</h2><p><a href="more.html">to my skills</a></p>'
    found = read(index=page(f"{skills}<h2>Languages</h2><p>I read English, and I work in English.</p>"))[1]
    assert [one.name for one in found if one.kind != "profile"] == ["English"]
