"""The order of the checks, and which of them end an answer."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.gate.alignment import Alignment
from assistant.gate.checks import (
    credit,
    first_person,
    markers,
    names,
    promises,
    quantities,
    stretches,
    support,
    time,
    values,
    yes_no,
)
from assistant.gate.checks.unknown import admits_ignorance
from assistant.gate.parsing.asides import Reply, contrasts, reply_in
from assistant.gate.parsing.claim import Claim, shown_text
from assistant.gate.stream import sentences_of
from assistant.gate.verdicts import Blocked, Doubted, Passed, Rules, Unknown, Verdict, shown_of
from assistant.sources import Source
from records.text.mentions import mentions
from records.text.sentences import STOPS

LONGEST_SENTENCE = 800  # characters
# These are sure, and show a model that has left its instructions.
_ENDING_CHECKS = (
    ("markers", markers.objection),
    ("voice", first_person.objection),
    ("voice", promises.objection),
    ("values", values.objection),
)


def ending(claim: Claim) -> Blocked | None:
    return next((Blocked(name, reason) for name, objection in _ENDING_CHECKS if (reason := objection(claim))), None)


def doubt_by_rule(alignment: Alignment) -> tuple[str, str] | None:
    claim = alignment.claim
    if reason := quantities.objection(alignment):
        return "values", reason
    if reason := names.objection(claim):
        return "names", reason
    if reason := time.objection(claim):
        return "time", reason
    if claim.rules.support and (reason := stretches.objection(alignment) or credit.objection(alignment)):
        return "support", reason
    return None


def _hollow(claim: Claim) -> bool:
    """Whether it holds only linking words, or only a source's title."""
    titles = {source.source.title for source in claim.cited}
    return claim.original.rstrip(STOPS) in titles or not (claim.content() or claim.figures or claim.links)


def _statement(claim: Claim) -> Verdict:
    if blocked := ending(claim):
        return blocked
    if not claim.cited:
        reason = markers.uncited_claim(claim)
        return Doubted("markers", reason) if reason else Passed(claim.original)
    alignment = Alignment(claim)
    doubt, verbatim = doubt_by_rule(alignment), support.repeats_source(claim)
    if not doubt and claim.rules.support and not verbatim:
        doubt = ("support", reason) if (reason := support.objection(alignment)) else None
    if doubt:
        return Doubted(*doubt, alignment.supports())
    return Passed(claim.original, alignment.supports(), hollow=_hollow(claim), verbatim=verbatim)


def _reply(whole: Claim, reply: Reply, question: str) -> Verdict:
    """The statement is judged first and alone, so that it is still shown when only its "Yes" is in doubt."""
    if reply.rest:
        verdict = _statement(Claim(reply.rest, whole.sources, whole.rules))
        if not isinstance(verdict, Passed):
            return verdict
    elif whole.numbers and (blocked := ending(whole)):
        return blocked
    else:
        verdict = Passed("", Alignment(whole).supports())
    if not question or (yes_no.borne_out(reply.affirms, question, whole) and not ending(whole)):
        return ending(whole) or replace(verdict, text=whole.original, hollow=False)
    reason = f"The cited source does not bear out “{shown_text(reply.text).rstrip(',،，')}” to this question."
    return Doubted("reply", reason, kept=verdict) if reply.rest else Doubted("reply", reason, verdict.supports)


def beside_caveat(sentence: str, lang: str, sources: Sequence[Source], rules: Rules) -> str | None:
    """The cited half of a sentence whose other half says that the sources do not tell."""
    for halves in contrasts(sentence, lang):
        for caveat, rest in (halves, halves[::-1]):
            kept = Claim(rest, sources, rules)
            if kept.numbers and admits_ignorance(Claim(caveat, sources, rules)) and not admits_ignorance(kept):
                return rest
    return None


def _judged(sentence: str, sources: Sequence[Source], rules: Rules, question: str) -> Verdict:
    if len(sentence) > LONGEST_SENTENCE:
        return Blocked("length", f"It is longer than {LONGEST_SENTENCE} characters.")
    claim = Claim(sentence, sources, rules)
    if rest := beside_caveat(sentence, claim.lang, sources, rules):
        verdict = _statement(Claim(rest, sources, rules))
        return replace(verdict, caveat=True) if isinstance(verdict, Passed | Doubted) else verdict
    if admits_ignorance(claim):
        return Unknown()
    reply = reply_in(sentence, claim.lang) or reply_in(sentence, rules.lang)
    return _reply(claim, reply, question) if reply else _statement(claim)


def check(sentence: str, sources: Sequence[Source], rules: Rules, question: str = "") -> Verdict:
    """The verdict on one sentence, given with its markers. Without the `question`, a "Yes" or "No" is not judged."""
    verdict = _judged(sentence, sources, rules, question)
    shown = shown_of(verdict)
    # The list comes last, and not for a name that the visitor typed: a right guess must fare as a wrong one does.
    if shown and any(mentions(shown.text, [phrase]) and not mentions(question, [phrase]) for phrase in rules.never_say):
        return Blocked("never-say", "It holds a phrase from the never-say list.")
    return verdict


def check_answer(answer: str, sources: Sequence[Source], rules: Rules, question: str = "") -> list[tuple[str, Verdict]]:
    """Each sentence of a complete answer with its verdict, up to the first that does not pass, be it only doubted."""
    verdicts: list[tuple[str, Verdict]] = []
    for sentence in sentences_of(answer, rules.lang):
        verdicts.append((sentence, check(sentence, sources, rules, question)))
        if not isinstance(verdicts[-1][1], Passed):
            break
    return verdicts
