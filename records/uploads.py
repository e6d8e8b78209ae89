"""Uploaded images are decoded and written afresh, so nothing but their pixels is ever served."""

import hashlib
from io import BytesIO
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

MOST_MEGABYTES = 10
MOST_MEGAPIXELS = 50  # all frames together
LONGEST_SIDE = 2400
SUFFIXES = {"JPEG": "jpg", "PNG": "png", "WEBP": "webp", "GIF": "gif"}
_NEEDED_TO_DRAW = ("icc_profile", "transparency", "duration", "loop", "background")


def _rewritten(upload: UploadedFile) -> tuple[bytes, str]:
    with Image.open(upload, formats=list(SUFFIXES)) as image:
        form = "JPEG" if image.format == "MPO" else str(image.format)  # phones save JPEGs with a second picture
        frames = 1 if form == "JPEG" else getattr(image, "n_frames", 1)
        if image.width * image.height * frames > MOST_MEGAPIXELS * 1_000_000:
            raise Image.DecompressionBombError
        if frames == 1:
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            ImageOps.exif_transpose(image, in_place=True)
        image.info = {key: value for key, value in image.info.items() if key in _NEEDED_TO_DRAW}
        out = BytesIO()
        image.save(out, form, save_all=frames > 1, quality=90, exif=b"", icc_profile=image.info.get("icc_profile"))
    return out.getvalue(), SUFFIXES[form]


def store_image(upload: UploadedFile) -> str:
    """Return the stored name, which follows from the content. Raises ValidationError."""
    too_large = _("The image is too large. The limits are %(megabytes)s MB and %(megapixels)s megapixels.") % {
        "megabytes": MOST_MEGABYTES,
        "megapixels": MOST_MEGAPIXELS,
    }
    if (upload.size or 0) > MOST_MEGABYTES * 2**20:
        raise ValidationError(too_large)
    try:
        data, suffix = _rewritten(upload)
    except Image.DecompressionBombError:
        raise ValidationError(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError):  # what Pillow's decoders raise
        raise ValidationError(_("This file is damaged, or is not a JPEG, PNG, WebP or GIF image.")) from None
    name = f"images/{hashlib.sha256(data).hexdigest()[:24]}.{suffix}"
    return name if default_storage.exists(name) else default_storage.save(name, ContentFile(data))


class ImageField(forms.FileField):
    widget = forms.ClearableFileInput({"accept": ",".join(f"image/{form.lower()}" for form in SUFFIXES)})

    def clean(self, data: Any, initial: Any = None) -> Any:
        cleaned = super().clean(data, initial)
        return store_image(cleaned) if isinstance(cleaned, UploadedFile) else cleaned
