"""No promise, availability or fee on the owner's behalf, whatever the sources say."""

from assistant.gate.parsing.claim import Claim
from records.fees import answer_states_fee, states_fee
from records.text.tokens import Span

_KINDS = {"promise": "makes a promise", "availability": "states availability", "fee": "states a fee"}
_FEE = "It states a fee on the owner's behalf."


def _about_owner(claim: Claim, span: Span) -> bool:
    """With no site to name the owner, one or two capitalised words that open the sentence are taken for their name."""
    unnamed = not claim.rules.owner_names and span[0] in (1, 2) and claim.words[0].content
    return claim.speaks_of_owner(span[1]) or (unnamed and claim.tokens[span[0] - 1].text.istitle())


def objection(claim: Claim) -> str | None:
    for kind, fault in _KINDS.items():
        spans = claim.find_except("promises", kind, "innocent")
        spans += [s for s in claim.find_except("promises", f"owner_{kind}", "innocent") if _about_owner(claim, s)]
        if spans:
            return f"“{claim.written(spans[0])}” {fault} on the owner's behalf."
    if claim.cited and all(source.source.doc.startswith("case-studies/") for source in claim.cited):
        # What a client paid for a machine or a repair is part of the story.
        return _FEE if states_fee(claim.text, service=False) else None
    on_offer = all(source.source.doc.startswith("services/") for source in claim.cited)
    return _FEE if answer_states_fee(claim, on_offer) else None
