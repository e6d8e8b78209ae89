"""The requirements of a pasted job advert."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product, takewhile

import regex

from assistant.questions.message_parts import is_question, sentences
from assistant.questions.parse import parse
from assistant.questions.query import Subject
from assistant.questions.question import Question, without
from assistant.questions.refusal import pattern_refusal
from records.languages import FALLBACK
from records.text.patterns import joined, phrases, spaced
from records.text.sentences import STOPS
from records.text.words import content_words, words

MOST_CHECKED = 25  # requirements; any more are listed as not checked
_SHORTEST_LIST = 2  # items, under a heading that announces requirements
_SHORTEST_BARE_LIST = 3
_SHORTEST_PROSE = 30  # words, for an advert that was pasted as one paragraph
_LONGEST_HEADING = 6  # words
_LONGEST_ITEM = 300  # characters, of a requirement without a bullet
_BULLET = regex.compile(r"^\s*(?:\*(?!\*)|[-•·▪●◦‣–—✓✔✅]\ufe0f?|\(?\d{1,2}[.)、．-](?!\d))\s*")
_INLINE_BREAK = regex.compile("[;；؛•]")
_COMMA = regex.compile("[,，،、]")
_COLON = regex.compile("[:：]")


@dataclass(frozen=True)
class Requirement:
    text: str  # the advert's own words, whole
    items: tuple[Subject, ...] = ()  # what it asks for; none if it was not read
    either: bool = False  # one of the items is enough


def _says(text: str, lang: str, key: str) -> bool:
    found = spaced(text)
    return any(phrases(spoken, "request_words", key).search(joined(found, spoken)) for spoken in (lang, FALLBACK))


def _heading(line: str, lang: str) -> str | None:
    """The section that a line opens. "Strong SQL skills" names one of a heading's words, and opens none."""
    title = line.strip("#*_:： ")
    if _COLON.search(title) or len(words(title)) > _LONGEST_HEADING * (1 + line.endswith((":", "："))):
        return None
    for key, spoken in product(("benefits", "requirements"), (lang, FALLBACK)):
        rest = without(text := joined(spaced(title), spoken), spoken, "request_words", key)
        if rest != text and (title != line or len(content_words(rest, spoken)) <= (key == "benefits")):
            return key
    return None


def _section(line: str, above: str, bulleted: bool, lang: str) -> str | None:
    """The section that a line opens, if it is a heading. One that we do not know opens the section ""."""
    if known := _heading(line, lang):
        return known
    short = len(words(line)) <= _LONGEST_HEADING and not line.endswith(tuple(STOPS))
    after_paragraph = above.endswith(tuple(STOPS)) and len(words(above)) > _LONGEST_HEADING
    if line.endswith((":", "：")) or (short and (bulleted or after_paragraph)):
        return next((key for key in ("benefits", "requirements") if _says(line, lang, key)), "")
    return None


def _listed(lines: list[str], lang: str) -> list[str]:
    """Every item that is not under a heading of duties or benefits. To list one too many is better than to drop one."""
    found, section, announced, bulleted = list[str](), "", False, any(map(_BULLET.match, lines))
    for above, line in zip(["", *lines], lines, strict=False):
        if not _BULLET.match(line) and (opened := _section(line, above, bulleted, lang)) is not None:
            section, announced = opened, announced or bool(opened)
        elif section != "benefits" and _BULLET.match(line):
            found.append(_BULLET.sub("", line))
        elif section != "benefits" and announced and not bulleted:  # copying from a page often loses the bullets
            found += [line] if len(line) <= _LONGEST_ITEM else sentences(line, lang)
    enough = _SHORTEST_LIST if announced else _SHORTEST_BARE_LIST
    return found if enough <= len(found) < len(lines) else []


def _in_prose(text: str, lang: str) -> list[str]:
    """ "What you bring: a; b; c.", or in a long paragraph, all that follows "we are looking for"."""
    parts = sentences(text, lang)
    announced = [part for part in parts if _says(part, lang, "requirements")]
    with_colon = [_COLON.split(part, 1)[1] for part in announced if _COLON.search(part.rstrip(":："))]
    if not announced or (not with_colon and len(words(text)) < _SHORTEST_PROSE):
        return []
    told = with_colon or takewhile(
        lambda part: not _says(part, lang, "benefits") or _says(part, lang, "requirements"),
        parts[parts.index(announced[0]) :],
    )
    items = [
        item.strip() for part in told for item in _INLINE_BREAK.split(part) if item.strip() and not is_question(part)
    ]
    if not items[_SHORTEST_LIST:]:
        items = [piece.strip() for item in items for piece in _COMMA.split(item) if piece.strip()]
    return items if len(items) >= _SHORTEST_LIST else []


def _deciding(subjects: Sequence[Subject]) -> list[Subject]:
    """Beside a name, plain words only say how it is used: "building production systems with Kafka" asks for Kafka."""
    lists: list[list[Subject]] = []
    for subject in subjects:
        lists.append([*lists.pop(), subject] if subject.listed and lists else [subject])
    if not any(subject.named for subject in subjects):
        return list(subjects)
    named = [one for listed in lists if any(each.named or each.field for each in listed) for one in listed]
    return [
        replace(one, listed=one.listed or (one.named and before.named))
        for before, one in zip(named[:1] + named, named, strict=False)
    ]


def _read(text: str, question: Question, embed: bool) -> Requirement:
    lang = question.lang
    subjects = _deciding(parse(text, lang, question.names, embed).subjects)
    whole = [Subject(tuple(found), text, probability=0.5)] if (found := content_words(text, lang)) else []
    return Requirement(text, tuple(subjects or whole), _says(text, lang, "either"))


def requirements(question: Question, embed: bool) -> tuple[Requirement, ...]:
    """Empty unless the message is an advert. What it says of pay and dates is listed, and never checked."""
    lang, lines = question.lang, list(filter(None, map(str.strip, question.text.splitlines())))
    texts = list(dict.fromkeys(filter(None, _listed(lines, lang) or _in_prose(question.text, lang))))
    open_to_check = (
        text for text in texts if not (_says(text, lang, "terms") or pattern_refusal(replace(question, text=text)))
    )
    read = {text: _read(text, question, embed) for text in islice(open_to_check, MOST_CHECKED)}
    if sum(bool(one.items) for one in read.values()) < _SHORTEST_LIST:
        return ()
    return tuple(read.get(text) or Requirement(text) for text in texts[: 2 * MOST_CHECKED])
