"""A question taken apart into its frame ("does she know …") and its subjects, which are what is left."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import groupby
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.questions.periods import YEAR, Period, find_period
from assistant.questions.tech_names import WELL_KNOWN
from records.languages import FALLBACK, language
from records.text.patterns import OWNER, joined, phrases, spaced
from records.text.tokens import is_unspaced
from records.text.words import stem, stop_words, words

SUBJECT = "x"  # stands for any subject, as it does in the examples
WITHOUT_SUBJECT = ("hello", "thanks", "bye", "self", "contact", "cv", "link", "who", "why", "based", "spoken", "other")
_LONGEST_NAME = 10  # words
_SHORTEST_SLIP = 6  # letters; a shorter word one letter from a frame word is as likely another word
_SHORTEST_SWAP = 4
_SHORTEST_PART = 5  # letters of either half of a compound, such as "Logistikbranche"
_OVERVIEW_CUES = [
    "research",
    "education",
    "services",
    "skills",
    "writing",
    "projects",
    "current",
    "career",
    "past",
    "present",
    "recent",
    "work",
]
_REQUEST_CUES = ("first", "latest", "here")
# These hints may also be subjects, as in "has she used GitHub?". The others are grammar.
_NOUN_HINTS = ("self", "contact", "cv", "link", "spoken", "summary", "client", "role", "tools", "results", "team")

# From the least telling to the most. A cue ("project", "latest") is part of a subject only beside one, and a
# familiar word ("mail") is one that only requests without a subject use.
Role = Literal["grammar", "cue", "familiar", "unknown", "name", "field"]
_SUBJECT_ROLES = ("familiar", "unknown", "name", "field")


@dataclass(frozen=True)
class Subject:
    words: tuple[str, ...]
    named: bool = False  # the site, or everyone, knows it by these words
    field: str = ""  # its key under [fields]
    widened: tuple[str, ...] = ()  # with the cue words that touch it, as in "user research"
    familiar: bool = False  # all its words are used by requests that have no subject
    typed: str = ""  # with its accents and capitals, which the embedder needs

    @property
    def as_typed(self) -> str:
        return self.typed.lower() or " ".join(self.words)


@dataclass(frozen=True)
class Word:
    text: str
    role: Role
    field: str = ""
    typed: str = ""


@dataclass(frozen=True)
class Phrasing:
    words: tuple[Word, ...]
    period: Period | None

    def _with_mask(self, roles: Collection[str]) -> Iterator[str]:
        for masked, run in groupby(self.words, lambda word: word.role in roles):
            yield from [SUBJECT] if masked else (word.text for word in run)

    @property
    def text(self) -> str:
        return _as_written(word.text for word in self.words)

    def located(self, text: str) -> Iterator[tuple[Word, int, int]]:
        """Each word's start and end, in a text that holds them all in order."""
        end = 0
        for word in self.words:
            end = (start := text.index(word.text, end)) + len(word.text)
            yield word, start, end

    @property
    def unnamed(self) -> str:
        """With the names masked. Other words stay, since one may be a frame word that no example has."""
        return _as_written(self._with_mask(("name", "field")))

    @property
    def frame(self) -> str:
        return " ".join(self._with_mask(("name", "field", "unknown")))

    @property
    def unknown(self) -> int:
        return sum(word.role == "unknown" for word in self.words)

    @property
    def subjects(self) -> tuple[Subject, ...]:
        found, at = [], 0
        for (chosen, field), group in groupby(self.words, lambda word: (word.role in _SUBJECT_ROLES, word.field)):
            run = list(group)
            if chosen:
                before, after = self.words[max(at - 1, 0) : at], self.words[at + len(run) : at + len(run) + 1]
                wide = tuple(word.text for word in (*before, *run, *after) if word in run or word.role == "cue")
                named = all(word.role in ("name", "field") for word in run)
                familiar = all(word.role == "familiar" for word in run)
                typed = " ".join(word.typed or word.text for word in run)
                found.append(Subject(tuple(word.text for word in run), named, field, wide, familiar, typed))
            at += len(run)
        return tuple(found)

    @property
    def stretch(self) -> Subject:
        """Every word from the first subject to the last, for a name with small words inside it."""
        places = [at for at, word in enumerate(self.words) if word.role in _SUBJECT_ROLES]
        run = self.words[places[0] : places[-1] + 1] if places else ()
        return Subject(tuple(word.text for word in run), typed=" ".join(word.typed or word.text for word in run))


def _as_written(cut: Iterable[str]) -> str:
    """With no spaces in Chinese, since a pattern may span two of its words."""
    return " ".join(("" if unspaced else " ").join(run) for unspaced, run in groupby(cut, is_unspaced))


def name_key(name: Iterable[str]) -> str:
    """A name without its spaces, which visitors put anywhere."""
    return "".join(name)


def labelled_requests(lang: str) -> Iterator[tuple[str, str]]:
    for label, lines in language(lang).table("requests").items():
        yield from ((label, line.strip()) for line in lines.splitlines() if line.strip())


def _cut(text: str) -> Iterator[tuple[str, int, int]]:
    for found in re.finditer(r"\S+", text):
        at = found.start()
        for word in words(found[0]) if is_unspaced(found[0]) else [found[0]]:
            yield word, at, at + len(word)
            at += len(word)


@cache
def _vocabulary(lang: str) -> dict[str, Role]:
    """The words of the examples, and their stems. English ones are borrowed everywhere."""
    found: dict[str, Role] = {} if lang == FALLBACK else {w: r for w, r in _vocabulary(FALLBACK).items() if w[3:]}
    by_role: dict[Role, set[str]] = {"familiar": set(), "cue": set(), "grammar": set(stop_words(lang))}
    for label, text in labelled_requests(lang):
        if label != "other":
            role: Role = "grammar" if label == "has" else "familiar" if label in WITHOUT_SUBJECT else "cue"
            by_role[role] |= {word for word, *_ in _cut(joined(spaced(text), lang))} - {SUBJECT}
    for role, known in by_role.items():
        found |= {f"{stem(word, lang)}-": role for word in known if word[3:]} | dict.fromkeys(known, role)
    return found


def _known_role(word: str, lang: str) -> Role | None:
    known = _vocabulary(lang)
    if word in (",", OWNER, YEAR) or not any(map(str.isalnum, word)):
        return "grammar"
    if is_unspaced(word) and all(known.get(letter) == "grammar" for letter in word):
        return known.get(word, "grammar")
    return known.get(word) or (None if word in WELL_KNOWN else known.get(f"{stem(word, lang)}-"))


def _as_meant(word: str, lang: str) -> str:
    """A word of the examples, for one that is a slip away from it. In a short word only swapped letters count."""
    if len(word) < _SHORTEST_SWAP or is_unspaced(word) or word in WELL_KNOWN or _known_role(word, lang):
        return word
    close = process.extract(word, list(_vocabulary(lang)), scorer=OSA.distance, score_cutoff=1)
    meant = (known for known, *_ in close if known[0] == word[0] and not known.endswith("-"))
    return next((known for known in meant if len(word) >= _SHORTEST_SLIP or sorted(known) == sorted(word)), word)


def _uncompounded(word: str, lang: str) -> str:
    if language(lang).table("numbers").get("compounds"):
        for at in range(2, len(word) - _SHORTEST_PART):
            frame = phrases(lang, "request_words", "frame").search(f" {word[at:]} ")
            if frame and (at >= _SHORTEST_PART or word[:at] in WELL_KNOWN):
                return word[:at]
    return word


def _covered(text: str, lang: str, table: str, keys: Iterable[str]) -> dict[int, str]:
    """For each character that a key's patterns match, the first such key."""
    found: dict[int, str] = {}
    for key in keys:
        for match in phrases(lang, table, key).finditer(text):
            found = dict.fromkeys(range(*match.span()), key) | found
    return found


def _names(cut: list[str], known: Collection[str]) -> Iterator[range]:
    """The longest runs of words that spell one of the site's names."""
    at = 0
    while at < len(cut):
        ends = range(min(at + _LONGEST_NAME, len(cut)), at, -1)
        end = next((end for end in ends if name_key(cut[at:end]) in known), 0)
        if end:
            yield range(at, end)
        at = end or at + 1


def phrasing(text: str, lang: str, site_names: Collection[str], today: date) -> Phrasing:
    """`text` is spaced out, with the owner marked. `site_names` holds each name's `name_key`."""
    period, text = find_period(joined(text, lang), lang, today)
    english = language(FALLBACK)
    fields = _covered(text, FALLBACK, "fields", english.table("fields"))
    fields |= _covered(text, lang, "fields", english.table("fields"))
    cues = _covered(text, lang, "kinds", english.table("kinds")) | _covered(text, lang, "overviews", _OVERVIEW_CUES)
    cues |= _covered(text, lang, "request_words", _REQUEST_CUES)
    grammar = _covered(text, lang, "request_words", ["frame", "either"]) | _covered(text, lang, "overviews", ["filler"])
    hinted = _covered(text, lang, "hints", english.table("hints"))

    def read(word: str, start: int, end: int) -> Word:
        if field := fields.get(start) or fields.get(end - 1):
            return Word(word, "field", field)
        if not (word in site_names or start in hinted or start in cues or start in grammar):
            word = _as_meant(word, lang)
        role = _known_role(word, lang) or "unknown"
        if role == "unknown" and (part := _uncompounded(word, lang)) != word and not cues.get(start):
            return Word(part, "name" if part in WELL_KNOWN else role)
        if role != "grammar" and all(at in grammar for at in range(start, end)):
            return Word(word, "grammar")
        if role != "grammar" and all(at in cues for at in range(start, end)):
            return Word(word, "cue")
        if role != "grammar" and word not in WELL_KNOWN and all(at in hinted for at in range(start, end)):
            noun = hinted[start] in _NOUN_HINTS
            return Word(word, "grammar" if not noun else "familiar" if role == "unknown" else role)
        return Word(word, "name" if role == "unknown" and word in WELL_KNOWN else role)

    found = [read(*word) for word in _cut(text)]
    for name in _names([word.text for word in found], site_names):
        roles = {found[at].role for at in name}
        telling = "unknown" in roles or (len(name) > 1 and roles - {"grammar", "field"})
        for at in name if telling else ():
            found[at] = Word(found[at].text, "name")
    return Phrasing(tuple(word for word in found if word.text != ","), period)
