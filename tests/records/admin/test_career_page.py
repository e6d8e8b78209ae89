import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile

from content.vectors.pending import embed_pending
from records import history
from records.career_reviews import CareerReview
from records.models import Kind, PrivateDetails, Record
from records.tasks import run_imports
from tests.admin_users import MARKUP, Inputs, Person
from tests.records.transfer.career.invented_career import (
    DRAFTER,
    EMPLOYERS,
    INTERN,
    REFEREE,
    SURVEYOR,
    cv,
    jobs,
    tables_with,
)
from tests.records.transfer.sites import edit, text


def review_of(person, content):
    """Upload a CV, let the worker read it, and return the address that the person arrives at."""
    file = SimpleUploadedFile("cv.md", content.encode())
    job = person.post("/admin/start/", {"way": "cv", "file": file})["Location"]
    run_imports()
    return person.get(job)["Location"]


def beside(form, value, **changes):
    """The changes, under the names that they have in the entry which shows this value."""
    number = next(name for name, values in form.items() if values == [value]).partition("-")[0]
    return {f"{number}-{name}": new for name, new in changes.items()}


@pytest.fixture
def review(owner):
    return review_of(owner, cv())


def test_from_an_upload_to_the_first_answers(owner, load, client):
    load({"resume.json": {"basics": {"name": "Demo Person"}}}, demo=True)
    review = review_of(owner, cv().replace("forty", MARKUP.replace("<", "\\<")))
    assert review in owner.read("/admin/") and Record.objects.get().demo and not tables_with(*REFEREE)
    page = owner.read(review)
    assert "The demo would be removed" in page and "Lighthouse" in page and MARKUP not in page
    assert "The demo is removed" in owner.save(review)
    assert list(jobs()) == EMPLOYERS and review not in owner.read("/admin/") and not tables_with(*REFEREE, "Lighthouse")
    assert MARKUP not in client.get("/cv/", follow=True).text
    embed_pending()
    assert "Tidewell" in [owner.read("/admin/start/answers/") for _question in range(3)][-1]


def test_corrections_drops_and_a_kept_page_outlast_a_newer_cv(owner, review):
    form = owner.open(review)
    changes = beside(form, "Senior Surveyor", title="Tidewell Ltd", organisation="Senior Surveyor", start="2021-05")
    changes |= beside(form, "Research Intern", wanted=None) | beside(form, "Memberships", wanted="on")
    owner.save(review, form, **changes, **beside(form, "Mara Quill", phone="+44 7700 900777"))
    newer = review_of(owner, cv().replace("forty", "fifty").replace("newsletter", "journal"))
    form = owner.open(newer)
    assert ["2021-05"] in form.values() and ["+44 7700 900777"] in form.values()
    owner.save(newer, form)
    swapped = jobs()["Senior Surveyor"]
    assert list(jobs()) == ["Senior Surveyor", "Orchard Maps Ltd"] and "fifty" in swapped.highlights[0]
    assert (swapped.title, swapped.record.start) == ("Tidewell Ltd", "2021-05")
    assert "journal" in text(kind=Kind.PAGE).body and PrivateDetails.objects.get().phone == "+44 7700 900777"


def test_what_would_go_is_named_and_a_tick_brings_a_deleted_entry_back(owner, review):
    owner.save(review)
    history.discard(Record.objects.filter(kind=Kind.EDUCATION), None)
    form = owner.open(newer := review_of(owner, cv(SURVEYOR, DRAFTER)))
    assert "Research Intern" in owner.read(newer).partition("to be removed")[2]
    changes = beside(form, "University of Skerry", wanted="on") | beside(form, "Chart Drafter", wanted=None)
    owner.save(newer, form, **changes)
    assert list(jobs()) == ["Tidewell Ltd"] and text(kind=Kind.EDUCATION).organisation == "University of Skerry"


def test_unticking_everything_takes_back_all_but_the_owner(owner, review):
    owner.save(review)
    form = owner.open(again := review_of(owner, cv()))
    owner.save(again, form, **{name: None for name in form if name.endswith("-wanted")})
    assert Record.objects.get().kind == Kind.PROFILE


@pytest.mark.parametrize(
    ("name", "typed", "message"), [("start", "soonish", "is not a date"), ("end", "2011", "before the start")]
)
def test_a_bad_date_keeps_what_was_typed(owner, review, name, typed, message):
    form = owner.open(review)
    changes = beside(form, "Chart Drafter", title="Cartographer", **{name: typed})
    page = owner.save(review, form, **changes, **beside(form, "Research Intern", wanted=None))
    assert message in page and not Record.objects.exists()
    kept = Inputs(page).values
    assert all(kept[name] == [value] for name, value in changes.items())
    owner.save(review, kept, **beside(kept, "Cartographer", start="March 2018", end="2021"))
    assert [(job.title, job.record.start) for job in jobs().values()][1:] == [("Cartographer", "2018-03")]


def test_accepting_twice_or_going_back_changes_nothing(owner, review):
    form = owner.open(review)
    owner.save(review, form)
    assert "is finished" in owner.read(review)
    assert "is finished" in owner.save(review, form, **beside(form, "Chart Drafter", title="Late"))
    assert list(jobs()) == EMPLOYERS and not tables_with('"Late"')


def test_discarding_keeps_nothing(owner, review):
    assert "Nothing was imported" in owner.save(review, discard="")
    assert not Record.objects.exists() and not tables_with("Larch", "900123", "harbours")


def test_a_newer_upload_is_not_accepted_unseen(owner, review):
    form = owner.open(review)
    review_of(owner, cv(INTERN))
    assert "A newer document came" in owner.save(review, form) and not Record.objects.exists()
    assert "A newer document came" in owner.save(review, form, discard="") and CareerReview.objects.get().reading


def test_what_another_editor_does_meanwhile_stays(owner, review):
    owner.save(review)
    form = owner.open(newer := review_of(owner, cv().replace("forty", "fifty")))
    edit(jobs()["Tidewell Ltd"], title="Chief Surveyor")
    history.discard(Record.objects.filter(pk=jobs()["Lantern Labs Inc"].record_id), None)
    owner.save(newer, form, **beside(form, "Chart Drafter", title="Cartographer"))
    assert [job.title for job in jobs().values()] == ["Chief Surveyor", "Cartographer"]
    assert "fifty" in jobs()["Tidewell Ltd"].highlights[0]


def test_it_needs_the_permissions_of_an_import(owner, review, client):
    user = User.objects.create_user("writer", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__model__in=["record", "translation"]))
    writer, form = Person(user), owner.open(review)
    assert writer.get(review).status_code == writer.post(review, form).status_code == 403
    assert review not in writer.read("/admin/") and "login" in client.post(review, form)["Location"]
    assert not Record.objects.exists()
