"""The model's ways of saying that the sources do not cover the question."""

import regex

from assistant.gate.parsing.claim import Claim
from records.languages import FALLBACK

UNKNOWN_TOKEN = "UNKNOWN"
_TOKEN = regex.compile(rf"(?<![A-Za-z]){UNKNOWN_TOKEN}(?![A-Za-z])|(?i:[\[<{{]{UNKNOWN_TOKEN}[\]>}}])")


def _says_sources_are_silent(claim: Claim) -> bool:
    """Worded so loosely that it counts only where nothing is cited."""
    silent = all(claim.find("claims", key) for key in ("sources", "telling", "negation"))
    return not claim.numbers and (silent or bool(claim.find("claims", "unmentioned")))


def admits_ignorance(claim: Claim) -> bool:
    if _TOKEN.search(claim.text) and not any(_TOKEN.search(source.text) for source in claim.cited):
        return True
    said = (
        claim.find("claims", "unknown") or claim.find("claims", "unknown", FALLBACK) or _says_sources_are_silent(claim)
    )
    # An article may itself be about an assistant that says "I don't know".
    return bool(said) and not any(source.find("claims", "unknown") for source in claim.cited)
