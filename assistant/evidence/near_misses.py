"""The end of layer 2 in quote mode: which sentences to quote, and whether they answer or are only on the subject."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.evidence.best_sentences import Excerpt, best_excerpts, sentences_of
from assistant.evidence.entailing import entailment
from assistant.evidence.gather import Grounds
from assistant.evidence.retrieval import Retrieval, logits
from assistant.evidence.score import AnswerSignals, coverage
from assistant.gate.premises import premise

NEARLY_AS_RELEVANT = 2.5  # set by hand: the sentences of a passage further behind the best are not worth the time


def _scored_sentences(retrieval: Retrieval) -> list[tuple[Excerpt, float]]:
    read = [pair for scored in retrieval.nearest(NEARLY_AS_RELEVANT) for pair in sentences_of(scored.passage)]
    scores = logits(retrieval.asks, [wording for _, wording in read])
    return [(sentence, score) for (sentence, _), score in zip(read, scores, strict=True) if score is not None]


def _signals(retrieval: Retrieval, lang: str, excerpts: Sequence[Excerpt], logit: float) -> AnswerSignals | None:
    """One short call: only what is quoted of the first passage is judged."""
    passage = excerpts[0].passage
    spans = [span for excerpt in excerpts if excerpt.passage == passage for span in excerpt.sentences]
    given = premise(replace(passage.source, about=""), "", spans)
    if (entailed := entailment(given, retrieval.asks)) is None:
        return None
    whole = next(scored.signals for scored in retrieval.found if scored.passage == passage)
    return AnswerSignals(entailed, whole.logit or 0, logit, coverage(retrieval.asks, lang, given, passage.source.lang))


def narrowed(retrieval: Retrieval, lang: str, judge: bool = True) -> Retrieval:
    """With its excerpts and their signals. It is unchanged without a reranker, or for a follow-up that only points."""
    if not (retrieval.found and retrieval.asks and (sentences := _scored_sentences(retrieval))):
        return retrieval
    excerpts = best_excerpts(sentences)
    signals = _signals(retrieval, lang, excerpts, max(score for _, score in sentences)) if judge else None
    return replace(retrieval, excerpts=excerpts, answer=signals)


def for_quoting(grounds: Grounds, lang: str, judge: bool = True) -> Grounds:
    """Narrows each search that found evidence. Quotations that stand in for a model's answer need no judging."""
    if grounds.parts:
        return replace(grounds, parts=tuple(for_quoting(part, lang, judge) for part in grounds.parts))
    if grounds.retrieval and grounds.retrieval.supported:
        return replace(grounds, retrieval=narrowed(grounds.retrieval, lang, judge))
    return grounds
