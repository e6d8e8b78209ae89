"""The sentence gate: every sentence that a model writes passes here before a reader sees it. See docs/gate.md."""

from collections.abc import Sequence

import regex

from assistant.gate.stream import SentenceStream
from assistant.gate.verdicts import Blocked, Passed, Rules, Support, Unknown, Verdict
from assistant.sources import Source
from records.languages.phrases import mentions
from records.languages.sentences import MARKER

__all__ = [
    *("UNKNOWN_TOKEN", "Blocked", "Passed", "Rules", "SentenceStream", "Support", "Unknown", "Verdict"),
    *("check", "check_answer"),
]
UNKNOWN_TOKEN = "UNKNOWN"


def check(sentence: str, sources: Sequence[Source], rules: Rules) -> Verdict:
    if UNKNOWN_TOKEN in sentence:
        return Unknown()
    cited = [int(n) - 1 for marker in regex.findall(MARKER, sentence) for n in regex.findall(r"\d+", marker)]
    if not cited or not all(0 <= n < len(sources) for n in cited):
        return Blocked("markers", "The sentence cites no source that was given.")
    if mentions(sentence, rules.never_say):
        return Blocked("never-say", "It holds a phrase from the never-say list.")
    text = regex.sub(rf"\s*{MARKER}", "", sentence)
    return Passed(text, tuple(Support(n, 0, len(sources[n].text)) for n in dict.fromkeys(cited)))


def check_answer(answer: str, sources: Sequence[Source], rules: Rules) -> list[tuple[str, Verdict]]:
    """Each sentence of a complete answer with its verdict, up to the first that does not pass."""
    stream = SentenceStream(rules.lang)
    verdicts: list[tuple[str, Verdict]] = []
    for sentence in [*stream.feed(answer), *stream.finish(complete=True)]:
        verdicts.append((sentence, check(sentence, sources, rules)))
        if not isinstance(verdicts[-1][1], Passed):
            break
    return verdicts
