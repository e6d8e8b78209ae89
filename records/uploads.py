"""The one way that an image or a PDF is stored: under a name made from its content, and with no image's metadata."""

import hashlib
import math
import mimetypes
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, ImageSequence

from records.image_notes import gif_without_notes, jpeg_without_notes, png_without_notes, svg_without_notes

FOLDER, PDF_FOLDER = "images", "files"
MOST_PDF_MEGABYTES = 50
NAME_LENGTH = 24  # hexadecimal digits of the content's hash
MOST_MEGABYTES = 10
MOST_MEGAPIXELS = 50  # all frames together
MOST_IMPORTED_MEGAPIXELS = 90  # Pillow's own limit for one picture
LONGEST_SIDE = 2400
QUALITY = 90
SVG_TAG_WITHIN = 4096  # bytes from the file's start
SUFFIXES = {"JPEG": "jpg", "PNG": "png", "WEBP": "webp", "GIF": "gif"}  # what the admin's forms accept
EXTENSIONS = SUFFIXES | {"MPO": "jpg", "AVIF": "avif"}  # MPO is a phone's JPEG, which holds a second picture
_FORMATS = [*SUFFIXES, "AVIF"]
_NEEDED_TO_DRAW = ("icc_profile", "transparency", "duration", "timestamp", "loop", "background")
# How Pillow's names begin for the blocks that can hold a location: EXIF, XMP and IPTC, in each format's wrapping.
_METADATA = ("exif", "xmp", "XML:com.adobe.xmp", "photoshop", "Raw profile type", "mp")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)  # what Pillow's decoders raise
_WITHOUT_NOTES: dict[str, Callable[[bytes], bytes]] = {
    "gif": gif_without_notes,
    "png": png_without_notes,
    "jpg": jpeg_without_notes,
}


class NotAnImage(Exception):
    """The file is damaged, or is of another kind."""


class TooManyPixels(NotAnImage):
    pass


@dataclass(frozen=True)
class Prepared:
    name: str
    data: bytes


def hashed_name(data: bytes, extension: str) -> str:
    return (
        f"{PDF_FOLDER if extension == 'pdf' else FOLDER}/{hashlib.sha256(data).hexdigest()[:NAME_LENGTH]}.{extension}"
    )


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n\0").startswith(b"%PDF-")


def extension_of(data: bytes) -> str | None:
    """By what the bytes are, whatever the file was called. None for anything but an image."""
    try:
        if b"<svg" in data[:SVG_TAG_WITHIN]:
            return "svg" if ElementTree.fromstring(data).tag.rpartition("}")[2] == "svg" else None
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(data), formats=_FORMATS)
            image.verify()
    except Exception:  # Pillow's decoders raise a dozen kinds
        return None
    return EXTENSIONS.get(image.format or "")


def _has_metadata(data: bytes) -> bool:
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.format == "JPEG" and b"Exif\0\0" in data:  # also in a picture appended to it
                return True
            if image.format == "PNG":
                image.load()  # its metadata may follow its pixels
            return any(str(key).startswith(_METADATA) for key in image.info)
    except _DAMAGE as error:
        raise NotAnImage from error


def _durations(animation: Image.Image) -> list[float]:
    """Pillow's writers would give every frame the same time. Its readers know a frame's once it is loaded."""
    durations = []
    for frame in ImageSequence.Iterator(animation):
        frame.load()
        durations.append(frame.info.get("duration", 0))
    animation.seek(0)
    return durations


def _rewritten(data: bytes, formats: list[str], most_megapixels: float, same_format: bool = False) -> Prepared:
    """The pixels alone, upright and no larger than a page needs."""
    out, timing = BytesIO(), {}
    try:
        with Image.open(BytesIO(data), formats=formats) as image:
            form = "JPEG" if image.format == "MPO" else str(image.format)
            frames = 1 if form == "JPEG" else getattr(image, "n_frames", 1)
            if image.width * image.height * frames > most_megapixels * 1_000_000:
                raise TooManyPixels
            if frames == 1:
                image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
                ImageOps.exif_transpose(image, in_place=True)
            else:
                # An AVIF animation records when it was written, so each import would give it a new name.
                form = "WEBP" if form == "AVIF" and not same_format else form
                timing = {"duration": _durations(image)}
            image.info = {key: value for key, value in image.info.items() if key in _NEEDED_TO_DRAW}
            profile = image.info.get("icc_profile")
            image.save(out, form, save_all=frames > 1, quality=QUALITY, exif=b"", icc_profile=profile, **timing)
    except Image.DecompressionBombError as error:
        raise TooManyPixels from error
    except _DAMAGE as error:
        raise NotAnImage from error
    return _without_notes(out.getvalue(), EXTENSIONS[form])


def _embedded(data: bytes) -> tuple[str, bytes]:
    """What is no image that we know, such as an icon, is left."""
    if not extension_of(data):
        return "", data
    clean = without_metadata(data)
    return str(mimetypes.guess_type(clean.name)[0]), clean.data


def _without_notes(data: bytes, extension: str) -> Prepared:
    try:
        clean = svg_without_notes(data, _embedded) if extension == "svg" else _WITHOUT_NOTES.get(extension, bytes)(data)
    except (*_DAMAGE, ExpatError) as error:
        raise NotAnImage from error
    return Prepared(hashed_name(clean, extension), clean)


def without_metadata(data: bytes, in_place: bool = False) -> Prepared:
    """Raises NotAnImage. `in_place` is for a stored file, which keeps its format and was accepted whatever its size.

    One with no metadata keeps its bytes. Encoding it again would change an exported image with every import.
    """
    if not (extension := extension_of(data)):
        raise NotAnImage
    if extension not in ("svg", "gif") and _has_metadata(data):
        return _rewritten(data, _FORMATS, math.inf if in_place else MOST_IMPORTED_MEGAPIXELS, in_place)
    return _without_notes(data, extension)


def prepare(data: bytes) -> Prepared:
    """An imported file as it will be stored. Raises NotAnImage.

    One that an upgrade cleaned keeps the name that it has, so that importing the same files again changes no text.
    """
    clean, earlier = without_metadata(data), hashed_name(data, extension_of(data) or "")
    return Prepared(earlier, clean.data) if uploaded(earlier) else clean


def uploaded(name: str) -> Path | None:
    """A file among the site's uploaded images and PDFs."""
    root = Path(settings.MEDIA_ROOT).resolve()
    try:
        path = (root / name).resolve()
        inside = any(path.is_relative_to((root / folder).resolve()) for folder in (FOLDER, PDF_FOLDER))
        return path if inside and path.is_file() else None
    except (OSError, ValueError):
        return None


def write(image: Prepared) -> Path:
    """The file appears whole or not at all."""
    target = Path(settings.MEDIA_ROOT, image.name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        (partial := Path(folder, "part")).write_bytes(image.data)
        return partial.replace(target)


def too_large(megabytes: int, megapixels: int) -> str:
    message = _("The image is too large. The limits are %(megabytes)s MB and %(megapixels)s megapixels.")
    return message % {"megabytes": megabytes, "megapixels": megapixels}


def store_image(upload: UploadedFile) -> str:
    """Store what a form was sent, always written afresh, and return its name. Raises ValidationError."""
    refusal = too_large(MOST_MEGABYTES, MOST_MEGAPIXELS)
    if (upload.size or 0) > MOST_MEGABYTES * 2**20:
        raise ValidationError(refusal)
    try:
        image = _rewritten(b"".join(upload.chunks()), list(SUFFIXES), MOST_MEGAPIXELS)
    except TooManyPixels:
        raise ValidationError(refusal) from None
    except NotAnImage:
        raise ValidationError(_("This file is damaged, or is not a JPEG, PNG, WebP or GIF image.")) from None
    write(image)
    return image.name


def store_pdf(upload: UploadedFile) -> str:
    if (upload.size or 0) > MOST_PDF_MEGABYTES * 2**20:
        raise ValidationError(_("The file is larger than the limit of %d MB.") % MOST_PDF_MEGABYTES)
    if not is_pdf(data := b"".join(upload.chunks())):
        raise ValidationError(_("%s is not a PDF.") % f"“{upload.name}”")
    write(pdf := Prepared(hashed_name(data, "pdf"), data))
    return pdf.name


class ImageInput(forms.ClearableFileInput):
    """No page can fill in a file input, so a form that comes back carries the name of the picture that it stored."""

    chosen = ""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        sent, earlier = super().value_from_datadict(data, files, name), data.get(f"{name}-chosen", "")
        return earlier if sent is None and uploaded(earlier) else sent

    def format_value(self, value: Any) -> Any:
        return super().format_value(value) or (value and str(value))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        chosen = render_to_string("admin/records/chosen.html", {"name": name, "file": self.chosen})
        return format_html("{}{}", super().render(name, value, attrs, renderer), chosen)


class ImageField(forms.FileField):
    widget = ImageInput({"accept": ",".join(f"image/{form.lower()}" for form in SUFFIXES)})

    store = staticmethod(store_image)

    def clean(self, data: Any, initial: Any = None) -> Any:
        cleaned = data if data and isinstance(data, str) else super().clean(data, initial)
        if isinstance(cleaned, UploadedFile):
            cleaned = self.store(cleaned)
        self.widget.chosen = cleaned if isinstance(cleaned, str) else ""
        return cleaned


class PdfField(ImageField):
    widget = ImageInput({"accept": "application/pdf"})
    store = staticmethod(store_pdf)
