"""Who did it, and whether it is done. The entailment model reads past both, so they have rules.

The owner is not given another's work, the whole of what they helped with, or a result that is only planned.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.gate.alignment import CLEARLY_BETTER, FAIR_MATCH, Alignment, Statement
from assistant.gate.checks.first_person import first_person_word
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.clauses import clause_at, clauses, within
from assistant.gate.parsing.parsed_text import SourceReading
from records.languages import language
from records.text.owner_name import owner_name
from records.text.tokens import Span, covered

_DOER_WORDS = 3  # content words of "the estate's mechanics", with room for an adjective
_WORDS_RESTED_ON = 2  # one shared word is chance


@dataclass(frozen=True)
class Deed:
    """What a source says that someone other than the owner did."""

    source: SourceReading
    doer: Span
    verb: Span


def _doers(source: SourceReading, clause: Span, claim: Claim) -> list[Span]:
    """Groups such as "the field crew", and names of two words that are not the owner's."""
    own = covered(owner_name(claim.rules.owner_names).find(source))
    titled = {at for at in range(*clause) if source.tokens[at].text.istitle() and at not in own}
    if language(source.lang).table("proper_names").get("capitalised_nouns"):
        titled -= {word.span[0] for word in source.words if not word.content}
    names = [(at, at + 2) for at in sorted(titled) if at + 1 in titled and at - 1 not in titled]
    return sorted([*within(source.find("credit", "others"), clause), *names])


def _deed(source: SourceReading, clause: Span, doer: Span) -> Deed | None:
    before, after = source.content((clause[0], doer[0])), source.content((doer[1], clause[1]))
    verb_last = language(source.lang).table("credit").get("verb_last")
    speaks = first_person_word(source.written(clause), source.lang)
    for start, end in within(source.find("credit", "agent"), (doer[0] - _DOER_WORDS, doer[0])):
        passive = source.content((clause[0], start))[-1:] if not verb_last else []
        verbs = passive or after[-2:]
        if verbs and len(source.content((end, doer[0]))) <= 1:
            return Deed(source, doer, (verbs[0].span[0], verbs[-1].span[1]))
    # A CV's "Hired six engineers" opens with its verb; a subject opens with itself or with an article.
    article = before and any(not word.content for word in source.words if clause[0] <= word.span[0] < before[0].span[0])
    opening = (clause[0], max(doer[0], clause[0] + 1))
    if not after or (before and not (article and len(before) < _DOER_WORDS)):
        return None
    if speaks and (verb_last or (before and first_person_word(source.written(opening), source.lang))):
        return None
    verbs = after[-2:] if verb_last else after[:1]
    return Deed(source, doer, (verbs[0].span[0], verbs[-1].span[1]))


def _prose(alignment: Alignment) -> Iterator[Statement]:
    return (found for found in alignment.matches if not found.is_label and "|" not in found.text)


def deeds_of_unnamed(alignment: Alignment) -> Iterator[Deed]:
    """The deeds of people whom the sentence leaves out."""
    for statement in _prose(alignment):
        source = statement.source
        for clause in clauses(source, statement.span):
            for doer in _doers(source, clause, alignment.claim):
                deed = _deed(source, clause, doer)
                if deed and alignment.scores_in(source, range(*doer)).max() < FAIR_MATCH:
                    yield deed


def _owner_does(claim: Claim, verb: int) -> bool:
    """Whether the owner is the one who does what the word at `verb` says."""
    start, end = clause_at(claim, verb, at_and=False)
    possessive = {at for at in claim.owner_name if "'" in (claim.at(at + 1), claim.at(at + 2))}
    owner = (claim.owner_name - possessive) | covered(claim.find("credit", "subject"))
    if any(last in owner for _, last in within(claim.find("credit", "agent"), (start, end))):
        return True
    if within(claim.find("credit", "passive"), (verb - 2, verb + 2)):
        return False
    ahead = claim.content((clause_at(claim, verb)[0], verb))
    verb_last = language(claim.lang).table("credit").get("verb_last")
    near = verb_last or sum(word.span[0] not in owner for word in ahead) <= 1
    return bool(near and not owner.isdisjoint(range(start, verb + 2)))


def _resting_on(alignment: Alignment, source: SourceReading, span: Span) -> list[int]:
    """The tokens of the sentence that only this stretch of a source supports."""
    here, elsewhere = alignment.scores_in(source, range(*span)), alignment.scores_outside(source, span)
    rests = (here >= FAIR_MATCH) & (here > elsewhere + CLEARLY_BETTER)
    return [word.span[0] for word, only_here in zip(alignment.words, rests, strict=True) if only_here]


def _anothers_work(alignment: Alignment) -> Iterator[str]:
    for deed in deeds_of_unnamed(alignment):
        if any(_owner_does(alignment.claim, at) for at in _resting_on(alignment, deed.source, deed.verb)):
            yield f"The cited source gives “{deed.source.written(deed.verb)}” to “{deed.source.written(deed.doer)}”."


def _dropped(alignment: Alignment, table: str, cue: str, echo: str) -> Iterator[str]:
    """The sentence rests on a clause, but leaves out the word that limits it."""
    claim = alignment.claim
    if claim.find(table, cue) or claim.find(table, echo) or claim.find("claims", "negation"):
        return
    for statement in _prose(alignment):
        source = statement.source
        for span in within(source.find(table, cue), statement.span):
            start, end = clause_at(source, span[0], statement.span)
            governs_all = (
                language(source.lang).table("credit").get("verb_last") or len(source.content((span[1], end))) < 2
            )
            limited = (start if governs_all else span[1], end)
            if len(_resting_on(alignment, source, limited)) >= _WORDS_RESTED_ON:
                yield f"It leaves out the source's “{source.written(span)}”."


def objection(alignment: Alignment) -> str | None:
    finders = (
        _anothers_work(alignment),
        _dropped(alignment, "credit", "helped", "shared"),
        _dropped(alignment, "claims", "planned", "tentative"),
    )
    return next((reason for finder in finders for reason in finder), None)
