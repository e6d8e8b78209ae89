"""The sentence gate: every sentence that a model writes passes here before a reader sees it. See docs/gate.md."""

from assistant.gate.checks.unknown import UNKNOWN_TOKEN
from assistant.gate.judging import LONGEST_SENTENCE, check, check_answer
from assistant.gate.stream import SentenceStream, sentences_of
from assistant.gate.verdicts import Blocked, Doubted, Passed, Rules, Support, Unknown, Verdict

__all__ = [
    "LONGEST_SENTENCE",
    "UNKNOWN_TOKEN",
    "Blocked",
    "Doubted",
    "Passed",
    "Rules",
    "SentenceStream",
    "Support",
    "Unknown",
    "Verdict",
    "check",
    "check_answer",
    "sentences_of",
]
