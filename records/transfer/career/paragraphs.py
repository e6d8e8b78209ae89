"""Lines that were wrapped, joined again, and what tells a sentence from a name."""

from functools import lru_cache

import regex

from records.transfer.career import cv_words
from records.transfer.career.lines import Line, Words

LONGEST_NAME = 14  # words
OPEN_END = regex.compile(r"(?:[,&/(，、]|\p{L}-|\b(?:and|of|for|in|at|the|und|für|de|et|y|e|и|в))$")
_SEPARATOR = regex.compile(r"\t|\s[|·•\p{Pd}]\s|[,;|（，(]")
_WORD = regex.compile(r"\p{Han}{1,2}|[\p{L}\d][^\s\p{Han}]*+")


def length(text: str) -> int:
    """In words, of which Chinese has one to two characters."""
    return len(_WORD.findall(text))


@lru_cache(maxsize=8192)
def is_prose(text: str) -> bool:
    words = regex.findall(r"\p{L}{4,}+", text)
    lower = sum(word.islower() for word in words) > len(words) * 0.6
    ended = text.endswith((".", "。", ";", "；", "!")) and not regex.search(r"\b\p{Lu}\p{L}{0,3}\.$", text)
    longest = max(map(length, _SEPARATOR.split(text)))
    sentence = lower and (longest > 9 or (ended and longest > 3) or (length(text) > 16 and longest > 4))
    sentence = sentence or (("。" in text or "，" in text) and len(regex.findall(r"\p{Han}", text)) > 16)
    return sentence or longest > LONGEST_NAME or length(text) > 2 * LONGEST_NAME


@lru_cache(maxsize=4096)
def unlike_a_name(text: str) -> float:
    """From 0 to 1. A name has capitals and few words."""
    words = [word for word in regex.findall(r"\p{L}{3,}+", text) if word.lower() not in cv_words.function_words()]
    lower = sum(word.islower() for word in words)
    return min(1, max(lower / (len(words) + 1) * min(1, length(text) / 4) * 1.6, (length(text) - 6) / 6, 0))


def _goes_on(group: list[Line], line: Line) -> bool:
    first, above = group[0], group[-1]
    if line.bullet or line.level != above.level or "\t" in line.text or line.gap > 0.45:
        return False
    if line.start != above.words.end + 1 or line.indent < first.indent - 2 < line.indent + 60 * first.bullet:
        return False
    if line.text[0].islower() and not regex.match(r"\S*[./@:]\w|\p{Ll}\p{Lu}", line.text):
        return above.wraps or not above.text.endswith((".", ":"))
    hangs = line.indent > first.indent + 2
    ended = above.text.endswith((".", "。")) and not (hangs and first.bullet)
    alike = line.style == above.runs[-1][1] or (hangs and first.bullet)
    if (
        not alike
        or regex.match(r"[^:：]{2,30}[:：](?!//)", line.text)
        or (group[1:] and line.indent < above.indent - 2)
    ):
        return False
    return (above.wraps and not ended and "\t" not in above.text[-25:]) or bool(OPEN_END.search(above.text))


def grouped(lines: list[Line]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in (line for line in lines if line.text):
        groups += [] if groups and _goes_on(groups[-1], line) else [[]]
        groups[-1].append(line)
    return groups


def words_of(group: list[Line]) -> Words:
    return Words("\n".join(line.text for line in group), group[0].start)


def paragraphs(lines: list[Line]) -> list[Words]:
    return list(map(words_of, grouped(lines)))
