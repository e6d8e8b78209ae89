"""A chat model only points. Each value is the document's own words, at the place where its quotation was found."""

from dataclasses import dataclass
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.models import Kind
from records.transfer.career.cv_excerpts import Excerpt
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.headings import is_known_heading
from records.transfer.career.lines import Words
from records.transfer.career.paragraphs import LONGEST_NAME, is_prose, length, paragraphs
from records.transfer.career.suggestions import Suggestion, unwrapped

NEAR = 4  # lines between two fields of one entry
MOST_ABOVE = 40  # lines up to an organisation that several entries stand under
LONGEST_QUOTATION = 200  # characters
MOST_OTHER_WORDS = 4  # in lower case, beside an entry's fields. A line with more is a sentence.
Finding = dict[str, Any]  # `kind`, the index of the `last` line, and the `places` of the fields in the excerpt

_LETTER = r"[[\p{L}\p{M}\p{N}]--\p{Han}]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_LOOKALIKES = (r"[\p{Pd}−]", "['’‘]", '["“”]')


@dataclass(frozen=True)
class Claim:
    """An entry as the model gave it. Lines count from 0."""

    kind: str
    first: int
    last: int
    quotations: dict[str, str]  # by field: title, subtitle, organisation or dates


def _pattern(quotation: str) -> regex.Pattern[str]:
    """Whole words, whatever their case, their spaces and the style of their dashes."""
    characters = [
        next((marks for marks in _LOOKALIKES if regex.match(marks, character)), regex.escape(character))
        for character in "".join(quotation.split())
    ]
    return regex.compile(_EDGE + r"\s*+".join(characters) + _EDGE, regex.I | regex.V1)


def locate(claim: Claim, excerpt: Excerpt) -> Finding:
    """Where each quotation stands, in or near the claim's lines. One that stands nowhere there is dropped."""
    places: dict[str, list[int]] = {}
    own = range(claim.first, claim.last + 1)
    for name, quotation in claim.quotations.items():
        if len(quotation) > LONGEST_QUOTATION or not any(map(str.isalnum, quotation)):
            continue
        top = claim.first - (MOST_ABOVE if name == "organisation" else NEAR)
        bottom, candidates = max(claim.first, claim.last) + NEAR, []
        if name == "dates" and any(_is_dated(excerpt, at) for at in range(len(excerpt.lines)) if at in own):
            top, bottom = claim.first, claim.last  # any others are a neighbour's
        for start, end in (match.span() for match in _pattern(quotation).finditer(excerpt.text)):
            line = excerpt.index_at(start)
            is_free = all(end <= taken[0] or taken[1] <= start for taken in places.values())
            if is_free and top <= line <= bottom:
                # Its own lines come first, and then the nearest.
                candidates.append((line not in own, abs(line - claim.first), [start, end]))
        if candidates:
            places[name] = min(candidates)[2]
    return {"kind": claim.kind, "last": claim.last, "places": places}


def _is_dated(excerpt: Excerpt, index: int) -> bool:
    return bool(periods_in(excerpt.texts[index])) and not is_prose(excerpt.texts[index])


def _belongs(name: str, line: int, anchor: int, excerpt: Excerpt) -> bool:
    """Whether a field on this line can be of the entry that is named on the anchor line."""
    top, bottom = sorted((line, anchor))
    if not excerpt.is_unbroken(top, bottom) or any(map(is_known_heading, excerpt.texts[top + 1 : bottom])):
        return False
    if name == "organisation" and line < anchor:
        return True
    # Dates on the way, or on the anchor line itself, are the entry's own, so what lies past them is another's.
    on_the_way = {*range(top, bottom + 1)} - {line}
    return bottom - top <= NEAR and not (name == "dates" and any(_is_dated(excerpt, at) for at in on_the_way))


def _put_dates(entry: Suggestion, quoted: Words, line: Words) -> None:
    """The model may quote half of a range, so the whole of it is read from the line."""
    for period in periods_in(line.text):
        dates = line.cut(*period.span)
        if dates.start < quoted.end and quoted.start < dates.end:
            is_one_day = period.lone and entry.kind != Kind.EDUCATION
            entry.put("start", dates, period.end if is_one_day else period.start)
            entry.put("end", dates, period.end)
            return


def _is_in_a_sentence(entry: Suggestion, name: str, line: Words) -> bool:
    """A sentence may deny the words, tell of someone else, or be an order to the model."""
    start = entry.spans[name][0][0]
    others = [word for word in line.split(regex.compile(r"[^\p{L}\p{M}]++")) if not entry.uses(word)]
    is_cut_short = name == "title" and any(word.end + 1 == start for word in others)
    is_cut_short &= line.text[: start - line.start].endswith(" ")
    lower = sum(length(word.text) for word in others if word.text == word.text.lower())
    return is_cut_short or lower > MOST_OTHER_WORDS


def _details(excerpt: Excerpt, below: int, last: int) -> list[Words]:
    """The paragraphs under an entry's head, as far as its last line or the next heading or date."""
    lines = []
    for index in range(below + 1, min(last + 1, len(excerpt.lines))):
        line = excerpt.lines[index]
        if line.level or is_known_heading(line.text) or (_is_dated(excerpt, index) and not line.bullet):
            break
        lines.append(line)
    return paragraphs(lines)


def suggestion_of(finding: Finding, excerpt: Excerpt) -> Suggestion | None:
    """None unless enough of the fields stand together."""
    entry, places = Suggestion(finding["kind"]), finding["places"]
    lines = {name: excerpt.index_at(start) for name, (start, _end) in places.items()}
    if (anchor := lines.get("title", lines.get("organisation"))) is None:
        return None
    for name, (start, end) in places.items():
        words, last = excerpt.words(start, end), excerpt.index_at(end - 1)
        if not (excerpt.is_unbroken(lines[name], last) and _belongs(name, lines[name], anchor, excerpt)):
            continue
        if name == "dates":
            whole = " ".join(excerpt.texts[lines[name] : last + 1])
            _put_dates(entry, words, Words(whole, excerpt.lines[lines[name]].start))
        elif length(words.text) <= LONGEST_NAME and not is_known_heading(unwrapped(words.text)):
            entry.put(name, words.tidy())
    names = entry.values.keys() & lines.keys()
    if any(_is_in_a_sentence(entry, name, excerpt.lines[lines[name]].words) for name in names):
        entry.held = _("The chat model read this from a sentence, so it is taken only if you tick it in the review.")
    if entry.kind == Kind.PROFILE:
        return entry if entry.get("title") and not entry.held else None
    if len(names & {"title", "organisation"}) + bool(entry.get("start") or entry.get("end")) < 2:
        return None
    head = max(index for index in range(anchor, len(excerpt.lines)) if entry.uses(excerpt.lines[index].words))
    entry.put("highlights", _details(excerpt, head, finding["last"]))
    return entry
