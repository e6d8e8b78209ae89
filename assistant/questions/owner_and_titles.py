"""The owner's name and the records' titles, as they turn up in questions and answers."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache

from assistant.questions.tech_names import in_letters
from assistant.questions.vocabulary import everyday_words
from records.languages import FALLBACK
from records.text.owner_name import owner_name
from records.text.patterns import OWNER, spaced
from records.text.tokens import Tokens, is_unspaced
from records.text.words import content_words, words

TITLE = "§"  # stands for a record's title in a spaced-out text
_LONG_TITLE = 3  # words; a shorter title may be an everyday phrase
_WITHIN_NAME = re.compile(r"[\s·・-]{0,3}")  # what may stand between two parts of one mention
_POSSESSIVE = re.compile(r"['’]s\b")


@dataclass(frozen=True)
class Context:
    """What the site knows that bears on reading a question."""

    owner_names: tuple[str, ...] = ()  # the full name in each spelling
    titles: tuple[tuple[str, ...], ...] = ()  # for each public record, the names that it goes by
    refused_phrases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()  # the records' tags and keywords, in every language
    today: date | None = None
    refused_by_language: tuple[tuple[str, str], ...] = ()  # each a language, and a phrase that is refused in it alone

    def refused_in(self, lang: str) -> tuple[str, ...]:
        return (*self.refused_phrases, *(phrase for code, phrase in self.refused_by_language if code == lang))


def _letters(text: str) -> str:
    return re.sub("[ ,]", "", spaced(text))


def phrase_pattern(text: str) -> str:
    """Finds a title in a spaced-out text, with any of its spaces left out or a space added."""
    letters = _letters(text)
    start = "" if is_unspaced(letters[:1]) else "(?<= )"
    end = "" if is_unspaced(letters[-1:]) else "(?= )"
    return start + "[ ,]{0,3}+".join(map(re.escape, letters)) + end if letters else "(?!)"


@lru_cache(maxsize=1000)
def _title_pattern(title: str) -> re.Pattern[str]:
    return re.compile(phrase_pattern(title))


class Names:
    """Finds the owner and the records in a text. It is built once for each context."""

    def __init__(self, context: Context) -> None:
        self._owner = owner_name(context.owner_names)
        self._titles = [
            (record, title, _letters(title))
            for record, titles in enumerate(context.titles)
            for title in dict.fromkeys(titles)
        ]
        self._context = context

    @property
    def today(self) -> date:
        return self._context.today or date.today()

    @cached_property
    def keys(self) -> frozenset[str]:
        """Every title and tag, without its spaces."""
        whole = (*self._context.tags, *(title for _, title, _ in self._titles))
        return frozenset(_letters(in_letters(name)) for name in whole)

    def replace_owner(self, text: str, pronoun: str, possessive: str) -> str:
        """The text as typed, with each mention of the owner replaced."""
        tokens = Tokens(text, FALLBACK)
        mentions: list[tuple[int, int]] = []
        for first, last in self._owner.find(tokens, typed=True):
            start = tokens.tokens[first].start
            if mentions and _WITHIN_NAME.fullmatch(text, mentions[-1][1], start):
                start = mentions.pop()[0]
            mentions.append((start, tokens.tokens[last - 1].end))
        for start, end in reversed(mentions):
            owns = _POSSESSIVE.match(text, end)
            text = text[:start] + (possessive + text[owns.end() :] if owns else pronoun + text[end:])
        return text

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
            for word in set(content_words(title, "en")) - self._owner.forms:
                records[word].add(record)
        return records

    def records_with(self, word: str) -> set[int]:
        """Those that have the word in a title."""
        return self._records_by_word.get(word, set())

    def records_named(self, text: str) -> set[int]:
        """The records that a text names, by a title or by a word of one that is not an everyday word."""
        by_word = {record for word in set(words(text)) - everyday_words() for record in self.records_with(word)}
        return by_word | {record for record, title in self.titles_in(spaced(text)) if len(words(title)) > 1}


@lru_cache(maxsize=8)
def names(context: Context) -> Names:
    return Names(context)
