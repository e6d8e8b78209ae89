import base64
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageSequence, PngImagePlugin

from records.uploads import without_metadata
from tests.records.transfer.test_images import located

SVG = """<?xml version="1.0"?><!-- Made by Quillfeather -->
<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY who "Quillfeather">]>
<?xpacket id="Quillfeather"?>
<svg xmlns="&ns;" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:ink="http://www.inkscape.org/namespaces/inkscape"
  ink:export-filename="/Quillfeather/a.png" content="Quillfeather" viewBox="0 0 9 9">
<title>Bay &amp; pier</title><metadata><place>Quillfeather</place></metadata><ink:view name="Quillfeather"/>
<style>/* Quillfeather */ text::after { content: "/* kept */" }</style>
<g ink:label="Quillfeather"><text xml:space="preserve">Süd <tspan>pier</tspan></text><use xlink:href="#a"/></g>
<image xlink:href="file:///Quillfeather/b.png"/><image href="data:image/jpeg;base64,%s"/>
</svg>"""


def noted(form):
    if form == "SVG":
        return (SVG % base64.b64encode(located("JPEG", "exif")).decode()).encode()
    out, notes = BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Author", "Quillfeather")
    first, second = (Image.new("RGB", (40, 20), colour) for colour in ("red", "blue"))
    animation = (
        {"save_all": True, "append_images": [second], "duration": [100, 700], "loop": 3} if form == "GIF" else {}
    )
    first.save(out, form, comment=b"Quillfeather", pnginfo=notes, **animation)
    xmp = b"!\xff\x0bXMP DataXMP<x>Quillfeather</x>\x01" + bytes(range(255, -1, -1)) + b"\0"
    return out.getvalue()[:-1] + xmp + b";Quillfeather" if form == "GIF" else out.getvalue()


def frames(data):
    with Image.open(BytesIO(data)) as image:
        each = ImageSequence.Iterator(image)
        return image.info.get("loop"), [(one.convert("RGB").tobytes(), one.info.get("duration")) for one in each]


@pytest.mark.parametrize("form", ["GIF", "PNG", "JPEG", "SVG"])
def test_the_notes_go_once_and_the_picture_stays(form):
    clean = without_metadata(dirty := noted(form))
    assert b"Quillfeather" in dirty and b"Quillfeather" not in clean.data
    assert without_metadata(clean.data) == clean
    assert form == "SVG" or frames(clean.data) == frames(dirty)


def test_a_drawing_keeps_what_is_drawn_and_its_photo_loses_its_location():
    clean = without_metadata(noted("SVG")).data
    kept = ["Bay &amp; pier", 'viewBox="0 0 9 9"', '"preserve">Süd <tspan>', 'xlink:href="#a"', "/* kept */"]
    assert [words for words in kept if words not in clean.decode()] == []
    photo = base64.b64decode(ElementTree.fromstring(clean)[-1].get("href").partition(",")[2])
    assert b"Quillfeather" not in photo and Image.open(BytesIO(photo)).size == (64, 48)
