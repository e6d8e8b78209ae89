"""What a reader gets for each verdict of one answer. The chat and `manage.py gate` both follow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.gate.checks.unknown import UNKNOWN_TOKEN
from assistant.gate.verdicts import Blocked, Doubted, Passed, Support, Verdict
from assistant.sources import Source


@dataclass(frozen=True)
class Step:
    notice: bool = False  # the fixed "doesn't say" comes first
    sentence: Passed | None = None
    quotes: tuple[Support, ...] = ()
    ending: Literal["stopped", "unknown"] | None = None


class Showing:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._quoted: set[str] = set()
        self._caveat = False  # the model has said that the sources do not tell something
        self._cited = False
        self.opened_with_caveat = False  # it said so before anything else, so the question is not answered
        self.noted = False  # the reader has been told

    def words(self, support: Support) -> str:
        return self._sources[support.source].text[support.start : support.end]

    def _new_quotes(self, supports: Sequence[Support]) -> tuple[Support, ...]:
        new = {words: support for support in supports if (words := self.words(support)) not in self._quoted and words}
        self._quoted.update(new)
        return tuple(new.values())

    def _hear_caveat(self) -> None:
        self._caveat = True
        self.opened_with_caveat |= not self._cited

    def take(self, sentence: str, verdict: Verdict) -> Step:
        if isinstance(verdict, Passed):
            shown, quotes = verdict if verdict.text else None, tuple[Support, ...]()
        elif isinstance(verdict, Doubted):
            shown, quotes = verdict.kept, self._new_quotes(verdict.instead)
        elif isinstance(verdict, Blocked):
            return Step(ending="unknown" if self._caveat and not self._cited else "stopped")
        else:
            # After "The sources don't mention it.", a model often says what they do mention.
            self._hear_caveat()
            return Step(ending="unknown" if UNKNOWN_TOKEN in sentence.upper() else None)
        if verdict.caveat:
            self._hear_caveat()
        cited = bool(quotes or (shown and shown.supports))
        if self.owes_notice and not cited:
            return Step()
        notice, self.noted = self.owes_notice, self._caveat
        self._cited |= cited
        return Step(notice, shown, quotes)

    @property
    def owes_notice(self) -> bool:
        return self._caveat and not self.noted
