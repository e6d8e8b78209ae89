"""The site's own translations of its names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading
from records.languages import FALLBACK
from records.text.mentions import affixes
from records.text.sounds import alike, sound
from records.text.tokens import Span, Tokens, is_unspaced
from records.text.words import stem

Group = frozenset[str]  # the spellings of one name and its distinctive words, each with no spaces
_LONGEST = 16  # tokens
_SHORTEST_DISTINCTIVE = 6  # letters of a Latin word that names a thing alone
_SHORTEST_SURE = 5  # letters; a shorter word matches by chance, by sound or inside another word
_FEWEST_CONSONANTS = 3


@dataclass(frozen=True)
class Spellings:
    by_letters: dict[str, list[Group]]
    by_stem: dict[str, list[Group]]  # the stem of any one word


def _letters(name: str, lang: str) -> str:
    return "".join(word for word in Tokens(name, lang).folded if word[0].isalnum())


def _is_ordinary(word: str) -> bool:
    return bool(Tokens(word, FALLBACK).find("proper_names", "ordinary"))


def _distinctive(group: tuple[str, ...], lang: str) -> set[str]:
    """Words that name the thing alone: "Marlowick" of Marlowick Bakeries, and its transliterations."""
    words = {_letters(word, lang) for name in group for word in name.split()}
    firsts = {_letters(name.split()[0], lang) for name in group}
    latin = {
        word for word in firsts if word.isascii() and len(word) >= _SHORTEST_DISTINCTIVE and not _is_ordinary(word)
    }
    sounds = {sound(word) for word in latin if len(sound(word)) >= _FEWEST_CONSONANTS}
    return latin | {
        word for word in words if not word.isascii() and len(word) >= _SHORTEST_SURE and sound(word) in sounds
    }


@lru_cache(maxsize=128)
def index(groups: tuple[tuple[str, ...], ...], lang: str) -> Spellings:
    found = Spellings(defaultdict(list), defaultdict(list))
    for names in (tuple(filter(str.strip, names)) for names in groups):
        group = frozenset({_letters(name, lang) for name in names} | _distinctive(names, lang)) - {""}
        for letters in group:
            found.by_letters[letters].append(group)
        for root in {stem(word, lang) for name in names for word in Tokens(name, lang).folded}:
            found.by_stem[root].append(group)
    return found


def mentioned(text: ParsedText, spellings: Spellings) -> Iterator[tuple[Span, list[Group]]]:
    """The site's names in a text, the longest at each place."""
    position = 0
    for word in text.words if spellings.by_letters else []:
        start = word.span[0]
        if start < position:
            continue
        firsts = {text.folded[start].removeprefix(prefix) for prefix in ("", *affixes(text.lang, "prefixes"))}
        runs = [(start + 1, first) for first in sorted(firsts, key=len)]
        for end in range(start + 1, min(start + _LONGEST, len(text.tokens))):
            runs += [(end + 1, letters + text.folded[end]) for _, letters in runs[-len(firsts) :]]
        for end, letters in reversed(runs):
            if letters in spellings.by_letters and len(letters) > (1 if is_unspaced(letters) else 2):
                position = end
                yield (start, end), spellings.by_letters[letters]
                break


def stands_in(groups: list[Group], source: SourceReading) -> bool:
    return any(
        letters in (source.squeezed if len(letters) >= _SHORTEST_SURE or is_unspaced(letters) else source.vocabulary)
        for group in groups
        for letters in group
    )


def translated_names(claim: Claim, source: SourceReading) -> set[int]:
    """The sentence's tokens that name what a source names, in another of the site's spellings or by sound."""
    site = mentioned(claim, index(claim.rules.spellings, claim.lang))
    found = {at for span, groups in site if stands_in(groups, source) for at in range(*span)}
    names = [word.folded for word in source.identity.content() if len(word.folded) >= _SHORTEST_SURE]
    for word in claim.content():
        others = (name for name in names if name.isascii() != word.folded.isascii() and len(sound(name)) > 1)
        if len(word.folded) >= _SHORTEST_SURE and any(alike(word.folded, name) for name in others):
            found.add(word.span[0])
    return found
