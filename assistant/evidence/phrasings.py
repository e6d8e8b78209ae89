"""A question in the forms in which it is compared with another. Each form is worked out when it is first needed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex
from rapidfuzz.distance import OSA

from assistant.questions.owner_and_titles import Names
from assistant.questions.parse import Parsed, parse
from assistant.questions.query import Query
from assistant.questions.question import Question
from assistant.questions.reading import queries_of
from assistant.questions.tech_names import WELL_KNOWN, in_latin, in_letters, other_spellings
from content.local_models.runtime import sentence_encoder, token_ids, unit
from records.languages import language
from records.text.patterns import phrases, spaced
from records.text.tokenizer import TOKEN
from records.text.tokens import is_unspaced
from records.text.words import keywords, normalise, stem, stop_words, words

LONGEST = 300  # characters
_EXACT = regex.compile(r"\d+|cplusplus|[cf]sharp")
_SHORTEST_SLIP = 5  # letters; one letter away from a shorter word lies another word
_LONGEST_NAME = 3  # words, of a name that has other spellings


@dataclass(frozen=True, eq=False)
class Term:
    """A content word."""

    word: str
    forms: frozenset[str]  # its stem, and the other spellings of a name that it is part of
    subject: float  # the probability that it belongs to a subject
    named: bool
    vector: np.ndarray  # in its context


def usual_pronouns(text: str, lang: str) -> str:
    pairs = (pair.partition("=") for pair in language(lang).table("names").get("same_person", "").split())
    usual = {normalise(other): word for other, _, word in pairs}
    return TOKEN.sub(lambda word: usual.get(normalise(word[0]), word[0]), text)


def _forms(typed: Sequence[str], lang: str) -> list[set[str]]:
    """Neighbours are also written as one, so that "Power BI" is "powerbi" and "Google Cloud" is "GCP"."""
    forms = [{word, stem(word, lang), word.removesuffix("s")} for word in typed]
    for start in range(len(typed)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(typed)) + 1):
            run = tuple(map(in_latin, typed[start:end]))
            spellings = [run, *other_spellings(run)]
            for each in forms[start:end]:
                each.update(map("".join, spellings))
    return forms


def _places(word: str, parsed: Parsed) -> list[int]:
    """The tagger reads a script without spaces one character at a time."""
    pieces = set(word) if is_unspaced(word) else {word}
    return [at for at, piece in enumerate(parsed.words) if piece.text in pieces]


def _is_slip(typed: str, meant: str) -> bool:
    """A letter left out, added or swapped with the next. A changed letter or ending too often makes another word."""
    if len(meant) < _SHORTEST_SLIP or not typed.islower() or OSA.distance(typed, meant) != 1:
        return False
    swapped, inside = sorted(typed) == sorted(meant), len(typed) != len(meant) and typed[-1] == meant[-1]
    # A mistyped word falls into more of the embedder's pieces. "Hostel" does not, and so is no slip for "hotel".
    return (swapped or inside) and len(token_ids(typed)) > len(token_ids(meant))


@dataclass(frozen=True)
class Phrasing:
    """A question with one pronoun for the owner, whether it said "she", "you" or their name."""

    text: str
    lang: str
    names: Names

    @cached_property
    def wording(self) -> str:
        return " ".join(words(in_letters(self.text))) or self.text

    @cached_property
    def comparable(self) -> bool:
        """Otherwise it is the same only as a text that is worded the same."""
        return len(self.text) <= LONGEST and any(map(str.isalnum, self.text))

    @cached_property
    def meaning(self) -> np.ndarray:
        # Whole questions that share a frame look alike. Their keywords part them.
        return unit(sentence_encoder().embed([self.text, " ".join(keywords(self.text, self.lang))]).sum(axis=0))

    @cached_property
    def exact(self) -> frozenset[str]:
        """Figures, and names such as C#, which the models hardly see."""
        return frozenset(_EXACT.findall(self.wording))

    @cached_property
    def query(self) -> Query:
        """The likeliest reading."""
        return queries_of(Question(self.text, self.lang, self.names), embed=True)[0]

    @cached_property
    def bare(self) -> bool:
        """Whether it is a subject and nothing else, as "Azure?" is."""
        return bool(self.query.subjects) and not self.query.frame

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        parsed, typed = parse(self.text, self.lang, self.names, embed=True), self.wording.split()
        own, found = language(self.lang), []
        capitals_tell = not own.table("proper_names").get("capitalised_nouns")
        for word, forms in zip(typed, _forms(typed, self.lang), strict=True):
            if parsed.vectors is not None and word not in stop_words(self.lang) and (at := _places(word, parsed)):
                first, foreign = parsed.words[at[0]], own.script != "Latin" and word.isascii() and word.isalpha()
                named = (first.capital and capitals_tell) or first.coined or foreign or word in WELL_KNOWN
                subject, vector = float(parsed.roles[at, 0].mean()), unit(parsed.vectors[at].mean(axis=0))
                found.append(Term(word, frozenset(forms), subject, named, vector))
        return tuple(found)

    def spelled_as(self, other: "Phrasing") -> "Phrasing":
        """With the other question's word for each slip of the keys."""
        theirs = TOKEN.findall(other.text) if other.lang == self.lang else []

        def meant(word: regex.Match[str]) -> str:
            near = (one for one in theirs if _is_slip(word[0], one.lower()))
            return word[0] if word[0] in theirs else next(near, word[0])

        text = TOKEN.sub(meant, self.text)
        return self if text == self.text else replace(self, text=text)

    def in_words_of(self, other: "Phrasing") -> "Phrasing":
        """A follow-up has a record's whole title before a colon, where a question of its own has a word or two.

        So the title gives way to the other question's words for that record, if they can mean no other record.
        """
        title, colon, question = self.text.rpartition(": ")
        records = {record for record, _ in self.names.titles_in(spaced(title))} if title else set()
        if len(records) != 1:
            return self
        named = {word: self.names.records_with(word) for word in other.wording.split()}
        if not any(named.get(word) == records for subject in other.query.subjects for word in subject.words):
            return self
        typed = {normalise(word): word for word in TOKEN.findall(other.text)}
        kinds = [phrases(other.lang, "kinds", kind) for kind in ("project", "case-study")]  # "the bakery project"
        shared = [
            typed.get(word, word)
            for word in named
            if records <= named[word] or any(kind.search(spaced(word)) for kind in kinds)
        ]
        return replace(self, text=f"{' '.join(shared)}{colon}{question}")
