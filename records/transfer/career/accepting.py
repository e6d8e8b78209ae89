"""Suggestions become entries, with the owner's corrections, as they stand beside the records that the site has."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from records.career_reviews import CareerReview
from records.importable import fingerprint
from records.models import Deletion, Kind, PrivateDetails, Record, Translation
from records.text.slugs import slugify
from records.transfer.career.readings import Reading, resembles
from records.transfer.career.suggestions import JOINERS, Suggestion
from records.transfer.entries import Entry, Text, limited, read_links
from records.transfer.generated.person import network_at
from records.transfer.report import Invalid
from records.transfer.schema import DATES, PRIVATE, READERS
from records.transfer.store.changes import withstands
from records.transfer.store.counterparts import deletion_keys, match
from records.transfer.store.edit_tracking import SOURCE, Row, holds_own_work, value_of

LONGEST_SLUG = 100
_SHARED = (*DATES, "url", "email", "links")  # the fields of a record that a suggestion can have


@dataclass
class Offer:
    """A suggestion as the review shows it."""

    suggestion: Suggestion
    entry: Entry  # what would be stored. The owner's corrections go into it.
    wanted: bool
    record: Record | None = None  # that it would update
    kept: dict[str, str] = field(default_factory=dict)  # what that record says, and will go on saying

    @property
    def was_accepted(self) -> bool:
        """Whether an earlier reading of the same source gave its record, which then goes if it is unwanted."""
        return bool(self.record and _came_from(self.record, self.entry.source))


def _came_from(record: Record, source: str) -> bool:
    return record.kind != Kind.PROFILE and record.imported.get(SOURCE) == source


def parsed(name: str, written: str) -> Any:
    """A field's value from its text. Raises Invalid."""
    if name == "links":
        addresses = filter(None, map(str.strip, written.splitlines()))
        return read_links([{"network": network_at(address), "url": address} for address in addresses])
    if name in PRIVATE:
        return limited(PrivateDetails, name, written.strip())
    return limited(Translation if name in Translation.TEXT_FIELDS else Record, name, READERS[name](written))


def _written(name: str, value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    items = (item.get("url", "") if isinstance(item, dict) else item for item in value)
    return JOINERS.get(name, ", ").join(items)


def _entry(suggestion: Suggestion, position: int, source: str, file: str) -> Entry:
    lang = suggestion.lang
    text, private = Text(file, lang), dict[str, str]()
    for name, written in suggestion.values.items():
        fields = private if name in PRIVATE else text.own if name in Translation.TEXT_FIELDS else text.shared
        with suppress(Invalid):  # a guess that makes no valid value is left out
            fields[name] = parsed(name, written)
    entry = Entry(suggestion.kind, lang, text.shared | {"position": position}, {lang: text}, source=source)
    entry.private = {lang: private} if private else {}
    return entry


def _new_offers(review: CareerReview) -> list[Offer]:
    reading, offers, slugs = Reading.of(review.reading), [], Counter[str]()
    for position, suggestion in enumerate(reading.suggestions):
        entry = _entry(suggestion, position, review.source, reading.documents[suggestion.document]["file"])
        if entry.kind == Kind.PAGE:
            slug = f"cv-{slugify(suggestion.get('title'))[:LONGEST_SLUG]}".rstrip("-")
            slugs[slug] += 1
            entry.slug = slug if slugs[slug] == 1 else f"{slug}-{slugs[slug]}"
        offers.append(Offer(suggestion, entry, suggestion.wanted and suggestion.key not in review.dropped))
    return offers


def _kept(record: Record, entry: Entry) -> dict[str, str]:
    """Edits stay, and so does all that the owner gave in a surer way."""
    texts = [text for text in record.translations.all() if text.lang == entry.original]
    details = [row for row in record.private_details.all() if row.lang == entry.original]
    fields: list[tuple[Row, str]] = [
        *((record, name) for name in _SHARED),
        *((text, name) for text in texts for name in Translation.TEXT_FIELDS),
        *((row, name) for row in details for name in PRIVATE),
    ]
    return {name: _written(name, value_of(row, name)) for row, name in fields if withstands(row, name, entry)}


def _stored() -> list[Record]:
    records = Record.objects.filter(demo=False).order_by("position", "pk")
    return list(records.prefetch_related("translations", "private_details"))


def _repeats(suggestion: Suggestion, records: list[Record]) -> bool:
    texts = (text for record in records if record.kind == suggestion.kind for text in record.translations.all())
    return any(resembles(suggestion.kind, suggestion.values, vars(text.record) | vars(text)) for text in texts)


def offers_of(review: CareerReview) -> list[Offer]:
    """What was dropped or deleted before is not wanted now, and nor is what the site says in other words."""
    offers, stored = _new_offers(review), _stored()
    matches = match([offer.entry for offer in offers], stored)
    deleted, matched = set(Deletion.objects.values_list("key", flat=True)), set(matches.values())
    others = [record for record in stored if record not in matched and not _came_from(record, review.source)]
    for index, offer in enumerate(offers):
        if record := matches.get(index):
            offer.record, offer.kept = record, _kept(record, offer.entry)
            offer.wanted |= offer.was_accepted
        elif offer.entry.kind != Kind.PROFILE:
            offer.wanted &= not (deleted & deletion_keys(offer.entry) or _repeats(offer.suggestion, others))
    return offers


def outdated(review: CareerReview, offers: list[Offer]) -> list[Record]:
    """The records that an earlier reading gave and this one lacks, unless they were edited since.

    If a document gives no entry of a kind, the reader may have failed, so the records of that kind stay.
    """
    kinds, offered = {offer.entry.kind for offer in offers}, {offer.record for offer in offers}
    earlier = (record for record in _stored() if _came_from(record, review.source) and record.kind in kinds)
    return [record for record in earlier if record not in offered and not holds_own_work(record)]


def close(review: CareerReview, offers: list[Offer]) -> None:
    """The document is forgotten. What was turned down is remembered, so that a newer CV does not tick it again."""
    wanted = {offer.suggestion.key for offer in offers if offer.wanted}
    offered = {offer.suggestion.key for offer in offers if offer.suggestion.wanted}
    review.reading, review.dropped = None, sorted({*review.dropped, *offered} - wanted)
    review.save()


def offer_for_review(source: str, reading: Reading, again: bool) -> CareerReview | None:
    """The review that waits, if any. Suggestions that were decided on are offered only `again`."""
    review = CareerReview.objects.filter(source=source).first()
    if not (review or reading.suggestions):
        return None
    # The rest of a page may change each day, and that is nothing to review.
    digest = fingerprint([[one.kind, one.lang, one.values, bool(one.held)] for one in reading.suggestions])
    if again or not review or review.digest != digest:
        values = {"digest": digest, "reading": reading.stored() if reading.suggestions else None}
        review, _created = CareerReview.objects.update_or_create(source=source, defaults=values)
    return review if review.reading else None
