"""One reader for every document: sections by their headings, entries by their dates, and fields within an entry."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

import regex

from records.models import OCCUPATIONS, Kind
from records.transfer.career import cv_words, listed_entries, skill_lists
from records.transfer.career.entry_blocks import blocks
from records.transfer.career.head_pieces import is_title
from records.transfer.career.headings import KINDS, TOP, UNKNOWN, Section, sections, topic_of
from records.transfer.career.lines import Document, Line, Style
from records.transfer.career.occupations import occupations
from records.transfer.career.owner_details import must_go, owner_of
from records.transfer.career.paragraphs import LONGEST_NAME, length, unlike_a_name
from records.transfer.career.suggestions import Suggestion

_NO_WORDS_OF_ITS_OWN = regex.compile(r"(?:\[[^\[\]\d]{1,20}+\]\s*+)++|\{\{.*\}\}")  # "[code][slides]", or a template


@dataclass
class Career:
    document: Document
    sections: list[Section]
    entries: list[Suggestion]  # the owner first


def _is_filler(line: Line) -> bool:
    """Such as "Check out my projects", "View site" or "Nothing here yet", which tell of no entry."""
    opens = any(not place.start for place in cv_words.found("fillers", line.text))
    is_short = length(line.text) <= LONGEST_NAME and "\t" not in line.text
    if line.text[:1].islower():  # the rest of a wrapped sentence, or a link such as "to my skills"
        return bool(line.links and length(line.text) < 5 and topic_of(line.text))
    return (opens and is_short) or bool(_NO_WORDS_OF_ITS_OWN.fullmatch(line.text))


def _is_plain(entry: Suggestion) -> bool:
    """Whether it would be a job or a degree under any heading: a known title, a name beside it, and a time."""
    title, body = entry.get("title"), entry.get("organisation")
    if not (is_title(entry.kind, title) and body and unlike_a_name(body) < 0.7 and length(title) < 9):
        return False
    if entry.kind == Kind.EDUCATION:
        return cv_words.has("schools", body) and bool(entry.get("start") or entry.get("end"))
    return entry.get("start") not in ("", entry.get("end")) and not cv_words.has("degrees", title)


def _is_likely(entry: Suggestion, topic: str, others_dated: bool) -> bool:
    """Under a heading that says what it is, less will do. A dated line alone is still no job."""
    title, body, dated = entry.get("title"), entry.get("organisation"), bool(entry.get("start") or entry.get("end"))
    titled, at_school = is_title(entry.kind, title), cv_words.has("schools", body)
    if topic == "education":
        return titled or at_school or bool(dated and body)
    lasted = entry.get("start") != entry.get("end")
    if topic == "teaching":  # most of its lines name courses
        return titled and dated and lasted and at_school and length(body) < 8 and "(" not in body
    if topic == "volunteer" and not ((titled or (title and lasted)) and unlike_a_name(body) < 0.5):
        return False  # contests and talks stand there too
    if not body:
        # The employer's name may run into the title, as in "Tidewell Survey Intern".
        told = topic == "work" and titled and length(title) > 2 and entry.get("start") not in ("", entry.get("end"))
        return (dated and cv_words.has("freelance", title)) or (told and bool(entry.get("highlights")))
    if not dated:
        return titled and (not others_dated or (unlike_a_name(title) < 0.5 and bool(entry.get("highlights"))))
    return titled or (bool(title or entry.get("highlights")) and unlike_a_name(body) < 0.5 and len(body) > 2)


def _same_dates(one: Suggestion, other: Suggestion) -> bool:
    return any(one.spans.get(name, [None]) in other.spans.values() for name in ("start", "end"))


def _occupations(section: Section, headed: set[str]) -> list[Suggestion]:
    """Those of the heading's kind, and any that are plainly of a kind which is not among the `headed` ones."""
    found, kind = blocks(section.lines), KINDS.get(section.topic)
    entries = []
    if kind:
        dated = any(block.dated for block in found)
        entries = [entry for entry in occupations(kind, found) if _is_likely(entry, section.topic, dated)]
    for other in (other for other in (Kind.EDUCATION, Kind.WORK) if not (kind and other in headed)):
        for plain in filter(_is_plain, occupations(other, found) if kind != Kind.VOLUNTEER else []):
            rivals = [one for one in entries if _same_dates(one, plain)]
            if not any(is_title(one.kind, one.get("title")) for one in rivals):
                entries = [*(one for one in entries if one not in rivals), plain]
    return entries


def _entries(section: Section, headed: set[str], body: Style) -> Iterable[Suggestion]:
    kind = KINDS.get(section.topic)
    if kind in OCCUPATIONS or section.topic in (TOP, UNKNOWN, "summary"):
        return _occupations(section, headed)
    if kind in (Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST):
        return skill_lists.named_lists(Kind.INTEREST if kind == Kind.INTEREST else Kind.SKILL, section, body)
    if kind in (Kind.AWARD, Kind.CERTIFICATE):
        return listed_entries.honours(kind, section)
    if kind == Kind.PUBLICATION:
        return listed_entries.papers(section)
    return listed_entries.projects(section) if kind == Kind.PROJECT else []


def _under_a_missed_heading(section: Section, headed: set[str]) -> list[Suggestion]:
    """If no heading names jobs, or none names studies, a list of another kind may have run on into them."""
    if section.topic not in ("skills", "languages", "interests", "personal", "certificates", "awards"):
        return []
    found = _occupations(Section(UNKNOWN, section.heading, section.lines), headed)
    return [entry for entry in found if entry.kind not in headed]


def _without_bare_names(entries: list[Suggestion]) -> list[Suggestion]:
    """In a CV that dates its jobs, one with neither dates nor a description is an item of some other list."""

    def has(entry: Suggestion, *fields: str) -> bool:
        return any(map(entry.get, fields))

    if not any(entry.kind == Kind.WORK and has(entry, "start", "end") for entry in entries):
        return entries
    return [entry for entry in entries if entry.kind != Kind.WORK or has(entry, "start", "end", "highlights")]


def _each_language_once(entries: list[Suggestion]) -> list[Suggestion]:
    """Prose may name one several times. A mention with a level is the best."""
    spoken = sorted((one for one in entries if one.kind == Kind.LANGUAGE), key=lambda one: not one.get("subtitle"))
    best = {one.get("title"): one for one in reversed(spoken)}
    return [one for one in entries if one.kind != Kind.LANGUAGE or best[one.get("title")] is one]


def read_career(document: Document) -> Career:
    found = sections(document)
    headed: set[str] = {KINDS[section.topic] for section in found if section.topic in KINDS}
    entries = [owner := owner_of(document, found)]
    for section in found:
        lines = [line for line in section.lines if not (owner.uses(line.words) or must_go(line, section.topic))]
        lines = [line for line in lines if not _is_filler(line)]
        posts = _under_a_missed_heading(replace(section, lines=lines), headed)
        end = min((start for post in posts for spans in post.spans.values() for start, _end in spans), default=inf)
        own = replace(section, lines=[one for one in lines if one.words.end <= end])
        entries += [*_entries(own, headed, document.body), *posts]
    return Career(document, found, _each_language_once(_without_bare_names(entries)))
