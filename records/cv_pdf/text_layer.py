"""Makes a PDF's Arabic and Devanagari copy out as they were typed. The page looks the same.

Typst draws a raised or lowered mark apart from its letter, and gives each piece the whole syllable's text, so a copy
repeats it. And most viewers reverse the letters within a right-to-left ligature. So a syllable's pieces become one
glyph, and each right-to-left character gets a glyph of its own.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import regex
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, ByteStringObject, FloatObject, NameObject, NumberObject

from records.cv_pdf.embedded_font import EM, EmbeddedFont

Operation = tuple[Any, bytes]
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=AL}\p{Bidi_Class=R}]")


@dataclass
class Cluster:
    """Glyphs that stand for a text together. Places are in points on the page."""

    text: str
    glyphs: list[tuple[int, float, float]] = field(default_factory=list)  # each with its x and y
    left: float = 0
    width: float = 0


@dataclass
class Run:
    """What Typst draws between BT and ET: one font in one size, on one baseline."""

    operations: list[Operation]
    font: EmbeddedFont
    size: float
    x: float
    y: float
    clusters: list[Cluster] = field(default_factory=list)
    changed: bool = False


def _codes(shown: Any) -> list[int]:
    data = shown.original_bytes
    return [int.from_bytes(data[at : at + 2]) for at in range(0, len(data), 2)]


def _read(run: Run) -> None:
    x, spanning = run.x, None
    for operands, operator in run.operations:
        if operator == b"BDC" and "/ActualText" in operands[1]:
            run.clusters.append(spanning := Cluster(str(operands[1]["/ActualText"])))
        elif operator == b"EMC":
            spanning = None
        elif operator == b"Tm":
            x = run.x + operands[4]
        for shown in operands[0] if operator == b"TJ" else operands if operator == b"Tj" else []:
            if isinstance(shown, int | float):
                x -= shown * run.size / EM
                continue
            for code in _codes(shown):
                run.clusters += [] if spanning else [Cluster(run.font.texts.get(code, ""))]
                cluster, advance = run.clusters[-1], run.font.widths.get(code, 0) * run.size / EM
                cluster.glyphs.append((code, x, run.y))
                cluster.left = cluster.left if cluster.width else x
                cluster.width = x + advance - cluster.left if advance else cluster.width
                x += advance


def _goes_on(before: Run, run: Run) -> bool:
    """Whether the run begins with the rest of a cluster. The same syllable again would begin with the same glyph."""
    if not (before.clusters and run.clusters and before.font is run.font):
        return False
    last, first = before.clusters[-1], run.clusters[0]
    (code, x, y), (_code, last_x, last_y) = first.glyphs[0], last.glyphs[-1]
    is_shifted = 0 < abs(y - last_y) < run.size and abs(x - last_x) < 2 * run.size
    return last.text == first.text and len(last.text) > 1 and is_shifted and code != last.glyphs[0][0]


def _join_pieces(runs: list[Run]) -> None:
    """A whole cluster stays in the run of its widest piece, which is the one on the baseline."""
    before = None
    for run in runs:
        if before and _goes_on(before, run):
            last, first = before.clusters[-1], run.clusters[0]
            wide = [piece for piece in (last, first) if piece.width] or [last]
            width = wide[-1].left + wide[-1].width - wide[0].left
            whole = Cluster(last.text, last.glyphs + first.glyphs, wide[0].left, width)
            if first.width and not last.width:
                before.clusters[-1:], run.clusters[:1] = [], [whole]
            else:
                before.clusters[-1:], run.clusters[:1] = [whole], []
            before.changed = run.changed = True
        before = run if run.clusters else before


def _needs_new_glyphs(cluster: Cluster, font: EmbeddedFont) -> bool:
    is_own_text = len(cluster.glyphs) == 1 and cluster.text == font.texts.get(cluster.glyphs[0][0], "")
    return not is_own_text or (len(cluster.text) > 1 and bool(_RIGHT_TO_LEFT.search(cluster.text)))


def _shown(run: Run) -> Iterator[FloatObject | ByteStringObject]:
    x, scale = run.x, EM / run.size
    for cluster in run.clusters:
        codes = [cluster.glyphs[0][0]]
        if _needs_new_glyphs(cluster, run.font):
            parts = [(code, (at - cluster.left) * scale, (y - run.y) * scale) for code, at, y in cluster.glyphs]
            texts = [*reversed(cluster.text)] if _RIGHT_TO_LEFT.search(cluster.text) else [cluster.text]
            width = cluster.width * scale / len(texts)
            codes = [run.font.code_for(text, [] if at else parts, width) for at, text in enumerate(texts)]
        if shift := round((x - cluster.left) * scale):
            yield FloatObject(shift)
        yield ByteStringObject(b"".join(code.to_bytes(2) for code in codes))
        x += (sum(run.font.widths.get(code, 0) for code in codes) - shift) / scale


def _redrawn(run: Run) -> list[Operation]:
    state = [one for one in run.operations if one[1] not in (b"BMC", b"BDC", b"EMC", b"Tm", b"Tj", b"TJ")]
    upright = (list(map(NumberObject, (1, 0, 0, -1, 0, 0))), b"Tm")
    shown: list[Operation] = [upright, ([ArrayObject(_shown(run))], b"TJ")] if run.clusters else []
    if any(operator == b"BMC" for _operands, operator in run.operations):
        shown = [([NameObject("/ReversedChars")], b"BMC"), *shown, ([], b"EMC")]
    return [*state, *shown]


def _runs(operations: list[Operation], fonts: dict[str, EmbeddedFont]) -> Iterator[tuple[slice, Run]]:
    x = y = start = 0
    for index, (operands, operator) in enumerate(operations):
        if operator == b"cm":
            x, y = operands[4:]
        elif operator == b"BT":
            start = index + 1
        elif operator == b"ET":
            inside = operations[start:index]
            chosen = {tuple(operands) for operands, operator in inside if operator == b"Tf"}
            if len(chosen) == 1 and (font := chosen.pop())[0] in fonts:
                _read(run := Run(inside, fonts[font[0]], font[1], x, y))
                yield slice(start, index), run


def with_true_text(pdf: bytes) -> bytes:
    document = PdfWriter(clone_from=io.BytesIO(pdf))
    # Told that a document runs from the right, Chrome copies the words of its Latin lines in reverse.
    document.root_object.pop("/ViewerPreferences", None)
    embedded: dict[int, EmbeddedFont] = {}
    for page in document.pages:
        listed: Any = page["/Resources"].get("/Font", {})  # type: ignore[attr-defined]
        for reference in listed.values():
            if reference.idnum not in embedded and EmbeddedFont.is_true_type(reference):
                embedded[reference.idnum] = EmbeddedFont(reference.get_object())
        fonts = {name: embedded[one.idnum] for name, one in listed.items() if one.idnum in embedded}
        if (content := page.get_contents()) is None:
            continue
        runs = list(_runs(operations := content.operations, fonts))
        _join_pieces([run for _place, run in runs])
        for place, run in reversed(runs):
            if run.changed or any(_needs_new_glyphs(cluster, run.font) for cluster in run.clusters):
                operations[place] = _redrawn(run)
        content.operations = operations
        page.replace_contents(content)
        page.compress_content_streams()
    for font in embedded.values():
        font.save()
    document.write(file := io.BytesIO())
    return file.getvalue()
