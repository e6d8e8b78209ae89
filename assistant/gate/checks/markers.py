"""Every sentence with content cites a source that was given."""

from assistant.gate.checks.names import capitalised_names
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.parsed_text import Word
from records.text.numbers import Form
from records.text.tokens import covered, is_unspaced

LINKING_WORDS = 6
INTRODUCTION_WORDS = 12  # a line that ends in a colon
_WORDS_PER_CHARACTER = 2 / 3  # in a script without spaces
_NEW_WORDS_IN_INTRODUCTION = 2  # that no source has
_WORDS_BESIDE_LINK = 2  # in a sentence with a linking phrase such as "in short"
_WORDS_ALONE = 1


def _length(claim: Claim) -> float:
    """In words."""
    return sum(_WORDS_PER_CHARACTER if is_unspaced(word) else 1 for word in claim.folded if word[0].isalnum())


def _said(claim: Claim) -> list[Word]:
    linking = covered(claim.find("claims", "linking")) | claim.owner_name
    return [word for word in claim.content() if word.span[0] not in linking]


def _introduces(claim: Claim) -> bool:
    return claim.at(len(claim.folded) - 1) == ":"


def _only_links(claim: Claim) -> bool:
    """Whether the sentence leads to the next one and says nothing that could be false."""
    introduces = _introduces(claim)
    if _length(claim) > (INTRODUCTION_WORDS if introduces else LINKING_WORDS):
        return False
    if claim.links or claim.dates or any(figure.form != Form.LOOSE for figure in claim.figures):
        return False
    if any(word.span[0] not in claim.owner_name for word in capitalised_names(claim)):
        return False
    said = _said(claim)
    if introduces:
        sources = claim.uncited()
        return sum(not any(source.has(word) for source in sources) for word in said) <= _NEW_WORDS_IN_INTRODUCTION
    if claim.speaks_of_owner(len(claim.tokens)):
        return not said
    return len(said) <= (_WORDS_BESIDE_LINK if claim.find("claims", "linking") else _WORDS_ALONE)


def uncited_claim(claim: Claim) -> str | None:
    """Too short to show that the model has left its instructions, but "It failed." still says something."""
    return "It may state something, and cites no source." if _said(claim) and not _introduces(claim) else None


def objection(claim: Claim) -> str | None:
    for number in claim.numbers:
        if not 1 <= number <= len(claim.sources):
            return f"It cites source {number}, which was not given."
    if not claim.links and not _length(claim):
        return "It holds no words."
    if not claim.numbers and not _only_links(claim):
        return "It states something and cites no source."
    return None
