"""The chat model's entries join the reader's: they add to them and fill their gaps."""

import math
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from functools import partial

from records.models import OCCUPATIONS, Kind
from records.transfer.career import cv_words
from records.transfer.career.head_pieces import is_body, is_title
from records.transfer.career.lines import Line, Words
from records.transfer.career.reader import Career
from records.transfer.career.readings import resembles
from records.transfer.career.suggestions import Suggestion

SEPARATOR = 3  # characters, by which two distances may differ and count as the same
_NAMES = ("title", "organisation")
_DATES = ("start", "end")
_LISTS = (Kind.SKILL, Kind.INTEREST)  # a heading that the reader missed puts jobs among these


def _words(entry: Suggestion, *names: str) -> list[Words]:
    """Only their places count."""
    return [Words(" " * (end - start), start) for name in names for start, end in entry.spans.get(name, [])]


def _overlap(some: list[Words], others: list[Words]) -> bool:
    return any(one.holds(other) or other.holds(one) for one in some for other in others)


def _likeness(own: Suggestion, other: Suggestion) -> int:
    """Above 0 if they are one entry. An organisation alone says nothing, since several may stand under it."""
    same_dates = _overlap(_words(own, *_DATES), _words(other, *_DATES))
    same_title = _overlap(_words(own, *_NAMES), _words(other, "title"))
    return 2 * same_dates + 2 * same_title + resembles(own.kind, own.values, other.values)


def _signs(entry: Suggestion) -> int:
    """How well the known words of titles and of organisations bear out its two names."""
    title, body, kind = entry.get("title"), entry.get("organisation"), entry.kind
    return is_title(kind, title) + is_body(kind, body) - is_body(kind, title) - is_title(kind, body)


def _copy(entry: Suggestion, other: Suggestion, names: Iterable[str]) -> None:
    for name in (name for name in names if other.get(name)):
        entry.values[name], entry.spans[name] = other.values[name], other.spans[name]


def _drop_repeats(entry: Suggestion, taken: list[Words], text: str) -> None:
    """Words that are now a name or a date must not stay in a description too."""
    for name in ("summary", "highlights", "location"):
        if _overlap(pieces := _words(entry, name), taken):
            del entry.values[name], entry.spans[name]
            rest = [piece for piece in pieces if not _overlap([piece], taken)]
            entry.put(name, [Words(text[piece.start : piece.end], piece.start) for piece in rest])


def _distance(entry: Suggestion) -> float:
    """In characters, between its two names."""
    titles, bodies = (_words(entry, name) for name in _NAMES)
    gaps = (max(title.start - body.end, body.start - title.end) for title in titles for body in bodies)
    return min(gaps, default=math.inf)


def _prevails(found: Suggestion, own: Suggestion) -> bool:
    """Whether the model's two names replace the reader's. docs/chat-model.md has the measure of this rule.

    They must stand no further apart. If they are the reader's the other way round, known words must bear that out.
    """
    if not all(map(found.get, _NAMES)) or _distance(found) > _distance(own) + SEPARATOR:
        return False
    swaps = _overlap(_words(found, "organisation"), _words(own, "title", "subtitle"))
    return not swaps or _signs(found) > _signs(own)


def _update(own: Suggestion, found: Suggestion, prevails: bool, text: str) -> None:
    taken, title = _words(own, *_NAMES), _words(own, "title")
    # The reader cuts a degree from its subject, and the model may quote only a part of a title.
    same_title = _overlap(title, _words(found, "title")) and not _overlap(title, _words(found, "organisation"))
    for name in _NAMES:
        is_gap = not own.get(name) and not _overlap(taken, _words(found, name))
        if is_gap or (prevails and not (name == "title" and same_title)):
            _copy(own, found, [name])
    if not any(map(own.get, _DATES)):
        _copy(own, found, _DATES)
    if not (own.get("highlights") or own.get("summary")):
        _copy(own, found, ["highlights"])
    _drop_repeats(own, _words(own, *_NAMES), text)


def _update_owner(owner: Suggestion, found: Suggestion) -> None:
    """The model's name counts if the reader has none, took a post for one, or found its own further down."""
    own, theirs = _words(owner, "title"), _words(found, "title")
    if not _overlap(own, theirs):
        is_better = not own or cv_words.names_a_post(owner.get("title")) or theirs[0].start < own[0].start
        if not is_better or cv_words.names_a_post(found.get("title")):
            return
        _copy(owner, found, ["title"])
    if not owner.get("subtitle"):
        _copy(owner, found, ["subtitle"])


def _start(entry: Suggestion) -> int:
    return min((words.start for words in _words(entry, "title", *_DATES)), default=0)


def _add(entries: list[Suggestion], new: Suggestion, text: str) -> None:
    """Not if the reader has its words as a project or an award. The entry above may have had them as details."""
    head = _words(new, "title", *_DATES)
    if any(_overlap(_words(own, "title"), head) for own in entries if own.kind not in _LISTS):
        return
    for own in entries if not new.held else []:
        _drop_repeats(own, _words(new, *new.values), text)
    later = (at for at, own in enumerate(entries) if _start(own) > _start(new))
    entries.insert(next(later, len(entries)), new)


def reconciled(career: Career, found: list[Suggestion], seen: list[Line]) -> Career:
    """`seen` are the lines that the model was sent. What it read from a sentence changes no other entry."""
    owner, *entries = deepcopy(career.entries)
    text, lines, updated = career.document.text, [line.words for line in seen], list[Suggestion]()
    for one in found:
        posts = (own for own in entries if own.kind in OCCUPATIONS and _likeness(own, one))
        if one.kind == Kind.PROFILE:
            _update_owner(owner, one)
        elif not (twin := max(posts, key=partial(_likeness, other=one), default=None)):
            _add(entries, one, text)
        elif not (one.held or twin in updated):
            was_seen = all(_overlap([words], lines) for words in _words(twin, *_NAMES))
            _update(twin, one, was_seen and _prevails(one, twin), text)
            updated.append(twin)
    return replace(career, entries=[owner, *entries])
