"""A document's sections. Known words show what its headings look like, and that look then finds the others."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache

import regex

from records.models import Kind
from records.transfer.career import vocabulary
from records.transfer.career.lines import Document, Line, Style
from records.transfer.career.periods import periods_in

# Where a heading names two, the earlier one counts.
TOPICS = (
    *("references", "volunteer", "teaching", "publications", "education", "projects", "awards", "certificates"),
    *("skills", "languages", "work", "interests", "summary", "personal", "other"),
)
KINDS = {
    **{"work": Kind.WORK, "teaching": Kind.WORK, "volunteer": Kind.VOLUNTEER, "education": Kind.EDUCATION},
    **{"skills": Kind.SKILL, "languages": Kind.LANGUAGE, "interests": Kind.INTEREST, "projects": Kind.PROJECT},
    **{"awards": Kind.AWARD, "certificates": Kind.CERTIFICATE, "publications": Kind.PUBLICATION},
}
TOP, UNKNOWN = "top", "unknown"  # what stands before any heading, and under one that has no known word
LONGEST_HEADING = 60  # characters
_DATED = ("work", "teaching", "volunteer", "education", "projects")
_NUMBER = regex.compile(r"^(?:\d{1,2}|[IVX]{1,4}|[一二三四五六七八九十])[.)、 ]\s*+")
Look = tuple[int, Style, bool, bool]


@dataclass
class Section:
    topic: str
    heading: str = ""
    lines: list[Line] = field(default_factory=list)


@cache
def _unspaced() -> dict[str, str]:
    return {vocabulary.spaced(one).replace(" ", ""): topic for topic in TOPICS for one in vocabulary.entries(topic)}


@lru_cache(maxsize=8192)
def topic_of(heading: str) -> str:
    """By its longest known phrase, or else by its first. Letters that stand apart are read as one word."""
    if exact := _unspaced().get(vocabulary.spaced(heading).replace(" ", "")):
        return exact
    places = [(place, topic) for topic in TOPICS for place in vocabulary.found(topic, heading)]
    best = min(
        places, key=lambda found: (-len(found[0]), found[1] in ("other", "personal"), found[0].start), default=None
    )
    if best and not regex.search(r"[&/,、与及和]|\b(?:and|und|et|y|e|и|و)\b", heading.lower()):
        rivals = {topic for place, topic in places if len(place) == len(best[0])}
        return min(rivals, key=TOPICS.index)
    return best[1] if best else ""


@lru_cache(maxsize=8192)
def is_known_heading(text: str) -> bool:
    if len(text := _NUMBER.sub("", text)) > LONGEST_HEADING or text.endswith((",", ".", ";")):
        return False
    return vocabulary.spaced(text).replace(" ", "") in _unspaced() or vocabulary.only(text, *TOPICS)


def _label(line: Line) -> str:
    """The part of a line that could be a heading: its first cell, or what stands out before a colon."""
    cell = line.text.partition("\t")[0]
    first = line.runs[0][0].strip()
    return (
        first if len(first) < len(cell) and is_known_heading(first) and line.runs[1][1].size < line.style.size else cell
    )


def _look(line: Line) -> Look:
    label = _label(line)
    return line.level, line.style._replace(face="") if line.level else line.style, label.isupper(), line.bullet


def _heading_looks(document: Document) -> tuple[set[Look], set[Look]]:
    """The looks that only headings have, and those that known headings share with other lines."""
    labels: dict[Look, list[str]] = defaultdict(list)
    for line in document.lines:
        labels[_look(line)].append(_label(line))
    known = {look: set(filter(is_known_heading, found)) for look, found in labels.items()}
    topics = {look: set(map(topic_of, found)) for look, found in known.items()}

    def rank(look: Look) -> tuple[float, ...]:
        main = topics[look] & {"work", "education", "skills", "projects", "publications"}
        return min(len(main), 2), min(len(topics[look]), 2), look[1].size, len(topics[look])

    if not (ranked := sorted((look for look in labels if known[look]), key=rank, reverse=True)):
        return set(), set()
    best, body = ranked[0], document.body
    stands_out = {look for look in ranked if look[0] or look[2] or look[1].size > body.size + 0.5}
    peers = {best} | {look for look in stands_out if len(topics[look]) > 1 or look[1].size >= best[1].size - 0.5}
    own = {look for look in peers if sum(map(bool, map(topic_of, labels[look]))) >= len(labels[look]) * 0.55}
    own = {look for look in own if look in stands_out or look[1] != body}
    return own, peers


def _topic(line: Line, looks: tuple[set[Look], set[Look]], current: str, body: Style) -> str:
    label, look = _label(line), _look(line)
    if len(label) > LONGEST_HEADING or not regex.search(r"\p{L}{2}", label.replace(" ", "")):
        return ""
    known, topic = is_known_heading(label), topic_of(_NUMBER.sub("", label))
    if look in looks[0] and (
        known
        or not (
            (vocabulary.names_a_post(label) and not topic) or periods_in(line.text) or ("\t" in line.text and not topic)
        )
    ):
        return topic or UNKNOWN
    if look in looks[1] and (
        known
        or (
            topic
            and label.isupper()
            and label == line.text
            and len(label.split()) < 5
            and not vocabulary.names_a_post(label)
        )
    ):
        return topic
    # A lesser heading may part a section, unless it could be a label within an entry, such as "Projects:".
    alone = known and label == line.text and not line.bullet and (line.level or look[2] or line.style != body)
    if alone and (topic == "references" or topic in _DATED[:4] or (current not in _DATED and current != "skills")):
        return topic if current != "publications" or topic != "other" else ""
    return ""


def sections(document: Document) -> list[Section]:
    found = [Section(topic_of(document.title) if is_known_heading(document.title) else TOP)]
    looks, major = _heading_looks(document), found[0].topic
    for line in document.lines:
        if line.opens:
            found.append(Section(TOP))
        label, topic = _label(line), _topic(line, looks, found[-1].topic, document.body)
        last = found[-1]
        if topic and last.heading and not last.lines and is_known_heading(whole := f"{last.heading} {label}"):
            found.pop()  # one heading over two lines
            topic, heading = topic_of(whole), whole
        else:
            heading = label
        if not topic:
            last.lines.append(line)
            continue
        if found[-1].topic == TOP and topic == UNKNOWN and len(last.lines) < 3:
            last.lines.append(line)  # the owner's name may look like a heading
            continue
        major = topic
        found.append(Section(major, heading.strip(" :：")))
        rest = line.after(len(label) + len(regex.match(r"\s*+", line.text[len(label) :])[0]))  # type: ignore[index]
        found[-1].lines += [rest] * bool(rest.text)
    return [section for section in found if section.lines]
