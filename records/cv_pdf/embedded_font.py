"""A TrueType font as Typst embeds it, to which glyphs can be added. A glyph's number is also its code on the page."""

import io
from typing import Any

import regex
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from pypdf.generic import ArrayObject, NameObject, NumberObject

EM = 1000  # a PDF's units for widths
Part = tuple[int, float, float]  # a glyph, and how far right and up it stands
_MAPPINGS = regex.compile(rb"beginbfchar(.*?)endbfchar", regex.S)
_MAPPING = regex.compile(rb"<(\w{4})> <(\w+)>")


class EmbeddedFont:
    def __init__(self, font: Any) -> None:
        self._font, self._inner = font, font["/DescendantFonts"][0].get_object()
        pairs = _MAPPING.findall(b"".join(_MAPPINGS.findall(font["/ToUnicode"].get_data())))
        self.texts = {int(code, 16): bytes.fromhex(text.decode()).decode("utf-16-be") for code, text in pairs}
        ranges = zip(*[iter(self._inner["/W"])] * 3, strict=True)
        self.widths = {code: float(width) for first, last, width in ranges for code in range(first, last + 1)}
        self._file = self._inner["/FontDescriptor"]["/FontFile2"]
        self._outlines = TTFont(io.BytesIO(self._file.get_data()), recalcTimestamp=False)
        self._added: dict[tuple[str, tuple[Part, ...], int], int] = {}

    @staticmethod
    def is_true_type(font: Any) -> bool:
        return "/DescendantFonts" in font and "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]

    def code_for(self, text: str, parts: list[Part], width: float) -> int:
        """Of a glyph that draws the parts and is copied as the text. With no parts it is blank."""
        key = text, tuple((code, round(x), round(y)) for code, x, y in parts), round(width)
        code = self._added.setdefault(key, self._outlines["maxp"].numGlyphs + len(self._added))
        self.widths[code] = round(width)
        return code

    def _add_outlines(self) -> None:
        glyphs, scale = self._outlines["glyf"], self._outlines["head"].unitsPerEm / EM
        metrics, names = self._outlines["hmtx"], list(self._outlines.getGlyphOrder())
        for (_text, parts, width), code in self._added.items():
            pen = TTGlyphPen(glyphs)
            for part, x, y in parts:
                pen.addComponent(names[int(part)], (1, 0, 0, 1, round(x * scale), round(y * scale)))
            glyphs[name := f"added{code}"] = glyph = pen.glyph()
            glyph.recalcBounds(glyphs)
            metrics[name] = round(width * scale), glyph.xMin
        self._outlines.setGlyphOrder(glyphs.glyphOrder)
        self._outlines.save(file := io.BytesIO())
        self._file.set_data(file.getvalue())

    def save(self) -> None:
        if not self._added:
            return
        self._add_outlines()
        self._inner["/FontDescriptor"].pop("/CIDSet", None)  # it would list only the glyphs that were there before
        widths, mappings = list(self._inner["/W"]), ""
        for (text, _parts, width), code in self._added.items():
            widths += map(NumberObject, (code, code, width))
            mappings += f"1 beginbfchar\n<{code:04X}> <{text.encode('utf-16-be').hex().upper()}>\nendbfchar\n"
        self._inner[NameObject("/W")] = ArrayObject(widths)
        table = self._font["/ToUnicode"]
        table.set_data(table.get_data().replace(b"endcmap", mappings.encode() + b"endcmap"))
