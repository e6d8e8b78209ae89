"""An entry's head, cut into pieces that could each be a title or an organisation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations_with_replacement, pairwise

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.contact_details import is_link, labelled
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.entry_blocks import Block
from records.transfer.career.lines import Line, Style, Words
from records.transfer.career.paragraphs import OPEN_END, grouped, is_prose, length, unlike_a_name, words_of
from records.transfer.career.places import could_be_a_town, is_country, is_place, is_state_code
from records.transfer.career.rows import Row

MOST_PARTS = 5
_CAPITALISED = regex.compile(
    r"\p{Lu}[\p{L}'’-]*+(?:\s(?:(?:of|de|del|la|da|do|du|für|the|and)\s)*+\p{Lu}[\p{L}'’-]*+)*+"
)
COMMA = regex.compile(r"[,，،;](?![^()]*+\))(?!\s*+(?i:inc|llc|ltd|s\.?a|co|corp|llp|plc|gmbh)\b)")
_SEPARATOR = regex.compile(
    r"(?:[|｜·•●∙⋅▪◦»›→—]|\s\p{Pd}{1,3}\s|–\s|\s–|\s//?\s(?!.*/)|[:：](?!//)|(?<=\p{Han})\s(?=\p{Han})"
    r"|(?<=\p{Ll}{5}|\))\.\s)(?![^()]*+\))"
)
_BRACKETED_END = regex.compile(r"(?<=\S)\s*+[(（]([^()（）]*+)[)）]$")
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


@dataclass
class Head:
    block: Block
    pieces: list[Piece]
    parts: list[Piece]  # of those pieces
    place: Words | None
    score: Words | None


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
    for cell in row.cells:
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


def _pieces(kind: str, head: list[Row]) -> list[Piece]:
    pieces: list[Piece] = []
    for above, row in pairwise([*head[:1], *head]):
        own = _row_pieces(kind, row, pieces[-1].row + 1 if pieces else 0)
        if own and pieces and row.continues and 0 < (gap := own[0].words.start - pieces[-1].words.end) < 3:
            both_name = cv_words.names_a_post(pieces[-1].text) and cv_words.names_a_post(own[0].text)
            if not both_name or is_generic(own[0].text.partition(",")[0]) or OPEN_END.search(pieces[-1].text):
                whole = Words(
                    f"{pieces[-1].text}{above.line.text[-1] * (gap - 1)}\n{own[0].text}", pieces[-1].words.start
                )
                pieces[-1], own = replace(pieces[-1], words=whole), [replace(one, row=one.row - 1) for one in own[1:]]
        if any(is_title(kind, one.text) for one in pieces) and own[1:] and own[1].told:  # "at" in a description
            own[1] = replace(own[1], told=own[1].told * (own[1].told != "organisation"))
        pieces += own
    return pieces


def _is_aside(text: str) -> bool:
    """Such as "Full-time", "2 yrs 3 mos" or a web address."""
    words = regex.sub(r"(?<!\p{Latin})\d++|[+%]", " ", text)
    return cv_words.only(words, "contracts", "durations", "present", "expected", "seasons") or (
        is_link(text) and not text[0].isupper()
    )


def _without_place(words: Words) -> tuple[Words | None, Words | None]:
    """The words before a place that ends them, and that place. A town before it may be left among them."""
    if (brackets := _BRACKETED_END.search(words.text)) and (is_place(brackets[1]) or _is_aside(brackets[1])):
        rest, place = _without_place(words.cut(0, brackets.start()))
        return rest, place or (words.cut(*brackets.span(1)) if is_place(brackets[1]) else None)
    parts = words.split(COMMA)
    keep = len(parts)
    while keep and is_place(parts[keep - 1].text):
        keep -= 1
    if keep == len(parts):
        return words, None
    return words.between(words.start, parts[keep - 1].end).tidy() if keep else None, words.after(parts[keep].start)


def _parts(piece: Piece) -> list[Piece]:
    """Commas and brackets may part two names, as in "Engineer, Acme", or stand within one. Both readings are tried."""
    words, parts = piece.words, piece.words.split(COMMA)[:MOST_PARTS]
    found = [words.between(one.start, other.end) for one, other in combinations_with_replacement(parts, 2)]
    if brackets := _BRACKETED_END.search(words.text):
        found += [words.cut(0, brackets.start()), words.cut(*brackets.span(1))]
    # A title may run into its employer with no mark at all.
    for gap in regex.finditer(r" (?=\p{Lu}\p{Ll})", words.text) if length(words.text) < 10 else []:
        left, right = words.cut(0, gap.start()), words.cut(gap.end())
        ends_a_title = cv_words.has("roles", regex.sub(r" I++$", "", left.text).rpartition(" ")[2])
        if ends_a_title and is_body(Kind.WORK, right.text) and not cv_words.has("roles", right.text):
            found += [left, right]
    return [
        replace(
            piece,
            words=part,
            whole=words.text,
            told=piece.told * (part.start == words.start),
            is_town=piece.is_town and part.end == words.end,
            doubt=piece.doubt * (not piece.is_town or part.end == words.end),
        )
        for part in dict.fromkeys(map(Words.tidy, found))
        if part and part != words and any(map(str.isalpha, part.text))
    ]


def _names_in_prose(kind: str, block: Block) -> Iterator[Piece]:
    """Capitalised words that name a school in a sentence, or any organisation at the start of the text."""
    for number, group in enumerate(grouped([row.line for row in block.rows])[:2]):
        words = words_of(group)
        for match in _CAPITALISED.finditer(words.text) if unlike_a_name(words.text) > 0.6 else []:
            name = words.cut(*match.span())
            opens = not match.start() and not group[0].bullet and regex.match(r"[.,:]", words.text[match.end() :])
            if is_body(kind, name.text) and length(name.text) > 1 and (opens or kind == Kind.EDUCATION):
                yield Piece(name, number + (not opens), group[0].style, order=0 if opens else 2)


def _doubt(line: Line, piece: Piece) -> float:
    """By the marks around it. A bracket holds an aside, and below the first row a colon follows a label."""
    before, after = (part.text for part in line.words.around(piece.words))
    labelled_row = piece.row > 0 and not piece.told and regex.match(r"[^:：\t]{2,40}[:：](?!//)", line.text)
    is_label = (
        labelled_row
        and regex.match(r" ?[:：]", after)
        and unlike_a_name(piece.text) + (not is_body(Kind.WORK, piece.text)) > 0.3
    )
    return 0.5 * before.endswith(("(", "（")) + (4 if is_label else 1 if labelled_row and before else 0)


def _town_doubt(line: Line, piece: Piece, tail: Words) -> float:
    """A town stands before a state's code, or in a cell of its own. Before a country or a city, a firm may too."""
    has_own_cell = line.words.around(piece.words)[0].text.rstrip(" •").endswith("\t") and not periods_in(
        line.text[: piece.words.start - line.start]
    )
    return 2.4 if is_state_code(tail.text) or has_own_cell else 1.1 if is_country(tail.text) else 0.2


def head_of(kind: str, block: Block) -> Head:
    found = _pieces(kind, block.head)
    told = {piece.told: piece.words for piece in found}
    pieces: list[Piece] = []
    place = told.get("location")
    for piece in (piece for piece in found if piece.told not in ("location", "score")):
        words, tail = _without_place(piece.words)
        is_town = (
            bool(words and tail)
            and is_place(piece.text)
            and len(piece.words.split(COMMA)) - len(words.split(COMMA) if words else []) < 2
        )
        place = place or (piece.words if is_town else tail)
        if words and (not _is_aside(words.text) or cv_words.has("contracts", words.text)):
            order, line = sum(one.row == piece.row for one in pieces), block.line_of(words)
            doubt = _doubt(line, piece) + (_town_doubt(line, piece, tail) if tail and is_town else -0.3 * bool(tail))
            pieces.append(replace(piece, words=words, order=order, is_town=is_town, doubt=doubt))
        elif (
            tail
            and not COMMA.search(tail.text)
            and pieces[1:]
            and 0 < tail.start - pieces[-1].words.end < 4
            and pieces[-1].order
            and could_be_a_town(pieces[-1].text)
        ):
            pieces[-1] = replace(pieces[-1], is_town=True, doubt=1.1)  # as in "Acme | Bergen - Norway"
    parts = [part for piece in pieces[:MOST_PARTS] for part in _parts(piece)]
    parts += _names_in_prose(kind, block)
    return Head(block, pieces, parts, place, told.get("score"))
