import time
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageSequence, PngImagePlugin

from records.models import Record
from records.transfer import ImportFailed, export_site, import_site
from records.uploads import prepare, store_image
from tests.records.transfer.sites import page, picture, read_files, text, warned


@pytest.mark.parametrize(
    ("document", "markup", "address", "stored"),
    [
        ("content/posts/a/index.md", '![Bay]({} "Title")', "./bay.png", "content/posts/a/bay.png"),
        ("content/posts/a.md", "![Bay]({})", "/img/bay.png#center", "static/img/bay.png"),
        ("src/content/blog/a.md", "![Bay]({})", "/The%20Bay%20(1).PNG", "public/the bay (1).png"),
        ("src/content/blog/a.md", "![Bay](<{}>)", "@/assets/the bay.png", "src/assets/the bay.png"),
        ("_posts/2020-01-01-a.md", "![Bay]({})", "{{ site.baseurl }}/assets/bay.png", "assets/bay.png"),
        ("_posts/2020-01-01-a.md", '<img src="{}">', '{{ "/assets/bay.png" | relative_url }}', "assets/bay.png"),
        ("articles/a.md", "![Bay][b]\n\n[b]: {}", "..\\images\\bay.png", "images/bay.png"),
    ],
)
def test_an_image_is_stored_and_its_address_rewritten(load, uploads, document, markup, address, stored):
    code = "\n\n```\n![Bay](bay.png)\n```"
    report = load(
        {document: page(body=markup.format(address) + code), stored: picture(), "unused.png": picture("blue")}
    )
    [(name, content)] = read_files(uploads).items()
    assert content == picture() and report.warnings == []
    assert text().body == markup.format(f"/media/{name}") + code


def test_covers_and_the_portrait(load, uploads):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    load(
        {
            "resume.json": {"basics": {"name": "Omar", "image": "me.png"}},
            "me.png": picture(kind="JPEG"),
            "content/posts/a/index.md": page("title: A\ncover:\n  alt: A bay\n  image: bay.svg"),
            "content/posts/a/bay.svg": svg,
        }
    )
    assert text(kind="profile").record.image.name.endswith(".jpg")
    assert read_files(uploads)[text(slug="a").record.image.name] == svg


def test_only_real_images_from_inside_the_folder(db, folder, uploads):
    outside = folder({"bay.png": picture()})
    body = f"![](fake.png) ![](linked.png) ![](../../{outside.name}/bay.png) ![]({outside}/bay.png)"
    site = folder({"articles/a.md": page(body=body), "articles/fake.png": "<script>alert(1)</script>"})
    (site / "articles/linked.png").symlink_to(outside / "bay.png")
    report = import_site(site)
    assert read_files(uploads) == {} and text().body == body
    assert "fake.png” is not a PNG" in warned(report)


def test_neither_a_dry_run_nor_a_failure_leaves_an_upload(load, uploads):
    site = {"articles/a.md": page(body="![](a.png)"), "articles/a.png": picture()}
    assert load(site, dry_run=True).new_images == 1
    with pytest.raises(ImportFailed):
        load(site | {"articles/b.md": page("date: soon")})
    assert read_files(uploads) == {}


def test_an_image_that_cannot_be_stored_undoes_the_import(load, uploads):
    uploads.write_text("A file stands where the folder should be.")
    with pytest.raises(ImportFailed, match="could not be stored"):
        load({"articles/a.md": page(body="![](a.png)"), "articles/a.png": picture()})
    assert not Record.objects.exists()


def located(form, block):
    out, exif, notes = BytesIO(), Image.Exif(), PngImagePlugin.PngInfo()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = b"Quillfeather Lane"
    xmp = b"<x:xmpmeta><photoshop:City>Quillfeather</photoshop:City></x:xmpmeta>"
    notes.add_itxt("XML:com.adobe.xmp", xmp.decode())
    options = {"exif": {"exif": exif.tobytes()}, "xmp": {"xmp": xmp, "pnginfo": notes}}[
        block.removesuffix(", animated")
    ]
    frames = [Image.effect_mandelbrot((64, 48), (-2, -1, zoom, 1), 30).convert("RGB") for zoom in (1, 2)]
    animation = {"save_all": True, "append_images": frames[1:], "duration": [100, 700]} if "," in block else {}
    frames[0].save(out, form, **options, **animation)
    return out.getvalue()


PHOTOS = [
    *((form, block) for form in ("JPEG", "PNG", "WEBP", "AVIF") for block in ("exif", "xmp")),
    *((form, f"{block}, animated") for form in ("MPO", "PNG", "WEBP", "AVIF") for block in ("exif", "xmp")),
]


def test_a_photo_is_stored_alike_whatever_the_time():
    photos = {kind: located(*kind) for kind in PHOTOS}
    names = {kind: prepare(photo).name for kind, photo in photos.items()}
    time.sleep(1)  # an encoder reads the system's clock, in whole seconds
    assert {kind: prepare(photo).name for kind, photo in photos.items()} == names


@pytest.mark.parametrize("form", ["PNG", "WEBP", "AVIF"])
def test_an_animation_keeps_the_time_of_each_frame(form):
    with Image.open(BytesIO(prepare(located(form, "exif, animated")).data)) as stored:
        assert [frame.convert("RGB").info["duration"] for frame in ImageSequence.Iterator(stored)] == [100, 700]


@pytest.mark.parametrize(("form", "block"), PHOTOS)
def test_a_photo_loses_its_location_and_then_never_changes(load, uploads, tmp_path, form, block):
    site = {"articles/a.md": page(body="![](a.jpg)"), "articles/a.jpg": located(form, block)}
    assert b"Quillfeather" in site["articles/a.jpg"]
    assert load(site).warnings == []
    [(name, content)] = read_files(uploads).items()
    assert b"Quillfeather" not in content and text().body == f"![](/media/{name})"
    assert load(site).updated == []
    export_site(tmp_path / "export")
    assert import_site(tmp_path / "export").updated == []
    assert read_files(uploads) == {name: content}


def test_the_importer_and_the_admin_store_a_photo_alike(load, uploads):
    photo = located("JPEG", "exif")
    load({"articles/a.md": page(body="![](a.jpg)"), "articles/a.jpg": photo})
    assert [store_image(SimpleUploadedFile("a.jpg", photo))] == list(read_files(uploads))


def test_a_picture_appended_to_a_photo_is_dropped_with_its_location(load, uploads):
    load({"articles/a.md": page(body="![](a.jpg)"), "articles/a.jpg": picture(kind="JPEG") + located("JPEG", "exif")})
    [content] = read_files(uploads).values()
    assert b"Quillfeather" not in content
