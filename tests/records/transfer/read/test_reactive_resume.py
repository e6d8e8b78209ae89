import pytest

from records.models import PrivateDetails, Record, Translation
from records.transfer import import_site
from tests.records.transfer.sites import text, warned

HTML = "<p>Led the <strong>crew</strong>.</p><ul><li><p>Mapped a bay</p></li><li><p>Cut costs</p></li></ul>"
REFEREE = "<p>Exact, in 2019-2021.</p><p>ida@secret.example<br>555 010 7788</p><p>9 Secret Street</p>"


@pytest.fixture
def read(db, folder):
    return lambda data: import_site(folder({"my-export.json": data}) / "my-export.json")


def stored(**filters):
    return str([(vars(row), vars(row.record)) for row in Translation.objects.filter(**filters)]).lower()


def jobs():
    found = Translation.objects.filter(record__kind="work", draft=False).order_by("record__position")
    return [(job.heading, job.record.start, job.record.end) for job in found]


def section(*items, **more):
    return {"items": list(items), **more}


def fourth(**sections):
    layout = [[[key for key in sections if key != "awards"], [f"custom.{key}" for key in sections.get("custom", ())]]]
    return {"basics": {"name": "Omar Vell"}, "sections": sections, "metadata": {"layout": layout, "notes": "Secret"}}


def test_version_4(read):
    job = {"visible": True, "company": "Tidewell", "position": "Surveyor", "date": "March 2019 to Present"}
    data = fourth(
        summary={"visible": False, "content": "<p>Secret</p>"},
        experience=section(job | {"summary": HTML}, job | {"visible": False, "company": "Hidden"}),
        education=section({"institution": "Brest Institute", "studyType": "BSc", "date": "2014"}),
        projects=section({"name": "Hidden"}, visible=False),
        awards=section({"title": "Hidden, as it is in no column"}),
        skills=section({"name": "Maps", "description": "Expert", "level": 4, "keywords": ["QGIS"]}),
        profiles=section(
            {"network": "Code", "url": {"href": "https://code.example/omar"}}, {"network": "Secret", "visible": False}
        ),
        references=section(
            {"name": "Ida Lund", "description": "Chief, ida@secret.example", "summary": REFEREE}
            | {"url": {"href": "https://secret.example"}}
        ),
    )
    data["basics"] |= {
        "phone": "555 0142",
        "picture": {"url": "https://secret.example/me.png", "effects": {"hidden": True}},
        "customFields": [{"name": "Geburtsdatum", "value": "4.5.1990"}, {"name": "Religion", "value": "Secret"}],
    }
    assert "my-export.json: basics.customFields[1]: It is left out." in warned(read(data))
    assert jobs() == [("Surveyor · Tidewell", "2019-03", "")]
    job = text(kind="work", position=0)
    assert (job.summary, job.highlights) == ("Led the **crew**.", ["Mapped a bay", "Cut costs"])
    assert Record.objects.values_list("start", "end").get(kind="education") == ("", "2014")
    assert (text(kind="skill").subtitle, text(kind="skill").tags) == ("Expert", ["QGIS"])
    assert (text(kind="reference").subtitle, text(kind="reference").summary) == ("Chief", "Exact, in 2019-2021.")
    assert text(kind="profile").record.links == [{"network": "Code", "url": "https://code.example/omar"}]
    assert PrivateDetails.objects.values_list("phone", "birth_date").get() == ("555 0142", "4.5.1990")
    assert Translation.objects.filter(draft=True).count() == 3
    assert "hidden" not in stored(draft=False)
    assert "secret" not in stored()
    assert not read(data).changed


def test_an_entry_follows_its_switch_on_a_later_import(read):
    for visible in (False, True, False):
        read(fourth(experience=section({"company": "Tidewell", "visible": visible})))
        assert text(kind="work").draft is not visible


def test_a_period_that_is_not_clear_is_kept_and_not_current(read):
    read(fourth(experience=section({"company": "A", "date": "2019 - the merger"}, {"company": "B", "date": "2018"})))
    assert jobs() == [("A", "", ""), ("B", "2018", "2018")]
    assert text(kind="work", position=0).summary == "2019 - the merger"


def test_custom_sections(read):
    talk = {"name": "On Tides", "description": "Sea Days", "date": "2021", "summary": "<p>A keynote.</p>"}
    custom = {
        "a": section(talk, {"name": "Secret", "visible": False}, name="Talks"),
        "b": section({"name": "Patience"}, name="Soft Skills"),
        "c": section({"name": "Born", "description": "Secret"}, name="Personal details"),
    }
    read(fourth(custom=custom, experience=section()))
    assert text(kind="profile").body == "## Talks\n\n### On Tides\n\nSea Days, 2021\n\nA keynote."
    assert text(kind="skill").title == "Patience"
    assert "secret" not in stored()


def test_version_5(read):
    roles = [{"position": "Chief", "period": "2021 - Present", "description": HTML}, {"position": "Drafter"}]
    job = {"hidden": False, "company": "Tidewell", "period": "2018 - Present", "roles": roles}
    pages = [
        {"fullWidth": False, "main": ["summary", "experience", "x", "y"], "sidebar": ["languages"]},
        {"fullWidth": True, "main": [], "sidebar": ["skills"]},
    ]
    report = read(
        {
            "picture": {"hidden": True, "url": "https://secret.example/me.png"},
            "basics": {"name": "Omar Vell", "website": {"url": "https://omar.example"}, "location": "4 Quay Street"},
            "summary": {"hidden": False, "content": "<p>I map bays.</p>"},
            "sections": {
                "experience": section(job, {"hidden": True, "company": "Hidden"}),
                "languages": section({"language": "Breton", "fluency": "Native", "level": 5}),
                "skills": section({"name": "Hidden"}),
                "references": section({"name": "Hidden", "phone": "Secret"}, hidden=True),
            },
            "customSections": [
                section({"company": "Orchard", "period": "2015 - 2017"}, id="x", type="experience"),
                section({"recipient": "Secret", "content": "<p>Secret</p>"}, id="y", type="cover-letter"),
            ],
            "metadata": {
                "layout": {"pages": pages},
                "notes": "Secret",
                "css": {"enabled": True, "value": "p{display:none}"},
            },
        }
    )
    assert jobs() == [("Chief · Tidewell", "2021", ""), ("Drafter · Tidewell", "", ""), ("Orchard", "2015", "2017")]
    assert (text(kind="profile").summary, text(kind="profile").record.url) == ("I map bays.", "https://omar.example")
    assert (text(kind="language").title, text(kind="language").subtitle) == ("Breton", "Native")
    assert PrivateDetails.objects.get().address == "4 Quay Street"
    assert "styles hide something" in warned(report)
    assert "hidden" not in stored(draft=False)
    assert "secret" not in stored()


def test_version_3(read):
    job = {"name": "Tidewell", "summary": "- Mapped a bay", "date": {"start": "2019-03-04T17:14:14.000Z", "end": ""}}
    read(
        {
            "public": False,
            "basics": {
                "name": "Omar Vell",
                "birthdate": "1990-05-04T00:00:00.000Z",
                "location": {"city": "Brest", "address": "4 Quay Street"},
                "photo": {"visible": False, "url": "https://secret.example/me.png"},
            },
            "sections": {
                "work": section(job, visible=True),
                "work-2": section({"name": "Orchard", "date": {"start": "2015-01-01", "end": "2017-06-30"}}),
                "references": section({"name": "Ida", "phone": "Secret", "email": "ida@secret.example"}),
            },
            "metadata": {"layout": [[["work", "work-2"], ["references", None]]], "date": {"format": "MMMM YYYY"}},
        }
    )
    assert jobs() == [("Tidewell", "2019-03", ""), ("Orchard", "2015-01", "2017-06")]
    assert text(kind="work", position=0).highlights == ["Mapped a bay"]
    assert PrivateDetails.objects.values_list("address", "birth_date").get() == ("4 Quay Street", "1990-05-04")
    assert "secret" not in stored()


def test_a_section_of_the_wrong_shape_is_named(errors):
    assert errors({"resume.json": fourth(experience={"items": "none"})}) == {("resume.json", "sections.experience")}
