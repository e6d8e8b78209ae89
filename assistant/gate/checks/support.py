"""A cited source must say what the sentence says. The entailment model judges that, beside the matches of its words."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from assistant.gate.alignment import GOOD_MATCH, Alignment, Statement, statements
from assistant.gate.checks import additions, negation, word_doubts
from assistant.gate.checks.first_person import first_person_word
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading
from assistant.gate.premises import premise
from assistant.gate.verdicts import Rules
from assistant.sources import Source
from assistant.weights import WEIGHTS, Features, weighed
from config.errors import SetupError
from content.chunking import estimated_tokens
from content.local_models import runtime
from content.local_models.entailment import ENTAILER, EntailmentModel, Judgement, entailment_model
from records.text.tokens import Span, covered
from records.text.words import languages_writing, words

# Set by hand:
_SENTENCES_READ = 2  # as good as the whole passage, and a third quicker
_PREMISE_TOKENS = 130  # no more sentences are added beyond this
_SENTENCES_RERANKED = 3
_FEWEST_WORDS = 16  # a shorter source counts as this long
_PASSAGE_WORDS = 74  # content words; the site's own passages are shorter
_LOWEST_LOGIT, _HIGHEST_LOGIT = -8.0, 8.0  # a model's logit is held between these
_SURE = 0.9  # the chance of entailment that outweighs a "not" on one side alone
_PLAINLY = 1  # the log-odds from which the whole sentence's signals overrule a pass word by word
_WORDS_NAMED = 3  # in the reason for a doubt


def entailer(rules: Rules) -> EntailmentModel | None:
    """None when it is off or cannot be loaded, which `doctor` reports."""
    if rules.support and rules.entailment:
        with suppress(SetupError):
            return entailment_model(rules.entailment)
    return None


def _wording(text: ParsedText, span: Span, skipped: set[int]) -> list[str]:
    return [
        text.at(at) for at in range(*span) if at not in skipped and (text.at(at)[0].isalnum() or text.at(at) in "%-")
    ]


def _opens_with_i(said: list[str], lang: str) -> bool:
    return bool(said) and first_person_word(" ".join(said), lang) == said[0]


def repeats_source(claim: Claim) -> bool:
    """Whether it is a whole sentence of a source, word for word, but for the owner in the place of an opening "I"."""
    owner = claim.owner_name | covered(claim.find("credit", "subject"))
    subject = set(range(next((at for at in range(len(claim.tokens)) if at not in owner), 0)))
    whole, predicate = (_wording(claim, (0, len(claim.tokens)), skipped) for skipped in (set(), subject))
    for source in claim.cited:
        for found in statements(source)[:-1]:
            theirs = _wording(source, found.span, set())
            if whole == theirs or (subject and predicate == theirs[1:] and _opens_with_i(theirs, source.lang)):
                return True
    return False


def _speaker(claim: Claim, source: SourceReading) -> str:
    """The owner's name as the sentence writes it, or else in the source's script."""
    if claim.owner_name:
        first = min(claim.owner_name)
        end = next(at for at in range(first, len(claim.tokens) + 1) if at not in claim.owner_name)
        part = claim.written((first, end))
        return next((name for name in claim.rules.owner_names if part in name), part)
    if names := claim.rules.owner_names:
        return next((name for name in names if source.lang in languages_writing(name)), names[0])
    # With no site to name the owner, whoever opens the sentence is taken for the source's "I".
    return claim.tokens[0].text if claim.tokens and first_person_word(source.original, source.lang) else ""


def _read(alignment: Alignment) -> set[Statement]:
    """The best two sentences of each source, and any other that alone has one of the sentence's words."""
    cited = alignment.claim.cited
    chosen = {found for source in cited for found in alignment.ranked(source)[:_SENTENCES_READ]}
    matched = {found: matches.max(axis=1) >= GOOD_MATCH for found, matches in alignment.matches.items()}
    while sum(estimated_tokens(found.text) for found in chosen) < _PREMISE_TOKENS:
        known = np.any([np.zeros(len(alignment.words)), *(matched[s] for s in chosen if s in matched)], axis=0)
        gains = {found: int((held & ~known).sum()) for found, held in matched.items() if not found.is_label}
        if not any(gains.values()):
            break
        chosen.add(max(gains, key=gains.__getitem__))
    return chosen | {statements(source)[0] for source in cited if source.heading and not source.source.about}


def _headed(claim: Claim, source: SourceReading) -> Source:
    """On a CV page the heading holds the employer and dates. It is read where the sentence draws on it."""
    whole = source.source
    only_there = set(words(whole.section)) - set(words(f"{whole.title} {whole.about} {whole.text}"))
    if whole.part != "body" or only_there.isdisjoint(word.folded for word in claim.content()):
        return whole
    return replace(whole, about=f"{whole.about or whole.title} | {whole.section}")


def premise_for(alignment: Alignment) -> str:
    claim, read = alignment.claim, _read(alignment)
    return " ".join(
        premise(_headed(claim, of), _speaker(claim, of), [(s.start, s.end) for s in statements(of) if s in read])
        for of in claim.cited
    )


def log_odds(chance: float) -> float:
    return min(max(math.log((chance + 1e-9) / (1 - chance + 1e-9)), _LOWEST_LOGIT), _HIGHEST_LOGIT)


@lru_cache(maxsize=1000)
def kept_judgement(model: EntailmentModel, given: str, sentence: str) -> tuple[Judgement, float | None]:
    """Also the doubt of its words, fitted for the default model alone. Visitors often get the same sentence."""
    judgement, states = model.read(given, sentence)
    return judgement, word_doubts.doubt(states) if model.name == ENTAILER and states is not None else None


def judge(alignment: Alignment, model: EntailmentModel) -> Judgement:
    return model.judge(premise_for(alignment), alignment.claim.text)


def judged(judgement: Judgement) -> Features:
    return {"entailment": log_odds(judgement.entailment), "contradiction": log_odds(judgement.contradiction)}


def relevance(alignment: Alignment, reranker: str) -> float:
    """The reranker's logit for the sentence against the statements that match it best."""
    best = sorted(alignment.matches, key=alignment.strength, reverse=True)[:_SENTENCES_RERANKED]
    passage = " ".join(found.text for found in alignment.matches if found in best)
    logit = runtime.cross_encoder(reranker).score(alignment.claim.text, [passage])[0]
    return min(max(logit, _LOWEST_LOGIT), _HIGHEST_LOGIT)


def features(alignment: Alignment) -> Features:
    """All that the odds of "unsupported" depend on, except a slow model's opinion."""
    scores, longest = alignment.word_scores(), max(len(source.content()) for source in alignment.claim.cited)
    return {
        "bias": 1,
        "shortfall": float(np.maximum(GOOD_MATCH - scores, 0).sum()) / math.sqrt(len(scores) or 1),
        "choice": math.log(max(_FEWEST_WORDS, longest)),  # among more words, a fair match is more often chance
        "item": additions.weakest_item(alignment)[0],
        "cause": additions.unsupported_cause(alignment),
        "translated": float(all(source.lang != alignment.claim.lang for source in alignment.claim.cited)),
    }


def with_length(alignment: Alignment, known: Features) -> Features:
    """A sentence that sums up a long source draws on more than the premise holds, so its signals weigh otherwise."""
    length, reranker = max(known["choice"] - math.log(_PASSAGE_WORDS), 0), alignment.claim.rules.reranker
    weighed_anew = {name: known[name] for name in ("entailment", "shortfall")}
    weighed_anew["relevance"] = relevance(alignment, reranker) if length and reranker else 0
    return {**known, "length": length, **{f"long_{name}": length * value for name, value in weighed_anew.items()}}


def with_word_doubt(known: Features, doubt: float) -> Features:
    return {**known, "words": doubt, "long_words": known["length"] * doubt}


def _unsupported_by_words(alignment: Alignment) -> bool:
    reranker = alignment.claim.rules.reranker
    row, known = WEIGHTS["support"]["no entailment" if reranker else "embedder alone"], features(alignment)
    # The reranker is asked only if its worst opinion would withhold the sentence.
    if all(alignment.literal) or weighed(row, {**known, "relevance": _LOWEST_LOGIT}) <= 0:
        return False
    return not reranker or weighed(row, {**known, "relevance": relevance(alignment, reranker)}) > 0


def _reason(alignment: Alignment) -> str:
    scores = alignment.word_scores()
    worst = [at for at in sorted(np.argsort(scores, kind="stable")[:_WORDS_NAMED]) if scores[at] < GOOD_MATCH]
    missing = ", ".join(f"“{alignment.claim.written(alignment.words[at].span)}”" for at in worst)
    return f"It does not follow from the cited source{missing and f': nothing there matches {missing}'}."


def objection(alignment: Alignment) -> str | None:
    if not (model := entailer(alignment.claim.rules)):
        return _reason(alignment) if _unsupported_by_words(alignment) else negation.objection(alignment)
    judgement, doubt = kept_judgement(model, premise_for(alignment), alignment.claim.text)
    rows, known = WEIGHTS["support"], with_length(alignment, {**features(alignment), **judged(judgement)})
    odds = weighed(rows["entailment"], known)
    if doubt is not None:
        odds = max(odds - _PLAINLY, weighed(rows["word by word"], with_word_doubt(known, doubt)))
    if odds > 0:
        return _reason(alignment)
    # Matching words must not excuse it: "I no longer teach nurses" has every word of "She teaches nurses".
    if doubt is None and judgement.contradiction > max(judgement.entailment, judgement.neutral):
        return "The cited source seems to say otherwise."
    return negation.objection(alignment) if judgement.entailment < _SURE else None
