"""What every kind of document becomes first: lines in reading order, each with its look and its place."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import regex

from records.text.words import storable
from records.transfer.career.extraction import MOST_CHARACTERS

MOST_LINES = 3000
LONGEST_LINE = 1500  # characters. A longer paragraph is wrapped, which bounds the work on any one line.
_IN_QUOTES = regex.compile(r'["“«][^"”»]*+["”»]')
_LOOSE_START = regex.compile(r"[)）]|\.(?!\w)|[(（](?:[^()（）]*+[)）]?$|[(（])")
_LOOSE_END = regex.compile(r"[(（]$|(?:\p{L}{5}|\))\.$")
_MARKS = ",;:|/-–—·•，：؛،→↗"
_LEADER = regex.compile(r"[-._…=]{4,}+|(?:\. ){4,}+")
_BULLET = regex.compile(r"(?:[•●○◦▪■□▫‣⁃∙·▸►▶➢➤➔→✓✔❖◆◇♦★☆⋄∗»\x80-\x9f\p{Co}]++\s*+|[-–—*+>o.]\s++)(?=\S)")


class Style(NamedTuple):
    size: float = 10
    bold: bool = False
    italic: bool = False
    face: str = ""  # whatever else sets it apart: a font and a colour, or an HTML class


@dataclass(frozen=True)
class Words:
    """A stretch of a document's text."""

    text: str
    start: int

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, start: int, end: int | None = None) -> "Words":
        return Words(self.text[start:end], self.start + start)

    def after(self, offset: int) -> "Words":
        """From this offset into the document."""
        return self.cut(max(0, offset - self.start))

    def between(self, start: int, end: int) -> "Words":
        """By offsets into the document."""
        return self.cut(start - self.start, end - self.start)

    def around(self, taken: "Words") -> tuple["Words", "Words"]:
        """What stands before some other words, and what stands after them."""
        return self.cut(0, max(0, taken.start - self.start)), self.after(taken.end)

    def holds(self, other: "Words") -> bool:
        return self.start <= other.start < self.end

    def _peeled(self) -> "Words":
        """Without one pair of quotes, one bracket that encloses all or has lost its fellow, or a last full stop."""
        opened = len(regex.findall("[(（]", self.text)) - len(regex.findall("[)）]", self.text))
        if _IN_QUOTES.fullmatch(self.text):
            return self.cut(1, -1)
        if _LOOSE_START.match(self.text):
            return self.cut(1)
        return self.cut(0, -1) if _LOOSE_END.search(self.text) or (opened < 0 and self.text[-1] in ")）") else self

    def tidy(self) -> "Words":
        """Without the marks that parted it from its neighbours."""
        words = self.trimmed(_MARKS)
        for _layer in range(4):
            words = words._peeled().trimmed(_MARKS)
        return words

    def trimmed(self, marks: str = "") -> "Words":
        left = len(self.text) - len(self.text.lstrip(f" \t\n{marks}"))
        return Words(self.text.strip(f" \t\n{marks}"), self.start + left)

    def split(self, separator: regex.Pattern[str]) -> list["Words"]:
        edges = [0, *(edge for match in separator.finditer(self.text) for edge in match.span()), len(self.text)]
        return [
            part for start, end in zip(edges[::2], edges[1::2], strict=True) if (part := self.cut(start, end).trimmed())
        ]


Run = tuple[str, Style]


@dataclass(frozen=True)
class Line:
    runs: tuple[Run, ...]  # a tab stands between cells, such as a title and its flush-right date
    level: int = 0  # of a heading that the source marks as one
    bullet: bool = False
    indent: float = 0
    gap: float = 0  # the room above it, in lines
    wraps: bool = False  # it fills its width, so the next line may go on with its sentence
    opens: bool = False  # a sidebar starts here
    links: tuple[str, ...] = ()
    start: int = 0

    @cached_property
    def text(self) -> str:
        return "".join(text for text, _style in self.runs)

    @cached_property
    def words(self) -> Words:
        return Words(self.text, self.start)

    def style_at(self, offset: int) -> Style:
        """Of the first letter at or after this offset into the document."""
        end = self.start
        for text, style in self.runs:
            end += len(text)
            if end > offset and any(map(str.isalnum, text[max(0, offset - end + len(text)) :])):
                return style
        return self.runs[-1][1]

    @cached_property
    def style(self) -> Style:
        return self.style_at(self.start)

    def after(self, count: int) -> "Line":
        """Without its first characters."""
        runs, skip = [], count
        for text, style in self.runs:
            runs += [(text[skip:], style)] * (skip < len(text))
            skip = max(0, skip - len(text))
        return replace(self, runs=tuple(runs), start=self.start + count)


def _tidy(line: Line) -> Line:
    runs: list[Run] = []
    for written, style in line.runs:
        text = regex.sub(
            r"[^\S\t]++",
            " ",
            regex.sub(r"[\u200b\ufeff\xad\x00-\x08\x0e-\x1f]", "", _LEADER.sub("\t", storable(written))),
        )
        if runs and (runs[-1][1] == style or text.isspace()):
            runs[-1] = runs[-1][0] + text, runs[-1][1]
        elif text:
            runs.append((text.lstrip(" ") if runs and runs[-1][0][-1].isspace() else text, style))
    runs = [(regex.sub(r"\s*\t\s*+", "\t", regex.sub("  +", " ", text)), style) for text, style in runs]
    line = replace(line, runs=(*runs[:-1], *((text.rstrip(), style) for text, style in runs[-1:])))
    line = line.after(len(line.text) - len(line.text.lstrip()))
    marker = _BULLET.match(line.text)
    return replace(line.after(marker.end()), bullet=True) if marker else line


def _wrapped(line: Line) -> Iterator[Line]:
    if len(line.text) <= LONGEST_LINE:
        yield _tidy(line)
        return
    for number, text in enumerate(textwrap.wrap(line.text, LONGEST_LINE)):
        yield _tidy(replace(line, runs=((text, line.style),), wraps=True, gap=0, bullet=line.bullet and not number))


@dataclass(frozen=True)
class Document:
    file: str
    lines: list[Line] = field(default_factory=list)
    title: str = ""  # of a page, which may be its only heading

    @classmethod
    def of(cls, file: str, lines: Iterable[Line], title: str = "") -> "Document":
        """What lies past the limits is left out."""
        placed, start = [], 0
        for line in islice((part for whole in lines for part in _wrapped(whole)), MOST_LINES):
            if any(map(str.isalnum, line.text)) or line.links:
                placed.append(replace(line, start=start, runs=line.runs or (("", Style()),)))
                start += len(line.text) + 1
            if start > MOST_CHARACTERS:
                break
        return cls(file, placed, title)

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def body(self) -> Style:
        return commonest_style(run for line in self.lines for run in line.runs)


def commonest_style(runs: Iterable[Run]) -> Style:
    letters: Counter[Style] = Counter()
    for text, style in runs:
        letters[style] += len(text)
    return max(letters, key=letters.__getitem__, default=Style())
