"""A document's sections. Known words show what its headings look like, and that look then finds the others."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.lines import Document, Line, Style
from records.transfer.career.paragraphs import length

# Of two topics in one phrase, the earlier counts: "research project experience" is about projects.
TOPICS = (
    *("references", "volunteer", "teaching", "publications", "education", "projects", "awards", "certificates"),
    *("work", "skills", "languages", "interests", "summary", "personal", "other"),
)
KINDS = {
    **{"work": Kind.WORK, "teaching": Kind.WORK, "volunteer": Kind.VOLUNTEER, "education": Kind.EDUCATION},
    **{"skills": Kind.SKILL, "languages": Kind.LANGUAGE, "interests": Kind.INTEREST, "projects": Kind.PROJECT},
    **{"awards": Kind.AWARD, "certificates": Kind.CERTIFICATE, "publications": Kind.PUBLICATION},
}
TOP, UNKNOWN = "top", "unknown"  # what stands before any heading, and under one that has no known word
LONGEST_HEADING = 60  # characters
_POSTS = ("work", "teaching", "volunteer", "education")
_LISTS = ("skills", "interests")
_NUMBER = regex.compile(r"^(?:\d{1,2}|[IVX]{1,4}|[一二三四五六七八九十])[.)、 ]\s*+")
_AND = regex.compile(r"[&/,、与及和]|\s\p{Pd}\s|\b(?:and|und|et|y|e|и|و)\b", regex.I)
Look = tuple[int, Style, bool, bool]  # the level, the style, and whether it has capitals only, and a bullet


@dataclass
class Section:
    topic: str
    heading: str = ""
    lines: list[Line] = field(default_factory=list)


def _unspaced(text: str) -> str:
    return cv_words.spaced(_NUMBER.sub("", text)).replace(" ", "")


@cache
def _whole_headings() -> dict[str, str]:
    return {_unspaced(phrase): topic for topic in TOPICS for phrase in cv_words.entries(topic)}


@lru_cache(maxsize=8192)
def topic_of(heading: str) -> str:
    """By its longest known phrase. Of "Awards and talks", the first part that has one counts."""
    if exact := _whole_headings().get(_unspaced(heading)):
        return exact
    topics = []
    for part in _AND.split(heading):
        found = ((len(place), topic) for topic in TOPICS for place in cv_words.found(topic, part))
        topics.append(max(found, key=lambda one: one[0], default=(0, ""))[1])
    return next((topic for topic in topics if topic in KINDS), next(filter(None, topics), ""))


@lru_cache(maxsize=8192)
def is_known_heading(text: str) -> bool:
    if len(text) > LONGEST_HEADING or text.endswith((",", ".", ";")) or (text[:1].islower() and len(text.split()) > 2):
        return False
    return _unspaced(text) in _whole_headings() or cv_words.only(_NUMBER.sub("", text), *TOPICS)


def _label(line: Line) -> str:
    """The part of a line that could be a heading: its first cell, or its first words if they are larger."""
    cell, first = line.text.partition("\t")[0], line.runs[0][0].strip()
    is_larger = len(first) < len(cell) and line.runs[1][1].size < line.style.size
    return first if is_larger and is_known_heading(first) else cell


def _look(line: Line) -> Look:
    return line.level, line.style._replace(face="") if line.level else line.style, _label(line).isupper(), line.bullet


class _Looks:
    def __init__(self, document: Document) -> None:
        lines: dict[Look, list[Line]] = defaultdict(list)
        for line in document.lines:
            lines[_look(line)].append(line)
        # A label in each job is repeated. So is a long section's heading on each page, but that is a well-known one.
        counts = Counter(_label(line) for line in document.lines)
        self.repeated = {
            label
            for label, count in counts.items()
            if count > 2 and _whole_headings().get(_unspaced(label)) not in (*_POSTS, "publications")
        }
        known = {
            look: [line for line in found if is_known_heading(_label(line)) and _label(line) not in self.repeated]
            for look, found in lines.items()
        }
        topics = {look: {topic_of(_label(line)) for line in found} for look, found in known.items() if found}
        self.body = body = document.body

        def rank(look: Look) -> tuple[float, ...]:
            return min(len(topics[look] & {"work", "education", "skills"}), 2), min(len(topics[look]), 2), look[1].size

        best = max(topics, key=rank, default=None)
        self.size = best[1].size if best else 0
        large = {look for look in topics if look[0] or look[2] or look[1].size > body.size + 0.5}
        # The looks that headings have, those that hardly any other line has, and those that stand in a margin.
        self.usual = {look for look in topics if look == best} | {
            look for look in large if best and (len(topics[look]) > 1 or look[1].size >= best[1].size - 0.5)
        }
        self.own = {
            look
            for look in self.usual
            if sum(bool(topic_of(_label(line))) for line in lines[look]) > len(lines[look]) / 2
            if look in large or look[1] != body
        }
        self.marginal = {look for look in self.own if any("\t" in line.text for line in known[look])}

    def topic(self, line: Line, current: Section) -> str:
        """Of the section that the line begins, if it does."""
        label, look = _label(line), _look(line)
        if len(label) > LONGEST_HEADING or label in self.repeated or not regex.search(r"\p{L}\p{M}*+\p{L}", label):
            return ""
        known, topic, alone = is_known_heading(label), topic_of(label), label == line.text
        if not alone and label.endswith((":", "：")) and current.topic in _LISTS and line.style.size < self.size:
            return ""  # such as "Teaching: lectures, workshops" among the skills
        if known and look in self.usual:
            return topic
        # "Research Assistant" and "Language Centre" may look like headings, and "University Teaching" is one.
        is_entry = cv_words.names_a_post(label) and topic_of(label.split()[-1]) not in _POSTS
        if not (periods_in(label) or (is_entry and not known)):
            if look in self.own and (alone or look in self.marginal):
                return topic or UNKNOWN
            stands_out = label.isupper() or line.style != self.body or line.gap > 1
            if look in self.usual and alone and stands_out and length(label) < 4 + label.isupper():
                is_major = topic in _POSTS or label.isupper()  # in a job, "Migration project" may be as bold
                return topic * is_major
        # A lesser heading may part a section, unless it could be a label within an entry, such as "Projects:".
        if not (known and alone and not line.bullet and (line.level or look[2] or line.style != self.body)):
            return ""
        of_papers = current.topic == "publications" and topic == "other"
        is_inner = of_papers or current.topic in (*_POSTS, "projects", "skills")
        return topic if topic in ("references", *_POSTS) or not is_inner else ""


def _rewords(line: Line, topic: str) -> bool:
    """Whether it is the page's own heading in other words, such as "Past work" on a page named "experience"."""
    is_short = length(line.text) < 4 and not (cv_words.names_a_post(line.text) or periods_in(line.text))
    return line.level == 1 and is_short and topic_of(line.text) == topic


def sections(document: Document) -> list[Section]:
    title = document.title if is_known_heading(document.title) else ""
    found, looks = [Section(topic_of(title) if topic_of(title) in KINDS else TOP, title)], _Looks(document)
    for above, line in pairwise([*document.lines[:1], *document.lines]):
        found += [Section(TOP)] * line.opens
        label, last = _label(line), found[-1]
        topic = looks.topic(line, last)
        if not topic and title and last is found[0] and not last.lines and _rewords(line, last.topic):
            continue
        # The owner's name may look like a heading.
        if not topic or (topic == UNKNOWN and last.topic == TOP and len(last.lines) < 3):
            last.lines.append(line)
            continue
        # In a margin, a heading may run over two lines.
        wraps = len(last.lines) == 1 and line.gap < 0.4 and "\t" in above.text
        if (
            last.heading
            and (wraps or not last.lines)
            and (topic == UNKNOWN or is_known_heading(f"{last.heading} {label}"))
        ):
            last.heading = f"{last.heading} {label}"
            last.topic = topic if topic in _POSTS and not wraps else topic_of(last.heading) or last.topic
        else:
            found.append(Section(topic, label.strip(" :：")))
        rest = line.after(len(line.text) - len(line.text[len(label) :].lstrip()))
        found[-1].lines += [rest] * bool(rest.text)
    if any(section.topic == found[0].topic for section in found[1:]):  # then the page's own heading came later
        found[0].topic = TOP
    return [section for section in found if section.lines]
