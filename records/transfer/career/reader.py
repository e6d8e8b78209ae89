"""One reader for every document: sections by their headings, entries by their dates, and fields within an entry."""

from collections.abc import Iterable
from dataclasses import dataclass

from records.models import OCCUPATIONS, Kind
from records.transfer.career import listed_entries, vocabulary
from records.transfer.career.contact_details import reaches_someone
from records.transfer.career.entry_blocks import blocks
from records.transfer.career.head_pieces import is_title
from records.transfer.career.headings import KINDS, TOP, UNKNOWN, Section, sections
from records.transfer.career.lines import Document
from records.transfer.career.occupations import occupations
from records.transfer.career.owner_details import is_private, owner_of
from records.transfer.career.paragraphs import is_prose, length
from records.transfer.career.suggestions import Suggestion


@dataclass
class Career:
    document: Document
    sections: list[Section]
    entries: list[Suggestion]


def _signs(entry: Suggestion) -> tuple[bool, bool, bool]:
    """Whether it has a known title, an organisation and dates."""
    title, body = entry.get("title"), entry.get("organisation")
    named = vocabulary.has("schools", body) if entry.kind == Kind.EDUCATION else bool(body)
    return is_title(entry.kind, title), named, bool(entry.get("start") or entry.get("end"))


def _is_sure(entry: Suggestion, topic: str) -> bool:
    """A dated line is not yet a job. The less its heading says, the more the entry itself must."""
    titled, named, dated = _signs(entry)
    both = bool(entry.get("title") and entry.get("organisation"))
    if topic == "education":
        return titled or named or (dated and both)
    if topic in ("work", "volunteer"):
        return titled + named + dated > 1 and bool(entry.get("title") or entry.get("highlights"))
    body, lasted = entry.get("organisation"), entry.get("start") not in ("", entry.get("end"))
    plain = length(body) < 8 and not is_prose(entry.get("title")) and body.count("(") == body.count(")")
    return titled and named and plain and (dated and vocabulary.has("schools", body) if topic == "teaching" else lasted)


def _occupations(section: Section) -> list[Suggestion]:
    """Studies may stand among jobs, and either under a heading that does not tell."""
    found, kind = blocks(section.lines), KINDS.get(section.topic, Kind.WORK)
    entries = [entry for entry in occupations(kind, found) if _is_sure(entry, section.topic)]
    if kind == Kind.WORK and section.topic != "teaching":
        studies = [entry for entry in occupations(Kind.EDUCATION, found) if all(_signs(entry))]
        for study in (one for one in studies if not vocabulary.has("roles", one.get("title").replace("tudent", ""))):
            same = [one for one in entries if one.spans.get("start", one.spans.get("end")) in study.spans.values()]
            if not any(vocabulary.has("roles", one.get("title")) for one in same):
                entries = [*(one for one in entries if one not in same), study]
    return entries


def _entries(section: Section) -> Iterable[Suggestion]:
    kind = KINDS.get(section.topic)
    lines = [line for line in section.lines if not (reaches_someone(line.text) or is_private(line))]
    section = Section(section.topic, section.heading, lines)
    if kind in OCCUPATIONS or section.topic in (TOP, UNKNOWN):
        return _occupations(section)
    if kind in (Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST):
        return listed_entries.named_lists(Kind.SKILL if kind == Kind.LANGUAGE else kind, section)
    if kind in (Kind.AWARD, Kind.CERTIFICATE):
        return listed_entries.honours(kind, section)
    if kind == Kind.PUBLICATION:
        return listed_entries.papers(section)
    return listed_entries.projects(section) if kind == Kind.PROJECT else []


def read_career(document: Document) -> Career:
    found = sections(document)
    return Career(
        document, found, [owner_of(document, found), *(one for section in found for one in _entries(section))]
    )
