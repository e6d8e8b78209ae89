"""One spelling for text however it was typed, and its words and search terms."""

import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

import regex
import Stemmer

from records.languages import language, languages
from records.text.tokenizer import WORD

# fmt: off
_LETTER_FORMS = str.maketrans({
    "ي": "ی", "ى": "ی", "ے": "ی", "ك": "ک", "ة": "ه", "ە": "ه", "ھ": "ه", "ہ": "ه", "ٱ": "ا", "ँ": "ं",
    "’": "'", "‘": "'", "ʼ": "'", "‐": "-", "œ": "oe", "æ": "ae", "\u200c": " ",
})
# fmt: on
# Latin and Arabic marks, tatweel, the nukta and invisible characters. Devanagari vowel signs are letters, and so is й.
_DECORATION = regex.compile(
    r"(?!(?<=и)\u0306)[\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u0640\u093c\p{Cf}\p{Cs}\ufe00-\ufe0f]"
)
# Before a consonant of its own class, Hindi writes a nasal either as half a letter or as a dot.
_HALF_NASAL = regex.compile("ङ्(?=[कखगघ])|ञ्(?=[चछजझ])|ण्(?=[टठडढ])|न्(?=[तथदध])|म्(?=[पफबभ])")
_HAN = regex.compile(r"\p{Han}")
_OTHER_DIGIT = regex.compile(r"[^\P{Nd}0-9]")
# NFKD would make 106 of 10⁶, and another word of a name with a footnote's mark. A unit such as m² stays one word.
_RAISED = regex.compile(r"(?<=\d|\p{L}\p{M}*\p{L}\p{M}*\p{L}\p{M}*)(?=[⁰¹²³⁴-⁹⁺⁻])")
_SMALL_DIGIT = regex.compile(r"\p{No}")
POWER = "↑"  # stands before an exponent in normalised text
_UNSTORABLE = regex.compile(r"[\x00\p{Cs}]")
_stemmers = threading.local()  # a Stemmer must not be shared between threads


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which PostgreSQL and the tokenizer reject."""
    return _UNSTORABLE.sub("", text)


def ascii_digits(text: str) -> str:
    """Every digit system as 0 to 9, character for character."""
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], digit[0])), text)


@cache
def _simplifier() -> Any:
    import opencc  # its dictionaries take memory that a site with no Chinese never needs

    return opencc.OpenCC("t2s")


def _marked(text: str) -> str:
    return _RAISED.sub(POWER, text) if _SMALL_DIGIT.search(text) else text


def normalise(text: str) -> str:
    """Fold case, letter forms, digits, diacritics, tatweel and traditional Chinese. A half-space becomes a space.

    The result is the same in every language. Offsets into it do not fit the original.
    """
    if text.isascii():
        return " ".join(text.lower().split())
    decomposed = unicodedata.normalize("NFKD", _marked(text)).casefold().translate(_LETTER_FORMS)
    text = _HALF_NASAL.sub("ं", unicodedata.normalize("NFC", _DECORATION.sub("", decomposed)))
    return " ".join(ascii_digits(_simplifier().convert(text) if _HAN.search(text) else text).split())


def _jieba(run: str) -> list[str]:
    import rjieba  # its dictionary takes memory that a site with no Chinese never needs

    return list(rjieba.cut(run))


_SEGMENTERS: dict[str, Callable[[str], list[str]]] = {"jieba": _jieba}


@cache
def _script(name: str) -> regex.Pattern[str]:
    return regex.compile(rf"\p{{{name}}}")


@cache
def _unspaced_scripts() -> list[tuple[regex.Pattern[str], Callable[[str], list[str]]]]:
    named = ((found.script, found.table("text")["segmenter"]) for found in languages().values())
    return [(_script(script), _SEGMENTERS[name]) for script, name in named if name != "spaces"]


def words(text: str) -> list[str]:
    """The normalised words. A script without spaces is segmented wherever it appears."""
    runs: list[str] = WORD.findall(text := normalise(text))
    if not any(script.search(text) for script, _ in _unspaced_scripts()):
        return runs
    found: list[str] = []
    for run in runs:
        segment = next((cut for script, cut in _unspaced_scripts() if script.match(run)), None)
        found.extend(segment(run) if segment else [run])
    return found


@cache
def stop_words(lang: str) -> frozenset[str]:
    return frozenset(normalise(language(lang).table("text")["stop_words"]).split())


@lru_cache(maxsize=50_000)
def stem(word: str, lang: str) -> str:
    """The stem of a normalised word."""
    rules = language(lang).table("text")
    if not rules["stemmer"]:
        return word
    if not hasattr(_stemmers, lang):
        setattr(_stemmers, lang, Stemmer.Stemmer(rules["stemmer"], 0))
    spelled = word.translate(str.maketrans(rules.get("stemmer_letters", {})))
    return str(getattr(_stemmers, lang).stemWord(spelled)).translate(_LETTER_FORMS) or word


def keywords(text: str, lang: str) -> list[str]:
    """The words worth searching for, short ones such as "ai" and "go" included."""
    return [word for word in words(text) if word not in stop_words(lang)]


def terms(text: str, lang: str) -> list[str]:
    return [stem(word, lang) for word in keywords(text, lang)]


def languages_writing(word: str) -> Iterable[str]:
    """The languages whose script the word starts in."""
    return (found.code for found in languages().values() if _script(found.script).match(word))


def content_words(text: str, lang: str) -> list[str]:
    """The different keywords long enough to carry meaning: three letters, or two Chinese characters."""

    def shortest(word: str) -> int:
        return int(language(next(iter(languages_writing(word)), lang)).table("text")["shortest_word"])

    return [word for word in dict.fromkeys(keywords(text, lang)) if len(word) >= shortest(word)]
