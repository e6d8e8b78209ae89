"""A "Yes" claims what the question asked, and a "No" its opposite. A source's silence bears out neither."""

from collections.abc import Sequence

from assistant.gate.alignment import Alignment
from assistant.gate.checks import credit, names, quantities, stretches, support, time, values
from assistant.gate.parsing.claim import Claim, shown_text
from assistant.gate.verdicts import Rules
from assistant.sources import Source
from assistant.weights import WEIGHTS, Features, weighed

_LONGEST_QUESTION = 400  # characters; nobody can tell what a "Yes" to more than this affirms


def asked_of(question: str, numbers: Sequence[int], sources: Sequence[Source], rules: Rules) -> Alignment:
    """The question, as if it were a sentence that cites these sources."""
    return Alignment(Claim(shown_text(question) + "".join(f"[{number}]" for number in numbers), sources, rules))


def _overstated(asked: Alignment) -> bool:
    """Whether a rule finds that the source says otherwise than the question supposes."""
    if values.objection(asked.claim) or time.objection(asked.claim):
        return True
    return any(check.objection(asked) for check in (quantities, stretches, credit))


def features(asked: Alignment) -> Features:
    model = support.entailer(asked.claim.rules)
    best = (asked.ranked(source)[0] for source in asked.claim.cited)
    denials = [at for found in best for at, _ in found.source.find("claims", "negation") if at in range(*found.span)]
    return {
        **support.features(asked),
        **(support.judged(support.judge(asked, model)) if model else {}),
        "overstated": float(_overstated(asked)),
        "denied": float(bool(denials)),
    }


def row_name(affirms: bool, entailment: bool) -> str:
    return ("yes" if affirms else "no") + ("" if entailment else ", no entailment")


def ruled_out(affirms: bool, asked: Alignment) -> bool:
    return bool(names.objection(asked.claim)) or (affirms and _overstated(asked))


def borne_out(affirms: bool, question: str, cited: Claim) -> bool:
    if not cited.cited or len(question) > _LONGEST_QUESTION:
        return False
    asked = asked_of(question, cited.numbers, cited.sources, cited.rules)
    if ruled_out(affirms, asked):
        return False
    if not cited.rules.support:
        return True
    known = features(asked)
    return weighed(WEIGHTS["replies"][row_name(affirms, "entailment" in known)], known) <= 0
