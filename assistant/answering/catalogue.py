"""The records that the assistant may speak of. Every lookup starts here, so none can count or name a hidden one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from assistant.evidence.passages import Passage, card_passages, chunk_passage
from assistant.turn.site_state import SiteState
from content.models import Chunk, Reader
from content.redaction import Losses, as_redacted, losses
from records.languages import FALLBACK
from records.models import Kind, Record, Translation
from records.revision_cache import per_revision
from records.text.words import normalise


@dataclass(frozen=True, eq=False)
class Entry:
    """A record with the assistant's views of its public texts."""

    record: Record
    texts: tuple[Translation, ...]
    speaks: bool = True  # for the owner, as an About page does, where a blog post may be about anything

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
            self._cards[text.lang] = card_passages(text)
        return self._cards[text.lang]

    def body(self, lang: str, most: int) -> list[Passage]:
        text = self.text(lang)
        chunks = Chunk.objects.filter(translation=text, part="body").exclude(reader=Reader.PAGES)
        return [chunk_passage(text, chunk) for chunk in chunks.defer("vector").order_by("start")[:most]]

    def title(self, lang: str) -> str:
        return self.card(lang)[0].source.title


def newest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Undated records follow, in the owner's order."""
    return sorted(entries, key=lambda entry: entry.began, reverse=True)


@dataclass(frozen=True, eq=False)
class Catalogue:
    site: SiteState
    entries: tuple[Entry, ...]  # in the owner's order
    lost: Losses  # by the redaction, and by the records that are kept from the assistant

    @cached_property
    def by_id(self) -> dict[int | None, Entry]:
        return {entry.record.pk: entry for entry in self.entries}

    def with_ids(self, ids: Iterable[int]) -> list[Entry]:
        return [self.by_id[record] for record in ids if record in self.by_id]

    def of(self, kinds: Iterable[str], lang: str) -> list[Entry]:
        wanted = set(kinds)
        return newest_first(entry for entry in self.entries if entry.kind in wanted and entry.card(lang))

    @cached_property
    def partly_read(self) -> bool:
        """Whether visitors may know words that the assistant lacks. Then it cannot tell what is not mentioned.

        They may stand in a PDF, on a site that lives elsewhere, or in a page that an import held back in doubt.
        """
        elsewhere = ~Q(record__file="") | Q(body__iregex=r"\.pdf\M") | ~Q(origin="")
        held = Translation.objects.filter(draft=True, record__kind=Kind.PAGE, record__demo=False).exclude(imported={})
        return Translation.objects.for_assistant().filter(elsewhere).exists() or held.exists()

    def profile(self, lang: str) -> Entry | None:
        return next(iter(self.of([Kind.PROFILE], lang)), None)


def _speaks(record: Record, texts: Iterable[Translation], site: SiteState) -> bool:
    """The record's own mark decides, then the mark of one of its tags, then its kind."""
    tags = {normalise(tag) for text in texts for tag in text.tags}
    by_tag = [speaks for tag, speaks in site.speaking_tags.items() if tag in tags and record.is_document]
    marks = [record.speaks] if record.speaks is not None else by_tag
    return all(marks) if marks else record.kind not in (Kind.ARTICLE, Kind.NEWS)


@per_revision(revisions=1)
def catalogue(site: SiteState) -> Catalogue:
    # An answer's title is a visitor's question, so "Does she know Rust?" there is no mention of Rust.
    texts = Translation.objects.for_assistant().exclude(record__kind=Kind.ANSWER)
    by_record = defaultdict(list)
    for text in as_redacted(texts.order_by("record__position", "record_id", "pk")):
        by_record[text.record].append(text)
    entries = (Entry(record, tuple(own), _speaks(record, own, site)) for record, own in by_record.items())
    cut = losses(Translation.objects.for_assistant())
    kept_back = Translation.objects.public().filter(record__excluded=True).exclude(record__kind=Kind.ANSWER)
    kinds = frozenset(kept_back.values_list("record__kind", flat=True))
    return Catalogue(site, tuple(entries), Losses(cut.words | kinds, cut.records | kinds))


def kinds_of(kind: str) -> tuple[str, ...]:
    return (Kind.CASE_STUDY, Kind.PROJECT) if kind in (Kind.PROJECT, "client") else (kind,)
