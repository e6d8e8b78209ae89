"""A site with no resume tells its owner's career in data files, in front matter, or as a page for each job."""

import pytest

from records.models import Kind, Translation
from records.text.markdown_plain import visible
from tests.records.transfer.sites import page

JEKYLL = {
    "_config.yml": "author: {name: Omar Vell}\nremote_theme: tides/theme\ncollections: {projects: {output: true}}\n"
}
HUGO = {"hugo.toml": 'title = "Omar Vell"\n[[menu.main]]\nname = "About"\nurl = "/about/"\n'}
WORDS = "I chart the tides of small harbours, and I write of what the charts leave out."
TIMELINE = """
- title: Survey Engineer, Harbour Works Ltd
  from: Jan 2020
  to: Apr 2022
  description: |
    Survey Engineer for the northern piers.

    Sounded the channel each spring, and drew the charts that the pilots use.
- {title: University of Skerry, subtitle: B.S. Oceanography, date: 2015 - 2019}
- {title: "Met the Director, Buoy Systems Inc.", date: May 2014}
- {title: Moved to the coast, from: 2014}
- {title: "Analyst, Secret Ltd", from: 2012, to: 2013, hidden: true}
"""
SECTION = """{{ define "main" }}{{ $main := printf "/%s/%s" .Section "main/index.md" }}{{ with site.GetPage $main }}
{{ if .Params.show_intro }}{{ .Params.intro | markdownify }}{{ end }}
{{ if .Params.show_outro }}{{ .Params.outro | markdownify }}{{ end }}
{{ if hugo.IsServer }}{{ .Params.memo | markdownify }}{{ end }}
{{ if .Params.show_intro }}{{ else }}{{ .Params.spare | markdownify }}{{ end }}
<div hidden>{{ .Params.aside | markdownify }}</div>{{ end }}{{ end }}"""


def public(kind):
    return Translation.objects.filter(record__kind=kind, draft=False)


def posts(kind):
    return set(public(kind).values_list("title", "organisation"))


def test_a_pdf_behind_a_link_tag_comes_along(load):
    link = page("title: Papers", "[Tables]({% link files/tables.pdf %})")
    load(JEKYLL | {"pages/tables.md": link, "files/tables.pdf": "%PDF-1.4\n%%EOF\n"})
    assert "](/media/" in public(Kind.PAGE).get().body


@pytest.mark.parametrize(("setting", "shown"), [("nav_exclude", True), ("private_menu", False), ("hide", False)])
def test_a_setting_about_the_menu_hides_no_page(load, setting, shown):
    load({"_config.yml": f"{setting}: [pages/tides.md]", "pages/tides.md": page("title: Tides", WORDS)})
    assert public(Kind.PAGE).exists() == shown


def test_a_project_may_give_its_title_as_a_name(load):
    load(JEKYLL | {"_projects/1-gauge.md": page("name: A tide gauge", WORDS)})
    assert public(Kind.CASE_STUDY).get().title == "A tide gauge"


@pytest.mark.parametrize("published", [True, False])
def test_data_is_shown_by_a_public_page_that_includes_it(load, published):
    tags = "{% include about/bars.html source=site.data.skills %}\n{% include about/timeline.html %}"
    files = {
        "pages/about.md": page(f"title: About\npublished: {published}", f"{WORDS}\n\n{tags}"),
        "_data/skills.yml": "- {name: Sonar, percentage: 90}",
        "_data/other-skills.yml": "- {name: Juggling, percentage: 90}",
        "_data/timeline.yml": TIMELINE,
    }
    load(JEKYLL | files, accept=True)
    assert [text.title for text in public(Kind.SKILL)] == ["Sonar"] * published
    assert list(posts(Kind.WORK)) == [("Survey Engineer", "Harbour Works Ltd")] * published
    assert [text.organisation for text in public(Kind.EDUCATION)] == ["University of Skerry"] * published


def test_a_course_that_was_taught_is_no_degree(load):
    course = """- {role: Tutor, course: "Tides (Master's Degree)", institution: University of Skerry, year: 2021}"""
    about = page("title: About", f"{WORDS} {{{{ site.data.teaching }}}}")
    load(JEKYLL | {"about.md": about, "_data/teaching.yml": course}, accept=True)
    assert (posts(Kind.WORK), posts(Kind.EDUCATION)) == ({("Tutor", "University of Skerry")}, set())


def test_each_public_page_of_an_experience_folder_is_a_job_or_a_degree(load):
    fronts = {
        "a": "title: Survey Engineer — Harbour Works Ltd",
        "b": "title: Research Intern — Buoy Systems Inc.\ncompany: Secret Ltd",
        "c": "title: University of Skerry\nrole: MSc in Oceanography\nstart: 2015-09\nend: 2017-06",
        "d": "title: Analyst — Secret Ltd\ndraft: true",
        "e": "title: A week at sea",
    }
    files = {
        f"content/experience/{name}.md": page(f"{front}\ndate: 2021-01-01", WORDS) for name, front in fronts.items()
    }
    layout = "{{ .Params.role }} {{ .Params.start }} {{ .Params.end }} {{ .Content }}"
    load(HUGO | files | {"layouts/experience/single.html": layout}, accept=True)
    assert posts(Kind.WORK) == {("Survey Engineer", "Harbour Works Ltd"), ("Research Intern", "Buoy Systems Inc.")}
    assert public(Kind.EDUCATION).get().organisation == "University of Skerry"


def test_the_biography_is_what_the_home_layout_prints(load):
    layout = "{{ with .Params.description }}{{ . | markdownify }}{{ end }}"
    load(HUGO | {"content/_index.md": page(f"description: {WORDS}", "A stub."), "layouts/index.html": layout})
    assert visible(public(Kind.PROFILE).get().body).strip() == WORDS


@pytest.mark.parametrize(
    ("section", "part", "shown"),
    [("", "", True), ("draft: true", "", False), ("headless: true", "", False), ("", "draft: true", False)],
)
def test_a_section_gets_the_fields_that_its_layout_surely_prints(load, section, part, shown):
    secrets = "".join(f"{name}: Secret. {WORDS}\n" for name in ("outro", "memo", "spare", "aside", "unused"))
    files = {
        "layouts/about/list.html": SECTION,
        "content/about/_index.md": page(f"title: About\ncascade: {{headless: true}}\n{section}", ""),
        "content/about/main/index.md": page(
            f"show_intro: true\nshow_outro: false\nintro: {WORDS}\n{secrets}{part}", ""
        ),
        "content/about/old/index.md": page(f"show_intro: true\nintro: Secret. {WORDS}", "Secret."),
    }
    load(HUGO | files)
    assert [text.body for text in Translation.objects.filter(draft=False).exclude(body="")] == [WORDS] * shown
