"""Every sentence with content cites a source that was given."""

from assistant.gate.checks.names import capitalised_names
from assistant.gate.parsing.claim import Claim
from records.text.numbers import Form
from records.text.tokens import covered, is_unspaced

LINKING_WORDS = 6
INTRODUCTION_WORDS = 12  # a line that ends in a colon


def _length(claim: Claim) -> float:
    """In words; three characters of a script without spaces count as two."""
    return sum(2 / 3 if is_unspaced(word) else 1 for word in claim.folded if word[0].isalnum())


def _only_links(claim: Claim) -> bool:
    """Whether the sentence leads to the next one and says nothing that could be false."""
    introduces = claim.at(len(claim.folded) - 1) == ":"
    if _length(claim) > (INTRODUCTION_WORDS if introduces else LINKING_WORDS):
        return False
    if claim.links or claim.dates or any(figure.form != Form.LOOSE for figure in claim.figures):
        return False
    if any(word.span[0] not in claim.owner_name for word in capitalised_names(claim)):
        return False
    linking = covered(claim.find("claims", "linking")) | claim.owner_name
    said = [word for word in claim.content() if word.span[0] not in linking]
    sources = claim.uncited()
    if introduces:
        return sum(not any(source.has(word) for source in sources) for word in said) <= 2
    if claim.speaks_of_owner(len(claim.tokens)):
        return not said
    return len(said) <= (2 if linking else 1)


def objection(claim: Claim) -> str | None:
    for number in claim.numbers:
        if not 1 <= number <= len(claim.sources):
            return f"It cites source {number}, which was not given."
    if not claim.links and not _length(claim):
        return "It holds no words."
    if not claim.numbers and not _only_links(claim):
        return "It states something and cites no source."
    return None
