"""The words of CVs, from the `career` table of every language at once, since a CV mixes languages."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import regex

from records.languages import languages
from records.text.words import normalise, stop_words

_TOKEN = regex.compile(r"\p{Han}|(?:(?!\p{Han})[\p{L}\p{M}\p{N}*])++")
_ABBREVIATING_DOT = regex.compile(
    r"(?:(?<=(?<!\p{L})\p{L}{1,2})\.|(?<=(?<![\p{L}.])[bm]|\bph)\. )(?=\p{L}{1,4}(?!\p{L}))"
)


@lru_cache(maxsize=8192)
def spaced(text: str) -> str:
    """Its folded words with a space between each two. "Ph.D." is one word, and so is each Chinese character."""
    return " ".join(_TOKEN.findall(_ABBREVIATING_DOT.sub("", normalise(text))))


@cache
def entries(key: str) -> tuple[str, ...]:
    written = (found.table("career").get(key, "") for found in languages().values())
    return tuple(dict.fromkeys(filter(None, (entry.strip() for text in written for entry in text.split(",")))))


@cache
def _matcher(key: str) -> tuple[frozenset[str], int, re.Pattern[str]]:
    phrases = sorted(set(map(spaced, entries(key))), key=len, reverse=True)
    open_ended = "|".join(re.escape(phrase).replace(r"\*", r"\S*") for phrase in phrases if "*" in phrase)
    longest = max((phrase.count(" ") + 1 for phrase in phrases), default=0)
    return frozenset(phrases), longest, re.compile(rf"(?<!\S)(?:{open_ended or '(?!)'})(?!\S)")


@lru_cache(maxsize=65536)
def found(key: str, text: str) -> tuple[range, ...]:
    """The places of the key's phrases among the text's words."""
    phrases, longest, open_ended = _matcher(key)
    words = (joined := spaced(text.replace("*", " "))).split()
    places = [
        range(start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + longest, len(words)) + 1)
        if " ".join(words[start:end]) in phrases
    ]
    for match in open_ended.finditer(joined):
        start = joined.count(" ", 0, match.start())
        places.append(range(start, start + match[0].count(" ") + 1))
    return tuple(places)


def pattern(phrases: Iterable[str]) -> str:
    """A regular expression for whole phrases in normalised text."""
    ordered = sorted(set(map(normalise, phrases)) - {""}, key=len, reverse=True)
    choices = "|".join(regex.escape(one).replace(r"\*", r"\p{L}{0,40}").replace("'", "['’]") for one in ordered)
    return rf"(?:(?<![\p{{L}}\p{{M}}])|(?=\p{{Han}}))(?:{choices})(?:(?<=\p{{Han}})|(?![\p{{L}}\p{{M}}])|(?=\p{{Han}}))"


@cache
def any_of(*keys: str) -> str:
    return pattern(phrase for key in keys for phrase in entries(key))


def has(key: str, text: str) -> bool:
    return bool(found(key, text))


@cache
def function_words() -> frozenset[str]:
    return frozenset().union(*map(stop_words, languages()))


def only(text: str, *keys: str) -> bool:
    """Whether the text is made of these keys' phrases, with nothing but function words between them."""
    covered = {index for key in keys for place in found(key, text) for index in place}
    words = spaced(text.replace("*", " ")).split()
    return bool(covered) and all(index in covered or word in function_words() for index, word in enumerate(words))


def names_a_post(text: str) -> bool:
    """Whether it holds a word of a job, an employer, a school or a degree."""
    return any(has(key, text) for key in ("roles", "employers", "schools", "degrees"))


def names_a_cv(text: str) -> bool:
    """Of a link's words or a file's name, such as "JoBloggsCV2024.pdf"."""
    return has("cv", regex.sub(r"(?<=\p{Ll})(?=\p{Lu})|(?<=CV)(?=\p{Lu})|[\d._]++", " ", text))
