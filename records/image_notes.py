"""Takes the comments and editors' notes out of an image, and leaves its picture untouched.

Each function returns the very same bytes when there is nothing to take, so that an exported image imports unchanged.
"""

import base64
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote
from xml.dom import XML_NAMESPACE, XMLNS_NAMESPACE, minidom

import regex

_GIF_HEADER, _GIF_DESCRIPTOR = 13, 10  # bytes, each without the colour table that may follow
_GIF_EXTENSION, _GIF_FRAME, _GIF_END = b"!", b",", b";"
# A frame's timing, the number of loops and the colour profile.
_GIF_NEEDED = (b"!\xf9", b"!\xff\x0bNETSCAPE2.0", b"!\xff\x0bANIMEXTS1.0", b"!\xff\x0bICCRGBG1012")
_PNG_SIGNATURE, _PNG_NOTES = 8, (b"tEXt", b"zTXt", b"iTXt", b"tIME")
_JPEG_COMMENT, _JPEG_SCAN = b"\xff\xfe", b"\xff\xda"

_W3 = "http://www.w3.org/"
_DRAWN = {None, *(_W3 + name for name in ("2000/svg", "1999/xhtml", "1998/Math/MathML", "1999/xlink")), XML_NAMESPACE}
_NOTE_ATTRIBUTES = ("content", "xml:base")  # draw.io keeps the whole source of a drawing in the first
_LOCAL_FILE = regex.compile(r"\s*(?:file:|[a-z]:[\\/]|\\\\|~/|/(?:home|Users|Volumes|mnt|tmp)/)", regex.I)
_EMBEDDED = regex.compile(r"\s*data:image/[\w.+-]+;base64,(.*)", regex.S)
_CSS_COMMENT = regex.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|url\([^)]*\))(*SKIP)(*FAIL)|/\*.*?\*/""", regex.S)
Embedded = Callable[[bytes], tuple[str, bytes]]  # cleans a picture inside an SVG, and names its media type


def _colour_table(flags: int) -> int:
    return 3 << (flags & 7) + 1 if flags & 0x80 else 0


def gif_without_notes(data: bytes) -> bytes:
    at = _GIF_HEADER + _colour_table(data[10])
    kept = [data[:at]]
    while at < len(data) and (kind := data[at : at + 1]) != _GIF_END:
        start = at
        if kind == _GIF_EXTENSION:
            at += 2
        elif kind == _GIF_FRAME and at + _GIF_DESCRIPTOR <= len(data):
            at += _GIF_DESCRIPTOR + _colour_table(data[at + _GIF_DESCRIPTOR - 1]) + 1
        else:
            at += 1  # decoders skip a stray byte too
            continue
        while at < len(data) and data[at]:
            at += data[at] + 1
        at += 1
        if kind == _GIF_FRAME or data.startswith(_GIF_NEEDED, start):
            kept.append(data[start:at])
    return b"".join(kept) + data[at : at + 1]


def png_without_notes(data: bytes) -> bytes:
    at, kept, kind = _PNG_SIGNATURE, [data[:_PNG_SIGNATURE]], b""
    while at < len(data) and kind != b"IEND":
        kind, end = data[at + 4 : at + 8], at + int.from_bytes(data[at : at + 4]) + 12
        kept += [] if kind in _PNG_NOTES else [data[at:end]]
        at = end
    return b"".join(kept)


def jpeg_without_notes(data: bytes) -> bytes:
    at, kept = 2, [data[:2]]
    while data[at : at + 1] == b"\xff" and (marker := data[at : at + 2]) != _JPEG_SCAN:
        end = at + 1 if marker == b"\xff\xff" else at + 2 + int.from_bytes(data[at + 2 : at + 4])
        kept += [] if marker == _JPEG_COMMENT else [data[at:end]]
        at = end
    return b"".join(kept) + data[at:]


def _is_note(node: minidom.Node) -> bool:
    if isinstance(node, minidom.Element):
        return node.namespaceURI not in _DRAWN or node.localName == "metadata"
    if isinstance(node, minidom.DocumentType):
        return bool(node.internalSubset)  # its entities are already written out
    return not isinstance(node, minidom.Text)


def _value(attribute: minidom.Attr, embedded: Embedded) -> str | None:
    """None for an attribute that is an editor's note."""
    if attribute.namespaceURI == XMLNS_NAMESPACE:
        return attribute.value if (attribute.value or None) in _DRAWN else None
    if attribute.namespaceURI not in _DRAWN or attribute.name in _NOTE_ATTRIBUTES or _LOCAL_FILE.match(attribute.value):
        return None
    if found := _EMBEDDED.fullmatch(attribute.value):
        kind, clean = embedded(data := base64.b64decode(unquote(found[1]) + "=="))  # browsers do without the padding
        return attribute.value if clean == data else f"data:{kind};base64,{base64.b64encode(clean).decode()}"
    return attribute.value


def _elements(document: minidom.Document) -> Iterator[Any]:
    """Each is visited before its children are looked at, so the visitor may remove some."""
    waiting: list[minidom.Document | minidom.Element] = [document]
    while waiting:
        yield (element := waiting.pop())
        waiting += [child for child in element.childNodes if isinstance(child, minidom.Element)]


def svg_without_notes(data: bytes, embedded: Embedded) -> bytes:
    document = minidom.parseString(data)
    before = document.toxml("utf-8")
    for element in _elements(document):
        for child in list(element.childNodes):
            if _is_note(child):
                element.removeChild(child)
            elif isinstance(child, minidom.Text) and element.localName == "style":
                child.data = _CSS_COMMENT.sub("", child.data)
        for attribute in list(element.attributes.values()) if isinstance(element, minidom.Element) else ():
            if (value := _value(attribute, embedded)) is None:
                element.removeAttributeNode(attribute)
            else:
                attribute.value = value
    return data if (after := document.toxml("utf-8")) == before else after
