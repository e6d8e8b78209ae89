"""A possible reply with the signals that the chooser weighs, and the scene in which replies are proposed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import unquote, urlsplit

from assistant.answering.catalogue import Catalogue, Entry
from assistant.answering.concordance import Concordance, Line, concordance
from assistant.answering.replies import Reply
from assistant.conversation import State
from assistant.evidence.retrieval import Retrieval
from assistant.questions.query import DETAILS, SAME, SEARCH, Query, Subject
from assistant.turn.effort import Effort
from assistant.turn.inquiry import Inquiry
from records.presentation.addresses import old_address, same_page
from records.text.words import words

Signals = Mapping[str, float]
SOURCES = ("fixed", "records", "mentions", "prose", "need", "search", "absent")


@dataclass(frozen=True)
class Candidate:
    source: str  # one of SOURCES
    query: Query
    reply: Reply
    signals: Signals = field(default_factory=dict, hash=False)
    left_over: tuple[Subject, ...] = ()  # the query's subjects that the reply does not account for
    retrieval: Retrieval | None = None
    weak: bool = False  # its search found nothing that reaches the evidence threshold


def on_page(records: Catalogue, page: str) -> list[Entry]:
    """An unknown or unpublished page is no entry of the catalogue, and so is ignored."""
    try:
        address = urlsplit(page)
    except ValueError:
        return []
    path = unquote(address.path)

    def stands_there(entry: Entry) -> bool:
        if origins := [text.origin for text in entry.texts if text.origin]:
            return bool(address.netloc or path.strip("/")) and same_page(path) in map(old_address, origins)
        return unquote(entry.record.path("-")).strip("/").partition("/")[2] == path.strip("/").partition("/")[2]

    return [entry for entry in records.entries if page and entry.record.is_document and stands_there(entry)]


@dataclass(frozen=True)
class Scene:
    asked: Inquiry
    records: Catalogue
    state: State
    effort: Effort
    quoting: bool = True  # False: a chat model will read the passages, so no sentence of them is picked or judged

    @property
    def index(self) -> Concordance:
        return concordance(self.records)

    @cached_property
    def _page(self) -> list[Entry]:
        return on_page(self.records, self.asked.page)

    def in_view(self, query: Query) -> list[Entry]:
        """The records that a query which follows on is about."""
        if query.position is not None:
            listed = self.records.with_ids(self.state.listed)
            found = [listed[query.position]] if -len(listed) <= query.position < len(listed) else []
        else:
            last = self.records.with_ids(self.state.focus)
            found = (self._page or last if "here" in query.hints else last or self._page) if query.follows else []
        return [entry for entry in found if entry.card(query.lang)]

    def sentence_in_view(self, query: Query) -> Line | None:
        """On a page of prose, a follow-up is about the sentence that was quoted, and not about the whole page."""
        entries = self.in_view(query)[:1] if self.state.sentence is not None else []
        if not entries or entries[0].record.pk not in self.state.focus[:1] or ("here" in query.hints and self._page):
            return None
        return next(
            (line for line in self.index.of(entries[0]) if line.in_body and line.start == self.state.sentence), None
        )

    def completed(self, query: Query) -> Query | None:
        """With what it takes from the last query. None if it follows on from nothing."""
        last = self.state
        if query.operation == SAME:
            if last.operation in ("", SEARCH):
                return None
            earlier = tuple(Subject(tuple(words(text)), text, inherited=True) for text in last.subjects)
            narrows = bool(query.order or query.period)
            lists = query.excluded or (not query.wanted and (last.operation == "has" or not narrows))
            operation, subjects = "list" if lists else last.operation, query.subjects or earlier * narrows
            kind = query.kind or last.kind * (operation != "has")
            return replace(query, operation=operation, kind=kind, subjects=subjects, follows=False)
        if not query.follows or self.in_view(query):
            return query
        # With nothing in view, "how big was the team?" can still be asked of all records.
        return replace(query, follows=False) if query.position is None and query.operation in DETAILS else None
