import io

import pytest
from django.core.management import call_command

from config.postgres.archive import backup, restore
from records import history
from records.career_reviews import CareerReview
from records.models import Kind, LiveSite, PrivateDetails, Record, Translation
from records.revision import revision
from records.tasks import refresh_site
from records.transfer import export_site, import_site
from records.transfer.career.accepting import offers_of
from records.transfer.importing import accept_review
from records.transfer.live import import_address
from records.transfer.live.refreshing import refresh_soon
from tests.records.transfer.career.invented_career import (
    DRAFTER,
    EDUCATION,
    EMPLOYERS,
    GERMAN,
    INTERN,
    REFEREE,
    SURVEYOR,
    as_html,
    as_pdf,
    cv,
    experience,
    jobs,
    tables_with,
)
from tests.records.transfer.live.conftest import host  # noqa: F401
from tests.records.transfer.live.invented_pages import html
from tests.records.transfer.sites import edit, page, text, warned

RESUME = {
    "basics": {"name": "Mara J. Quill", "label": "Mapper", "phone": "+44 7700 900999"},
    "work": [
        {"name": "Tidewell Ltd", "position": "Head of Surveys", "startDate": "2021-04"},
        {"name": "Orchard Maps Ltd", "position": "Chart Drafter", "startDate": "2018", "highlights": ["Drew maps."]},
    ],
}
JEKYLL = {"_config.yml": "title: Mara Quill\nauthor: Mara Quill", "index.md": page("layout: home", "Welcome aboard.")}
BUILT = {"index.html": html("Mara Quill", "", "/cv/", "/tide/"), "tide/index.html": html("Tide")}
CV_PAGE = html("CV", as_html(experience() + EDUCATION))
LINK = '<p>Here is <a href="/files/mq.pdf">my CV</a> to print.</p>'
WRITTEN_LINK = "All that I have done at sea and on land is in [my CV](/files/mq.pdf), which you may print."
DATA = """\
experience:
  - {what: Senior Surveyor, where: Tidewell Ltd, when: 2021 – present}
  - {what: Chart Drafter, where: Orchard Maps Ltd, when: 2018 – 2021}
"""
READS_DATA = "{% for job in site.data.story.experience %}{{ job.what }}{% endfor %}{{ content }}"
AT = "https://quill.example/"


@pytest.fixture
def upload(db, folder):
    return lambda content, **options: import_site(folder({"cv.md": content}) / "cv.md", **options)


def waiting():
    return CareerReview.objects.filter(reading__isnull=False).first()


def tick_all():
    offers = offers_of(review := waiting())
    for offer in offers:
        offer.wanted = True
    accept_review(review, offers, None)


def test_nothing_is_public_and_the_demo_stays_until_it_is_accepted(load, upload, client):
    load({"resume.json": {"basics": {"name": "Demo Person"}}}, demo=True)
    dry = upload(cv(), dry_run=True)
    assert dry.suggestions and not dry.review and not waiting()
    report = upload(cv())
    assert report.suggestions == dry.suggestions and report.review == waiting().pk
    assert Record.objects.get().demo and tables_with("Tidewell", "Quill") == {"CareerReview"}
    assert upload(cv(), accept=True).demo_removed == 1
    assert not waiting() and list(jobs()) == EMPLOYERS and "Mara Quill" in client.get("/cv/", follow=True).text
    assert (jobs()["Tidewell Ltd"].record.start, jobs()["Tidewell Ltd"].record.end) == ("2021-03", "")


def test_the_command_points_to_the_review_or_accepts(db, folder):
    file, said = folder({"cv.md": cv()}) / "cv.md", io.StringIO()
    call_command("import_site", file, stdout=said)
    assert waiting().get_absolute_url() in said.getvalue() and "Senior Surveyor" in said.getvalue() and not jobs()
    call_command("import_site", file, "--accept", stdout=io.StringIO(), stderr=(said := io.StringIO()))
    assert list(jobs()) == EMPLOYERS and "Memberships" in said.getvalue() and not tables_with("Lighthouse")


def test_private_details_go_to_their_table_and_a_referee_to_none(upload):
    upload(cv())
    assert not tables_with(*REFEREE)
    tick_all()
    details = PrivateDetails.objects.get()
    assert details.phone == "+44 7700 900123" and "12 Larch Street" in details.address and "1988" in details.birth_date
    assert tables_with("900123", "Larch", "March 1988") == {"PrivateDetails"} and not tables_with(*REFEREE)


def test_a_newer_cv_updates_its_entries_and_keeps_the_work_of_editors(upload):
    upload(cv(), accept=True)
    first, before = jobs(), revision()
    assert not upload(cv(), accept=True).changed and revision() == before
    edit(first["Tidewell Ltd"], title="Chief Surveyor")
    history.discard(Record.objects.filter(kind=Kind.EDUCATION), None)
    ended = SURVEYOR.replace("present", "June 2025").replace("forty", "fifty")
    upload(cv(SURVEYOR.replace("Tidewell", "Gannet").replace("March 2021", "2025"), ended, DRAFTER), accept=True)
    now = jobs()
    assert list(now) == ["Gannet Ltd", *EMPLOYERS[:2]] and not Record.objects.filter(kind=Kind.EDUCATION)
    kept = now["Tidewell Ltd"]
    assert (kept.pk, kept.title, kept.record.end) == (first["Tidewell Ltd"].pk, "Chief Surveyor", "2025-06")
    assert "fifty" in kept.highlights[0]


def test_an_edited_entry_stays_when_the_cv_loses_it_and_a_draft_stays_a_draft(upload):
    upload(cv(), accept=True)
    edit(jobs()["Lantern Labs Inc"], summary="My first job.")
    edit(jobs()["Orchard Maps Ltd"], draft=True)
    upload(cv(SURVEYOR, DRAFTER.replace("ferries", "trawlers")), accept=True)
    assert list(jobs()) == ["Tidewell Ltd", "Lantern Labs Inc"]


def test_a_cv_in_a_second_language_translates_and_replaces_nothing(upload):
    upload(cv(), accept=True)
    upload(GERMAN, accept=True)
    english, german = jobs()["Tidewell Ltd"], jobs("de")["Tidewell Ltd"]
    assert (english.title, german.title) == ("Senior Surveyor", "Leitende Ingenieurin") and list(jobs()) == EMPLOYERS
    assert german.record == english.record and english.record.original == "en" and not german.superseded
    assert text(kind=Kind.PROFILE).subtitle == "Marine Engineer" and text(kind=Kind.PROFILE).record.email
    assert not upload(cv(), accept=True).changed and not upload(GERMAN, accept=True).changed
    upload(GERMAN.replace("vierzig", "fünfzig"), accept=True)
    assert "fünfzig" in jobs("de")["Tidewell Ltd"].highlights[0]


def test_a_second_language_finds_entries_by_their_dates_and_publishes_no_draft(upload):
    upload(cv().replace("Marine Engineer", ""), accept=True)
    edit(jobs()["Tidewell Ltd"], draft=True)
    upload(GERMAN.replace("Tidewell Ltd", "Gezeiten GmbH").replace("\nIngenieurin", ""), accept=True)
    assert text("en", kind=Kind.PROFILE).title == text("de", kind=Kind.PROFILE).title == "Mara Quill"
    assert Record.objects.filter(kind=Kind.WORK).count() == 3 and text("de", kind=Kind.WORK).draft


def test_beside_a_json_resume_it_only_fills_gaps(load, upload):
    load({"resume.json": RESUME})
    upload(cv(), accept=True)
    for _again in range(2):
        owner, now = text(kind=Kind.PROFILE), jobs()
        assert (owner.title, owner.subtitle, owner.record.email) == ("Mara J. Quill", "Mapper", "mara@quill.example")
        assert PrivateDetails.objects.get().phone == "+44 7700 900999" and set(now) == set(EMPLOYERS)
        assert (now["Tidewell Ltd"].title, now["Tidewell Ltd"].record.start) == ("Head of Surveys", "2021-04")
        # With no end, the resume says that the job goes on.
        assert (now["Orchard Maps Ltd"].highlights, now["Orchard Maps Ltd"].record.end) == (["Drew maps."], "")
        load({"resume.json": RESUME})
    upload(cv(INTERN), accept=True)
    assert set(jobs()) == set(EMPLOYERS)


def test_a_site_that_says_less_takes_nothing_from_an_uploaded_cv(load, upload):
    upload(cv(), accept=True)
    brief = html("CV", as_html(experience(SURVEYOR.partition("\n\n")[0], "\n", DRAFTER)))
    load(BUILT | {"cv/index.html": brief}, published_at=AT, accept=True)
    assert list(jobs()) == EMPLOYERS and len(jobs()["Tidewell Ltd"].highlights) == 2
    assert text(kind=Kind.PROFILE).record.email == "mara@quill.example"
    upload(cv(SURVEYOR.replace("forty", "fifty"), DRAFTER), accept=True)
    assert list(jobs()) == EMPLOYERS[:2] and "fifty" in jobs()["Tidewell Ltd"].highlights[0]


ASTRO = {"astro.config.mjs": "export default {}", "src/pages/index.md": page("title: Home", WRITTEN_LINK[:40])}


def components(around="%s"):
    listed = """<Job role="Senior Surveyor" company="Tidewell Ltd" startDate="2021-03-01" />
        <Job role="Chart Drafter" company="Orchard Maps Ltd" startDate="2018" endDate="2021" tools={["QGIS"]} />"""
    words = "I measure harbours and draw their charts, and this page tells where I have done so until today."
    return f"---\n---\n<Layout><p>{words}</p><h2>Experience</h2>{around % listed}</Layout>"


SHOWN = {
    "a built page": (BUILT | {"cv/index.html": CV_PAGE}, AT),
    "a built site's PDF": (BUILT | {"cv/index.html": html("CV", LINK), "files/mq.pdf": as_pdf(cv())}, AT),
    "a page's source": (JEKYLL | {"cv.md": page("title: CV", experience())}, None),
    "a source's PDF": (
        JEKYLL | {"cv.md": page("title: CV", WRITTEN_LINK), "files/mq.pdf": as_pdf(cv())},
        None,
    ),
    "a short page's PDF": (
        JEKYLL | {"cv.md": page("title: CV", "[Download](/files/cv.pdf)"), "files/cv.pdf": as_pdf(cv())},
        None,
    ),
    "components": (ASTRO | {"src/pages/cv.astro": components()}, None),
    "a data file": (JEKYLL | {"_data/story.yml": DATA, "_layouts/home.html": READS_DATA}, None),
}
NOINDEX = '<meta name="robots" content="noindex">'
UNREAD_DATA = JEKYLL | {"_data/story.yml": DATA, "_layouts/home.html": "{{ content }}"}
HIDDEN = {
    "a draft": (JEKYLL | {"cv.md": page("title: CV\npublished: false", experience())}, None),
    "a draft's PDF": (SHOWN["a source's PDF"][0] | {"cv.md": page("published: false", WRITTEN_LINK)}, None),
    "a comment": (JEKYLL | {"cv.md": page("title: CV", f"Soon.\n\n<!--\n{experience()}\n-->")}, None),
    "a noindex source": (JEKYLL | {"cv.md": page("title: CV\nnoindex: true", experience())}, None),
    "a noindex page": (BUILT | {"cv/index.html": html("CV", as_html(experience()), head=NOINDEX)}, AT),
    "a disallowed page": (BUILT | {"cv/index.html": CV_PAGE, "robots.txt": "User-agent: *\nDisallow: /cv/"}, AT),
    "a disallowed PDF": (SHOWN["a built site's PDF"][0] | {"robots.txt": "User-agent: *\nDisallow: /files/"}, AT),
    "a source's disallowed PDF": (
        SHOWN["a source's PDF"][0] | {"robots.txt": "User-agent: *\nDisallow: /files/"},
        None,
    ),
    "a hidden link": (SHOWN["a built site's PDF"][0] | {"cv/index.html": html("CV", f"<div hidden>{LINK}</div>")}, AT),
    "an unlinked PDF": (BUILT | {"cv.pdf": as_pdf(cv())}, AT),
    "an unlinked PDF among sources": (JEKYLL | {"assets/cv.pdf": as_pdf(cv())}, None),
    "an unread part of a data file": (UNREAD_DATA | {"_layouts/home.html": "{{ site.data.story.motto }}"}, None),
    "components that code governs": (ASTRO | {"src/pages/cv.astro": components("{false && <>%s</>}")}, None),
    "components within another": (ASTRO | {"src/pages/cv.astro": components("<Later>%s</Later>")}, None),
    "components in a comment": (ASTRO | {"src/pages/cv.astro": components("<!-- %s -->")}, None),
    "an unread data file": (UNREAD_DATA, None),
}


@pytest.mark.parametrize("name", SHOWN)
def test_what_a_site_shows_is_suggested_once(load, name):
    files, address = SHOWN[name]
    assert load(files, published_at=address).review and not jobs()
    accept_review(waiting(), offers_of(waiting()), None)
    assert list(jobs())[:2] == EMPLOYERS[:2] and not tables_with(*REFEREE)
    again = load(files, published_at=address)
    assert not (again.changed or again.review or waiting())


@pytest.mark.parametrize("name", HIDDEN)
def test_accepting_never_publishes_what_a_site_hides(load, name):
    files, address = HIDDEN[name]
    load(files, published_at=address, accept=True)
    assert Translation.objects.public() and not jobs()


def test_an_entry_of_an_unread_data_file_needs_a_tick_and_then_stays(load):
    assert "only if you tick it" in warned(load(UNREAD_DATA, accept=True))
    load(UNREAD_DATA | {"_data/story.yml": DATA.replace("2018", "2017")})
    tick_all()
    load(UNREAD_DATA | {"_data/story.yml": DATA.replace("Senior", "Secret")}, accept=True)
    assert [job.title for job in jobs().values()] == ["Senior Surveyor", "Chart Drafter"]


@pytest.mark.parametrize("as_a_pdf", [False, True])
def test_a_refresh_keeps_what_was_accepted_and_asks_only_about_news(host, as_a_pdf):  # noqa: F811
    def pages(career, news=""):
        if as_a_pdf:
            return {"/cv/": html("CV", news + LINK), "/files/mq.pdf": as_pdf(career)}
        return {"/cv/": html("Mara Quill", news + as_html(career))}

    def refresh():
        refresh_soon()
        refresh_site()
        assert not LiveSite.objects.get().problem

    site = host({"/": BUILT["index.html"], "/tide/": BUILT["tide/index.html"], **pages(experience())})
    assert import_address(site.url).review and not jobs()
    accept_review(waiting(), offers_of(waiting()), None)
    before = revision()
    refresh()
    assert revision() == before and not waiting()
    site.replies |= pages(experience(), news="<p>Updated on a Tuesday.</p>")
    refresh()
    assert list(jobs()) == EMPLOYERS and not waiting()
    site.replies |= pages(experience(SURVEYOR.replace("Senior", "Chief")))
    refresh()
    assert waiting() and list(jobs()) == EMPLOYERS and jobs()["Tidewell Ltd"].title == "Senior Surveyor"


def test_an_export_keeps_what_was_accepted(upload, tmp_path):
    def facts():
        names = ("record__kind", "record__slug", "record__start", "record__end", *Translation.TEXT_FIELDS)
        return sorted(Translation.objects.public().values_list(*names), key=str), PrivateDetails.objects.get().phone

    upload(cv())
    tick_all()
    before = facts()
    export_site(tmp_path / "out")
    import_site(tmp_path / "out")
    assert facts() == before
    Record.objects.all().delete()
    import_site(tmp_path / "out")
    upload(cv(), accept=True)
    assert facts() == before


@pytest.mark.django_db(transaction=True)
def test_a_backup_keeps_a_waiting_review_and_what_an_earlier_cv_gave(upload, tmp_path):
    upload(cv(), accept=True)
    upload(cv(SURVEYOR, DRAFTER))
    path = backup(tmp_path / "site.zip").path
    upload(cv(INTERN), accept=True)
    restore(path, replace=True)
    assert list(jobs()) == EMPLOYERS
    accept_review(waiting(), offers_of(waiting()), None)
    assert list(jobs()) == EMPLOYERS[:2]


def test_a_heading_that_names_no_topic_ends_a_list_of_components(load):
    later = '<h2>Odds and ends</h2><Job role="Guest" company="Gull Hall Ltd" startDate="2014" endDate="2015" />'
    load(ASTRO | {"src/pages/cv.astro": components("%s" + later)}, accept=True)
    assert list(jobs()) == EMPLOYERS[:2]


def test_the_labels_above_a_linked_cv_are_listed_but_not_ticked(load):
    labels = "Portfolio and sketches\n\nMember number\n\nDriving licence held\n\n"
    files = BUILT | {"cv/index.html": html("CV", LINK), "files/mq.pdf": as_pdf(cv().replace("mara@", labels + "mara@"))}
    load(files, published_at=AT)
    pages = {offer.suggestion.get("title"): offer for offer in offers_of(waiting()) if offer.entry.kind == Kind.PAGE}
    assert {title: offer.wanted for title, offer in pages.items()} == {"files/mq": False, "Memberships": True}


def test_two_drafts_of_one_name_do_not_stop_the_import_and_the_owner_is_counted_once(load):
    drafts = dict.fromkeys(("_drafts/tides.md", "_drafts/tides/index.md"), page("title: Tides", WRITTEN_LINK[:40]))
    owned = {"_config.yml": "author: Mara Quill", "cv.md": page("title: CV", cv())}
    report = load(JEKYLL | drafts | owned, accept=True)
    assert "is the same page" in warned(report) and list(jobs()) == EMPLOYERS
    assert "Profile: 1" in report.opening() and not report.updated


def test_a_paper_that_the_owner_only_cites_is_not_theirs(load):
    papers = "@book{a, title={Own Tides}, author={Quill, M.}}\n@book{b, title={Cited Tides}, author={Ansel Brook}}"
    load(JEKYLL | {"_config.yml": "author: Mara Quill", "_bibliography/references.bib": papers})
    public = Translation.objects.public().filter(record__kind=Kind.PUBLICATION)
    assert [text.title for text in public] == ["Own Tides"]
