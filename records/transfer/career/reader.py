"""One reader for every document: sections by their headings, entries by their dates, and fields within an entry."""

from collections.abc import Iterable
from dataclasses import dataclass

from records.models import OCCUPATIONS, Kind
from records.transfer.career import listed_entries, skill_lists, vocabulary
from records.transfer.career.contact_details import reaches_someone
from records.transfer.career.entry_blocks import blocks
from records.transfer.career.head_pieces import is_title
from records.transfer.career.headings import KINDS, TOP, UNKNOWN, Section, sections
from records.transfer.career.lines import Document
from records.transfer.career.occupations import occupations
from records.transfer.career.owner_details import is_private, owner_of
from records.transfer.career.paragraphs import is_prose, length, unlike_a_name
from records.transfer.career.suggestions import Suggestion


@dataclass
class Career:
    document: Document
    sections: list[Section]
    entries: list[Suggestion]  # the owner first


def _is_plain(entry: Suggestion) -> bool:
    """Whether it would be a job or a degree under any heading: a known title, a name beside it, and a time."""
    title, body = entry.get("title"), entry.get("organisation")
    if not (is_title(entry.kind, title) and body and unlike_a_name(body) < 0.7 and length(title) < 9):
        return False
    if entry.kind == Kind.EDUCATION:
        return vocabulary.has("schools", body) and bool(entry.get("start") or entry.get("end"))
    return entry.get("start") not in ("", entry.get("end")) and not vocabulary.has("degrees", title)


def _is_likely(entry: Suggestion, topic: str, others_dated: bool) -> bool:
    """Under a heading that says what it is, less will do. A dated line alone is still no job."""
    title, body, dated = entry.get("title"), entry.get("organisation"), bool(entry.get("start") or entry.get("end"))
    titled, at_school = is_title(entry.kind, title), vocabulary.has("schools", body)
    if topic == "education":
        return titled or at_school or bool(dated and body)
    if topic == "teaching":  # most of its lines name courses
        return titled and dated and at_school and length(body) < 8 and "(" not in body
    if not body:
        return dated and vocabulary.has("freelance", title)
    if not dated:
        return titled and (not others_dated or (unlike_a_name(title) < 0.5 and bool(entry.get("highlights"))))
    return titled or (
        bool(title or entry.get("highlights")) and unlike_a_name(body) < 0.5 and length(body) + len(body) > 3
    )


def _same_dates(one: Suggestion, other: Suggestion) -> bool:
    return any(one.spans.get(name, [None]) in other.spans.values() for name in ("start", "end"))


def _occupations(section: Section) -> list[Suggestion]:
    """Those of the heading's kind, and any that are plainly of another: studies may stand among jobs."""
    found, kind = blocks(section.lines), KINDS.get(section.topic)
    entries = []
    if kind and kind in OCCUPATIONS:
        dated = any(block.dated for block in found)
        entries = [entry for entry in occupations(kind, found) if _is_likely(entry, section.topic, dated)]
    for other in {Kind.WORK: [Kind.EDUCATION], Kind.EDUCATION: [Kind.WORK], Kind.VOLUNTEER: []}.get(
        kind, OCCUPATIONS[1::-1]
    ):  # type: ignore[arg-type]
        for plain in filter(_is_plain, occupations(other, found)):
            rivals = [one for one in entries if _same_dates(one, plain)]
            at_school = (
                other == Kind.WORK and kind == Kind.EDUCATION and vocabulary.has("schools", plain.get("organisation"))
            )
            if not (
                at_school
                or any(is_title(one.kind, one.get("title")) for one in rivals)
                or (rivals and other == Kind.WORK and not vocabulary.has("employers", plain.get("organisation")))
            ):
                entries = [*(one for one in entries if one not in rivals), plain]
    return entries


def _entries(section: Section) -> Iterable[Suggestion]:
    kind = KINDS.get(section.topic)
    lines = [line for line in section.lines if not (reaches_someone(line.text) or is_private(line))]
    section = Section(section.topic, section.heading, lines)
    if kind in OCCUPATIONS or section.topic in (TOP, UNKNOWN, "summary"):
        return _occupations(section)
    if kind in (Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST):
        return skill_lists.named_lists(Kind.INTEREST if kind == Kind.INTEREST else Kind.SKILL, section)
    if kind in (Kind.AWARD, Kind.CERTIFICATE):
        return listed_entries.honours(kind, section)
    if kind == Kind.PUBLICATION:
        return listed_entries.papers(section)
    return listed_entries.projects(section) if kind == Kind.PROJECT else []


def read_career(document: Document) -> Career:
    found = sections(document)
    owner = owner_of(document, found)
    free = (
        Section(one.topic, one.heading, [line for line in one.lines if not owner.uses(line.words)]) for one in found
    )
    return Career(document, found, [owner, *(entry for section in free for entry in _entries(section))])
