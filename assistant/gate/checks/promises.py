"""No promise, availability or fee on the owner's behalf, whatever the sources say."""

from assistant.gate.checks.values import currency_words
from assistant.gate.parsing.claim import Claim
from records.text.tokens import Span

_KINDS = {"promise": "makes a promise", "availability": "states availability", "fee": "states a fee"}


def _about_owner(claim: Claim, span: Span) -> bool:
    unnamed = not claim.rules.owner_names and span[0] in (1, 2) and claim.words[0].content
    return claim.speaks_of_owner(span[1]) or (unnamed and claim.tokens[span[0] - 1].text.istitle())


def _priced(claim: Claim) -> Span | None:
    """An amount of money that is asked for, not one that a project saved or handled."""
    money = [*currency_words(claim), *claim.find("promises", "money")]
    if not money or not claim.figures:
        return None
    on_offer = all(source.source.doc.startswith("services/") for source in claim.cited)
    asked = claim.find("promises", "price") or (money if on_offer else [])
    return asked[0] if asked and not claim.find("promises", "saving") else None


def objection(claim: Claim) -> str | None:
    for kind, fault in _KINDS.items():
        spans = claim.find_except("promises", kind, "innocent")
        spans += [s for s in claim.find_except("promises", f"owner_{kind}", "innocent") if _about_owner(claim, s)]
        if kind == "fee" and (priced := _priced(claim)):
            spans.append(priced)
        if spans:
            return f"“{claim.written(spans[0])}” {fault} on the owner's behalf."
    return None
