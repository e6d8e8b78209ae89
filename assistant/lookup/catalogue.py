"""The records that the assistant may speak of. Every lookup starts here, so none can count or name a hidden one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from assistant.evidence.overviews import card_passages
from assistant.evidence.passages import Passage, passages_of
from assistant.turn.site_state import SiteState
from config.postgres.built_once import built_once
from content.models import Chunk
from records.fees import states_fee
from records.languages import FALLBACK
from records.models import Kind, Record, Translation
from records.text.mentions import mentions


@dataclass(frozen=True, eq=False)
class Entry:
    """A record with its public texts."""

    record: Record
    texts: tuple[Translation, ...]
    never_say: tuple[str, ...]

    @property
    def kind(self) -> str:
        return self.record.kind

    @property
    def began(self) -> str:
        return self.record.start or self.record.date or self.record.end

    def preference(self, text: Translation, lang: str) -> int:
        order = (lang, self.record.original, FALLBACK, text.lang)
        return order.index(text.lang)

    def text(self, lang: str) -> Translation:
        return min(self.texts, key=lambda text: self.preference(text, lang))

    def having(self, field: str, lang: str) -> Translation | None:
        """The reader's text, or another where that one leaves the field out."""
        filled = [text for text in self.texts if getattr(text, field)]
        return min(filled, key=lambda text: self.preference(text, lang), default=None)

    @cached_property
    def _cards(self) -> dict[str, list[Passage]]:
        return {}

    def card(self, lang: str) -> list[Passage]:
        text = self.text(lang)
        if text.lang not in self._cards:
            self._cards[text.lang] = card_passages(text, self.never_say)
        return self._cards[text.lang]

    def body(self, lang: str, most: int) -> list[Passage]:
        text = self.text(lang)
        chunks = Chunk.objects.filter(translation=text, part="body").defer("vector").order_by("start")[:most]
        return [passage for chunk in chunks for passage in self.passages(text, chunk)]

    def passages(self, text: Translation, chunk: Chunk) -> list[Passage]:
        return passages_of(text, chunk.part, chunk.start, chunk.section, chunk.text, chunk.sentences, self.never_say)

    def sayable(self, words: str) -> bool:
        return not mentions(words, self.never_say) and not states_fee(words, self.kind == Kind.SERVICE)

    def title(self, lang: str) -> str:
        return self.card(lang)[0].source.title


def newest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Undated records follow, in the owner's order."""
    return sorted(entries, key=lambda entry: entry.began, reverse=True)


@dataclass(frozen=True, eq=False)
class Catalogue:
    site: SiteState
    entries: tuple[Entry, ...]  # in the owner's order

    @cached_property
    def by_id(self) -> dict[int | None, Entry]:
        return {entry.record.pk: entry for entry in self.entries}

    def with_ids(self, ids: Iterable[int]) -> list[Entry]:
        return [self.by_id[record] for record in ids if record in self.by_id]

    def of(self, kinds: Iterable[str], lang: str) -> list[Entry]:
        wanted = set(kinds)
        return newest_first(entry for entry in self.entries if entry.kind in wanted and entry.card(lang))

    def profile(self, lang: str) -> Entry | None:
        return next(iter(self.of([Kind.PROFILE], lang)), None)


@built_once
def catalogue(site: SiteState) -> Catalogue:
    # An answer's title is a visitor's question, so "Does she know Rust?" there is no mention of Rust.
    texts = Translation.objects.for_assistant().exclude(record__kind=Kind.ANSWER).select_related("record")
    by_record = defaultdict(list)
    for text in texts.defer("body", "extra").order_by("record__position", "record_id", "pk"):
        by_record[text.record].append(text)
    entries = (
        Entry(record, tuple(own), site.never_say)
        for record, own in by_record.items()
        if not any(mentions(f"{text.heading} | {record.slug}", site.never_say) for text in own)
    )
    return Catalogue(site, tuple(entries))
