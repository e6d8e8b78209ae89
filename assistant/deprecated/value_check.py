"""The check of values and the check of how they are used, as one call."""

from assistant.gate.alignment import Alignment
from assistant.gate.checks import quantities, values
from assistant.gate.parsing.claim import Claim


def objection(claim: Claim) -> str | None:
    return values.objection(claim) or quantities.objection(Alignment(claim))
