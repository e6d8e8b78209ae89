"""The language that a text is in: its script first, then naive Bayes over the words of the language files."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

import regex

from records.languages import language, languages
from records.text.tokenizer import LETTER, UNSPACED
from records.text.words import languages_writing, normalise, stop_words

CLEAR_MARGIN = 4.0  # how much likelier than the expected language another must be, as a natural logarithm
_WORDS_READ = 40
_LETTERS_READ = 16  # of one word
_UNSEEN = 0.25  # the share of a text's words that no example uses
_UNSEEN_WEIGHT = 0.4  # such a word is weak evidence: most are names and technical terms
_FOREIGN = 7.0  # no word counts for more than this against a language: it may be a name or a loan
_STOP_WORD_USES = 3  # a stop word counts as if this many examples used it
_TELLING_LETTER = 2.0  # what a word adds for a language when it has a letter that only that language uses
_OTHER_SCRIPT_LEAD = 1.5  # how many more stop words Latin needs than another script
_PLAIN_WORD = 0.2  # what a word without a capital counts for its script, beside a stop word
_SMOOTHING = 8  # how many sightings a run of letters needs before it counts for as much as the shorter run
_LETTER_PRIOR, _ALPHABET = 0.05, 100
_RUN = regex.compile(f"{UNSPACED}|(?:{LETTER})++")
_SUBJECT = regex.compile(r"\[[^\]\n]*\]")
_NOT_A_WORD = regex.compile(r"\{\w+\}|\[[^\]]*\]|(?<=\w)\([^()]*\)|\b\w{1,3}\b")  # syntax, or too short to tell


def examples(lang: str, table: str = "examples") -> Iterator[tuple[str, str]]:
    """Each example of a language file, with its labels."""
    for labels, lines in language(lang).table(table).items():
        yield from ((labels, line.strip()) for line in lines.splitlines() if line.strip())


def example_frames(lang: str, operation: str = "") -> str:
    """The example questions without their subjects, which are often names in another language."""
    chosen = (lines for key, lines in language(lang).table("examples").items() if operation in ("", key.split()[0]))
    return _SUBJECT.sub(" ", " ".join(chosen))


def letter_runs(normalised: str) -> list[str]:
    """Words, and single characters of a script without spaces: no dictionary is needed to find them."""
    return _RUN.findall(normalised)


def _pattern_words(lang: str) -> set[str]:
    tables = (language(lang).table(name) for name in ("refusals", "hints", "kinds"))
    written = " ".join(_NOT_A_WORD.sub(" ", patterns) for table in tables for patterns in table.values())
    return set(letter_runs(normalise(written)))


@cache
def word_counts(lang: str) -> Counter[str]:
    """How often the language's examples use each word. Its stop words and its patterns' words count too."""
    counts = Counter(letter_runs(normalise(example_frames(lang))))
    counts.update(_pattern_words(lang))
    counts.update(_STOP_WORD_USES * letter_runs(" ".join(stop_words(lang))))
    return counts


def _trigrams(word: str) -> list[str]:
    padded = f"  {word} "
    return [padded[start : start + 3] for start in range(len(word) + 1)]


@cache
def _spelling_counts(lang: str) -> Counter[str]:
    grams = (gram for word in word_counts(lang) for gram in _trigrams(word))
    return Counter(part for gram in grams for part in (gram, f"{gram[:2]}*", gram[1:], f"{gram[1]}*", gram[2], "*"))


def _spelling_chance(word: str, lang: str) -> float:
    counts, chance = _spelling_counts(lang), 1.0
    for gram in _trigrams(word[:_LETTERS_READ]):
        letter = (counts[gram[2]] + _LETTER_PRIOR) / (counts["*"] + _LETTER_PRIOR * _ALPHABET)
        pair = (counts[gram[1:]] + _SMOOTHING * letter) / (counts[f"{gram[1]}*"] + _SMOOTHING)
        chance *= (counts[gram] + _SMOOTHING * pair) / (counts[f"{gram[:2]}*"] + _SMOOTHING)
    return chance


@cache
def _total(lang: str) -> int:
    return word_counts(lang).total()


@lru_cache(maxsize=20_000)
def _votes(word: str, candidates: tuple[str, ...]) -> tuple[float, ...]:
    scores = [
        math.log(word_counts(lang)[word] / _total(lang) + _UNSEEN * _spelling_chance(word, lang)) for lang in candidates
    ]
    weight = 1.0 if any(word in word_counts(lang) for lang in candidates) else _UNSEEN_WEIGHT
    return tuple(weight * max(score - max(scores), -_FOREIGN) for score in scores)


@cache
def _romanised() -> tuple[str, ...]:
    return tuple(code for code, found in languages().items() if found.table("phrases").get("romanised"))


_folded = lru_cache(maxsize=20_000)(normalise)


@lru_cache(maxsize=4096)
def _writers(letter: str) -> tuple[str, ...]:
    return tuple(languages_writing(letter))


def _main_script(text: str) -> tuple[tuple[str, ...], list[str]]:
    """The languages of the script that carries the text's grammar, and the words in it as they were written."""
    by_script: dict[tuple[str, ...], list[str]] = {}
    for word in letter_runs(unicodedata.normalize("NFKC", text)):
        if _writers(word[0]):
            by_script.setdefault(_writers(word[0]), []).append(word)

    def weight(script: tuple[str, ...]) -> float:
        grammar = sum(any(_folded(word) in stop_words(lang) for lang in script) for word in by_script[script])
        plain = sum(not word[0].isupper() for word in by_script[script])
        # Latin names and technical terms turn up in every script.
        return grammar + _PLAIN_WORD * plain + _OTHER_SCRIPT_LEAD * (script != _writers("a"))

    script = max(by_script, key=weight, default=())
    return script, by_script.get(script, [])[:_WORDS_READ]


def _telling_words(written: list[str], lang: str) -> int:
    letters = set(language(lang).table("recognition").get("letters", ""))
    return sum(not word[0].isupper() and not letters.isdisjoint(word) for word in written)


def detect_language(text: str, expected: str, typed: bool = False) -> str:
    """The language of a text when that is clear, else the one expected.

    What a visitor has `typed` may be Hindi or Persian in Latin letters, or only a Latin name on a page in another
    script. Any other text gets a language of its own script, so that the gate reads it with rules that can match it.
    """
    script, written = _main_script(text)
    run, latin = list(filter(None, map(_folded, written))), _writers("a")
    loose = typed and script == latin
    if not run or (loose and expected not in latin and len(run) < 2):
        return expected
    candidates = script + _romanised() if loose else script
    votes = zip(*(_votes(word, candidates) for word in run), strict=True)
    totals = dict(zip(candidates, map(math.fsum, votes), strict=True))
    if not typed:  # a visitor types with whatever keyboard is at hand
        totals = {lang: total + _TELLING_LETTER * _telling_words(written, lang) for lang, total in totals.items()}
    best = max(totals, key=totals.__getitem__)
    if expected in totals:
        return best if totals[best] - totals[expected] >= CLEAR_MARGIN else expected
    only_names = loose and not any(word_counts(best)[word] > 1 for word in run)
    return expected if only_names else best
