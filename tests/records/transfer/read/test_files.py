import io
import json
import zipfile

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from records.models import Kind, Record
from records.transfer import ImportFailed, field_parsers, import_site
from records.transfer.export.collect import collect
from records.transfer.formats import parse_markdown, write_markdown
from records.transfer.images import replace_addresses
from records.transfer.read import files
from records.transfer.report import Invalid
from records.transfer.schema import names_of
from tests.records.transfer.sites import RESUME, page, text, warned, zipped
from tests.work import never_hanging, steps

QUICK = settings(max_examples=200, derandomize=True, deadline=None, database=None)
SAVED_AS = {
    "bom": lambda clean: clean.encode("utf-8-sig"),
    "crlf": lambda clean: clean.replace("\n", "\r\n").encode(),
    "utf-16": lambda clean: clean.replace("\n", "\r\n").encode("utf-16"),
    "padded": lambda clean: ("\n\n" + clean.replace("---\n", "--- \n") + "\n\n").encode(),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_files_as_editors_save_them(load, how):
    clean = {
        "resume.json": json.dumps(RESUME, indent=1),
        "articles/a.md": page("title: جزر\ndraft: true", "One.\n\nTwo."),
    }
    load(clean)
    assert not load({name: SAVED_AS[how](content) for name, content in clean.items()}).changed


def test_yaml_changes_no_value(load):
    load(
        {
            "case-studies/a.md": page(
                "title: 1.10\nclient: no\ntags: [on, 007, 1:30]\ndate: 2021\nstart: 2021-03\nend: 2021-03-15"
            )
        }
    )
    found = text()
    assert (found.title, found.organisation, found.tags) == ("1.10", "no", ["on", "007", "1:30"])
    assert (found.record.date, found.record.start, found.record.end) == ("2021", "2021-03", "2021-03-15")


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (2018, "2018"),
        ("۲۰۲۱/۳", "2021-03"),
        ("March 2021", "2021-03"),
        ("03/2021", "2021-03"),
        ("Fall 2019", "2019"),
        ("25.12.2021", "2021-12-25"),
        ("Sept 3rd, 2021", "2021-09-03"),
        ("2021-03-15 23:59:00 -0800", "2021-03-15"),
    ],
)
def test_dates_as_people_type_them(written, kept):
    assert field_parsers.date(written) == kept


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2024", "day or the month"),
        ("1402-05", "Gregorian"),
        ("2021-02-30", "not a date"),
        ("Monday 2021", "not a date"),
    ],
)
def test_dates_that_would_be_a_guess(written, cause):
    with pytest.raises(Invalid, match=cause):
        field_parsers.date(written)


def test_every_error_is_named_and_nothing_is_saved(errors):
    found = errors(
        {
            "site.json": {"language": "klingon"},
            "resume.json": {
                "basics": {"name": "x" * 501},
                "work": [{"name": "A", "startDate": "soon"}],
                "awards": "one",
            },
            "resume.fa.json": '{\n"basics": ,}',
            "articles/good.md": page(),
            "articles/good.en.md": page(),
            "articles/untitled.md": page("draft: maybe"),
            "articles/colon.md": page("tags: []\ntitle: Tides: a study"),
            "articles/open.md": "---\ntitle: A\ndraft: true\nText.",
            "articles/nul.md": page(body="a\0b"),
            "articles/escaped.md": page('title: "a\\0b"'),
            "articles/latin.md": page("title: Marée").encode("cp1252"),
            "articles/big.md": page(body="a " * files.TEXT_LIMIT),
            "services/My Audit.md": page(),
            "services/my-audit.md": page(),
        }
    )
    assert found == {
        ("site.json", "language"),
        ("resume.json", "basics.name"),
        ("resume.json", "work[0].startDate"),
        ("resume.json", "awards"),
        ("resume.fa.json", "line 2"),
        ("articles/good.en.md", ""),
        ("articles/untitled.md", "title"),
        ("articles/untitled.md", "draft"),
        ("articles/colon.md", "line 3"),
        ("articles/open.md", ""),
        ("articles/nul.md", "line 4"),
        ("articles/escaped.md", "title"),
        ("articles/latin.md", "line 2"),
        ("articles/big.md", ""),
        ("services/my-audit.md", ""),
    }
    assert not Record.objects.exists()


def test_front_matter_that_expands_without_end_is_refused_early(errors):
    def refuse(doublings):
        doubling = "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(doublings))
        bombs = {"a": f"a0: &a0 [x]\n{doubling}", "b": "a: &a [*a]", "c": "a: " + "[" * 600}
        assert len(errors({f"articles/{name}.md": page(f"title: A\n{front}") for name, front in bombs.items()})) == 3

    with never_hanging():
        assert steps(refuse, 28) < 2 * steps(refuse, 20)  # expanding it all would take 256 times the steps


def test_a_zip_as_macos_makes_it(db, tmp_path):
    members = {
        "My site/articles/NAME.md": page(),
        "__MACOSX/My site/articles/._a.md": b"\0\5",
        "My site/.DS_Store": b"\0",
    }
    (tmp_path / "a.zip").write_bytes(zipped(members).replace(b"NAME", "e\u0301t".encode()))  # no UTF-8 flag
    assert import_site(tmp_path / "a.zip").added == ["articles/ét"]


@pytest.mark.parametrize("name", ["../outside.md", "/tmp/outside.md", "articles\\..\\..\\outside.md", "C:\\outside.md"])
def test_a_zips_paths_stay_inside(db, tmp_path, name):
    (tmp_path / "a.zip").write_bytes(zipped({"articles/a.md": page(), name: page()}))
    with pytest.raises(ImportFailed, match="outside the folder"):
        import_site(tmp_path / "a.zip")
    assert not Record.objects.exists()


def test_zips_over_a_limit_or_cut_short(db, tmp_path):
    with (tmp_path / "large.zip").open("wb") as file:
        file.truncate(files.ZIP_LIMIT + 1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("articles/a.md", page())
        archive.filelist[0].file_size = files.UNPACKED_LIMIT + 1
    (tmp_path / "packed.zip").write_bytes(packed.getvalue())
    (tmp_path / "short.zip").write_bytes(zipped({"articles/a.md": page()})[:-30])
    for name, cause in {"large": "100 MB", "packed": "500 MB", "short": "whole zip", "absent": "no such"}.items():
        with pytest.raises(ImportFailed, match=cause):
            import_site(tmp_path / f"{name}.zip")


def test_links_out_of_the_folder_are_not_followed(db, folder):
    outside, site = folder({"private.md": page()}), folder({"articles/a.md": page()})
    (site / "articles/b.md").symlink_to(outside / "private.md")
    (site / "services").symlink_to(outside)
    report = import_site(site)
    assert report.added == ["articles/a"]
    assert "articles/b.md" in warned(report) and "services" in warned(report)


def test_an_empty_folder_does_not_remove_the_demo(load):
    load({"resume.json": RESUME}, demo=True)
    with pytest.raises(ImportFailed, match="nothing to import"):
        load({"notes.txt": "Later."})
    assert Record.objects.count() == 3


WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20)
TRAPS = st.sampled_from(["no", "true", "null", "~", "1", "1.10", "2021-03-15", "a\n---\nb", "<<", "a ", "\x85"])


@QUICK
@given(st.dictionaries(WORDS | TRAPS, st.recursive(WORDS | TRAPS | st.booleans(), st.lists, max_leaves=4), max_size=4))
def test_front_matter_reads_back_as_written(front):
    assert parse_markdown(write_markdown(front, "---\nText."), pytest.fail) == (front, "\n---\nText.\n")


@QUICK
@given(
    st.lists(st.sampled_from([*"0123456789-/.: TZ+", "2021", "9999", "mar", "pm", "e9", "nan", "۱", "²"])).map("".join)
)
def test_any_date_is_canonical_or_refused(written):
    try:
        day, when = field_parsers.date(written), field_parsers.moment(written)
    except Invalid as error:
        assert "2021-03-15" in str(error) or "Gregorian" in str(error)
    else:
        assert field_parsers.date(day) == day and bool(when) == bool(day)


KEYS = st.sampled_from(["/", "/location", "phone", "draft", "publish_at", "weight", "slug", "lang", "former_slugs"])
KEYS |= st.sampled_from(sorted({key for kind in Kind for keys in names_of(kind).values() for key in keys[:1]}))
VALUES = st.recursive(
    WORDS | TRAPS | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=3,
)


@settings(QUICK, max_examples=25, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(fields=st.dictionaries(KEYS, VALUES, max_size=3), section=st.sampled_from(["work", "projects", "skills"]))
def test_any_value_in_any_field_is_imported_or_named(load, fields, section):
    entry = {"name": "A"} | fields
    site = {
        "resume.json": {"basics": entry, section: [entry]},
        "content/work/a.md": json.dumps({"title": "A"} | fields),
    }
    with transaction.atomic():
        try:
            load(site)
        except ImportFailed as failure:
            assert all(error.file and error.field for error in failure.errors)
        else:
            assert not load(site).changed
            exported = collect().files
            load(exported)
            assert collect().files == exported
        transaction.set_rollback(True)


@pytest.mark.parametrize("piece", ["](", "<img ", "]({{", "[a", "`a", "](<"])
def test_finding_addresses_takes_linear_time(piece):
    with never_hanging():
        assert replace_addresses(piece * 100_000, lambda address: None) == piece * 100_000
