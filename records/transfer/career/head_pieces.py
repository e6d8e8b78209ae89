"""An entry's head, cut into pieces that could each be a title or an organisation."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.contact_details import labelled
from records.transfer.career.lines import Style, Words
from records.transfer.career.paragraphs import OPEN_END, is_prose, length, unlike_a_name
from records.transfer.career.places import is_place
from records.transfer.career.rows import Row

HEAD_LENGTH, HEAD_ROWS = 300, 10  # no name stands further into a line, or into a head
COMMA = regex.compile(r"[,，،;](?![^()]{0,200}+\))(?!\s*+(?i:inc|llc|ltd|s\.?a|co|corp|llp|plc|gmbh)\b)")
_SEPARATOR = regex.compile(
    r"(?:[|｜·•●∙⋅▪◦»›→—]|\s\p{Pd}{1,3}\s|–\s|\s–|\s//?\s(?!.*/)|[:：](?!//)|(?<=\p{Han})\s(?=\p{Han})"
    r"|(?<=\p{Ll}{5}|\))\.\s)(?![^()]{0,200}+\))"
)
_LABELS = {
    "role_label": "title",
    "employer_label": "organisation",
    "location_label": "location",
    "score_label": "score",
}


@dataclass(frozen=True)
class Piece:
    words: Words
    row: int
    style: Style
    order: int = 0  # within its row
    told: str = ""  # the field that a label or a word such as "at" gives it
    whole: str = ""  # the longer piece that it was cut from, if any
    doubt: float = 0  # that it is the organisation, by what stands around it
    is_town: bool = False  # a country or a state followed it, and it could be a town

    @property
    def text(self) -> str:
        return self.words.text


def title_key(kind: str) -> str:
    return "degrees" if kind == Kind.EDUCATION else "roles"


def is_title(kind: str, text: str) -> bool:
    return cv_words.has(title_key(kind), text)


def is_body(kind: str, text: str) -> bool:
    """Whether a word marks it as an organisation."""
    return cv_words.has("schools", text) or (kind != Kind.EDUCATION and cv_words.has("employers", text))


def is_generic(text: str) -> bool:
    """Such as "GmbH" or "University", with no name."""
    return (
        cv_words.only(text, "employers", "units", "schools")
        and len(text.split()) == 1
        and not (text.isupper() and len(text) < 5)
    )


@cache
def joiner(key: str) -> regex.Pattern[str]:
    sign = r"|\s?@(?!\S+\.\w{2,3}\b)\s?" if key == "at" else ""
    return regex.compile(rf"(?:^|\s)(?:\L<words>)\s(?:(?:the|der|dem|la|el)\s)?{sign}", words=cv_words.entries(key))


def _around_at(kind: str, part: Words) -> list[Words]:
    """Two pieces in "Engineer at Acme", and one in "University of Texas at Austin" or "Engineer for Payments"."""
    for match in joiner("at").finditer(part.text):
        left, right = part.cut(0, match.start()), part.cut(match.end())
        if unlike_a_name(right.text.partition(",")[0]) > 0.6 and not is_body(kind, right.text):
            continue
        nearest, plain = left.text.rpartition(",")[2], match[0].split()[0] in ("at", "@", "bei", "chez")
        titled = is_title(kind, nearest) and not is_prose(left.text)
        unknown = not (is_body(kind, nearest) or is_place(right.text) or unlike_a_name(part.text) > 0.3)
        if plain and (titled or unknown or not left):
            return [left, right]
        if titled and is_body(kind, name := right.text.partition(",")[0]) and length(name) < 7:
            return [left, right]
    return [part]


def _by_style(row: Row, cell: Words) -> list[Words]:
    """A change of weight, size or colour parts two pieces. A change of font may be only a change of script."""

    def look(style: Style) -> tuple[object, ...]:
        return style.bold, style.italic, style.face.rpartition(" ")[2]

    edges, offset = [0], row.line.start - cell.start
    for (text, style), (_text, after) in pairwise(row.line.runs):
        offset += len(text)
        outside = 0 < offset < len(cell.text) and cell.text[:offset].count("(") <= cell.text[:offset].count(")")
        edges += [offset] * (outside and (look(style) != look(after) or abs(style.size - after.size) > 1))
    return [cell.cut(start, end) for start, end in pairwise([*edges, len(cell.text)])]


def _row_pieces(kind: str, row: Row, number: int) -> list[Piece]:
    def piece(words: Words, told: str) -> Piece:
        return Piece(words.tidy(), number, row.line.style_at(words.start), told=told)

    pieces, told = [], ""
    for cell in filter(None, (cell.cut(0, max(0, row.line.start + HEAD_LENGTH - cell.start)) for cell in row.cells)):
        if given := [piece(value, name) for key, name in _LABELS.items() if (value := labelled(cell, key))]:
            pieces += given[:1]
        elif cell is not row.cells[-1] and (
            names := [_LABELS[key] for key in _LABELS if cv_words.only(cell.text, key)]
        ):
            told = names[0]
            continue
        for part in [] if given else cell.split(_SEPARATOR):
            for side, words in enumerate(_around_at(kind, part)):
                told = "organisation" if side else told
                for styled in (one for one in _by_style(row, words) if any(map(str.isalpha, one.text))):
                    if not cv_words.only(styled.text, "at"):
                        pieces.append(piece(styled, told))
                    told = "organisation" * cv_words.only(styled.text, "at")
    return [one for one in pieces if one.text]


def _wraps(last: Piece, first: Piece) -> bool:
    """Whether the first piece of a wrapped line finishes the last one above. Two whole names stay apart."""
    if not 0 < first.words.start - last.words.end < 3:
        return False
    both_whole = cv_words.names_a_post(last.text) and cv_words.names_a_post(first.text)
    return not both_whole or is_generic(first.text.partition(",")[0]) or bool(OPEN_END.search(last.text))


def pieces_of(kind: str, head: list[Row]) -> list[Piece]:
    pieces: list[Piece] = []
    for above, row in pairwise([*head[:1], *head[:HEAD_ROWS]]):
        own = _row_pieces(kind, row, pieces[-1].row + 1 if pieces else 0)
        if own and pieces and row.continues and _wraps(last := pieces[-1], own[0]):
            mark = above.line.words.after(last.words.end).text  # a hyphen or a comma
            pieces[-1] = replace(last, words=Words(f"{last.text}{mark}\n{own[0].text}", last.words.start))
            own = [replace(piece, row=last.row) for piece in own[1:]]
        if own[1:] and own[1].told == "organisation" and any(is_title(kind, piece.text) for piece in pieces):
            own[1] = replace(own[1], told="")  # the "at" of a description
        pieces += own
    return pieces
