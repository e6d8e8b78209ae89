"""The sentence gate: every sentence that a model writes passes here before a reader sees it. See docs/gate.md."""

from collections.abc import Sequence

from assistant.gate.checks import first_person, markers, names, negation, promises, support, time, values
from assistant.gate.checks.unknown import UNKNOWN_TOKEN, admits_ignorance
from assistant.gate.parsing.claim import Claim
from assistant.gate.stream import SentenceStream
from assistant.gate.verdicts import Blocked, Passed, Rules, Support, Unknown, Verdict
from assistant.sources import Source
from records.text.mentions import mentions

__all__ = [
    "UNKNOWN_TOKEN",
    "Blocked",
    "Passed",
    "Rules",
    "SentenceStream",
    "Support",
    "Unknown",
    "Verdict",
    "check",
    "check_answer",
]
LONGEST_SENTENCE = 800  # characters
_RULE_CHECKS = (
    ("markers", markers.objection),
    ("voice", first_person.objection),
    ("voice", promises.objection),
    ("values", values.objection),
    ("names", names.objection),
    ("time", time.objection),
)


def check(sentence: str, sources: Sequence[Source], rules: Rules) -> Verdict:
    """The verdict on one sentence, given with its markers. The first check that objects gives the reason."""
    if len(sentence) > LONGEST_SENTENCE:
        return Blocked("length", f"It is longer than {LONGEST_SENTENCE} characters.")
    claim = Claim(sentence, sources, rules)
    if admits_ignorance(claim):
        return Unknown()
    if mentions(claim.original, rules.never_say):
        return Blocked("never-say", "It holds a phrase from the never-say list.")
    for name, objection in _RULE_CHECKS:
        if reason := objection(claim):
            return Blocked(name, reason)
    alignment = support.Alignment(claim)
    if rules.support and claim.cited and (reason := support.objection(alignment) or negation.objection(alignment)):
        return Blocked("support", reason)
    return Passed(claim.original, alignment.supports())


def check_answer(answer: str, sources: Sequence[Source], rules: Rules) -> list[tuple[str, Verdict]]:
    """Each sentence of a complete answer with its verdict, up to the first that does not pass."""
    stream = SentenceStream(rules.lang)
    verdicts: list[tuple[str, Verdict]] = []
    for sentence in [*stream.feed(answer), *stream.finish(complete=True)]:
        verdicts.append((sentence, check(sentence, sources, rules)))
        if not isinstance(verdicts[-1][1], Passed):
            break
    return verdicts
