"""Takes out of a text the field, the list item or the sentence that may not be said, and leaves the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, cast
from urllib.parse import unquote, urljoin

from anyascii import anyascii

from content.chunking import Piece, chunk_card
from content.redaction.unsayable import Unsayable
from records.fees import states_fee
from records.models import LISTS, Kind, Translation, TranslationQuerySet
from records.text.markdown_plain import plain, visible
from records.text.mentions import mentions, run_together
from records.text.table_rows import header_at, table_rows
from records.text.words import content_words

ELIDED = "[…]"  # stands for a title that was taken out; it has no word that a question could match
_NAMES = ("title", "subtitle", "organisation", "location")
_LIST_ITEMS = (Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST)  # records that are no more than their name
Span = tuple[int, int]
Changes = dict[str, dict[str, Any]]  # the new values of the fields of the "text" and of its "record"


@dataclass(frozen=True)
class Redacted:
    changes: Changes | None  # None: nothing of the text is left
    body: list[Piece]
    taken: dict[str, list[str]]  # the words that each listed name, or PRIVATE, took away


class _Cutter:
    def __init__(self, text: Translation, unsayable: Unsayable) -> None:
        self.text, self.unsayable = text, unsayable
        self.taken: dict[str, list[str]] = defaultdict(list)

    def causes(self, words: str) -> set[str]:
        # With its markup, for a link's address; without, for a name that is half in bold.
        searched = words and (self.unsayable.names or self.unsayable.details)
        return {cause for form in {words, plain(words)} for cause in self.unsayable.causes(form)} if searched else set()

    def take(self, words: str, causes: Iterable[str]) -> None:
        for cause in causes:
            self.taken[cause] += [words] if words not in self.taken[cause] else []

    def is_fee(self, words: str) -> bool:
        if self.text.record.overrides_refusal:  # only ever quoted whole, for its own question
            return False
        return any(states_fee(form, self.text.record.kind == Kind.SERVICE) for form in {words, plain(words)} if form)

    def field(self, words: str) -> str:
        self.take(words, causes := self.causes(words))
        return "" if causes or self.is_fee(words) else words

    def address(self, address: str) -> str:
        self.take(address, causes := self.unsayable.causes(f"/{address}") if address else [])
        return "" if causes else address

    def line(self, values: Sequence[str], separator: str) -> list[str]:
        """Values that a card writes on one line, where "My day rate" may stand beside a figure."""
        kept = list(map(self.field, values))
        return [""] * len(kept) if self.is_fee(separator.join(filter(None, kept))) else kept

    def runs(self, words: str, spans: Sequence[Span]) -> list[list[Span]]:
        """The sentences that may be said. Nothing that may not stands between those of one run."""
        gone = {span for span in spans if self.is_fee(words[slice(*span)])}
        breaks = set()
        if self.causes(words):
            held = {span for span in spans if self.causes(words[slice(*span)])}
            stretches = sorted(held)
            for first, second in pairwise(spans):
                if self.causes(words[first[1] : second[0]]):  # a link's definition, or a picture
                    breaks.add(second)
                elif held.isdisjoint((first, second)) and self.causes(words[first[0] : second[1]]):
                    gone |= {first, second}  # a full stop inside the name passed for a sentence's end
                    stretches.append((first[0], second[1]))
            for start, end in stretches:
                self.take(words[start:end], self.causes(words[start:end]))
            gone |= held
        runs: list[list[Span]] = [[]]
        for span in spans:
            runs += [[]] if span in gone or span in breaks else []
            runs[-1] += [] if span in gone else [span]
        return list(filter(None, runs))

    def prose(self, words: str) -> str:
        """What follows a cut starts a new line, so that its "they" is not read as going on from the sentence before."""
        shown = f"{ELIDED}\n{visible(words)}"  # a card's first line is never cut into sentences
        pieces = chunk_card(shown, self.text.lang) if words else []
        spans = [(piece.start + start, piece.start + end) for piece in pieces for start, end in piece.sentences][1:]
        runs = self.runs(shown, spans)
        return words if runs == [spans] or not spans else "\n".join(shown[run[0][0] : run[-1][1]] for run in runs)

    def pieces(self, piece: Piece) -> Iterator[Piece]:
        section, rows = self.field(piece.section), list(table_rows(piece.text, piece.header))
        for run in self.runs(piece.text, piece.sentences):
            first = run[0][0]
            header = self.field(header_at(first, rows) if first else piece.header)
            words, sentences = piece.text[first : run[-1][1]], tuple((a - first, b - first) for a, b in run)
            yield replace(
                piece, section=section, start=piece.start + first, text=words, sentences=sentences, header=header
            )

    def own_address(self, address: str, lost: Iterable[str]) -> str:
        """An address made from a name that was taken out may spell only a part of it, or spell it in Latin letters."""
        spelled = run_together(anyascii(unquote(address)))
        for field, cause in ((one, held) for one in lost for held in self.causes(one)):
            parts = content_words(cause, self.text.lang)
            inflected = (word for word in content_words(field, self.text.lang) if mentions(word, parts))
            if any(run_together(anyascii(word)) in spelled for word in (*parts, *inflected)):
                self.take(address, [cause])
                return ""
        return self.address(address)

    def text_fields(self) -> dict[str, Any]:
        text = self.text
        fields: dict[str, Any] = dict(
            zip(_NAMES, self.line([getattr(text, name) for name in _NAMES], " | "), strict=True)
        )
        return fields | {
            "score": self.field(text.score),
            "summary": self.prose(text.summary),
            "highlights": [kept for one in text.highlights if (kept := self.prose(one)) or not one],
            "tags": list(filter(None, self.line(text.tags, ", "))),
            "anchors": {heading: at for heading, at in text.anchors.items() if not self.causes(f"{heading} /{at}")},
        }

    def record_fields(self, lost: dict[str, str]) -> dict[str, Any]:
        record = self.text.record
        # A job's link leads to its employer, and a paper's to its title, whatever the address looks like.
        names_it = {cause for words in lost.values() for cause in self.causes(words)} if record.url else set()
        self.take(record.url, names_it)
        return {
            "url": "" if names_it else self.address(record.url),
            "email": self.address(record.email),
            "doi": self.address(record.doi),
            "authors": list(filter(None, map(self.field, record.authors))),
            "links": [link for link in record.links if self.field(f"{link.get('network', '')} {link.get('url', '')}")],
        }

    def place(self, lost: Iterable[str]) -> Changes:
        """Where a page's address would give the name away, a citation leads to its list, or to its site."""
        text, record = self.text, self.text.record
        slug, origin = self.own_address(record.slug, lost), self.own_address(text.origin, lost)
        if text.origin and not origin:
            origin = "" if self.unsayable.found_in(top := urljoin(text.origin, "/")) else top
        if record.slug and not slug and not origin:
            origin = f"/{text.lang}/{LISTS[record.kind]}/" if record.kind in LISTS else f"/{text.lang}/"
        moved = {"origin": origin, "anchors": {}} if origin != text.origin else {}
        return {"text": moved, "record": {"slug": slug or (record.slug and record.anchor)}}


def redact(text: Translation, body: Iterable[Piece], unsayable: Unsayable) -> Redacted:
    """`body` is the text's Markdown in pieces."""
    cutter, record = _Cutter(text, unsayable), text.record
    own = cutter.text_fields()
    lost = {name: getattr(text, name) for name in ("title", "organisation") if getattr(text, name) and not own[name]}
    place = cutter.place(lost.values())
    own, shared = own | place["text"], cutter.record_fields(lost) | place["record"]
    if not own["title"] and (text.title or (not own["organisation"] and (lost or shared["slug"] != record.slug))):
        own["title"] = ELIDED
    changes = {
        "text": {name: value for name, value in own.items() if value != getattr(text, name)},
        "record": {name: value for name, value in shared.items() if value != getattr(record, name)},
    }
    pieces = [kept for piece in body for kept in cutter.pieces(piece)]
    # "Yes." without the sentence that follows it may not be true, so an answer is said whole or not at all.
    half_answer = record.kind == Kind.ANSWER and any(changes.values())
    gone = half_answer or (record.kind in _LIST_ITEMS and "title" in lost and not own["tags"])
    return Redacted(None, [], dict(cutter.taken)) if gone else Redacted(changes, pieces, dict(cutter.taken))


def with_changes(text: Translation, changes: Changes) -> Translation:
    """A copy that is never saved. It has no body, since the assistant reads a body only in its chunks."""
    view, record = copy(text), copy(text.record)
    vars(record).update(changes["record"])
    vars(view).update(changes["text"], body="")
    view.record = record
    return view


def as_redacted(texts: TranslationQuerySet, most: int | None = None) -> list[Translation]:
    """The assistant's views of these texts, less those of which nothing is left."""
    rows = texts.filter(redaction__changes__isnull=False).select_related("record", "redaction")
    rows = rows.defer("body", "extra", "redaction__taken")[:most]
    return [with_changes(text, cast(Changes, text.redaction.changes)) for text in rows]
