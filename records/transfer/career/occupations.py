"""Jobs and degrees: which piece of an entry's head is its title, and which its organisation.

Known words decide where there are any. The rest follows the order that the section's other entries keep.
"""

from collections import defaultdict
from itertools import permutations

import regex

from records.models import Kind
from records.transfer.career import vocabulary
from records.transfer.career.entry_blocks import Block
from records.transfer.career.head_pieces import COMMA, Head, Piece, head_of, is_body, is_title, joiner, title_key
from records.transfer.career.lines import Words
from records.transfer.career.paragraphs import is_prose, length, paragraphs
from records.transfer.career.suggestions import Suggestion

MOST_PIECES = 8
Chosen = dict[str, Piece]
Habit = dict[object, float]  # by a piece's place in its head, and by its style: for a title, or if negative against


def _lean(kind: str, text: str) -> float:
    """Towards its being the title, or if negative the organisation."""
    titles = vocabulary.found(title_key(kind), text)
    bodies = [*vocabulary.found("schools", text), *vocabulary.found("employers", text)] * is_body(kind, text)
    if not (titles and bodies):
        return 3.0 * bool(titles) - 2.5 * bool(bodies)
    # The head noun decides. It is last in "University Lecturer", and first in "Head of School".
    if regex.search(r"\s(?:of|in|for|d[aeou]|en|em|für|в)\s|[,(]|\p{Cyrillic}|\p{Arabic}", text):
        return 1.0 if min(one.start for one in titles) <= min(one.start for one in bodies) else -1.0
    return 1.0 if max(one.stop for one in titles) >= max(one.stop for one in bodies) else -1.0


def _keys(piece: Piece) -> tuple[object, object]:
    return (piece.row, piece.order), piece.style


def _choose(kind: str, head: Head, habit: Habit) -> Chosen:
    prose = {row.line.style for row in head.block.rows if row.is_prose} - {one.style for one in head.pieces[:1]}

    def worth(name: str, piece: Piece | None) -> float:
        if not piece:
            return 0
        text, lean = piece.text, _lean(kind, piece.text) + sum(habit.get(key, 0) for key in _keys(piece))
        sentence = 5 * is_prose(text) + 0.25 * max(0, length(text) - 8) + text[0].islower() + 2 * (text.count(",") > 2)
        far = 0.3 * min(piece.row, 3) + 0.15 * piece.order + 0.4 * (piece.style in prose)
        # An organisation's own word counts for less further down, where a description may hold it.
        lean = lean if name == "title" else -lean / (1 + (lean < 0 and piece.row > 1))
        return 1.6 + lean + (5 - min(piece.row, 3)) * (piece.told == name) - sentence - far

    pairs = permutations([*head.pieces[:MOST_PIECES], None, None], 2)
    title, body = max(pairs, key=lambda pair: worth("title", pair[0]) + worth("organisation", pair[1]))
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


def _put_degree(entry: Suggestion, degree: Words, rest: list[Piece]) -> None:
    """Its subject follows it."""
    joints = [*joiner("in").finditer(degree.text), *COMMA.finditer(degree.text)]
    joints = [one for one in joints if one[0].strip() != "of" and vocabulary.has("degrees", degree.text[: one.start()])]
    after = next((piece for piece in rest if 0 < piece.words.start - degree.end < 5), None)
    if joint := min(joints, key=lambda one: one.start(), default=None):
        entry.put("title", degree.cut(0, joint.start()).tidy())
        entry.put("subtitle", degree.cut(joint.end()).tidy())
    elif (
        after
        and vocabulary.only(degree.text, "degrees")
        and not (is_prose(after.text) or regex.search(r"\d", after.text))
    ):
        entry.put("subtitle", after.words)
        rest.remove(after)


def _entry(kind: str, head: Head, chosen: Chosen) -> Suggestion:
    entry, rest = Suggestion(kind), [piece for piece in head.pieces if piece not in chosen.values()]
    for name, piece in chosen.items():
        entry.put(name, piece.words)
    entry.put("location", head.place)
    entry.put("score", head.score)
    if (row := head.block.dated) and row.period:
        # Work with one date began and ended then. A degree's one date is its end.
        entry.put(
            "start", row.dates, row.period.end * (kind != Kind.EDUCATION) if row.period.lone else row.period.start
        )
        entry.put("end", row.dates, row.period.end)
    if kind == Kind.EDUCATION and "title" in chosen:
        _put_degree(entry, chosen["title"].words, rest)
    used = [span for spans in entry.spans.values() for span in spans]
    named = [
        row
        for row in head.block.rows
        if any(start < row.line.words.end and row.line.start < end for start, end in used)
    ]
    beside = [piece.words for piece in rest if any(row.line.words.holds(piece.words) for row in named)]
    entry.put("summary", beside, " · ".join(" ".join(words.text.split()) for words in beside))
    entry.put("highlights", paragraphs([row.line for row in head.block.rows if row.cells and row not in named]))
    return entry


def _stands_under(kind: str, chosen: Chosen, organisation: Piece, above: Head) -> bool:
    """The organisation above stood over its title, and this entry has nothing that looks like it."""
    title, own = chosen["title"], chosen.get("organisation")
    if organisation.row or any(is_title(kind, one.text) for one in above.pieces if not one.row and one != organisation):
        return False
    if not own:
        return is_title(kind, title.text) or title.style != organisation.style
    named = own.told or is_body(kind, own.text) or organisation.style in (own.style, title.style)
    return not named and not title.row and is_title(kind, title.text)


def occupations(kind: str, found: list[Block]) -> list[Suggestion]:
    """Several may stand under one organisation, which then is named once."""
    heads = [head_of(kind, block) for block in found]
    habit, entries = _habit(kind, heads), list[Suggestion]()
    above: tuple[Suggestion, Piece, Head] | None = None
    for head in heads:
        chosen = _choose(kind, head, habit)
        if above and "title" in chosen and _stands_under(kind, chosen, *above[1:]):
            entry = _entry(kind, head, {"title": chosen["title"]})
            for name in {"organisation", "location"} & above[0].values.keys() - entry.values.keys():
                entry.values[name], entry.spans[name] = above[0].values[name], above[0].spans[name]
            entries = [one for one in entries if one is not above[0] or one.get("title")]
        else:
            entry = _entry(kind, head, chosen)
            above = (entry, chosen["organisation"], head) if "organisation" in chosen else None
        entries.append(entry)
    return entries
