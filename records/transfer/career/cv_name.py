"""The name at the top of a CV."""

from collections.abc import Iterator
from functools import cache

import regex

from records.transfer.career import cv_words
from records.transfer.career.contact_details import EMAIL, labelled
from records.transfer.career.headings import TOP, Section, topic_of
from records.transfer.career.lines import Document, Line, Words
from records.transfer.career.paragraphs import length
from records.transfer.career.places import is_place

FIRST_LINES = 6  # a name that is no larger than other text stands among these
LARGE = 1.3  # times the size of the text
_WORD = r"[\p{Lu}\p{Lo}“\"][\p{L}\p{M}\u200c'’.“”\"-]*+"
_PARTICLE = r"(?!and |in |of |on |a |at )\p{Ll}{1,3}\s"
_NAME = regex.compile(
    r"\p{Han}{1,8}(?:·\p{Han}{1,8}){1,3}|"  # a foreign name in Chinese
    rf"\p{{Han}}(?: ?\p{{Han}}){{1,3}}|(?=.*\p{{L}}{{2}})(?:{_WORD}\s(?:{_PARTICLE}){{0,2}}){{1,5}}{_WORD}"
)
INTRODUCTION = r"(?:i['’]?m|i am|my name is)\s"
_ADDRESS = regex.compile(rf"(?:(?:hi|hey|hello)\W++)?{INTRODUCTION}|(?:(?:dr|prof|mrs?|ms|ing)\b[.\s-]++)++", regex.I)
_NO_NAME = ("employers", "schools", "personal", "about", "cv")


@cache
def _around() -> regex.Pattern[str]:
    """What may stand beside a name: marks, the words "Curriculum Vitae", and the name in another script."""
    marks = r"(?<!\p{Han})·|·(?!\p{Han})|"
    marks += r"[\t\p{S}|｜•,:：(（—!]|\s\p{Pd}++\s|['’]s\b|(?<=[a-z])\s(?=\p{Han})|(?<=\p{Han})\s(?=[a-z])"
    return regex.compile(rf"{marks}|的?{cv_words.any_of('cv')}(?: (?:of|de|von)\b)?", regex.I)


def _names_in(words: Words) -> Iterator[Words]:
    for part in words.split(_around())[:2] if ":" not in words.text[:15] else []:
        name = part.cut(found.end()) if (found := _ADDRESS.match(part.text)) else part
        name = name.tidy()
        if (
            length(name.text) > 3 and cv_words.has("roles", name.text) and name.text.isupper()
        ):  # a headline may follow with no mark
            name = name.cut(0, len(" ".join(name.text.split()[:2])))
        names_a_thing = any(cv_words.has(key, name.text) for key in _NO_NAME) or topic_of(name.text)
        if _NAME.fullmatch(name.text) and not (names_a_thing or is_place(name.text)):
            yield name


def _largest(line: Line) -> Words:
    """A name may share its line with small print, or with a headline in another style."""
    size = max(style.size for text, style in line.runs if text.strip())
    places, start = list[tuple[int, int]](), 0
    for text, style in line.runs:
        is_headline = places and cv_words.has("roles", text)
        places += [(start, start + len(text))] * (style.size > size * 0.75 and not is_headline)
        start += len(text)
    return line.words.cut(places[0][0], places[-1][1]).trimmed()


def _is_in_an_address(name: Words, document: Document) -> bool:
    """Baker and Cook are names if the e-mail address bears them, or bears the rest of the name."""
    addresses = " ".join(address.partition("@")[0] for address in EMAIL.findall(document.text)).lower()
    return any(len(word) > 2 and word in addresses for word in cv_words.spaced(name.text).split())


def name_of(document: Document, sections: list[Section]) -> Words | None:
    """One that a label gives, or else the largest words that read like one. A large name may take two lines."""
    lines, body = [line for line in document.lines if line.text], document.body.size
    top = [line for section in sections if section.topic in (TOP, "personal") for line in section.lines]
    ends = {line.words.end for line in top}  # a heading in the margin is no part of a section's line
    for given in filter(None, (labelled(line.words, "name_label") for line in top)):
        name = given.cut(0, len(given.text.partition(" (")[0]))  # a nickname may follow
        if _NAME.fullmatch(name.text.replace(",", "", 1)):
            return name
    candidates: list[tuple[float, Words]] = []
    for index, (line, below) in enumerate(zip(lines, [*lines[1:], None], strict=False)):
        words = _largest(next((one for one in top if one.words.end == line.words.end), line))
        size = line.style_at(words.start).size
        is_first = index < FIRST_LINES and line.words.end in ends and not (line.bullet and index)
        if not (is_first or (line.level < 2 and size > body * (LARGE if line in top else 1.6))):
            continue
        options = [words]
        same = below and abs(below.style.size - size) < size / 5 and not cv_words.has("roles", below.text)
        if below and same and size > body * LARGE and words.end == line.words.end and length(words.text) < 4:
            is_whole = length(words.text) > 1 and below.style != line.style
            options.insert(is_whole, Words(f"{words.text}\n{_largest(below).text}", words.start))
        for name in (name for option in options for name in _names_in(option)):
            if not cv_words.has("roles", name.text) or _is_in_an_address(name, document):
                candidates.append((size - min(index, 20) / 10, name))
    return max(candidates, key=lambda found: found[0])[1] if candidates else None
