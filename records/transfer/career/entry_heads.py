"""An entry's head without its place and its asides, with every stretch of it that could be a name."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.contact_details import is_link
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.entry_blocks import Block
from records.transfer.career.head_pieces import COMMA, HEAD_ROWS, Piece, is_body, pieces_of
from records.transfer.career.lines import Line, Words
from records.transfer.career.paragraphs import grouped, length, unlike_a_name, words_of
from records.transfer.career.places import could_be_a_town, is_country, is_place, is_state_code

MOST_PARTS = 5
COUNTRY_DOUBT = 1.1  # "Bergen, Norway" and "Acme, Norway" look alike, so the first counts if nothing else could
_CAPITALISED = regex.compile(
    r"\p{Lu}[\p{L}'’-]*+(?:\s(?:(?:of|de|del|la|da|do|du|für|the|and)\s)*+\p{Lu}[\p{L}'’-]*+)*+"
)
_BRACKETED_END = regex.compile(r"(?<=\S)\s*+[(（]([^()（）]*+)[)）]$")


@dataclass
class Head:
    block: Block
    pieces: list[Piece]
    parts: list[Piece]  # of those pieces
    place: Words | None
    score: Words | None


def _is_aside(text: str) -> bool:
    """Such as "Full-time", "2 yrs 3 mos" or a web address."""
    words = regex.sub(r"(?<!\p{Latin})\d++|[+%]", " ", text)
    return cv_words.only(words, "contracts", "durations", "present", "expected", "seasons") or (
        is_link(text) and not text[0].isupper()
    )


def _lists_other_things(line: Line) -> bool:
    """Such as "Relevant courses: Tides, Charts", which names neither a degree nor a school."""
    label, *listed = regex.split(r"[:：]", line.text, maxsplit=1)
    return bool(listed) and cv_words.only(label, "other") and not cv_words.has("degrees", line.text)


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
    for number, group in enumerate(grouped([row.line for row in block.rows[:HEAD_ROWS]])[:2]):
        words = words_of(group)
        for match in _CAPITALISED.finditer(words.text) if unlike_a_name(words.text) > 0.6 else []:
            name = words.cut(*match.span())
            opens = not match.start() and not group[0].bullet and regex.match(r"[.,:]", words.text[match.end() :])
            if is_body(kind, name.text) and length(name.text) > 1 and (opens or kind == Kind.EDUCATION):
                yield Piece(name, number + (not opens), group[0].style, order=0 if opens else 2)


def _mark_doubt(line: Line, piece: Piece) -> float:
    """A bracket holds an aside. Below the first row, a colon parts a label from its value."""
    before, after = (part.text for part in line.words.around(piece.words))
    if piece.row == 0 or piece.told or not regex.match(r"[^:：\t]{2,40}[:：](?!//)", line.text):
        return 0.5 * before.endswith(("(", "（"))
    is_firm = is_body(Kind.WORK, piece.text) and unlike_a_name(piece.text) <= 0.3
    return 4 if regex.match(r" ?[:：]", after) and not is_firm else bool(before)


def _town_doubt(line: Line, piece: Piece, tail: Words) -> float:
    """A town stands before a state's code, or in a cell of its own. Before a country or a city, a firm may too."""
    before = line.words.around(piece.words)[0].text
    has_own_cell = before.rstrip(" •").endswith("\t") and not periods_in(before)
    return 2.4 if is_state_code(tail.text) or has_own_cell else COUNTRY_DOUBT if is_country(tail.text) else 0.2


def _is_its_town(piece: Piece, country: Words) -> bool:
    """As "Bergen" is in "Acme | Bergen - Norway"."""
    is_next = 0 < country.start - piece.words.end < 4 and not COMMA.search(country.text)
    return is_next and piece.order > 0 and could_be_a_town(piece.text)


def head_of(kind: str, block: Block) -> Head:
    found = pieces_of(kind, [row for row in block.head if not _lists_other_things(row.line)])
    told = {piece.told: piece.words for piece in found}
    pieces: list[Piece] = []
    place = told.get("location")
    for piece in (piece for piece in found if piece.told not in ("location", "score")):
        is_degree = kind == Kind.EDUCATION and not pieces and cv_words.only(piece.text, "degrees")  # MA is a state too
        words, tail = (piece.words, None) if is_degree else _without_place(piece.words)
        is_town = bool(words and tail and is_place(piece.text) and not COMMA.search(tail.text))
        place = place or (piece.words if is_town else tail)
        if words and (not _is_aside(words.text) or cv_words.has("contracts", words.text)):
            order, line = sum(one.row == piece.row for one in pieces), block.line_of(words)
            doubt = _town_doubt(line, piece, tail) if tail and is_town else -0.3 * bool(tail)
            doubt += _mark_doubt(line, piece)
            pieces.append(replace(piece, words=words, order=order, is_town=is_town, doubt=doubt))
        elif tail and pieces and _is_its_town(pieces[-1], tail):
            pieces[-1] = replace(pieces[-1], is_town=True, doubt=COUNTRY_DOUBT)
    parts = [part for piece in pieces[:MOST_PARTS] for part in _parts(piece)]
    return Head(block, pieces, [*parts, *_names_in_prose(kind, block)], place, told.get("score"))
