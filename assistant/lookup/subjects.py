"""Where the site mentions a subject: by its words, then by other spellings of them, then by meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from anyascii import anyascii
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from assistant.evidence.entailing import entailment
from assistant.lookup.catalogue import Entry
from assistant.lookup.concordance import BODY, NAME, TAG, Concordance, Line
from assistant.lookup.meanings import SAME_MEANING, nearest_terms
from assistant.questions.phrasing import Subject
from assistant.questions.tech_names import ALSO_WORDS, WELL_KNOWN, in_latin, other_spellings, transcribed
from records.languages import FALLBACK
from records.text.patterns import phrases
from records.text.sounds import sound
from records.text.words import stop_words

SLACK = 2  # words that may stand among those of a subject
_SHORT = 2  # letters; a text means the name only where it writes so short a word with a capital
_SHORTEST_PREFIX, _SHORTEST_SLIP, _TWO_SLIPS = 5, 5, 10  # letters
_SHORTEST_ACRONYM = 3
_FEWEST_CONSONANTS, _UNMISTAKABLE = 3, 6
_SOUNDS_ALIKE = 50  # per cent of the letters, vowels included, for two words with the same consonants
_NEARLY_AS_CLOSE = 0.05  # of the cosine
_WORTH_JUDGING, _MOST_JUDGED, _ENTAILED = 0.65, 3, 0.95  # a term's cosine; lines; a probability
Words = tuple[str, ...]


@dataclass(frozen=True)
class Found:
    lines: tuple[Line, ...] = ()
    spelled: Words = ()  # the site's words for it; empty when it was found by meaning

    def __bool__(self) -> bool:
        return bool(self.lines)

    @property
    def entries(self) -> set[Entry]:
        return {line.entry for line in self.lines}


def _as_name(word: str, line: Line, at: int) -> bool:
    return word in line.names or line.latin(line.words[at]) != line.words[at]


def _places(index: Concordance, word: str) -> list[tuple[Line, int]]:
    if word in ALSO_WORDS or (word.isascii() and word.isalpha() and len(word) <= _SHORT):
        return [(line, at) for line, at in index.places(word, inflected=False) if _as_name(word, line, at)]
    return index.places(word, inflected=word not in WELL_KNOWN)


def with_words(index: Concordance, words: Words) -> list[Line]:
    """The lines in which the words stand together, with or without spaces between them."""
    first, *others = ([*_places(index, word)] for word in words)
    reach = len(words) - 1 + SLACK
    for places in others:
        by_line: dict[Line, list[int]] = {}
        for line, at in places:
            by_line.setdefault(line, []).append(at)
        first = [(line, at) for line, at in first if any(abs(at - near) <= reach for near in by_line.get(line, ()))]
    together = index.places("".join(words), inflected=False) if others else []
    return list(dict.fromkeys(line for line, _ in (*first, *together)))


def _slips(index: Concordance, word: str) -> Iterator[str]:
    """Names that the word shortens or mistypes."""
    for name in index.names if word not in WELL_KNOWN else ():
        allowed = (len(word) >= _SHORTEST_SLIP) + (len(word) >= _TWO_SLIPS)
        shortened = len(word) >= _SHORTEST_PREFIX and name.startswith(word)
        if shortened or (name[0] == word[0] and OSA.distance(word, name, score_cutoff=allowed) <= allowed):
            yield name


def _transcriptions(index: Concordance, word: str) -> Iterator[str]:
    """Names in Latin letters that the word writes in another script, or the reverse."""
    key, letters = sound(word), anyascii(word).lower()
    # By consonants alone "школа" would be Scala, so a short name that the languages spell out is known only that way.
    listed = set(transcribed().values()) if len(key) < _UNMISTAKABLE else set()
    if len(key) >= _FEWEST_CONSONANTS and word not in listed:
        for name in (name for name in index.names if name not in listed):
            strict = sound(name, strict=True) == sound(word, strict=True)
            if name.isascii() != word.isascii() and (strict or sound(name) == key):
                telling = strict or name in WELL_KNOWN or key[_FEWEST_CONSONANTS:]
                if telling and fuzz.ratio(letters, anyascii(name)) >= _SOUNDS_ALIKE:
                    yield name


def _respelled(index: Concordance, words: Words) -> Iterator[Words]:
    yield from other_spellings(words)
    if (latin := tuple(map(in_latin, words))) != words:
        yield from (latin, *other_spellings(latin))
    initials = "".join(word[0] for word in words)
    places = index.places(initials, inflected=False) if len(initials) >= _SHORTEST_ACRONYM else []
    if any(initials.upper() in line.written for line, _ in places):
        yield (initials,)
    if len(words) == 1 and len(words[0]) >= _SHORTEST_ACRONYM:
        yield from _spelled_out(index, words[0])
    for near in (_slips, _transcriptions):
        for name in near(index, "".join(words)):
            yield (name,)
        if len(words) > 1:
            yield tuple(word if index.places(word) else next(near(index, word), word) for word in words)


def _spelled_out(index: Concordance, acronym: str) -> Iterator[Words]:
    """Only a whole tag or name counts: in running text, some three words in a row have almost any initials."""
    for line in index.lines:
        if line.place <= NAME and len(line.words) >= len(acronym):
            telling = [word for word in line.words if word not in stop_words(line.text.lang)]
            if acronym in ("".join(word[0] for word in words) for words in (line.words, telling)):
                yield tuple(line.words)


@lru_cache(maxsize=64)
def _in_field(index: Concordance, field: str) -> list[Line]:
    def shows(line: Line) -> bool:
        # A page's running text may use a sign in passing, where a card says what the work was.
        tables = ["fields", *["field_signs"] * (line.place < BODY)]
        spoken = dict.fromkeys((line.text.lang, FALLBACK))
        return any(phrases(lang, table, field).search(line.spaced) for lang in spoken for table in tables)

    return list(filter(shows, index.lines))


def _quotable(lines: Iterable[Line], among: Callable[[Entry], bool]) -> tuple[Line, ...]:
    return tuple(line for line in lines if among(line.entry) and line.evidence)


def by_words(index: Concordance, subject: Subject, among: Callable[[Entry], bool] = bool) -> Found:
    if subject.field:
        return Found(_quotable(_in_field(index, subject.field), among))
    if lines := _quotable(with_words(index, subject.words), among):
        others = (line for words in other_spellings(subject.words) for line in with_words(index, words))
        return Found((*lines, *_quotable(others, among)), subject.words)
    for words in _respelled(index, subject.words):
        if lines := _quotable(with_words(index, words), among):
            return Found(lines, words)
    return Found()


def _near_terms(index: Concordance, subject: Subject) -> list[tuple[Words, float]]:
    """A well-known name has no other meaning: the embedder puts Java beside Python."""
    return [] if WELL_KNOWN.intersection(subject.words) else nearest_terms(index, subject.as_typed)


def by_meaning(
    index: Concordance, subject: Subject, among: Callable[[Entry], bool] = bool, least: float = SAME_MEANING
) -> Found:
    lines: list[Line] = []
    for term, cosine in _near_terms(index, subject):
        if cosine >= least and (found := _quotable(with_words(index, term), among)):
            least, lines = max(least, cosine - _NEARLY_AS_CLOSE), [*lines, *found]
    return Found(tuple(lines))


def by_entailment(index: Concordance, subject: Subject, among: Callable[[Entry], bool] = bool) -> Found:
    """The line that says all of a subject of several words. The embedder is content with a term that has half of it."""
    closeness: Counter[Line] = Counter()
    for term, cosine in _near_terms(index, subject):
        if cosine >= _WORTH_JUDGING:
            closeness.update(dict.fromkeys(_quotable(with_words(index, term), among), cosine))
    likeliest = (line for line, _ in closeness.most_common(_MOST_JUDGED))
    entailing = (line for line in likeliest if (entailment(line.written, subject.as_typed) or 0) >= _ENTAILED)
    return Found(tuple(islice(entailing, 1)))


def find(index: Concordance, subject: Subject, among: Callable[[Entry], bool] = bool) -> Found:
    return by_words(index, subject, among) or (Found() if subject.field else by_meaning(index, subject, among))


def best_lines(found: Found, lang: str) -> list[Line]:
    """One line for each record: CV entries first, and in the reader's language where it mentions the subject."""

    def within_record(line: Line) -> tuple[int, ...]:
        # A sentence says more than a page's tag, which its quotation would not show.
        hidden = line.place == TAG and line.entry.record.is_document
        return line.entry.preference(line.text, lang), hidden, line.place

    best: dict[Entry, Line] = {}
    strongest: dict[Entry, int] = {}
    for line in sorted(found.lines, key=within_record):
        best.setdefault(line.entry, line)
        strongest[line.entry] = min(strongest.get(line.entry, BODY), line.place)
    newest = sorted(best, key=lambda entry: entry.began, reverse=True)
    return [best[entry] for entry in sorted(newest, key=lambda entry: (entry.record.is_document, strongest[entry]))]
