"""A grander role, sole credit, praise or a frequency needs a word of its kind in the cited source, in any language."""

from assistant.gate.alignment import Alignment
from assistant.gate.checks.credit import deeds_of_unnamed
from assistant.gate.parsing.parsed_text import ParsedText
from records.languages import FALLBACK, language
from records.text.tokens import Span, covered

_ALSO = "_too"  # ends the key of what bears a kind out in a source, but is no claim of it


def _found(text: ParsedText, *keys: str) -> list[Span]:
    """Job titles are often left in English."""
    return [span for key in keys for lang in {text.lang, FALLBACK} for span in text.find("stretches", key, lang)]


def objection(alignment: Alignment) -> str | None:
    claim = alignment.claim
    denied = claim.find("claims", "negation")
    for kind in (key for key in language(FALLBACK).table("stretches") if not key.endswith(_ALSO)):
        spans = [span for span in _found(claim, kind) if not any(0 <= span[0] - end <= 2 for _, end in denied)]
        if not spans:
            continue
        anothers = list(deeds_of_unnamed(alignment))
        for source in claim.cited:
            taken = covered(deed.verb for deed in anothers if deed.source is source)
            if any(start not in taken for start, _ in _found(source, kind, kind + _ALSO)):
                break
        else:
            return f"“{claim.written(min(spans))}” says more than the cited source does."
    return None
