"""From a question to its best passages, each with the signals that make its evidence score."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

import numpy as np
from django.conf import settings

from assistant.evidence.loanwords import respelled
from assistant.evidence.passages import Passage, chunk_passage
from assistant.evidence.score import Evidence, Signals, coverage
from assistant.turn.site_state import SiteState
from assistant.weights import WEIGHTS, Features, weighed
from config.errors import SetupError
from config.postgres.schema_and_locks import release
from content.indexing import embedded_text
from content.local_models.runtime import cross_encoder
from content.models import Space
from content.search import assistant_scope, search
from content.vectors.embedder import EmbedderDown, embed

logger = logging.getLogger("assistant.retrieval")  # the name that log filters know
_unpaid = ContextVar("unpaid", default=False)
TOP = 8
MOST_QUOTED = 3  # passages
CANDIDATES = 32
RERANK_ROUNDS = (4, 8, 16, 24)  # candidates read after each round; a clear result, either way, ends the rounds
CLEAR_RELEVANCE = WEIGHTS["relevance"]["clear"]["least"]  # from here up, a passage probably holds the answer
# Set by hand:
CLEAR_COVERAGE = 0.75  # with no reranker, this much coverage makes a clear match
HOPELESS = 0.22  # if no passage has this evidence score after two rounds, further rounds will not find one
OWN_WORDS = 0.65  # how much a follow-up's own words count, against those words joined to the earlier question
RECORD_LIFT = 2  # the weight of its record's best cosine, which gets a passage read sooner by the reranker
EMBEDDING_SECONDS = 5


@dataclass(frozen=True)
class Scored:
    passage: Passage
    signals: Signals
    lag: float = 0.0  # for a follow-up: what its own words take from the passage's relevance

    @property
    def summary(self) -> bool:
        """A document's title and summary fit every question about it, and answer few."""
        return self.passage.source.part == "card" and self.passage.source.doc != "resume"

    @property
    def features(self) -> Features:
        return {**self.signals.features, "summary": self.summary}

    @property
    def relevance(self) -> float:
        """Orders passages by how likely each is to hold the answer, in the reranker's units."""
        return weighed(WEIGHTS["relevance"]["order"], self.features) - self.lag

    @property
    def clear(self) -> bool:
        if self.signals.logit is None:
            return self.signals.coverage >= CLEAR_COVERAGE
        return self.relevance >= CLEAR_RELEVANCE


@dataclass(frozen=True)
class Retrieval:
    found: tuple[Scored, ...]  # best first
    signals: Signals | None  # of the passage that sets the score, which is always among those found
    threshold: Evidence
    question: str = ""  # as it was searched for
    closest: tuple[Scored, ...] = ()  # if it supports nothing and names what the site lacks: the best without that name
    further: tuple[Scored, ...] = ()  # the other candidates, for a chat model with room to spare

    @property
    def score(self) -> Evidence:
        return self.signals.score if self.signals else Evidence(0)

    @property
    def supported(self) -> bool:
        return bool(self.found) and self.score >= self.threshold

    def nearest(self, behind: float) -> list[Scored]:
        """The best passages, down to so much relevance `behind` the first."""
        near = [scored for scored in self.found[:MOST_QUOTED] if scored.relevance >= self.found[0].relevance - behind]
        # A record's card in two languages would say the same thing twice.
        sources = [scored.passage.source for scored in near]
        lang_of = {source.record: source.lang for source in reversed(sources)}
        return [
            scored
            for scored, source in zip(near, sources, strict=True)
            if source.part == "body" or source.lang == lang_of[source.record]
        ]


def wording_of(passage: Passage) -> str:
    """What the local models read of a passage."""
    source = passage.source
    return embedded_text(source.title, source.section, source.text, opens_card=bool(passage.heading))


def logits(question: str, texts: Sequence[str]) -> Sequence[float | None]:
    if settings.RERANKER_MODEL:
        try:
            return cross_encoder(settings.RERANKER_MODEL).score(question, texts)
        except SetupError as error:
            logger.warning("Searching without the reranker: %s", error)
    return [None] * len(texts)


@contextmanager
def unpaid() -> Iterator[None]:
    """Searches in this block do without a hosted embedder, and so go by keywords and the reranker."""
    token = _unpaid.set(True)
    try:
        yield
    finally:
        _unpaid.reset(token)


def _embedded(question: str) -> tuple[Space, np.ndarray] | None:
    if settings.EMBEDDING_MODEL and _unpaid.get():
        return None
    try:
        space, vectors = embed([question], EMBEDDING_SECONDS, queries=True)
    except EmbedderDown as error:
        logger.warning("Searching by keywords alone, because the embedder is down: %s", error)
        return None
    return space, vectors[0]


def _most_promising_first(candidates: list[Scored]) -> list[Scored]:
    """By the signals that cost nothing, so that the reranker usually finds its answer in the first round."""
    cosines = [scored.signals.cosine for scored in candidates]
    if None in cosines:
        return candidates  # the fusion's order is the only fair one
    best_of_record: dict[int | None, float] = {}
    for scored in sorted(candidates, key=lambda scored: scored.signals.cosine or 0):
        best_of_record[scored.passage.source.record] = scored.signals.cosine or 0
    return sorted(candidates, key=lambda s: -s.relevance - RECORD_LIFT * best_of_record[s.passage.source.record])


def with_logits(question: str, candidates: Sequence[Scored]) -> list[Scored]:
    scores = logits(question, [wording_of(scored.passage) for scored in candidates])
    return [replace(s, signals=replace(s.signals, logit=logit)) for s, logit in zip(candidates, scores, strict=True)]


def _reranked(question: str, candidates: list[Scored], rounds: Sequence[int]) -> list[Scored]:
    """The first of the candidates, as many as it takes, best first."""
    read: list[Scored] = []
    for reach in rounds:
        read += with_logits(question, candidates[len(read) : reach])
        if any(scored.signals.logit is None for scored in read):
            return candidates[:TOP]
        hopeless = reach >= TOP and all(scored.signals.score < HOPELESS for scored in read)
        if hopeless or any(scored.clear for scored in read):
            break
    return sorted(read, key=lambda scored: -scored.relevance)


def _by_own_words(own: str, read: list[Scored]) -> list[Scored]:
    """The joined question finds the record, and favours whichever passage names it. The follow-up picks within it."""
    subject = [scored for scored in read if scored.passage.source.record == read[0].passage.source.record]
    scores = [score or 0 for score in logits(own, [scored.passage.source.text for scored in subject])]
    if len(set(scores)) < 2:
        return read
    best = read[0].relevance
    mixed = [OWN_WORDS * score + (1 - OWN_WORDS) * s.relevance for s, score in zip(subject, scores, strict=True)]
    lagged = [replace(s, lag=s.relevance - (best + mix - max(mixed))) for s, mix in zip(subject, mixed, strict=True)]
    others = [scored for scored in read if scored not in subject]
    return sorted([*lagged, *others], key=lambda scored: -scored.relevance)


@dataclass(frozen=True)
class Candidates:
    question: str  # as it was searched for
    space: Space | None  # None while the embedder is down
    found: list[Scored]  # in the search's order, and not yet read by the reranker


def candidates_for(question: str, lang: str, site: SiteState, most: int = CANDIDATES) -> Candidates:
    """`question` has a pronoun for the owner's name, which fits every page and so is no evidence for any."""
    question = respelled(question, lang, site)
    embedded = _embedded(question)
    reach = most if settings.RERANKER_MODEL else TOP
    hits = search(question, lang, assistant_scope(site.revision, lang), embedded, reach)
    release()
    found = [
        Scored(passage, Signals(hit.cosine, None, coverage(question, lang, wording_of(passage), passage.source.lang)))
        for hit, passage in ((hit, chunk_passage(hit.chunk.translation, hit.chunk)) for hit in hits)
    ]
    return Candidates(question, embedded[0] if embedded else None, found)


def nearest(question: str, lang: str, site: SiteState) -> list[Scored]:
    """The best passages, without the reranker's cost."""
    return _most_promising_first(candidates_for(question, lang, site, TOP).found)


def retrieve(question: str, lang: str, site: SiteState, own: str = "") -> Retrieval:
    """For a follow-up, `question` also names what it is about, and `own` is what the visitor typed."""
    searched = candidates_for(question, lang, site)
    candidates = _most_promising_first(searched.found)
    read = _reranked(searched.question, candidates, RERANK_ROUNDS[bool(own) :])
    if read and own:
        read = _by_own_words(own, read)
    strongest = max(read, key=lambda scored: scored.signals.score, default=None)
    found = [*read, *candidates[len(read) :]][:TOP]
    if strongest and strongest not in found:
        found[-1] = strongest
    signals, further = strongest.signals if strongest else None, tuple([*read, *candidates[len(read) :]][TOP:])
    return Retrieval(tuple(found), signals, site.threshold(searched.space), searched.question, further=further)
