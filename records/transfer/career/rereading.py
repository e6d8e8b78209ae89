"""The chat model as a second reader, if the site has one. docs/chat-model.md describes it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from config.postgres.schema_and_locks import exclusively
from records.career_reviews import ModelReading
from records.transfer.career.cv_excerpts import Excerpt, excerpts, sendable, shows_a_career
from records.transfer.career.quotations import Claim, Finding, locate, suggestion_of
from records.transfer.career.reader import Career
from records.transfer.career.reconciling import reconciled
from records.transfer.report import Report

MOST_EXCERPTS = 8  # in one import, paid for now or earlier, so that the same import always reads the same ones


class NotAsked(Exception):
    """The cap left no room, or the server was not reached. Nothing was paid."""


@dataclass(frozen=True)
class ChatModel:
    ask: Callable[[list[str]], list[Claim] | None]  # about some lines. None is a reply that was of no use.
    is_unsayable: Callable[[str], bool]
    most_bytes: int  # of the lines in one call
    most_entries: int  # in one reply
    setup: str  # the settings that may be to blame for a useless reply


@dataclass
class Hook:
    """The model is the assistant's, so that app says how to ask it."""

    chat_model: Callable[[], ChatModel | None] = lambda: None


hook = Hook()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass
class _Rereader:
    model: ChatModel
    report: Report
    room: int = MOST_EXCERPTS
    has_failed: bool = False  # then this import makes no more calls

    def _findings(self, excerpt: Excerpt) -> list[Finding] | None:
        """After a useless reply, the excerpt is sent again only if the model's settings have changed."""
        read, wasted = _digest(excerpt.text), _digest(f"{self.model.setup}\0{excerpt.text}")
        with exclusively("model reading"):  # two imports of one document must not both pay
            if known := ModelReading.objects.filter(digest__in=[read, wasted]).order_by("findings").first():
                return known.findings
            if self.has_failed:
                return None
            try:
                claims = self.model.ask(excerpt.texts)
            except NotAsked:
                return None
            findings = None if claims is None else [locate(claim, excerpt) for claim in claims]
            ModelReading.objects.create(digest=wasted if findings is None else read, findings=findings)
        return findings

    def __call__(self, career: Career) -> Career:
        if not shows_a_career(career):
            return career
        lines, found = sendable(career, self.model.is_unsayable), []
        parts = list(islice(excerpts(lines, self.model.most_bytes, self.model.most_entries), self.room))
        self.room -= len(parts)
        for excerpt in parts:
            if (findings := self._findings(excerpt)) is None:
                self._fail(career)
                return career
            found += [one for finding in findings if (one := suggestion_of(finding, excerpt))]
        return reconciled(career, found, lines)

    def _fail(self, career: Career) -> None:
        if not self.has_failed:
            message = _("It was read without the chat model, which failed or has reached its cap.")
            self.report.warn(career.document.file, "", message)
        self.has_failed = True


def second_reader(report: Report) -> Callable[[Career], Career] | None:
    """For the documents of one import."""
    model = hook.chat_model()
    return _Rereader(model, report) if model else None
