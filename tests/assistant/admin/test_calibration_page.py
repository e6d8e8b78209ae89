"""The job around a calibration. tests/quality/test_golden.py has a whole one, on the real models."""

from datetime import timedelta
from urllib.parse import quote

import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.utils import timezone

from assistant.calibration import job_process
from assistant.calibration.choice_thresholds import ChoiceFit, Tried
from assistant.calibration.run import Run, store
from assistant.models import Calibration, CalibrationJob, LabelledCase
from assistant.tasks import run_calibrations
from config import folders, processes
from config.services import servers

PAGE = "/admin/assistant/calibration/"
TRIED = [Tried("?", 0.9, True, True, True)] * 30 + [Tried("?", 0.3, False, False, True)] * 10


def run(*failures):
    return Run(0.61, [], [], 0, {}, list(failures), ChoiceFit(TRIED, answer=0.7))


@pytest.fixture
def finish(monkeypatch):
    """The worker's turn, with a given calibration, in this process."""

    def finish(calibrate):
        monkeypatch.setattr(processes, "run", lambda *command: job_process.carry_out(int(command[-1])))
        monkeypatch.setattr(job_process, "calibrate", calibrate)
        run_calibrations()

    return finish


def test_two_clicks_make_one_run_which_is_stored_and_drawn(owner, finish):
    assert "never been calibrated" in owner.read("/admin/") and "Calibrate now" in owner.read(PAGE)
    assert not CalibrationJob.objects.exists()
    assert "errorlist" in owner.post(PAGE, {"give_up": "100"}).text
    owner.post(PAGE, {"give_up": "5"})
    assert "is under way" in owner.post(PAGE, follow=True).text
    shares = []
    finish(lambda give_up, progress: shares.append(give_up) or run())
    assert (shares, Calibration.objects.get().answer_threshold) == ([0.05], 0.7)
    assert owner.get(f"{PAGE}?progress").json() == {}
    for page in map(owner.read, [PAGE, "/admin/"]):
        assert "chosen 0.70. Test questions: 40. Right replies: 30. Misleading replies: 0." in page
    owner.cookies["django_language"] = "de"
    page = owner.read(PAGE)
    assert 'class="good" cx="0.00%" cy="0.00%"' in page and 'class="limit" x1="20.00%"' in page


def test_a_run_that_fails_says_why_and_stores_nothing(owner, finish):
    owner.post(PAGE)
    finish(lambda **_: run("Too many mislead."))
    assert all(words in owner.read(PAGE) for words in ("Too many mislead.", "plot-failed", "Calibrate now"))
    assert not Calibration.objects.exists()
    store(run())
    assert "did not pass" not in owner.read(PAGE)


def test_a_cancelled_run_stores_nothing(owner, finish):
    owner.post(PAGE)
    finish(lambda **_: owner.post(PAGE, {"cancel": CalibrationJob.objects.get().pk}) and run())
    assert not (Calibration.objects.exists() or CalibrationJob.objects.exists())


def test_a_dead_worker_is_reported_and_its_job_is_taken_over(owner, finish):
    owner.post(PAGE)
    CalibrationJob.objects.update(stage="running", attempts=1, overdue_at=timezone.now() - timedelta(seconds=1))
    assert owner.get(f"{PAGE}?progress").json()["stalled"]
    finish(lambda **_: run())
    assert Calibration.objects.count() == 1


def test_a_run_that_keeps_dying_is_given_up(owner, monkeypatch):
    started = []
    monkeypatch.setattr(processes, "run", lambda *command: started.append(command))
    owner.post(PAGE)
    run_calibrations()
    assert len(started) == 3 and "short of memory" in owner.read(PAGE)


def test_the_real_process_says_that_a_site_is_too_small_in_the_askers_language(transactional_db, owner, monkeypatch):
    place = f"{quote(str(folders.sockets()), safe='')}/{connection.settings_dict['NAME']}"
    monkeypatch.setenv("DATABASE_URL", f"postgres://{servers.USER}@{place}")
    owner.cookies["django_language"] = "de"
    owner.post(PAGE)
    run_calibrations()
    assert "zu wenig Text" in owner.read(PAGE)


def test_seeing_is_not_running(editor):
    assert editor.get(f"{PAGE}?progress").status_code == 403
    User.objects.get().user_permissions.add(Permission.objects.get(codename="view_calibration"))
    assert "Calibrate now" not in editor.read(PAGE) and editor.post(PAGE).status_code == 403


def test_the_front_page_says_when_to_run_it_again(owner, write):
    store(run())
    assert "Calibrated on" in owner.read("/admin/")
    LabelledCase.objects.bulk_create(LabelledCase(lang="en", question=f"{n}?", expect="unknown") for n in range(10))
    assert "labelled enough" in owner.read("/admin/")
    Calibration.objects.update(chooser="older")
    assert "models have changed" in owner.read("/admin/")
    write(title="Terns", body="We counted nine nests.")
    assert "Much of the site has changed" in owner.read("/admin/")
