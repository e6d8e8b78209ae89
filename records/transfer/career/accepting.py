"""Suggestions become entries, with the owner's corrections, as they stand beside the records that the site has."""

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
from records.transfer.images import Images
from records.transfer.read.files import Files
from records.transfer.read.parsed_site import ParsedSite
from records.transfer.report import Invalid, Report
from records.transfer.schema import PRIVATE, READERS
from records.transfer.store.counterparts import deletion_keys, match
from records.transfer.store.edit_tracking import SOURCE, edited, is_edited, is_suggested, value_of

LONGEST_SLUG = 100


@dataclass
class Offer:
    """A suggestion as the review shows it."""

    suggestion: Suggestion
    wanted: bool
    record: Record | None = None  # that it would update
    kept: dict[str, str] = field(default_factory=dict)  # what that record says, and will go on saying
    corrections: dict[str, Any] = field(default_factory=dict)


def parsed(name: str, written: str) -> Any:
    """A field's value from its text. Raises Invalid."""
    if name == "links":
        return read_links([{"network": network_at(line.strip()), "url": line} for line in written.splitlines()])
    if name in PRIVATE:
        return limited(PrivateDetails, name, written.strip())
    return limited(Translation if name in Translation.TEXT_FIELDS else Record, name, READERS[name](written))


def _written(name: str, value: Any) -> str:
    items = (
        [item.get("url", "") if isinstance(item, dict) else item for item in value]
        if isinstance(value, list)
        else [value]
    )
    return JOINERS.get(name, ", ").join(map(str, items))


def _entry(offer: Offer, position: int, source: str, reading: Reading) -> Entry:
    one = offer.suggestion
    text, private = Text(reading.documents[one.document]["file"], one.lang), {}
    for name, written in one.values.items():
        with suppress(Invalid):  # a guess that makes no valid value is left out
            into = private if name in PRIVATE else text.own if name in Translation.TEXT_FIELDS else text.shared
            into[name] = parsed(name, written)
    entry = Entry(one.kind, one.lang, text.shared | {"position": position}, {one.lang: text}, source=source)
    entry.corrections = offer.corrections
    entry.private = {one.lang: private} if private or offer.corrections.keys() & PRIVATE.keys() else {}
    if one.kind == Kind.PAGE:
        entry.slug = f"cv-{slugify(one.get('title'))[:LONGEST_SLUG]}".rstrip("-")
    return entry


def _entries(offers: list[Offer], source: str, reading: Reading) -> list[Entry]:
    entries = [_entry(offer, position, source, reading) for position, offer in enumerate(offers)]
    slugs: list[str] = []
    for entry in (entry for entry in entries if entry.slug):
        slugs.append(entry.slug)
        entry.slug += f"-{slugs.count(entry.slug)}" * (slugs.count(entry.slug) > 1)
    return entries


def _kept(record: Record, lang: str) -> dict[str, str]:
    """Edits stay, and so does all that the owner gave in some other way."""
    rows: list[Record | Translation] = [record, *(text for text in record.translations.all() if text.lang == lang)]
    kept = {}
    for row in rows:
        names = (
            Translation.TEXT_FIELDS
            if isinstance(row, Translation)
            else ("date", "start", "end", "url", "email", "links")
        )
        for name in names:
            if is_edited(row, name) if is_suggested(row, lang) else value_of(row, name):
                kept[name] = _written(name, value_of(row, name))
    return kept


def _stored() -> list[Record]:
    return list(Record.objects.filter(demo=False).order_by("position", "pk").prefetch_related("translations"))


def offers_of(review: CareerReview) -> list[Offer]:
    """What was dropped or deleted before is not wanted now, and nor is what the site says in other words."""
    reading = Reading.of(review.reading)
    offers = [Offer(one, one.wanted and one.key not in review.dropped) for one in reading.suggestions]
    entries, stored = _entries(offers, review.source, reading), _stored()
    matches, deleted = match(entries, stored), set(Deletion.objects.values_list("key", flat=True))
    others = [
        (record.kind, vars(record) | vars(text))
        for record in stored
        if record not in matches.values() and record.imported.get(SOURCE) != review.source
        for text in record.translations.all()
    ]
    for index, (offer, entry) in enumerate(zip(offers, entries, strict=True)):
        one = offer.suggestion
        if record := matches.get(index):
            offer.record, offer.kept = record, _kept(record, one.lang)
            offer.wanted |= one.kind == Kind.PAGE and SOURCE in record.imported and one.key not in review.dropped
        elif one.kind != Kind.PROFILE:
            repeats = any(kind == one.kind and resembles(kind, one.values, values) for kind, values in others)
            offer.wanted &= not (repeats or deleted & deletion_keys(entry))
    return offers


def leaving(review: CareerReview, offers: list[Offer]) -> list[Record]:
    """The records that an earlier reading gave, and that this one would remove."""
    kinds, staying = _kinds(offers), {offer.record for offer in offers}
    return [
        record
        for record in _stored()
        if record.imported.get(SOURCE) == review.source and record.kind in kinds and record not in staying
        if not (edited(record) or any(map(edited, record.translations.all())))
    ]


def _kinds(offers: list[Offer]) -> frozenset[str]:
    """If a document gives no entry of a kind, the reader may have failed, so those that the site has stay."""
    return frozenset(offer.suggestion.kind for offer in offers) - {Kind.PROFILE}


def accepted(review: CareerReview, offers: list[Offer], report: Report) -> ParsedSite:
    """Closes the review. The caller stores the result in the same transaction."""
    reading = Reading.of(review.reading)
    entries = [
        entry for entry, offer in zip(_entries(offers, review.source, reading), offers, strict=True) if offer.wanted
    ]
    wanted = {offer.suggestion.key for offer in offers if offer.wanted}
    dropped = {offer.suggestion.key for offer in offers if offer.suggestion.wanted or offer.record} | set(
        review.dropped
    )
    review.reading, review.dropped = None, sorted(dropped - wanted)
    review.save()
    lang = entries[0].original if entries else ""
    return ParsedSite(entries, [], lang, Images(Files("", {}), report), kinds=_kinds(offers), source=review.source)


def offer_for_review(source: str, reading: Reading, again: bool) -> CareerReview | None:
    """The review that waits, if any. A reading that was decided on is offered only `again`."""
    stored, review = reading.stored(), CareerReview.objects.filter(source=source).first()
    digest = fingerprint(stored)
    if review and review.digest == digest and not again:
        return review if review.reading else None
    if not (review or reading.suggestions):
        return None
    values = {"digest": digest, "reading": stored if reading.suggestions else None}
    review, _created = CareerReview.objects.update_or_create(source=source, defaults=values)
    return review if review.reading else None
