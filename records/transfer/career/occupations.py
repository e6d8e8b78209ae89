"""Jobs and degrees: which piece of an entry's head is its title, and which its organisation.

Known words decide where there are any. The rest follows the order that the section's other entries keep.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import product

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.entry_blocks import Block
from records.transfer.career.entry_heads import Head, head_of
from records.transfer.career.head_pieces import COMMA, Piece, is_body, is_generic, is_title, joiner, title_key
from records.transfer.career.lines import Words
from records.transfer.career.paragraphs import OPEN_END, is_prose, length, paragraphs, unlike_a_name
from records.transfer.career.places import could_be_a_town
from records.transfer.career.rows import Row
from records.transfer.career.suggestions import Suggestion, unwrapped

MOST_PIECES = 8
# The weights below are set by hand. A known word is worth about 3, and each row further down costs 0.3.
NEVER = 9
_AFTER_A_TITLE = regex.compile(r"$|[,(/&\p{Pd}\p{Han}]|\s(?:\p{Ll}|[IV\d]++\b|(?i:and|of|in|for)\b)|\s\P{Latin}")
_NUMBERED = regex.compile(r"\d{1,2}[.)]\s\p{Lu}\p{Ll}")  # below a title, an item of a list that the entry holds
Chosen = dict[str, Piece]
Habit = dict[object, float]  # by a piece's place in its head, and by its style: for a title, or if negative against


@lru_cache(maxsize=4096)
def _lean(kind: str, text: str) -> float:
    """Towards its being the title, or if negative the organisation. A department is less of one than a university."""
    titles = cv_words.found(title_key(kind), text)
    bodies = [*cv_words.found("schools", text), *cv_words.found("employers", text)] * is_body(kind, text)
    if not (titles and bodies):
        # A title's noun ends it, begins it or comes before a mark. Elsewhere it may be a part of a name.
        ends = {len(cv_words.spaced(text[: mark.start()]).split()) for mark in _AFTER_A_TITLE.finditer(text)}
        is_head = kind == Kind.EDUCATION or any(not place.start or place.stop in ends for place in titles)
        return bool(titles) * (3.0 if is_head else 1.2) - bool(bodies) * (1.2 if cv_words.has("units", text) else 2.5)
    # The head noun decides. It is last in "University Lecturer", and first in "Head of School".
    if regex.search(r"\s(?:of|in|for|d[aeou]|en|em|à|für|в)\s|[,(]|\p{Cyrillic}|\p{Arabic}", text):
        return 1.5 if min(one.start for one in titles) <= min(one.start for one in bodies) else -1.0
    return 2.0 if max(one.stop for one in titles) >= max(one.stop for one in bodies) else -1.0


def _as_title(piece: Piece, known: float, lean: float) -> float:
    sentence = unlike_a_name(piece.text) * (known <= 0 < piece.row)
    return lean - 0.1 - 2 * piece.is_town - 1.5 * sentence - 0.3 * piece.text.count(",")


def _is_a_day(text: str) -> bool:
    """Such as "November 19", which lacks only its year to be a date."""
    return any(map(str.isdigit, text)) and any(one.span == (0, len(text) + 5) for one in periods_in(f"{text} 2000"))


def _as_organisation(piece: Piece, known: float, lean: float, kind: str) -> float:
    text = piece.text
    # An organisation's own word counts for less further down, where a description may hold it.
    worth = -lean / (1 + (lean < 0 and piece.row > 1)) - piece.doubt - 0.5 * len(COMMA.findall(text))
    if cv_words.only(text, "contracts"):
        return worth - (0.6 if cv_words.only(text, "freelance") else NEVER)
    if is_generic(text) or cv_words.only(text, "degrees") or cv_words.only(text, "score_label"):
        return -NEVER
    if _is_a_day(text) or (piece.row and _NUMBERED.match(text)):
        return -NEVER
    # What is cut from a sentence is seldom a name, unless that sentence begins with the title.
    in_a_sentence = unlike_a_name(piece.whole) * (piece.row > 0 and not is_title(kind, piece.whole))
    sentence = max(unlike_a_name(text), in_a_sentence, bool(OPEN_END.search(text)))
    is_acronym = bool(regex.fullmatch(r"\p{Lu}{3,7}", text))
    return worth + 0.4 * is_acronym - sentence * (3 if known >= 0 else 2.2 if piece.row else 1)


def _worth(kind: str, name: str, piece: Piece, habit: Habit) -> float:
    """How well a piece would serve as the title, or as the organisation. Below zero, nothing is better."""
    text, known = piece.text, _lean(kind, piece.text)
    lean = known + sum(habit.get(key, 0) for key in _keys(piece)) * (piece.whole or text).startswith(text)
    place = (5 - min(piece.row, 3)) * (piece.told == name) - 0.3 * min(piece.row, 4) - 0.15 * piece.order
    form = 5 * is_prose(text) + 0.35 * bool(piece.whole) + text[0].islower() + 0.25 * max(0, length(text) - 8)
    own = _as_title(piece, known, lean) if name == "title" else _as_organisation(piece, known, lean, kind)
    return 1.6 + place - form + own


def _keys(piece: Piece) -> tuple[object, object]:
    return (piece.row, piece.order), piece.style


def _choose(kind: str, head: Head, habit: Habit) -> Chosen:
    options: list[list[tuple[float, Piece | None]]] = [
        [(0, None), *((_worth(kind, name, piece, habit), piece) for piece in (*head.pieces[:MOST_PIECES], *head.parts))]
        for name in ("title", "organisation")
    ]
    pairs = (
        (one + other, title, body)
        for (one, title), (other, body) in product(*options)
        if not (title and body and (title.words.holds(body.words) or body.words.holds(title.words)))
    )
    _total, title, body = max(pairs, key=lambda pair: pair[0])
    return {name: piece for name, piece in (("title", title), ("organisation", body)) if piece}


def _habit(kind: str, heads: list[Head]) -> Habit:
    habit: Habit = defaultdict(float)
    for head in heads:
        chosen = _choose(kind, head, {})
        if len(chosen) == 2 and (is_title(kind, chosen["title"].text) or is_body(kind, chosen["organisation"].text)):
            for name, piece in chosen.items():
                for key in _keys(piece):
                    habit[key] += (1 if name == "title" else -1) / len(heads)
    return habit


def _rest(head: Head, chosen: Chosen) -> list[Words]:
    """What the chosen words leave of the pieces."""
    rest = [piece.words for piece in head.pieces if not piece.is_town]
    for taken in (piece.words for piece in chosen.values()):
        rest = [part.tidy() for words in rest for part in words.around(taken)]
    return [words for words in rest if any(map(str.isalpha, words.text))]


def _next_to(words: Words, rest: list[Words]) -> Words | None:
    return next((other for other in rest if 0 < other.start - words.end < 4), None)


def _put_degree(entry: Suggestion, degree: Words, rest: list[Words]) -> None:
    """Its subject follows it."""
    joints = [*joiner("in").finditer(degree.text), *COMMA.finditer(degree.text)]
    joints = [one for one in joints if one[0].strip() != "of" and cv_words.has("degrees", degree.text[: one.start()])]
    subject = _next_to(
        degree, [words for words in rest if not (is_prose(words.text) or regex.search(r"\d", words.text))]
    )
    if joint := min(joints, key=lambda one: one.start(), default=None):
        entry.put("title", degree.cut(0, joint.start()).tidy())
        entry.put("subtitle", degree.cut(joint.end()).tidy())
    elif subject and cv_words.only(degree.text, "degrees"):
        entry.put("subtitle", subject)
        rest.remove(subject)


def _put_dates(entry: Suggestion, row: Row | None) -> None:
    """Work with one date began and ended then. A degree's one date is its end."""
    if row and (period := row.period):
        entry.put("start", row.dates, period.end if period.lone and entry.kind != Kind.EDUCATION else period.start)
        entry.put("end", row.dates, period.end)


def _entry(kind: str, head: Head, chosen: Chosen) -> Suggestion:
    entry, rest, place = Suggestion(kind), _rest(head, chosen), head.place
    for name, piece in chosen.items():
        entry.put(name, piece.words)
        place = place.after(piece.words.end).tidy() if place and place.holds(piece.words) else place
    if place and (town := next((one for one in rest if _next_to(one, [place]) and could_be_a_town(one.text)), None)):
        rest.remove(town)
        entry.put("location", [town, place])
    else:
        entry.put("location", place)
    entry.put("score", head.score)
    _put_dates(entry, head.block.dated)
    if kind == Kind.EDUCATION and "title" in chosen:
        _put_degree(entry, chosen["title"].words, rest)
    named = [row for row in head.block.rows if entry.uses(row.line.words)]
    beside = [words for words in rest if any(row.line.words.holds(words) for row in named)]
    entry.put("summary", beside, " · ".join(unwrapped(words.text) for words in beside))
    entry.put("highlights", paragraphs([row.line for row in head.block.rows if row.cells and row not in named]))
    return entry


def _stands_under(kind: str, head: Head, chosen: Chosen, organisation: Piece, above: Head) -> bool:
    """The organisation above stood over its title, and this entry has nothing that looks like it."""
    title, own = chosen["title"], chosen.get("organisation")
    beside = (one for one in above.pieces if not one.row and not one.words.holds(organisation.words))
    if organisation.row or any(is_title(kind, one.text) for one in beside):
        return False
    if not own:
        return is_title(kind, title.text) or title.style != organisation.style
    alike = any(piece.style == organisation.style for piece in head.pieces)
    return not (alike or own.told or title.row) and is_title(kind, title.text)


def occupations(kind: str, found: list[Block]) -> list[Suggestion]:
    """Several may stand under one organisation, which then is named once."""
    heads = [head_of(kind, block) for block in found]
    habit, entries = _habit(kind, heads), list[Suggestion]()
    above: tuple[Suggestion, Piece, Head] | None = None
    for head in heads:
        chosen = _choose(kind, head, habit)
        if above and "title" in chosen and _stands_under(kind, head, chosen, *above[1:]):
            entry = _entry(kind, head, {"title": chosen["title"]})
            for name in {"organisation", "location"} & above[0].values.keys() - entry.values.keys():
                entry.values[name], entry.spans[name] = above[0].values[name], above[0].spans[name]
            entries = [one for one in entries if one is not above[0] or one.get("title")]
        else:
            entry = _entry(kind, head, chosen)
            above = (entry, chosen["organisation"], head) if "organisation" in chosen else None
        entries.append(entry)
    return entries
