import os
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from config.jobs import job_progress
from config.jobs.job_rows import Stage
from records.import_jobs import job_runner, models
from records.import_jobs.models import ImportJob
from records.models import Kind, LiveSite, Record, Translation
from records.tasks import run_imports
from tests.admin_imports import imported, reviewed, send
from tests.admin_users import Person
from tests.records.transfer.live.conftest import host  # noqa: F401
from tests.records.transfer.live.test_public_hosts import net  # noqa: F401
from tests.records.transfer.sites import RESUME, page

URL = "/admin/transfer/"
TWO = {"articles/a.md": page("title: Ebb"), "articles/b.md": page("title: Flood")}


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setattr(models.folders, "home", lambda: home)
    return home


def kept(home):
    return [path.name for path in home.glob("imports/*/*")]


def public():
    return sorted(Translation.objects.public().values_list("title", flat=True))


def during_each_import(monkeypatch, act):
    """`act` runs whenever an import has told of its progress."""

    def reporter(job):
        tell = job_progress.reporter(job)
        return lambda *step: (tell(*step), act())

    monkeypatch.setattr(job_runner, "reporter", reporter)
    monkeypatch.setattr(job_progress, "EVERY_SECONDS", 0)


def test_the_request_only_queues_and_one_upload_serves_the_review_and_the_import(owner, home):
    job = send(owner, TWO)
    assert "Waiting for its turn" in (waiting := owner.read(job)) and 'http-equiv="refresh"' in waiting
    assert kept(home) == ["site.zip"] and (home / "imports").stat().st_mode & 0o077 == 0
    run_imports()
    assert "nothing was saved" in owner.read(job) and not Record.objects.exists()
    assert job in owner.read(URL) and owner.get(f"{job}?progress").json() == {}
    assert "2 added" in imported(owner, job)
    assert public() == ["Ebb", "Flood"] and kept(home) == []


def test_a_double_click_imports_once_and_a_second_tab_is_told_whose_ticks_count(owner, home):
    job = send(owner, TWO)
    assert job == send(owner, TWO) and len(kept(home)) == 1
    run_imports()
    tab = owner.open(job)
    for _ in range(2):
        assert "started already" not in owner.save(job, tab, ticked=tab["ticked"][:1])
    run_imports()
    assert "started already, with other ticks" in owner.save(job, tab)
    assert "too late" in owner.save(job, tab, cancel="")
    run_imports()
    assert public() == ["Ebb"] and "2 added" in owner.read(job)


def test_a_review_may_have_more_ticks_than_djangos_usual_limit(owner):
    job = reviewed(owner, TWO)
    imported(owner, job, ticked=owner.open(job)["ticked"] * 1000)
    assert public() == ["Ebb", "Flood"]


def test_a_page_written_since_the_review_is_not_removed_unseen(owner, write):
    job = reviewed(owner, TWO, prune="on")
    first = owner.open(job)
    write(title="Neap", record={"slug": "neap"})
    again = imported(owner, job, ticked=first["ticked"][:1])
    assert "review it again" in again and "articles/neap" in again and public() == ["Neap"]
    owner.save(job, first)  # a tab that still shows the first review
    assert ImportJob.objects.get().stage == Stage.TO_REVIEW
    write(Kind.PROFILE, title="Ada")  # the import leaves this alone, so it needs no third review
    imported(owner, job)
    assert public() == ["Ada", "Ebb"]


def test_progress_shows_and_a_running_review_can_be_cancelled(owner, home, monkeypatch):
    job, seen = send(owner, TWO), []
    during_each_import(monkeypatch, lambda: seen.append(owner.get(f"{job}?progress").json()))
    run_imports()
    assert {"label": "Comparing it with your site…", "done": 1, "total": 2} in seen
    job, seen = send(owner, {"content/a.md": page(), "content/b.md": page(), "hugo.toml": ""}), []
    during_each_import(monkeypatch, lambda: seen.append(owner.post(job, {"cancel": ""})))
    run_imports()
    assert len(seen) == 1 and len(kept(home)) == 1 and "was cancelled" in owner.read(job)


def test_with_no_worker_the_page_says_so_and_the_upload_expires(owner, home):
    job = send(owner, TWO)
    assert not owner.get(f"{job}?progress").json()["stalled"]
    ImportJob.objects.update(overdue_at=timezone.now())
    assert owner.get(f"{job}?progress").json()["stalled"]
    ImportJob.objects.update(changed=timezone.now() - timedelta(hours=25))
    os.utime(ImportJob.objects.get().folder, (0, 0))
    owner.read(URL)
    assert kept(home) == [] and "has expired" in owner.read(job)


@pytest.mark.parametrize(("deaths", "said", "titles"), [(1, "2 added", ["Ebb", "Flood"]), (3, "worker stopped", [])])
def test_a_job_outlives_its_worker_but_not_for_ever(owner, home, monkeypatch, deaths, said, titles):
    def die():
        raise SystemExit

    owner.save(job := reviewed(owner, TWO))
    with monkeypatch.context() as patch:
        during_each_import(patch, die)
        for _ in range(deaths):
            with pytest.raises(SystemExit):
                run_imports()
    run_imports()
    assert said in owner.read(job) and public() == titles and kept(home) == []


def test_errors_come_in_the_users_language_and_warnings_in_groups(owner, home):
    shown = owner.read(reviewed(owner, {f"articles/{at}.md": page(body=f"![A]({at}.png)") for at in range(6)}))
    assert (
        shown.partition("Show all")[0].count("is not in the folder") == 1 and shown.count("is not in the folder") == 7
    )
    owner.post(reverse("admin:language"), {"language": "fa"})
    assert "تاریخ نیست" in owner.read(reviewed(owner, {"articles/a.md": page("title: A\ndate: soon")}))
    assert len(kept(home)) == 1


def test_a_cv_skips_the_dry_run_and_the_options_that_its_part_of_the_form_hides(owner):
    owner.post(URL, {"way": "cv", "file": SimpleUploadedFile("My CV.PDF", b"%PDF"), "prune": "on", "language": "de"})
    assert ImportJob.objects.values_list("dry_run", "options").get() == (False, {"language": "de"})


def test_a_form_without_its_source_says_so(owner):
    for fields in ({}, {"way": "address", "address": "not one"}, {"file": SimpleUploadedFile("cv.pdf", b"")}):
        assert "errorlist" in owner.post(URL, fields).text
    assert send(owner, TWO, way="linkedin", address="not one") and ImportJob.objects.count() == 1


def test_only_the_owner_gives_an_address_and_only_a_public_one(owner, net):  # noqa: F811
    helper = User.objects.create_user("helper", is_staff=True)
    helper.user_permissions.set(Permission.objects.filter(content_type__app_label="records"))
    fields = {"way": "address", "address": "http://ada.example", "move": "false"}
    helper = Person(helper)
    assert 'name="address"' not in helper.read(URL) and helper.post(URL, fields).status_code == 403
    job = owner.post(URL, fields)["Location"]
    run_imports()
    assert "someone else’s" in helper.read(job)
    assert "5 added" in imported(owner, job) and LiveSite.objects.get().public_only
    net.names["ada.example"], net.dialled = ["10.0.0.1"], []
    job = owner.post(URL, fields)["Location"]
    run_imports()
    assert "not on the public internet" in owner.read(job) and not net.dialled


def test_the_ways_in_head_the_front_page_until_the_site_is_the_owners(owner, editor, load):
    load({"resume.json": RESUME}, demo=True)
    assert "What do you have?" in owner.read("/admin/") and "What do you have?" not in editor.read("/admin/")
    assert editor.get("/admin/start/").status_code == 403
    imported(owner, reviewed(owner, TWO, url="/admin/start/", way="files", remove_demo="on"))
    assert public() == ["Ebb", "Flood"]
    assert "What do you have?" not in (front := owner.read("/admin/")) and 'href="/admin/start/"' in front
