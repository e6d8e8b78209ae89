"""The requirements of a pasted job advert."""

from dataclasses import dataclass

import regex

from assistant.questions.phrasing import Subject
from assistant.questions.question import Question
from assistant.questions.refusal import pattern_refusal
from assistant.questions.request import phrased
from records.languages import FALLBACK
from records.text.patterns import joined, phrases, spaced
from records.text.tokens import is_unspaced
from records.text.words import words

MOST_REQUIREMENTS = 12
FEW_WORDS = 7  # of a requirement are repeated in the reply
_SHORTEST_LIST = 2  # items, under a heading that announces requirements
_SHORTEST_BARE_LIST = 3
_SHORTEST_PROSE = 30  # words, for an advert that was pasted as one paragraph
_LONGEST_HEADING = 6  # words
_LONGEST_ITEM = 200  # characters that are read
_BULLET = regex.compile(r"^\s*(?:[-*•·▪●◦‣–—✓✔✅]\ufe0f?|\(?\d{1,2}[.)、．-](?!\d))\s*")
_INLINE_BREAK = regex.compile(r"[;；؛•]|[,，،、]\s*")
_FULL_STOP = regex.compile(r"[.!?؟]\s+|[。！？।\n]")
_COLON = regex.compile("[:：]")
_UNQUOTABLE = regex.compile(r"https?://\S+|www\.\S+|\S+@\S+|[\"“”«»„\[\]<>]")


@dataclass(frozen=True)
class Requirement:
    label: str  # a few of the advert's own words
    subjects: tuple[Subject, ...]
    names: tuple[str, ...] = ()  # those of its words that are, or look like, the name of a tool


def _says(text: str, lang: str, key: str) -> bool:
    found = spaced(text)
    return any(phrases(spoken, "request_words", key).search(joined(found, spoken)) for spoken in (lang, FALLBACK))


def _listed(lines: list[str], lang: str) -> list[str]:
    """The items under a heading of requirements, or failing that every item that is not a duty or a benefit."""
    under: dict[str, list[str]] = {"": [], "requirements": [], "benefits": []}
    section, bulleted = "", any(map(_BULLET.match, lines))
    for line in lines:
        short = len(words(line)) <= _LONGEST_HEADING or line.endswith((":", "："))
        heading = next((key for key in ("benefits", "requirements") if short and _says(line, lang, key)), "")
        if _BULLET.match(line):
            under[section].append(_BULLET.sub("", line))
        elif heading and not _COLON.search(line.rstrip(":： ")):
            section = heading
        elif section and not bulleted and len(line) <= _LONGEST_ITEM:  # copying from a page often loses the bullets
            under[section].append(line)
    if len(under["requirements"]) >= _SHORTEST_LIST:
        return under["requirements"]
    return under[""] if len(under[""]) >= _SHORTEST_BARE_LIST and len(lines) > len(under[""]) else []


def _in_prose(text: str, lang: str) -> list[str]:
    """ "What you bring: a; b; c.", or in a long paragraph, all that follows "we are looking for"."""
    parts = _FULL_STOP.split(text)
    announced = [part for part in parts if _says(part, lang, "requirements")]
    with_colon = [_COLON.split(part, 1)[1] for part in announced if _COLON.search(part)]
    if not announced or (not with_colon and len(words(text)) < _SHORTEST_PROSE):
        return []
    told = with_colon or parts[parts.index(announced[0]) :]
    items = [item for part in told for item in _INLINE_BREAK.split(part) if item.strip()]
    return items if len(items) >= (_SHORTEST_LIST if with_colon else _SHORTEST_BARE_LIST) else []


def _label(item: str) -> str:
    text = " ".join(_UNQUOTABLE.sub(" ", item).split()).strip(" .,;:。；،؛।")
    kept = text[: FEW_WORDS * 3] if is_unspaced(text) else " ".join(text.split()[:FEW_WORDS])
    return kept if kept == text else f"{kept}…"


def requirements(question: Question) -> tuple[Requirement, ...]:
    """Empty unless the message is an advert. What an advert says of pay and dates is left out."""
    lang, lines = question.lang, list(filter(None, map(str.strip, question.text.splitlines())))
    found: dict[str, Requirement] = {}
    for item in (_listed(lines, lang) or _in_prose(question.text, lang))[: MOST_REQUIREMENTS * 3]:
        asked = Question(item[:_LONGEST_ITEM], lang, question.names)
        if len(found) < MOST_REQUIREMENTS and not (_says(item, lang, "terms") or pattern_refusal(asked)):
            taken = phrased(asked)
            names = tuple(word.text for word in taken.words if word.role == "name")
            if subjects := taken.subjects:
                found.setdefault(_label(item), Requirement(_label(item), subjects, names))
    return tuple(found.values()) if len(found) >= _SHORTEST_LIST else ()
