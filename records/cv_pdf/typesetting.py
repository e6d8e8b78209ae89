"""A program of its own. It reads a CV's data from standard input, and writes the PDF. Its argument is FONTS' folder."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import typst
from PIL import Image, ImageOps

from records.cv_pdf.text_layer import with_true_text

TEMPLATE = Path(__file__).with_name("cv.typ")
PORTRAIT_PIXELS = 360


def _portrait(path: str) -> list[int]:
    """The bytes of a small square JPEG. A CV does without a picture that cannot be read."""
    try:
        with Image.open(path) as picture:
            square = ImageOps.fit(ImageOps.exif_transpose(picture).convert("RGBA"), (PORTRAIT_PIXELS, PORTRAIT_PIXELS))
    except OSError:
        return []
    flat = Image.alpha_composite(Image.new("RGBA", square.size, "white"), square)
    flat.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=85)
    return list(file.getvalue())


def typeset(cv: dict[str, Any], fonts: Path) -> bytes:
    """The owner's words reach the template as strings, so none is ever read as Typst's markup."""
    data = json.dumps(cv | {"portrait": _portrait(cv["portrait"]) if cv["portrait"] else []})
    pdf = typst.compile(TEMPLATE, font_paths=[fonts / "fonts"], ignore_system_fonts=True, sys_inputs={"cv": data})
    return with_true_text(pdf)


if __name__ == "__main__":
    sys.stdout.buffer.write(typeset(json.load(sys.stdin.buffer), Path(sys.argv[1])))
