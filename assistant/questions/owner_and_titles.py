"""The owner's name and the records' titles, as they turn up in questions and answers."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import regex

from assistant.questions.vocabulary import everyday_words, word_counts
from records.languages import language, languages
from records.text.patterns import OWNER, spaced
from records.text.words import content_words, languages_writing, normalise, stop_words, words

TITLE = "§"  # stands for a record's title in a spaced-out text
_LONG_TITLE = 3  # words; a shorter title may be an everyday phrase
_NAME_PART = regex.compile(r"[\p{L}\p{M}]{2,}")
_UNSPACED = regex.compile(r"\p{Han}+")
_TYPED_WORD = regex.compile(r"[[\p{L}\p{M}\u200c]--\p{Han}]++(?P<possessive>['’]s\b)?", regex.V1)
_OWNER_RUN = re.compile(r"\x00(?:[\s·・-]{0,3}\x00)*+(\x01?)")  # a mention is first marked 0, and its "'s" 1


@dataclass(frozen=True)
class Context:
    """What the site knows that bears on reading a question."""

    owner_names: tuple[str, ...] = ()  # the full name in each spelling
    titles: tuple[tuple[str, ...], ...] = ()  # for each public record, the names that it goes by
    refused_phrases: tuple[str, ...] = ()


def _letters(text: str) -> str:
    return re.sub("[ ,]", "", spaced(text))


def phrase_pattern(text: str) -> str:
    """Finds plain text in a spaced-out one, with any of its spaces left out or a space added."""
    letters = _letters(text)
    start = "" if _UNSPACED.match(letters[:1]) else "(?<= )"
    end = "" if _UNSPACED.match(letters[-1:]) else "(?= )"
    return start + "[ ,]{0,3}+".join(map(re.escape, letters)) + end if letters else "(?!)"


@lru_cache(maxsize=1000)
def _title_pattern(title: str) -> re.Pattern[str]:
    return re.compile(phrase_pattern(title))


def _inflections(part: str) -> set[str]:
    forms = {part}
    for lang in languages_writing(part):
        rules = language(lang).table("names")
        stems = {part, part.rstrip(normalise(rules.get("dropped_letters", "")))}
        forms |= {stem + end for stem in stems for end in normalise(rules.get("endings", "")).split() if len(stem) > 2}
        forms |= {start + part for start in normalise(rules.get("prefixes", "")).split()}
    return forms


@cache
def _function_words() -> frozenset[str]:
    return frozenset().union(*map(stop_words, languages()))


class Names:
    """What is derived from a context, once."""

    def __init__(self, context: Context) -> None:
        spellings = [_NAME_PART.findall(normalise(name)) for name in context.owner_names]
        single = {part for parts in spellings for part in parts}
        fused = {first + second for parts in spellings for first, second in pairwise(parts)}
        self._forms = {form for part in single | fused for form in _inflections(part)}
        unspaced = {part for part in single if _UNSPACED.fullmatch(part)}
        unspaced |= {part[1:] for part in unspaced if len(part) == 3}  # the given name, without the family's
        self._unspaced = re.compile("|".join(sorted(unspaced, key=len, reverse=True)) or "(?!)")
        self._titles = [
            (record, title, _letters(title))
            for record, titles in enumerate(context.titles)
            for title in dict.fromkeys(titles)
        ]
        self.refused = re.compile("|".join(map(phrase_pattern, context.refused_phrases)) or "(?!)")

    def _is_owner(self, word: str, typed: str) -> bool:
        # "Will" and "Price" are names, but "will" and "price" are mostly not.
        if word not in self._forms:
            return False
        everyday = typed.islower() and any(word_counts(lang)[word] > 2 for lang in languages_writing(word))
        return typed.istitle() or not (everyday or word in _function_words())

    def replace_owner(self, text: str, pronoun: str, possessive: str) -> str:
        """The text as typed, with each mention of the owner replaced."""

        def mark(found: regex.Match[str]) -> str:
            typed = found[0].removesuffix(found["possessive"] or "")
            spellings = (normalise(typed).replace(" ", ""), normalise(typed).partition(" ")[0])
            opens_question = found.start() == 0 and spellings[0] in _function_words()
            if opens_question or not any(self._is_owner(word, typed) for word in spellings):
                return found[0]
            return "\0\1" if found["possessive"] else "\0"

        marked = self._unspaced.sub("\0", _TYPED_WORD.sub(mark, re.sub("[\0\1]", " ", text)))
        return _OWNER_RUN.sub(lambda run: possessive if run[1] else pronoun, marked).replace("\1", "")

    def mark_owner(self, text: str) -> str:
        """The text spaced out, with a sign for the owner's name."""
        stand_in = "xownerx"
        return spaced(self.replace_owner(text, f" {stand_in} ", f" {stand_in} s")).replace(stand_in, OWNER)

    def titles_in(self, text: str) -> list[tuple[int, str]]:
        """The records whose titles a spaced-out text spells out, in its order, each with the title used."""
        letters = re.sub("[ ,]", "", text)
        spans = []
        for record, title, spelled in self._titles:
            if spelled and spelled in letters:
                spans += [(*found.span(), record, title) for found in _title_pattern(title).finditer(text)]
        listed: dict[int, str] = {}
        reached = 0
        for start, end, record, title in sorted(spans, key=lambda span: (span[0], -span[1])):
            # A name that several records share, such as a role, does not say which is meant.
            if start >= reached and len({span[2] for span in spans if span[:2] == (start, end)}) == 1:
                listed.setdefault(record, title)
            reached = max(reached, end)
        return list(listed.items()) or [(record, title) for _, _, record, title in sorted(spans)[:1]]

    def mask_titles(self, text: str) -> str:
        """A spaced-out text with a sign for each long title: "Write less CSS" is then no request to write."""
        for _, title in self.titles_in(text):
            if len(words(title)) >= _LONG_TITLE:
                text = " ".join(["", *_title_pattern(title).sub(f" {TITLE} ", text).split(), ""])
        return text

    @cached_property
    def _records_by_word(self) -> dict[str, set[int]]:
        records = defaultdict(set)
        for record, title, _ in self._titles:
            for word in set(content_words(title, "en")) - everyday_words() - self._forms:
                records[word].add(record)
        return records

    def records_named(self, text: str) -> set[int]:
        """The records that a text names, by a title or by a word of one that is not an everyday word."""
        by_word = {record for word in words(text) for record in self._records_by_word.get(word, ())}
        return by_word | {record for record, title in self.titles_in(spaced(text)) if len(words(title)) > 1}


@lru_cache(maxsize=8)
def names(context: Context) -> Names:
    return Names(context)
