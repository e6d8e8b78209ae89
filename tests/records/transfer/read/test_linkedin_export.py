import pytest

from records.models import PrivateDetails, Record, Translation
from records.transfer import ImportFailed, import_site
from records.transfer.read.files import Files, open_files
from records.transfer.report import Report
from tests.records.transfer.sites import RESUME, text, warned, zipped

JOBS = "Company Name,Title,Description,Location,Started On,Finished On\n"
EXPORT = {
    "Profile.csv": "First Name,Last Name,Maiden Name,Address,Birth Date,Headline,Summary,Industry,Zip Code,"
    "Geo Location,Twitter Handles,Websites,Instant Messengers\n"
    'Omar,Vell,Quill,4 Quay Street,"May 4, 1990",Surveyor,I map *bays*.,Maps,29200,"Brest, France",[omarv],'
    '"[PORTFOLIO:https://omar.example,OTHER:code.example/omar]",[SKYPE:omar.chat]\n',
    "PhoneNumbers.csv": "Extension,Number,Type\n,+33 555 0142,Mobile\n",
    "Positions.csv": JOBS + 'Tidewell,Surveyor,"Led the crew.  • Mapped a bay • Cut costs" ,Brest,Mar 2019,\n'
    "Orchard Maps,Drafter,,,Okt. 2015,févr. 2019\n",
    "Education.csv": "School Name,Start Date,End Date,Notes,Degree Name,Activities\n"
    "Brest Institute,2010,2014,,BSc,Rowing\n",
    "Skills.csv": "Name\nSonar\nQGIS\n",
    "Languages.csv": "Name,Proficiency\nBreton,Elementary proficiency\n",
    "Certifications.csv": "Name,Url,Authority,Started On,Finished On,License Number\n"
    "Diver,,Sea Board,Jun 2020,,X-991\n",
    "Honors.csv": "Title,Description,Issued On\nMap of the Year,,2021\n",
    "Projects.csv": "Title,Description,Url,Started On,Finished On\nTide Atlas,,https://atlas.example,Jan 2020,\n",
    "Publications.csv": 'Name,Published On,Description,Publisher,Url\nOn Tides,"Sep 15, 2022",,Sea Press,\n',
    "Volunteering.csv": "Company Name,Role,Cause,Started On,Finished On,Description\nLifeboat,Crew,,2016,2018,\n",
}
OTHERS = dict.fromkeys(
    [
        *("messages.csv", "Connections.csv", "Contacts.csv", "Invitations.csv", "Recommendations_Received.csv"),
        *("Email Addresses.csv", "Jobs/Positions.csv", "Articles/Articles/a.html", "Media/cv.pdf", "resume.json"),
    ],
    "Name\nIda Secret\n",
)


def dates(kind):
    return list(Record.objects.filter(kind=kind).order_by("position").values_list("start", "end", "date"))


def test_the_zip_becomes_a_cv(db, tmp_path):
    (path := tmp_path / "download.zip").write_bytes(zipped(EXPORT))
    assert not import_site(path).warnings
    profile, job = text(kind="profile"), text(kind="work", position=0)
    assert (profile.title, profile.location, profile.summary) == ("Omar Vell", "Brest, France", r"I map \*bays\*.")
    assert profile.record.url == "https://omar.example"
    assert [link["url"] for link in profile.record.links] == ["https://code.example/omar", "https://x.com/omarv"]
    assert (job.heading, job.summary) == ("Surveyor · Tidewell", "Led the crew.")
    assert job.highlights == ["Mapped a bay", "Cut costs"]
    assert dates("work") == [("2019-03", "", ""), ("2015-10", "2019-02", "")]
    assert dates("education") == [("2010", "2014", "")]
    assert dates("certificate") + dates("publication") == [("", "", "2020-06"), ("", "", "2022-09-15")]
    assert text(kind="skill").tags == ["Sonar", "QGIS"]
    private = PrivateDetails.objects.values_list("phone", "address", "postal_code", "birth_date").get()
    assert private == ("+33 555 0142", "4 Quay Street", "29200", "May 4, 1990")
    stored = str([*Record.objects.values(), *Translation.objects.values()])
    assert not [word for word in (*private[:2], "May 4", "Quill", "omar.chat", "X-991") if word in stored]
    assert not import_site(path).changed


def test_only_the_profiles_files_are_opened_or_named(db, tmp_path):
    (path := tmp_path / "Complete_LinkedInDataExport_01-02-2026.zip").write_bytes(zipped(EXPORT | OTHERS))
    opened = set()
    with open_files(path, Report()) as files:
        watched = {name: lambda name=name: opened.add(name) or files.openers[name]() for name in files.openers}
        report = import_site(Files(files.name, watched))
    assert opened == EXPORT.keys()
    assert not report.warnings


@pytest.mark.parametrize("name", ["Profile.csv", "Certifications.csv", "Skills.csv"])
def test_one_file_is_enough(load, name):
    assert len(load({name: EXPORT[name], "messages.csv": "a"}).added) == 1


def test_an_export_without_the_profile_says_so(db, tmp_path):
    (path := tmp_path / "Basic_LinkedInDataExport.zip").write_bytes(zipped(OTHERS))
    with pytest.raises(ImportFailed, match="nothing of the profile") as failure:
        import_site(path)
    assert ".csv" not in str(failure.value)


def test_a_site_with_such_a_file_is_still_a_site(load):
    load({"resume.json": RESUME, "Skills.csv": "Name\nSonar\n"})
    assert set(Record.objects.values_list("kind", flat=True)) == {"profile", "work"}


def test_a_date_that_is_not_clear_makes_nothing_current(load):
    report = load(
        {
            "Positions.csv": JOBS + "Tidewell,Surveyor,,,Mar 2019,01/02/2021\n",
            "Education.csv": "School Name,Start Date,End Date\nBrest Institute,2004,\n",
        }
    )
    assert text(kind="work").summary == "Mar 2019 – 01/02/2021"
    assert "Positions.csv: Tidewell: “Mar 2019 – 01/02/2021” is not a clear date" in warned(report)
    assert dates("work") + dates("education") == [("", "", ""), ("", "", "2004")]


def test_a_file_that_a_spreadsheet_saved(load):
    saved = "sep=;\r\nMy jobs\r\n\r\n" + (JOBS + "Tide|Co,Surveyor,,,2019,\n,,,,,\n").replace(",", ";").replace(
        "|", ", "
    )
    load({"positions.CSV": saved.encode("utf-16")})
    assert text().heading == "Surveyor · Tide, Co"


@pytest.mark.parametrize(
    ("content", "field"),
    [
        ("Firm,Title\nA,B\n", ""),
        (JOBS + 'A,"B\n', "line 2"),
        (JOBS + "A, Inc,B,,,2019,2020\n", "line 2"),
        (JOBS + "A\n", "line 2"),
    ],
)
def test_a_broken_file_is_named(errors, content, field):
    assert errors({"Positions.csv": content}) == {("Positions.csv", field)}


def test_a_partial_export_changes_only_what_it_has_files_for(load):
    load(EXPORT, language="fr")
    assert not load({"Profile.csv": EXPORT["Profile.csv"]}).changed
    report = load({"Profile.csv": "First Name,Last Name\nOmar,Vell\n", "Positions.csv": JOBS})
    assert sorted(report.removed) == ["work: Drafter · Orchard Maps", "work: Surveyor · Tidewell"]
    assert PrivateDetails.objects.get().phone == "+33 555 0142"
