import json

import pytest

from content.models import Chunk
from records.models import PrivateDetails, Record, Translation
from records.transfer import ImportFailed, import_site
from tests.records.transfer.sites import JOBS, JOBS_FA, RESUME, text, warned


def jobs(lang):
    texts = Translation.objects.filter(lang=lang, record__kind="work").order_by("record__position")
    return [(job.title, job.record.start) for job in texts]


def test_dates_keep_their_precision(load):
    load({"resume.json": RESUME})
    dates = [(job.start, job.end, job.current) for job in Record.objects.filter(kind="work").order_by("position")]
    assert dates == [("2021-03", "", True), ("2018", "2021-02-15", False)]


def test_a_resume_as_other_tools_write_it(load):
    job = {"company": "Tidewell", "name": "", "website": "tidewell.example.com", "highlights": ["", "Mapped a bay."]}
    dates = {"startDate": "2021-03-15T00:00:00.000Z", "endDate": "Present", "summary": None}
    basics = {"name": "Omar Vell", "picture": "", "email": "ask me", "profiles": [{"network": "", "url": ""}]}
    report = load(
        {"resume.json": {"basics": basics, "work": [job | dates, {"name": ""}], "awards": None, "skills": ["GIS"]}}
    )
    found = text(kind="work")
    assert (found.organisation, found.highlights) == ("Tidewell", ["Mapped a bay."])
    assert (found.record.start, found.record.current) == ("2021-03-15", True)
    assert found.record.url == "https://tidewell.example.com"
    assert text(kind="skill").title == "GIS"
    assert (text(kind="profile").record.email, text(kind="profile").extra) == ("", {"email": "ask me"})
    assert "basics.email" in warned(report)


@pytest.mark.parametrize(
    ("basics", "field"),
    [
        ({"Phone Number": "SECRET-1"}, "phone"),
        ({"profiles": [{"network": "Call", "url": "tel:SECRET-1"}]}, "phone"),
        ({"date_of_birth": "SECRET-1"}, "birth_date"),
        ({"personal": {"DOB": "SECRET-1"}}, "birth_date"),
        ({"location": {"city": "Brest", "street": "SECRET-1"}}, "address"),
        ({"location": "SECRET-1"}, "address"),
        ({"location": {"zipCode": "SECRET-1"}}, "postal_code"),
    ],
)
def test_private_details_go_nowhere_else(load, basics, field):
    load({"resume.json": RESUME, "resume.fa.json": {"basics": {"name": "عمر", **basics}}})
    assert list(PrivateDetails.objects.values_list("lang", field)) == [("fa", "SECRET-1")]
    assert "SECRET" not in str([list(model.objects.values()) for model in (Record, Translation, Chunk)])


def test_the_place_is_city_region_and_country(load):
    place = {"address": "4 Quay Street", "city": "Brest", "region": "Brittany", "countryCode": "FR"}
    load({"resume.json": {"basics": {"name": "Omar", "location": place}}})
    assert text().location == "Brest, Brittany, France"


def test_a_referees_address_is_not_published(load):
    load({"resume.json": {"references": [{"name": "Ida", "reference": "Exact.", "email": "ida@example.com"}]}})
    assert not Chunk.objects.filter(text__contains="ida@").exists()
    assert text().extra == {"email": "ida@example.com"}


def test_a_translation_may_leave_out_sections_entries_and_names(load):
    load({"resume.json": RESUME, "resume.fa.json": {"work": [{}, {"position": "رسام"}]}})
    found = text("fa")
    assert (found.title, found.organisation, found.record.start) == ("رسام", "Orchard Maps", "2018")
    assert found.original_digest == text(pk=found.record_id).digest()


def test_a_draft_lends_no_name(load):
    load(
        {
            "resume.json": {"work": [{"name": "Codename", "draft": True}]},
            "resume.fa.json": {"work": [{"position": "رسام"}]},
        }
    )
    assert [found.heading for found in Translation.objects.public()] == ["رسام"]


@pytest.mark.parametrize("translated", [JOBS_FA, JOBS_FA[::-1]])
def test_a_job_added_to_the_original_does_not_shift_its_translations(load, translated):
    newest = {"name": "Northlight", "position": "Lead", "startDate": "2024"}
    load({"resume.json": {"work": [newest, *JOBS]}, "resume.fa.json": {"work": translated}})
    assert jobs("fa") == [("نقشه‌بردار", "2021-03"), ("رسام", "2018")]


def test_a_job_removed_from_the_original_does_not_live_on_in_a_translation(load):
    report = load({"resume.json": {"work": JOBS[1:]}, "resume.fa.json": {"work": JOBS_FA}})
    assert jobs("fa") == [("رسام", "2018")]
    assert "resume.fa.json: work[0]: Left out" in warned(report)


def test_the_originals_dates_stand(load):
    slip = JOBS_FA[0] | {"startDate": "2021-04", "endDate": "2023"}
    report = load({"resume.json": RESUME, "resume.fa.json": {"work": [slip, JOBS_FA[1]]}})
    assert text("fa", start="2021-03").record.current
    assert {warning.field for warning in report.warnings} == {"work[0].startDate", "work[0].endDate"}


def test_translations_that_cannot_be_lined_up_are_errors(errors):
    english = RESUME | {"skills": [{"name": "Maps"}, {"name": "Boats"}]}
    persian = {"work": [JOBS_FA[0] | {"startDate": "1999"}, JOBS_FA[1]], "skills": [{"name": "قایق"}]}
    found = errors({"resume.json": english, "resume.fa.json": persian})
    assert found == {("resume.fa.json", "work[0].startDate"), ("resume.fa.json", "skills")}


@pytest.mark.parametrize(
    ("name", "lang"), [("Omar's CV (2).json", "en"), ("resume_pt-br.json", "pt"), ("me.fa.json", "fa")]
)
def test_one_file_of_any_name(db, tmp_path, name, lang):
    (tmp_path / name).write_text(json.dumps(RESUME))
    import_site(tmp_path / name)
    assert set(Record.objects.values_list("original", "translations__lang")) == {(lang, lang)}


def test_a_lone_translation_does_not_replace_the_cv(load):
    load({"resume.json": RESUME})
    with pytest.raises(ImportFailed, match="This is a translation"):
        load({"resume.fa.json": {"basics": {"name": "عمر"}}})
    assert len(jobs("en")) == 2


def test_two_peoples_resumes_are_not_merged(errors):
    assert errors({"ida.resume.json": RESUME, "omar.resume.json": RESUME}) == {("omar.resume.json", "")}
