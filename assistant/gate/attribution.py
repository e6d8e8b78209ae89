"""A model that writes a true sentence often numbers it wrongly. So the gate also tries the sources that fit it best."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from assistant.gate.judging import LONGEST_SENTENCE, check
from assistant.gate.parsing.claim import Claim, cited_numbers, citing
from assistant.gate.parsing.parsed_text import language_of
from assistant.gate.verdicts import Blocked, Doubted, Rules, Verdict, shown_of
from assistant.sources import Source
from content.local_models.runtime import kept_vector
from records.text.words import terms

# Set by hand:
MOST_TRIES = 2  # each is one more chance for a falsehood, and one more wait
LEAST_FIT = 0.3
PLAINLY_MEANT = 0.6  # a sentence that fits a source so well was meant to cite it
SECOND_SOURCE = 0.08  # what it must add to the fit
_MENDABLE = ("markers", "values", "names", "time", "support", "reply")
Indexes = tuple[int, ...]


@lru_cache(maxsize=2000)
def _terms(source: Source, expected: str) -> tuple[str, frozenset[str]]:
    lang = language_of(source, expected)
    return lang, frozenset(
        terms(" ".join([source.title, source.section, source.about, source.header, source.text]), lang)
    )


class _Fits:
    """How much of a sentence each source accounts for: its rarer words, and in another language its meaning."""

    def __init__(self, claim: Claim) -> None:
        self._claim, self._sources = claim, claim.sources
        self._said = set(terms(claim.text, claim.lang)) - set(terms(" ".join(claim.rules.owner_names), claim.lang))
        self._langs = [_terms(source, claim.lang)[0] for source in claim.sources]
        self._held = [self._said & _terms(source, claim.lang)[1] for source in claim.sources]
        holders = Counter(term for held in self._held for term in held)
        self._worth = {term: math.log(1 + len(self._held) / max(holders[term], 1)) for term in self._said}

    def _shared(self, indexes: Sequence[int]) -> set[str]:
        return {term for index in indexes for term in self._held[index]}

    def fit(self, indexes: Sequence[int]) -> float:
        by_words = sum(self._worth[term] for term in self._shared(indexes)) / (sum(self._worth.values()) or 1)
        foreign = [at for at in indexes if self._langs[at] != self._claim.lang and self._claim.rules.support]
        cosines = (kept_vector(self._sources[at].text) @ kept_vector(self._claim.text) for at in foreign)
        by_meaning = max(cosines, default=0)
        return by_words + float(by_meaning) - SECOND_SOURCE * len(indexes[1:])

    def needed(self, indexes: Sequence[int]) -> Indexes:
        """Without those that add no word to the others. In another language, words cannot tell."""
        kept = sorted(indexes, key=lambda index: len(self._held[index]))
        for index in list(kept):
            others = [other for other in kept if other != index]
            if others and self._langs[index] == self._claim.lang and self._held[index] <= self._shared(others):
                kept = others
        return tuple(index for index in indexes if index in kept)

    def _joinable(self, pair: Indexes) -> bool:
        """Two records must each have their own side of an "and", or one job's figure could be given to another."""
        first, second = (self._sources[index] for index in pair)
        apart = first.doc.startswith("pages/") and first.section != second.section  # as the jobs on a CV page are
        if first.doc and (first.doc, first.record) == (second.doc, second.record) and not apart:
            return True
        claim, shared = self._claim, self._shared(pair)
        for start, end in claim.find("claims", "and"):
            sides = [
                shared & set(terms(claim.written(span), claim.lang))
                for span in ((0, start), (end, len(claim.tokens)))
                if span[0] < span[1]
            ]
            if any(
                all(side <= self._held[at] for side, at in zip(sides, order, strict=False))
                for order in (pair, pair[::-1])
            ):
                return True
        return False

    def likelier(self, cited: Indexes, new_words: int) -> Iterator[Indexes]:
        """The sources that fit better than those cited, alone or with a second that has so many `new_words`."""
        ranked = sorted(range(len(self._sources)), key=lambda index: -self.fit([index]))
        options: list[Indexes] = [(index,) for index in ranked[:MOST_TRIES]]
        for first in dict.fromkeys([*ranked[:1], *cited[:1]]):
            pairs = (
                (min(first, other), max(first, other))
                for other in ranked
                if len(self._held[other] - self._held[first]) >= new_words
            )
            better = (pair for pair in sorted(pairs, key=self.fit, reverse=True) if self.fit(pair) > self.fit([first]))
            options += [pair for pair in better if self._joinable(pair)][:1]
        least = max(self.fit(cited), LEAST_FIT)
        return (
            one
            for one in sorted(dict.fromkeys(options), key=self.fit, reverse=True)[:MOST_TRIES]
            if self.fit(one) > least
        )


def attributed(sentence: str, sources: Sequence[Source], rules: Rules, question: str = "") -> Verdict:
    """As `check`, but a sentence that its own markers fail may pass with the right ones."""
    if len(sentence) > LONGEST_SENTENCE:
        return check(sentence, sources, rules, question)

    def tried(indexes: Indexes) -> Verdict:
        return check(citing(sentence, [index + 1 for index in indexes]), sources, rules, question)

    fits = _Fits(Claim(citing(sentence, ()), sources, rules))
    numbers = cited_numbers(sentence)
    cited = fits.needed([number - 1 for number in numbers if 1 <= number <= len(sources)])
    verdict = tried(cited) if 0 < len(cited) < len(numbers) else check(sentence, sources, rules, question)
    if not isinstance(verdict, Blocked) or verdict.check not in _MENDABLE or shown_of(verdict):
        return verdict
    doubts = []
    # One missing name or figure calls for a second source. One ordinary word would only be a second chance.
    for indexes in fits.likelier(cited, 2 if verdict.check == "support" else 1):
        if shown_of(again := tried(indexes)):
            return again
        meant = (cited and isinstance(verdict, Doubted)) or fits.fit(indexes) >= PLAINLY_MEANT
        doubts += [again] if meant and isinstance(again, Doubted) else []
    return doubts[0] if doubts else verdict
