"""A question's words, and which of them are its subjects. A fitted tagger decides, so no list of words has to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, islice, product

import numpy as np
import regex

from assistant.questions import fitted
from assistant.questions.owner_and_titles import Names
from assistant.questions.periods import YEAR, is_year
from assistant.questions.query import Subject
from assistant.questions.tech_names import WELL_KNOWN, in_letters, with_signs
from assistant.questions.vocabulary import frame_words
from records.languages import FALLBACK, language
from records.text.patterns import joined, phrases, spaced
from records.text.tokenizer import UNSPACED, WORD
from records.text.tokens import is_unspaced
from records.text.words import normalise, stop_words, words

ROLES = ("subject", "excluded")
MOST_WORDS = 60  # that are read; the embedder would not reach any more
_WORD = regex.compile(f"{UNSPACED}|{WORD.pattern}")  # with no spaces to go by, each character is tagged
_APART = regex.compile(r"[,;:?!/()&،؛؟，、；：？！。]|\.\s")
_POSSIBLY, _JUST = 0.2, 0.55  # probabilities of being a subject
EXCLUDED_ABOVE = 0.3  # to show what the visitor excluded is worse than to leave out what they wanted
_NEAR = 4  # words on either side, among which an "except" may stand
_LONG_NAME = 3  # words; a title of so many is a subject, whatever the tagger thinks


@dataclass(frozen=True)
class Word:
    text: str  # normalised
    start: int
    end: int
    after_pause: bool
    capital: bool  # the models never see this or the next, so that capitals change no refusal
    coined: bool  # it has a capital inside, as CUDA and MLflow do


@dataclass(frozen=True)
class Parsed:
    text: str
    lang: str
    words: tuple[Word, ...]
    vectors: np.ndarray | None  # a row for each word; None without the embedder
    roles: np.ndarray  # for each word, the probability of each of ROLES

    @cached_property
    def spaced(self) -> str:
        return joined(spaced(self.text), self.lang)

    @cached_property
    def is_subject(self) -> np.ndarray:
        return np.asarray(self.roles[:, 0] > 0.5)

    def matched(self, table: str) -> list[str]:
        """The table's keys whose patterns it matches."""
        return [key for key in language(FALLBACK).table(table) if phrases(self.lang, table, key).search(self.spaced)]

    def _runs(self) -> Iterator[list[int]]:
        pauses = np.cumsum([word.after_pause for word in self.words])
        for (chosen, _), run in groupby(range(len(self.words)), lambda at: (self.is_subject[at], pauses[at])):
            if chosen:
                yield list(run)

    def _listed(self, run: Sequence[int]) -> bool:
        if not (earlier := np.flatnonzero(self.is_subject[: run[0]])).size:
            return False
        between = spaced(self.text[self.words[earlier[-1]].end : self.words[run[0]].start])
        return self.words[earlier[-1] + 1].after_pause or any(
            phrases(lang, "request_words", key).search(between)
            for lang, key in product((self.lang, FALLBACK), ("joiner", "either"))
        )

    def _subject(self, run: Sequence[int]) -> Subject:
        taken = [self.words[at] for at in run]
        typed = self.text[taken[0].start : taken[-1].end]
        own = language(self.lang)
        capitals = not own.table("proper_names").get("capitalised_nouns") and all(word.capital for word in taken)
        foreign = own.script != "Latin" and typed.isascii() and not self.text.isascii()
        named = capitals or foreign or all(word.text in WELL_KNOWN or word.coined for word in taken)
        subject, excluded = self.roles[run].mean(axis=0).tolist()
        written = " ".join(map(with_signs, typed.split()))
        return Subject(
            tuple(words(typed)),
            written,
            subject,
            excluded > EXCLUDED_ABOVE,
            named,
            field_of(typed, self.lang),
            self._listed(run),
        )

    @cached_property
    def subjects(self) -> tuple[Subject, ...]:
        return tuple(dict.fromkeys(one for one in map(self._subject, self._runs()) if one.words))

    @property
    def doubtful(self) -> float:
        """How many of the other words may be subjects too. One that no example has counts as half."""
        strange = [bool(word.text[3:]) and word.text not in frame_words(self.lang) for word in self.words]
        return float(np.maximum(self.roles[:, 0], np.array(strange) / 2)[~self.is_subject].sum())


def _fields(text: str, lang: str) -> Iterator[tuple[str, str]]:
    """The key of each sector, activity or degree that a text names, with its words. English ones are borrowed."""
    for spoken in dict.fromkeys((lang, FALLBACK)):
        written = joined(spaced(text), spoken)
        found = ((key, phrases(spoken, "fields", key).search(written)) for key in language(FALLBACK).table("fields"))
        yield from ((key, match[0]) for key, match in found if match)


def field_of(subject: str, lang: str) -> str:
    """The field that the whole subject names."""
    rests = ((key, joined(spaced(subject), lang).replace(said, " ")) for key, said in _fields(subject, lang))
    return next((key for key, rest in rests if stop_words(lang).issuperset(words(rest))), "")


def _vectors(found: Sequence[Word], lang: str) -> np.ndarray | None:
    """The embedder reads one spelling of the words, in the letter forms that it knows, however they were typed."""
    letters, text, spans = str.maketrans(language(lang).table("text").get("stemmer_letters", {})), "", []
    for word in found:
        touching = not text or (is_unspaced(text[-1]) and is_unspaced(word.text))
        text += ", " if word.after_pause else "" if touching else " "
        spans.append((len(text), len(text := text + word.text.translate(letters))))
    return fitted.word_vectors(text, tuple(spans))


def cut(text: str, lang: str, embed: bool) -> Parsed:
    """With no roles yet."""
    found: list[Word] = []
    for word in islice(_WORD.finditer(text), MOST_WORDS):
        if folded := normalise(word[0]):
            pause = bool(found and _APART.search(text, found[-1].end, word.start()))
            capital, coined = word[0][0].isupper() and bool(found), word[0][1:] != word[0][1:].lower()
            as_name = (capital, coined) if not text.isupper() else (False, False)
            found.append(Word(YEAR if is_year(folded, lang) else folded, *word.span(), pause, *as_name))
    vectors = _vectors(found, lang) if embed and found else None
    return Parsed(text, lang, tuple(found), vectors, np.zeros((len(found), len(ROLES))))


def tagger_inputs(parsed: Parsed) -> tuple[list[list[str]], np.ndarray | None]:
    texts, features = ["^", "^", *(word.text for word in parsed.words), "$", "$"], []
    excepting = "".join(found[0] for found in phrases(parsed.lang, "hints", "except").finditer(parsed.spaced)).split()
    marks = [
        at
        for at, text in enumerate(texts)
        if text in excepting or any(is_unspaced(text) and text in one for one in excepting)
    ]
    for at, word in enumerate(parsed.words, 2):
        two_before, before, text, after, two_after = texts[at - 2 : at + 3]
        shape = (word.after_pause, text in WELL_KNOWN, text in stop_words(parsed.lang), text.isascii())
        features.append(
            [
                *(f"={text}", f"={parsed.lang} {text}", f"<{text[:4]}", f"<<{text[:6]}", f">{text[-3:]}"),
                *(f"-{before}", f"+{after}", f"--{two_before} {before}", f"++{after} {two_after}"),
                *(f"-={before} {text}", f"=+{text} {after}", f"-+{before} {after}", f"shape {shape} {parsed.lang}"),
                *(f"shape {shape}", f"length {min(len(text), 8)} {parsed.lang}"),
                *(
                    f"{copy} except {mark < at} {parsed.lang}"
                    for mark in marks
                    if 0 < abs(mark - at) <= _NEAR + 2
                    for copy in "abc"
                ),
                *(f"b{near}" for near in texts[max(at - _NEAR, 0) : at]),
                *(f"a{near}" for near in texts[at + 1 : at + 1 + _NEAR]),
            ]
        )
    if parsed.vectors is None:
        return features, None
    return features, np.hstack([parsed.vectors, np.tile(parsed.vectors.mean(axis=0), (len(features), 1))])


def _spelling(parsed: Parsed, names: Collection[str]) -> Iterator[slice]:
    """The runs of words that spell one of the names, which have no spaces."""
    for start in range(len(parsed.words)):
        spelled = accumulate(word.text for word in parsed.words[start:])
        yield from (slice(start, end) for end, letters in enumerate(spelled, start + 1) if letters in names)


def _units(parsed: Parsed, names: Names) -> Iterator[slice]:
    """The runs of words that are a subject as a whole, if any part of them may be one."""
    for run in _spelling(parsed, names.keys):
        long = len(words(parsed.text[parsed.words[run.start].start : parsed.words[run.stop - 1].end])) >= _LONG_NAME
        yield from [run] * bool(long or parsed.is_subject[run].any())
    fields = {said.replace(" ", "") for _, said in _fields(parsed.text, parsed.lang)}
    yield from (run for run in _spelling(parsed, fields) if parsed.roles[run, 0].max() > _POSSIBLY)
    segmented = {word for word in words(parsed.text) if is_unspaced(word)}
    yield from (run for run in _spelling(parsed, segmented) if parsed.is_subject[run].any())
    for at, word in enumerate(parsed.words):  # a word that no example has in its frame is more likely a subject
        if parsed.roles[at, 0] > _POSSIBLY and word.text[3:] and word.text not in frame_words(parsed.lang):
            yield slice(at, at + 1)


def parse(text: str, lang: str, names: Names, embed: bool) -> Parsed:
    """`text` has a pronoun for the owner's name."""
    parsed = cut(in_letters(text), lang, embed)
    if not parsed.words:
        return parsed
    parsed = replace(parsed, roles=fitted.probabilities(fitted.model("subjects").log_odds(*tagger_inputs(parsed))))
    roles, found = parsed.roles.copy(), list(parsed.words)
    for unit in _units(parsed, names):
        roles[unit] = max(roles[unit, 0].max(), _JUST), roles[unit, 1].max()
        found[unit.start + 1 : unit.stop] = [replace(word, after_pause=False) for word in found[unit][1:]]
    return replace(parsed, words=tuple(found), roles=roles)
