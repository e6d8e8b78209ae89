import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from config.launcher.stack import DEMO
from records import history
from records.models import PrivateDetails, Record, Translation
from records.transfer import ImportFailed, import_site
from tests.records.transfer.sites import JOBS, JOBS_FA, RESUME, edit, page, text, warned

SITE = {"resume.json": RESUME, "articles/tides.md": page(), "articles/tides.fa.md": page("title: جزر")}
NILA = {"name": "Nila", "summary": "Nila forecasts.", "email": "nila@example.com", "phone": "555 0100"}
SMALL_DEMO = {
    "resume.json": {"basics": NILA, "work": [{"name": "Nila's studio"}]},
    "resume.de.json": {"basics": NILA},
    "articles/bread.md": page("title: Nila's bread"),
    "articles/bread.de.md": page("title: Nilas Brot"),
}


def public():
    return str(list(Translation.objects.public().order_by("title").values(*Translation.TEXT_FIELDS, "record__email")))


def test_a_repeat_writes_no_row(demo):
    with CaptureQueriesContext(connection) as queries:
        report = import_site(DEMO, demo=True)
    assert (report.changed, report.warnings, len(report.unchanged)) == (False, [], Record.objects.count())
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "SAVEPOINT", "RELEASE"}


def test_a_dry_run_reports_and_saves_nothing(load):
    load(SMALL_DEMO, demo=True)
    before = public()
    report = load(SITE, dry_run=True)
    assert (len(report.added), report.demo_removed, public()) == (4, 3, before)


def test_entries_keep_their_ids_and_settings_when_a_job_is_inserted(load):
    load({"resume.json": RESUME})
    job = Record.objects.get(start="2021-03")
    edit(job, excluded=True)
    edit(text(pk=job.pk), draft=True)
    promoted = JOBS[0] | {"position": "Chief surveyor", "startDate": "2024"}
    report = load({"resume.json": RESUME | {"work": [promoted, JOBS[0] | {"endDate": "2024"}]}})
    job.refresh_from_db()
    assert (job.excluded, text(pk=job.pk).draft, job.end, job.position) == (True, True, "2024", 1)
    assert (report.added, report.removed) == (["work: Chief surveyor · Tidewell"], ["work: Drafter · Orchard Maps"])


def test_what_the_files_lack_is_kept_and_listed_until_pruned(load, write):
    load(SITE | {"articles/old.md": page(), "resume.fa.json": {"work": JOBS_FA[:1]}})
    write("award", title="Typed in the admin")
    smaller = {"resume.json": RESUME, "articles/tides.md": page()}
    lacking = {"articles/old", "articles/tides (fa)", "awards: Typed in the admin", "work: Surveyor · Tidewell (fa)"}
    report = load(smaller)
    assert (set(report.kept), report.changed) == (lacking, False)
    assert set(load(smaller, prune=True).removed) == lacking
    assert Translation.objects.count() == 4


def test_a_blog_leaves_the_cv_alone(load):
    load({"resume.json": RESUME})
    assert load({"_posts/2020-01-01-a.md": page()}, prune=True).removed == []


def test_a_translation_is_outdated_until_it_changes_too(load):
    load(SITE)
    load(revised := SITE | {"articles/tides.md": page(body="It turns four times.")})
    assert text("fa").original_digest != text(slug="tides").digest()
    load(revised | {"articles/tides.fa.md": page("title: جزر و مد")})
    assert text("fa").original_digest == text(slug="tides").digest()


def test_an_overwritten_edit_is_announced_and_can_be_restored(load):
    load(SITE)
    edit(found := text(slug="tides"), body="Written in the admin.")
    history.remember(found.record_id)
    assert "articles/tides.md: It replaces an edit" in warned(load(SITE | {"articles/tides.md": page(body="Ebb.")}))
    assert text(slug="tides").body == "Ebb."
    history.restore(history.snapshot(history.versions_of(found.record_id)[1]), None)
    assert text(slug="tides").body == "Written in the admin."


def test_a_removed_job_can_be_restored(load):
    load({"resume.json": RESUME})
    load({"resume.json": RESUME | {"work": JOBS[:1]}})
    [version] = history.deleted(["work"])
    history.restore(history.snapshot(version), None)
    assert text(start="2018").title == "Drafter"


def test_a_page_renamed_in_the_admin_is_not_imported_twice(load):
    load(SITE)
    edit(Record.objects.get(slug="tides"), slug="high-water")
    assert not load(SITE).changed


def test_correcting_the_language_leaves_no_copy_behind(load):
    load(site := {"articles/a.md": page("title: جزر")})
    load(site, language="fa")
    assert list(Record.objects.values_list("original", "translations__lang")) == [("fa", "fa")]


def test_the_first_real_import_removes_the_demo(load):
    load(SMALL_DEMO, demo=True)
    assert load(SITE).demo_removed == 3
    assert "Nila" not in str(list(Translation.objects.values())) and not PrivateDetails.objects.exists()
    with pytest.raises(ImportFailed, match="must not mix"):
        load(SMALL_DEMO, demo=True)


def test_a_copy_of_the_demo_becomes_the_owners(load):
    load(SMALL_DEMO, demo=True)
    before = public()
    load(SMALL_DEMO)
    assert public() == before and not Record.objects.filter(demo=True).exists()
    assert not load(SMALL_DEMO).changed


def test_a_demo_that_is_kept_is_not_public(load):
    load(SMALL_DEMO, demo=True)
    load(SITE, remove_demo=lambda: False)
    assert text(slug="bread").draft and "nila" not in public().lower()
    assert not load(SITE).changed


def test_what_the_owner_wrote_into_the_demo_survives(load, write):
    load(SMALL_DEMO, demo=True)
    edit(text(slug="bread"), body="My own words.")
    write(lang="fa", record=Record.objects.get(kind="work"), title="رسام")
    edit(text(kind="profile"), title="Omar Vell")
    report = load({"_posts/2020-01-01-a.md": page()})
    assert len(report.demo_drafts) == 3
    assert (text(slug="bread").body, text(slug="bread").draft, text("fa").draft) == ("My own words.", True, True)
    assert "Omar Vell" in public() and "nila" not in public().lower() and not PrivateDetails.objects.exists()
