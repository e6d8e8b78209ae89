import datetime
import json
import random
import shutil

import pytest

from config.errors import SetupError
from config.launcher.stack import DEMO
from records.models import FOLDERS, Kind, PrivateDetails, Record, Translation
from records.transfer import export_site, import_site
from tests.records.transfer.sites import RESUME, edit, page, picture, read_files, text, write_files

SHARED = ("kind", "slug", "original", "date", "start", "end", "url", "email", "excluded")


@pytest.fixture
def move(db, tmp_path, uploads):
    """Export, import into an empty home, and check that it exports the same files."""

    def move():
        export_site(tmp_path / "first")
        Record.objects.all().delete()
        shutil.rmtree(uploads, ignore_errors=True)
        import_site(tmp_path / "first")
        export_site(tmp_path / "second")
        assert read_files(tmp_path / "second") == read_files(tmp_path / "first")
        assert not import_site(tmp_path / "second").changed
        return read_files(tmp_path / "first")

    return move


def facts():
    names = [*(f"record__{name}" for name in SHARED), "lang", "draft", "publish_at", *Translation.TEXT_FIELDS]
    return sorted(Translation.objects.values_list(*names), key=str)


def test_the_demo_moves_whole(demo, move):
    before, original = facts(), read_files(DEMO)
    files = move()
    assert facts() == before and files.keys() == original.keys()
    assert json.loads(files["resume.json"]) == json.loads(original["resume.json"])


def test_unknown_fields_come_back(load, move):
    project = {"name": "Chart", "roles": ["Author", "Tester"], "type": "app", "stars": 4.5}
    resume = RESUME | {"projects": [project], "meta": {"theme": "plain"}, "talks": [{"title": "Tides"}]}
    load(
        {"resume.json": resume, "content/posts/a.md": '+++\ntitle = "A"\nscore = 0.5\nedited = 2020-01-02\n+++\nText.'}
    )
    files = move()
    assert json.loads(files["resume.json"]) == resume
    given = text(kind="article").feed_id
    written = f'---\ntitle: A\nfeed_id: "{given}"\nedited: "2020-01-02"\nscore: "0.5"\n---\nText.\n'
    assert files["articles/a.md"] == written.encode()


def test_a_cleared_summary_stays_cleared(load, move):
    load({"articles/a.md": page("title: A\nsummary: Short.\ndescription: Long.")})
    edit(text(), summary="")
    move()
    assert text().summary == ""


@pytest.mark.parametrize("kind", ["article", "work"])
def test_typed_braces_stay_text(write, move, kind):
    write(kind, title="{{ a }}", body=(body := "Write {{ name }}. <!--{% include hidden.html %}-->"))
    move()
    assert (text().title, text().body) == ("{{ a }}", body)


def test_what_only_the_admin_can_make(write, move, uploads):
    write_files(uploads, {"images/me.png": picture(), "images/bay.png": picture("blue")})
    profile = write("profile", lang="fa", title="عمر", location="برست", record={"image": "images/me.png"})
    PrivateDetails.objects.create(record=profile.record, lang="en", phone="555 0100")
    original = write(title="Tides", body="One.\r\n\r\n![](/media/images/bay.png)\r\n", record={"slug": "old"})
    write(lang="fa", record=original.record, title="جزر", original_digest=original.digest())
    write(lang="de", record=original.record, title="Ebbe", original_digest="earlier")
    edit(original.record, slug="2020-01-01-tides")
    move()
    current = Translation.objects.filter(original_digest=text(kind="article").digest())
    assert [found.lang for found in current] == ["fa"]
    assert (text(kind="article").record.date, text(kind="article").record.former_slugs.get().slug) == ("", "old")
    assert read_files(uploads)[text("fa", kind="profile").record.image.name] == picture()
    assert read_files(uploads)[text(kind="article").body.split("/media/")[1][:-1]] == picture("blue")
    assert PrivateDetails.objects.get().phone == "555 0100"


@pytest.mark.parametrize("seed", range(4))
def test_any_site_moves_whole(write, move, seed):
    pick = random.Random(seed).choice
    words = ["", "", "no", "2021", "a: b", "x, y", "#1 'q' \"q\"", "دریا", "one\n---\ntwo"]
    for number, kind in enumerate([*Kind, *[kind for kind in Kind if kind != Kind.PROFILE]]):
        langs = random.Random(f"{seed} {number}").sample(["en", "fa", "zh"], pick([1, 2, 3]))
        dates = {name: pick(["", "2018", "2019-03", "2020-03-15"]) for name in ("date", "start", "end")}
        links = {"url": pick(["", "https://example.com/a"]), "email": pick(["", "a@example.com"])}
        slug = f"صفحه-{number}" if kind in FOLDERS else ""
        record = Record.objects.create(
            kind=kind, slug=slug, original=langs[0], excluded=pick([True, False]), **dates, **links
        )
        for lang in langs:
            fields = {name: pick(words) for name in ("subtitle", "organisation", "location", "summary", "body")}
            lists = {name: list(filter(None, [pick(words), pick(words)])) for name in ("highlights", "tags")}
            when = pick([None, datetime.datetime(2031, 1, 2, 3, 4, 5, 6, datetime.UTC)])
            write(
                record=record,
                lang=lang,
                title=pick(words[2:]),
                draft=pick([True, False]),
                publish_at=when,
                **fields,
                **lists,
            )
    before = facts()
    move()
    assert facts() == before


def test_a_second_export_says_what_it_replaced_and_what_is_stale(load, tmp_path):
    load({"articles/a.md": page(), "articles/b.md": page()})
    export_site(out := write_files(tmp_path / "out", {"notes.txt": "Mine."}))
    (out / "articles/a.md").write_text("Edited, not yet imported.")
    Record.objects.get(slug="b").delete()
    done = export_site(out)
    assert (done.replaced, done.stale) == (["articles/a.md"], ["articles/b.md"])
    assert read_files(done.copies) == {"articles/a.md": b"Edited, not yet imported."}
    assert list(read_files(export_site(out, prune=True).copies)) == ["articles/b.md"]
    assert read_files(out).keys() == {"site.json", "articles/a.md", "notes.txt"}


def test_another_folders_files_are_not_replaced(load, folder):
    load({"resume.json": RESUME})
    with pytest.raises(SetupError, match=r"already holds resume\.json"):
        export_site(other := folder({"resume.json": "Somebody else's."}))
    assert read_files(other) == {"resume.json": b"Somebody else's."}


def test_an_export_holds_no_file_from_outside_the_uploads(write, tmp_path, uploads):
    write_files(uploads, {"images/a.png": picture(), "../outside.png": picture("blue")})
    write(title="A", body="![](/media/../outside.png)")
    done = export_site(tmp_path / "out")
    assert (done.files, done.missing) == (["articles/page-1.md", "site.json"], ["../outside.png"])
