"""Which item of the previous answer "the second one" means."""

import re
from dataclasses import dataclass
from functools import cache

import regex

from assistant.questions.owner_and_titles import Names
from assistant.questions.question import Question, without
from assistant.sources import Exchange
from records.text.patterns import compile_phrases, phrases, spaced
from records.text.tokens import is_unspaced
from records.text.words import normalise

_ORDINALS = {"next_to_last": -2, "last": -1, "first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5}
_QUOTED = re.compile(r'"([^"\n]{2,200})"|[“„]([^“”„\n]{2,200})[”“]|[«《「『]([^«»《》「」『』\n]{2,200})[»》」』]')
_LISTED = re.compile(r"^[ \t]{0,8}(?:[-*•]|\d{1,2}[.)]) ++(.{2,200})", re.MULTILINE)
_MARKER = re.compile(r" ?\[\d{1,3}\]")
_TYPED_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u200c]++")
_OPENING = 160  # characters


@dataclass(frozen=True)
class Position:
    index: int  # from 0, or from -1 at the end
    rest: str  # the question without the words that give the position
    bare: bool  # the question says nothing else


@cache
def _ordinal(lang: str, name: str) -> re.Pattern[str]:
    return compile_phrases([f"{{{name}}}"], lang)


def position(question: Question) -> Position | None:
    text = without(question.own, question.lang, "follow_ups", "no_position", mark=" … ")[0]
    found = phrases(question.lang, "follow_ups", "position").search(text)
    if not found:
        return None
    phrase = f" {found[0].strip()} "
    for name, index in _ORDINALS.items():
        if ordinal := _ordinal(question.lang, name).search(phrase):
            said, chosen = ordinal[0].strip(), index
            break
    else:
        if not (number := re.search("[1-9][0-9]?", phrase)):
            return None
        said, chosen = number[0], int(number[0]) - 1
    if is_unspaced(said):
        rest = question.text.replace(said, "", 1)
    else:
        spellings = {*said.split(), said.replace(" ", "")}
        rest = _TYPED_WORD.sub(
            lambda word: "" if normalise(word[0]).replace(" ", "") in spellings else word[0], question.text
        )
    others = without(
        text.replace(phrase.strip() if said.isdigit() else said, " ", 1), question.lang, "follow_ups", "item"
    )[0]
    return Position(chosen, " ".join(rest.split()), bare=not question.subject_words(others))


def listed(exchange: Exchange, names: Names) -> tuple[str, ...]:
    """The items that an answer lists: the site's own titles, or else what it quoted or put in a list."""
    if exchange.items:
        return exchange.items
    answer = _MARKER.sub("", exchange.answer)
    titles = tuple(title for _, title in names.titles_in(spaced(answer)))
    quoted = tuple(dict.fromkeys("".join(groups).strip(" ,.") for groups in _QUOTED.findall(answer)))
    lines = tuple(line.strip() for line in _LISTED.findall(answer))
    # A listed line may name a second record in passing, so the lines say how many items there are.
    if len(lines) > 1:
        return tuple(next((title for _, title in names.titles_in(spaced(line))), line) for line in lines)
    all_titles = len(quoted) > 1 and all(names.titles_in(spaced(quote)) for quote in quoted)
    return quoted if all_titles or len(quoted) > len(titles) else titles


def opening(answer: str) -> str:
    """The start of an answer, cut between words."""
    text = " ".join(_MARKER.sub("", answer).split())
    return text if len(text) <= _OPENING else text[:_OPENING].rsplit(" ", 1)[0]
