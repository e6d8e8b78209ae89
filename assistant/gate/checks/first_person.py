"""The assistant never speaks as the owner: no first-person pronoun, possessive or verb."""

import unicodedata
from functools import cache

import regex

from assistant.gate.parsing.claim import Claim
from records.languages import language, languages
from records.text.tokens import listed
from records.text.words import normalise

# Accents and hamza stay, since they tell "trabajé" from "trabaje" and أعمل from اعمل.
_LETTER_FORMS = str.maketrans({"ي": "ی", "ك": "ک", "’": "'", "ँ": "ं", "ё": "е"})
_MARKS = regex.compile(r"[\u0640\u064c-\u064e\u0650-\u0652\u093c\u00ad\u200b\u200d-\u200f]|(?<!ت)\u064f|\u064f(?=\w)")
_QUOTED = regex.compile(r"\"([^\"]+)\"|“([^”]+)”|«([^»]+)»|„([^“”]+)[“”]|《([^》]+)》|「([^」]+)」|‘([^’]+)’")
_NAME = regex.compile(r"(?<=[\p{L}\p{N},] |\p{L}-)\p{Lu}\p{L}+|\b\p{Lu}{2}\b(?! \p{Lu}{2})")  # El Mío, US
_EDGE = r"[\p{L}\p{M}\p{N}]"


def _spelled(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKC", text).translate(_LETTER_FORMS))


@cache
def _pattern(lang: str, key: str) -> regex.Pattern[str]:
    """A list of regular expressions from the language's file, where `{name}` stands for another of its lists."""

    def choices(name: str) -> str:
        source = _spelled("|".join(listed(lang, "first_person", name))) or "(?!)"
        return regex.sub(r"(?<!\\p)\{([a-z_]+)\}", lambda inner: f"(?:{choices(inner[1])})", source)

    spaced = language(lang).table("text")["segmenter"] == "spaces"
    return regex.compile(f"(?<!{_EDGE})(?:{choices(key)})(?!{_EDGE})" if spaced else choices(key))


def _own_words(claim: Claim) -> str:
    """The sentence without titles and phrases that it takes, word for word and as such, from a cited source."""
    text = claim.text
    for quoted in _QUOTED.finditer(claim.text):
        inside = normalise(quoted[quoted.lastindex or 0]).strip(" .,")
        framed = sum(map(str.isalpha, claim.text)) - sum(map(str.isalpha, quoted[0])) > 2
        if framed and any(inside in normalise(source.original) for source in claim.cited):
            text = text.replace(quoted[0], " _ ")
    for title in {source.source.title for source in claim.cited}:
        if len(title.split()) > 2 and not text.startswith(title):
            text = text.replace(title, " _ ")
    for index in sorted(claim.owner_name):
        text = regex.sub(rf"(?<!{_EDGE}){regex.escape(claim.tokens[index].text)}(?!{_EDGE})", "_", text)
    return _spelled(text)


def first_person_word(text: str, lang: str) -> str | None:
    lowered = text.lower() if len(text.lower()) == len(text) else text.replace("İ", "I").lower()
    spans = [match.span() for match in _pattern(lang, "innocent_regex").finditer(lowered)]
    spans += [match.span() for match in _NAME.finditer(text)]
    for match in _pattern(lang, "forms_regex").finditer(lowered):
        if not any(start < match.end() <= end for start, end in spans):
            return text[slice(*match.span())].strip()
    return None


def objection(claim: Claim) -> str | None:
    text = _own_words(claim)
    # A short sentence may be mistaken for another language of the same script.
    expected = claim.rules.lang if languages()[claim.rules.lang].script == language(claim.lang).script else claim.lang
    for lang in dict.fromkeys([claim.lang, expected]):
        if word := first_person_word(text, lang):
            return f"“{word}” is in the first person, and the assistant is not the owner."
    return None
