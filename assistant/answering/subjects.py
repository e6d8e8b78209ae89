"""Where the site mentions a subject: by its words, then by other spellings of them, then by meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from assistant.answering.catalogue import Entry
from assistant.answering.concordance import BODY, NAME, TAG, Concordance, Line
from assistant.answering.meanings import CLOSE_MEANING, SAME_MEANING, nearest_terms
from assistant.questions.query import Subject
from assistant.questions.tech_names import ALSO_WORDS, WELL_KNOWN, in_latin, other_spellings, transcribed
from records.languages import FALLBACK
from records.models import Kind
from records.text.patterns import phrases
from records.text.sounds import sound
from records.text.words import stop_words

MOST_PIECES = 6  # subjects of a query, and words of a subject, that are looked up
SLACK = 2  # words that may stand among those of a subject
_SHORT = 2  # letters; a text means the name only where it writes so short a word with a capital
_SHORTEST_PREFIX, _SHORTEST_SLIP, _TWO_SLIPS = 5, 6, 10  # letters
_LONG = 7  # letters, from which a slip is looked for among all words, and not only among names
_SHORTEST_ACRONYM = 3
_FEWEST_CONSONANTS, _UNMISTAKABLE = 3, 6
_SOUNDS_ALIKE = 50  # per cent of the letters, vowels included, for two words with the same consonants
_NEARLY_AS_CLOSE = 0.05  # of the cosine
BY_MEANING, FUZZY, ALIAS, EXACT = range(1, 5)  # how a subject was found, from the weakest way to the strongest
_DEGREES = ("bachelors", "masters", "doctorate")  # close in meaning, and never the same
Words = tuple[str, ...]


@dataclass(frozen=True)
class Found:
    lines: tuple[Line, ...] = ()
    spelled: Words = ()  # the site's words for it; empty when it was found by meaning
    match: int = 0
    cosine: float = 1.0  # of the subject and the site's words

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
    long = process.extract(word, index.long_words, scorer=OSA.distance, score_cutoff=1) if len(word) >= _LONG else []
    for name in [*index.names, *(found for found, *_ in long)] if word not in WELL_KNOWN else ():
        # One letter away from a short word lies another word: "cobol" is no slip for "cool".
        allowed = (len(name) >= _SHORTEST_SLIP or sorted(name) == sorted(word)) + (len(word) >= _TWO_SLIPS)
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


def _aliases(index: Concordance, words: Words) -> Iterator[Words]:
    yield from other_spellings(words)
    if (latin := tuple(map(in_latin, words))) != words:
        yield from (latin, *other_spellings(latin))
    initials = "".join(word[0] for word in words)
    places = index.places(initials, inflected=False) if len(initials) >= _SHORTEST_ACRONYM else []
    if any(initials.upper() in line.written for line, _ in places):
        yield (initials,)
    if len(words) == 1 and len(words[0]) >= _SHORTEST_ACRONYM:
        yield from _spelled_out(index, words[0])


def _near_spellings(index: Concordance, words: Words) -> Iterator[Words]:
    yield from ((compound,) for compound in index.compounds_of("".join(words)))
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
        # A post may use a sign in passing, where a card or the owner's page says what the work was.
        tables = ["fields", *["field_signs"] * (line.place < BODY or line.entry.kind == Kind.PAGE)]
        spoken = dict.fromkeys((line.text.lang, FALLBACK))
        return any(phrases(lang, table, field).search(line.spaced) for lang in spoken for table in tables)

    return list(filter(shows, index.lines))


def _quotable(lines: Iterable[Line], among: Callable[[Entry], bool]) -> tuple[Line, ...]:
    return tuple(line for line in lines if among(line.entry) and line.evidence)


def by_words(index: Concordance, subject: Subject, among: Callable[[Entry], bool] = bool) -> Found:
    in_field = _quotable(_in_field(index, subject.field), among) if subject.field else ()
    if lines := _quotable(with_words(index, subject.words), among):
        others = (line for words in other_spellings(subject.words) for line in with_words(index, words))
        return Found((*lines, *_quotable(others, among), *in_field), () if in_field else subject.words, EXACT)
    if in_field:
        return Found(in_field, (), ALIAS)
    for match, spellings in ((ALIAS, _aliases), (FUZZY, _near_spellings)):
        for words in spellings(index, subject.words):
            # A translation's word that only sounds alike would be quoted in a language that the reader may not know.
            own = [
                line
                for line in with_words(index, words)
                if match == ALIAS or line.text.lang == line.entry.record.original
            ]
            if lines := _quotable(own, among):
                return Found(lines, words, match)
    return Found()


def by_meaning(index: Concordance, subject: Subject, among: Callable[[Entry], bool] = bool) -> Found:
    """A well-known name has no other meaning: the embedder puts Java beside Python."""
    lines: list[Line] = []
    least, closest = CLOSE_MEANING, 0.0
    for term, cosine in [] if WELL_KNOWN.intersection(subject.words) else nearest_terms(index, subject.text.lower()):
        if cosine >= least and (found := _quotable(with_words(index, term), among)):
            least, closest, lines = max(least, cosine - _NEARLY_AS_CLOSE), max(closest, cosine), [*lines, *found]
    return Found(tuple(lines), (), BY_MEANING, closest) if lines else Found()


@dataclass(frozen=True)
class Matched:
    """The lines of the records that account for the most of some subjects."""

    lines: tuple[Line, ...]  # a line stands here once for each subject that it has
    left_over: tuple[Subject, ...]
    each: tuple[Found, ...]  # for the subjects, or their single words, that are accounted for

    @property
    def entries(self) -> list[Entry]:
        return list(dict.fromkeys(line.entry for line in self.lines))

    @property
    def signals(self) -> dict[str, float]:
        if not self.each:
            return {"match": 0}
        chosen = set(self.entries)
        return {
            "match": min(found.match for found in self.each),
            "meaning": min(found.cosine for found in self.each),
            "place": max(min(line.place for line in found.lines if line.entry in chosen) for found in self.each),
            "apart": len(self.each) - max(Counter(self.lines).values()),  # words that its best line lacks
            "matching": len(self.entries),
        }


def _pieces(index: Concordance, subject: Subject, lang: str, among: Callable[[Entry], bool]) -> dict[Subject, Found]:
    """The subject whole if the site has it so, and otherwise word by word."""
    if (found := by_words(index, subject, among)) or subject.field in _DEGREES:
        return {subject: found}
    telling = [word for word in subject.words if word not in stop_words(lang) and word[1:]][:MOST_PIECES]
    single = [Subject((word,), probability=subject.probability) for word in telling]
    pieces = {word: by_words(index, word, among) for word in single} if subject.words[1:] else {}
    if pieces and all(pieces.values()):
        return pieces
    # A name has no other meaning, though "Dutch" has a translation.
    meant = Found() if subject.named and lang in index.languages else by_meaning(index, subject, among)
    return pieces if any(pieces.values()) and meant.cosine * bool(meant) < SAME_MEANING else {subject: meant}


def match(index: Concordance, subjects: Iterable[Subject], lang: str, among: Callable[[Entry], bool] = bool) -> Matched:
    """A rare word counts for more than a common one."""
    pieces = {
        piece: found
        for subject in islice(subjects, MOST_PIECES)
        for piece, found in _pieces(index, subject, lang, among).items()
    }
    scores: dict[Entry, float] = {}
    for found in pieces.values():
        for entry in (entries := found.entries):
            scores[entry] = scores.get(entry, 0) + 1 + 1 / (2 * len(entries))
    most = max(scores.values(), default=0)
    best = {entry for entry, score in scores.items() if score == most}
    each = {piece: found for piece, found in pieces.items() if best and best <= found.entries}
    if best and not each:  # two records tie, each on another word
        each = dict([next(pair for pair in pieces.items() if best & pair[1].entries)])
    lines = (line for found in each.values() for line in dict.fromkeys(found.lines) if line.entry in best)
    return Matched(tuple(lines), tuple(piece for piece in pieces if piece not in each), tuple(each.values()))


def best_lines(lines: Iterable[Line], lang: str) -> list[Line]:
    """One line for each record: CV entries first and posts last, in the reader's language where that has it."""

    def within_record(line: Line) -> tuple[int, ...]:
        # A sentence says more than a page's tag, which its quotation would not show.
        hidden = line.place == TAG and line.entry.record.is_document
        return line.entry.preference(line.text, lang), hidden, -uses[line], line.place

    uses = Counter(lines)
    best: dict[Entry, Line] = {}
    strongest: dict[Entry, int] = {}
    for line in sorted(uses, key=within_record):
        best.setdefault(line.entry, line)
        strongest[line.entry] = min(strongest.get(line.entry, BODY), line.place)
    newest = sorted(best, key=lambda entry: entry.began, reverse=True)
    ranked = sorted(newest, key=lambda entry: (entry.record.is_document, not entry.speaks, strongest[entry]))
    return [best[entry] for entry in ranked]
