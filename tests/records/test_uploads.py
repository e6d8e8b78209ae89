from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from records.models import Record

UPLOAD = "/admin/records/article/image/"


def picture(form="JPEG", size=(40, 20), mode="RGB", **options):
    out = BytesIO()
    Image.new(mode, size).save(out, form, **options)
    return out.getvalue()


def upload(person, data):
    return person.post(UPLOAD, {"image": SimpleUploadedFile("../photo.html", data)}).json()


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_location(editor, uploads, form):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = b"Quillfeather Lane"
    data = picture(form, exif=exif)
    assert b"Quillfeather" in data
    assert upload(editor, data) == upload(editor, data)
    [stored] = (uploads / "images").iterdir()
    assert upload(editor, data) == {"url": f"/media/images/{stored.name}"}
    assert b"Quillfeather" not in stored.read_bytes()
    with Image.open(stored) as image:
        assert (image.format, image.size) == (form, (20, 40))


def test_an_animation_keeps_its_frames(editor, uploads):
    upload(editor, picture("GIF", save_all=True, append_images=[Image.new("RGB", (40, 20), "red")]))
    with Image.open(next((uploads / "images").iterdir())) as image:
        assert image.n_frames == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: b"<svg onload='alert(1)'/>", "is not a JPEG"),
        (lambda: picture(size=(400, 400))[:900], "damaged"),
        (lambda: picture("PNG", (8000, 8000), "1"), "too large"),
        (lambda: picture() + bytes(10 * 2**20), "too large"),
    ],
)
def test_other_files_are_refused(editor, uploads, data, message):
    assert message in upload(editor, data())["error"]
    assert not list(uploads.iterdir())


def test_a_records_image_can_be_set_kept_and_cleared(editor, uploads):
    editor.save("/admin/records/article/add/", title="Terns", image=SimpleUploadedFile("a.png", picture("PNG")))
    page = f"/admin/records/article/{Record.objects.get().pk}/change/"
    editor.save(page, title="Gulls")
    assert (uploads / Record.objects.get().image.name).is_file()
    editor.save(page, **{"image-clear": "on"})
    assert not Record.objects.get().image
