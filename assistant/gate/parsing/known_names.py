"""Names that every language has its own word for: countries, cities, languages, weekdays and well-known firms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from assistant.gate.parsing.parsed_text import ParsedText
from records.languages import FALLBACK, language
from records.text.mentions import affixes
from records.text.tokens import Span, Tokens, is_unspaced, listed, word_set
from records.text.words import stem

_CITY_REGIONS = ("Europe/", "Asia/", "Africa/", "Australia/")
_LONGEST = 6  # tokens
_BEGINNING = 5  # letters
_SHORTEST_CERTAIN = 4  # letters, unless they are all capitals


@dataclass(frozen=True)
class Known:
    meaning: str  # the same in every language
    proper: bool  # written with a capital, where the script has them


def _from_cldr(lang: str) -> Iterator[tuple[str, Known]]:
    locale = Locale.parse(language(lang).locale)
    for zone in get_global("zone_territories"):
        if zone.startswith(_CITY_REGIONS):
            city = zone.rpartition("/")[2].replace("_", " ")
            yield locale.time_zones.get(zone, {}).get("city", city), Known(city.lower(), True)
    spoken = get_global("territory_languages")
    for code, name in locale.languages.items():
        # A language counts as its country, so "a German firm" may rest on "in Germany".
        home = get_global("likely_subtags").get(code, "").rpartition("_")[2]
        if len(code) == 2 and spoken.get(home, {}).get(code, {}).get("official_status"):
            yield name, Known(code if code == FALLBACK else home, False)
    yield from ((name, Known(code, True)) for code, name in locale.territories.items() if code in spoken)
    yield from ((name, Known(f"day {day}", False)) for day, name in locale.days["format"]["wide"].items())


def _from_file(lang: str) -> Iterator[tuple[str, Known]]:
    for entry in listed(lang, "proper_names", "known"):
        names, _, meaning = entry.partition("=")
        for name in names.replace("_", " ").split("|"):
            yield name, Known(meaning.replace("_", " ") or name.lower(), True)


@cache
def _index(lang: str) -> tuple[dict[str, Known], dict[str, Known]]:
    """Known names by their letters, and by their stems."""
    exact, stemmed = {}, {}
    for name, known in [*_from_file(FALLBACK), *_from_cldr(lang), *_from_file(lang)]:
        words = [word for word in Tokens(name, lang).folded if word[0].isalnum()]
        exact["".join(words)] = stemmed["".join(stem(word, lang) for word in words)] = known
    return exact, stemmed


@cache
def _beginnings(lang: str) -> frozenset[str]:
    """How the known names begin, so that most words are passed over at once. Empty if a prefix may come first."""
    names = () if affixes(lang, "prefixes") else (name for index in _index(lang) for name in index)
    return frozenset(name[:length] for name in names for length in range(_BEGINNING + 1))


def _candidates(text: ParsedText, start: int) -> Iterator[tuple[Span, str, str]]:
    letters = stems = ""
    beginnings = _beginnings(text.lang)
    for index in range(start, min(start + _LONGEST, len(text.tokens))):
        word = text.folded[index]
        if word[0].isalpha():
            letters, stems = letters + word, stems + stem(word, text.lang)
            if beginnings and letters[:_BEGINNING] not in beginnings and stems[:_BEGINNING] not in beginnings:
                return
            yield (start, index + 1), letters, stems
        elif word != "." or index == start:
            return


def known_names(text: ParsedText, certain: bool) -> dict[Span, str]:
    """Each known name and its meaning. Unless `certain`, also words that merely may be one."""
    exact, stemmed = _index(text.lang)
    doubtful = word_set(text.lang, "proper_names", "not_names")
    prefixes = ("", *affixes(text.lang, "prefixes"))
    starts = {word.span[0] for word in text.words}
    found, position = {}, 0
    for start in sorted(starts) if certain else range(len(text.tokens)):
        written = text.tokens[start].text
        for span, letters, stems in reversed(list(_candidates(text, start)) if start >= position else []):
            bare = next((form for form in map(letters.removeprefix, prefixes) if form in exact), letters)
            known = exact.get(bare) or (stemmed.get(stems) if not certain or written[0].isupper() else None)
            if known and certain:
                short = len(bare) < _SHORTEST_CERTAIN and not written.isupper() and not is_unspaced(bare)
                cut = is_unspaced(bare) and is_unspaced(text.at(span[1])) and span[1] not in starts
                inflected_opening = start == 0 and bare not in exact
                common = bare in doubtful and (start == 0 or not written[0].isupper())
                if short or cut or inflected_opening or common or (known.proper and written.islower()):
                    continue
            if known:
                found[span], position = known.meaning, span[1] if certain else 0
                if certain:
                    break
    return found


@lru_cache(maxsize=256)
def meanings(text: ParsedText) -> frozenset[str]:
    return frozenset(known_names(text, certain=False).values())
