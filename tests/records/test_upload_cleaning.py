"""Images as an earlier release stored them, with their metadata."""

from io import BytesIO

import pytest
from django.core.management import call_command
from PIL import Image

from config.postgres.archive import backup, restore
from records import uploads
from records.transfer import export_site, import_site
from tests.records.test_image_notes import noted
from tests.records.transfer.sites import edit, page, read_files, text, write_files
from tests.records.transfer.test_images import located

IMAGES = {"a.jpg": located("JPEG", "exif"), "b.avif": located("AVIF", "xmp, animated")}
IMAGES |= {"c.gif": noted("GIF"), "d.svg": noted("SVG")}


@pytest.fixture
def site(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "home/uploads"
    for name, data in IMAGES.items():
        uploads.write(uploads.Prepared(uploads.hashed_name(data, name.partition(".")[2]), data))
    body = " ".join(f"![]({name})" for name in IMAGES)
    files = {"a.md": page("title: A\nimage: a.jpg", body), **IMAGES}
    folder = write_files(tmp_path / "site", {f"articles/{name}": content for name, content in files.items()})
    import_site(folder)
    return folder


def test_an_upgrade_cleans_them_and_nothing_that_leads_to_them_changes(site, settings, client, tmp_path):
    before = read_files(settings.MEDIA_ROOT)
    assert sorted(before.values()) == sorted(IMAGES.values())
    edit(text(), body=(body := f"{text().body} An edit."))
    damaged = uploads.write(uploads.Prepared("images/damaged.jpg", IMAGES["a.jpg"][:-200]))
    call_command("migrate", verbosity=0)

    after = read_files(settings.MEDIA_ROOT)
    assert after.keys() == before.keys() and not any(b"Quillfeather" in data for data in after.values())
    assert {name: b"".join(client.get(f"/media/{name}")) for name in before} == after
    assert {Image.open(BytesIO(after[name])).format for name in after if name[-3:] != "svg"} == {"JPEG", "AVIF", "GIF"}
    assert (tmp_path / "home/uploads-set-aside/images" / damaged.name).exists()
    assert not import_site(site).changed and text().body == body

    export_site(tmp_path / "first")
    import_site(tmp_path / "first")
    export_site(tmp_path / "second")
    assert read_files(tmp_path / "first") == read_files(tmp_path / "second")


def test_so_does_a_restore(site, settings, tmp_path):
    names = read_files(settings.MEDIA_ROOT).keys()
    restore(backup(tmp_path / "old.zip").path, replace=True)
    after = read_files(settings.MEDIA_ROOT)
    assert after.keys() == names and not any(b"Quillfeather" in data for data in after.values())
