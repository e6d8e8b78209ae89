"""A program of its own that opens a PDF or a Word file, so that a hostile one can exhaust only this process.

It reads the file from standard input, and prints JSON. It imports nothing of the project, to start quickly.
"""

import ctypes
import io
import json
import math
import re
import resource
import sys
import zipfile
from collections.abc import Iterator
from typing import Any

MOST_PAGES, MOST_CHARACTERS = 40, 200_000
MOST_MEMORY, MOST_SECONDS = 1024**3, 20
_SMALLEST_READABLE = 3  # points
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


class Refused(Exception):
    """Its argument names the cause."""


def _look(raw: Any, text: Any, index: int) -> tuple[float, str, int] | None:
    """The size, font and colour of a character. None if a reader would not read it as a part of the text."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    colour = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    raw.FPDFText_GetFillColor(text, index, *colour)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    if abs(matrix.b) > abs(matrix.a) / 4 or (size < _SMALLEST_READABLE and name.value):
        return None
    font = name.value.decode(errors="replace").rpartition("+")[2]
    return size, font, colour[0].value << 16 | colour[1].value << 8 | colour[2].value


def _characters(raw: Any, page: Any) -> Iterator[list[Any]]:
    """Each with its left, right, baseline (from the top), size, font and colour. A space has only its edges, if it
    was drawn, and nothing if pdfium guessed it.
    """
    holder, (left, bottom, right, top) = page.get_textpage(), page.get_bbox()
    text, box, x, y = holder.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    looks: dict[int | None, tuple[float, str, int] | None] = {}
    for index in range(holder.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text, index), sys.maxunicode))
        if character.isspace():
            is_drawn = not raw.FPDFText_IsGenerated(text, index) and raw.FPDFText_GetLooseCharBox(text, index, box)
            yield [" ", round(box.left, 1), round(box.right, 1)] if is_drawn else [" "]
            continue
        drawn = ctypes.cast(raw.FPDFText_GetTextObject(text, index), ctypes.c_void_p).value
        look = looks[drawn] if drawn in looks else looks.setdefault(drawn, _look(raw, text, index))
        raw.FPDFText_GetLooseCharBox(text, index, box)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        if look and left <= x.value <= right and bottom <= y.value <= top:
            size = look[0] if look[0] >= _SMALLEST_READABLE else 10  # a bitmap font does not tell
            yield [character, *(round(one, 1) for one in (box.left, box.right, top - y.value, size)), *look[1:]]


def _links(raw: Any, document: Any, page: Any) -> Iterator[tuple[str, float]]:
    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        address = ctypes.create_string_buffer(1000)
        raw.FPDFAction_GetURIPath(document, raw.FPDFLink_GetAction(link), address, len(address))
        if address.value and raw.FPDFLink_GetAnnotRect(link, box):
            yield address.value.decode(errors="replace"), page.get_bbox()[3] - (box.top + box.bottom) / 2


def _pdf(data: bytes) -> list[dict[str, Any]]:
    import pypdfium2
    from pypdfium2 import raw

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refused("locked") from error
        raise
    if len(document) > MOST_PAGES:
        raise Refused("long")
    pages: list[dict[str, Any]] = []
    for page in document:
        pages.append({"characters": list(_characters(raw, page)), "links": list(_links(raw, document, page))})
        if sum(len(read["characters"]) for read in pages) > MOST_CHARACTERS:
            raise Refused("long")
    return pages


def _as_printed(data: bytes) -> io.BytesIO:
    """mammoth would show hidden text, and leave out the page header, where the name often stands."""
    from lxml import etree

    source, copy, parser = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO(), etree.XMLParser(resolve_entities=False)
    with zipfile.ZipFile(copy, "w") as target:
        for name in (name for name in source.namelist() if name.endswith((".xml", ".rels"))):
            content = source.read(name)
            if re.fullmatch(r"word/document\d*\.xml", name):
                tree = etree.fromstring(content, parser)
                for header in (one for one in source.namelist() if re.fullmatch(r"word/header\d*\.xml", one)):
                    tree.find(f"{_W}body")[:0] = list(etree.fromstring(source.read(header), parser))
                for mark in tree.findall(f".//{_W}r/{_W}rPr/{_W}vanish"):
                    if mark.get(f"{_W}val") not in ("0", "false"):
                        mark.getparent().getparent().clear()
                etree.strip_attributes(tree, "{*}embed", "{*}link", "{*}id")  # they point into parts that are gone
                etree.strip_elements(tree, "{*}blip", "{*}imagedata", f"{_W}footnoteReference", f"{_W}endnoteReference")
                content = etree.tostring(tree)
            target.writestr(name, content)
    return copy


def _word(data: bytes) -> str:
    import mammoth

    html: str = mammoth.convert_to_html(_as_printed(data), style_map="p[style-name='Title'] => h1:fresh").value
    if len(html) > 3 * MOST_CHARACTERS:
        raise Refused("long")
    return html


def main() -> None:
    if sys.platform == "linux":  # macOS refuses this limit
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    try:
        result = {"content": (_pdf if sys.argv[1] == "pdf" else _word)(sys.stdin.buffer.read())}
    except Refused as refusal:
        result = {"refused": str(refusal)}
    except MemoryError:
        result = {"refused": "long"}
    sys.stdout.write(json.dumps(result))


if __name__ == "__main__":
    main()
