"""Which documents a reader finds, and in what order, so that a document's page needs only one query of its own."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, islice

from records.models import LISTS, Translation
from records.pages.layout import readable
from records.pages.previews import reachable_texts, shown_texts
from records.pages.shared_parts import shared_part

OTHERS = 2  # offered below a document


@dataclass(frozen=True)
class Document:
    text: Translation
    languages: set[str]  # that it is written in
    others: list[Translation]


@shared_part
def _listed(lang: str, kind: str) -> dict[str, tuple[int, list[str]]]:
    """Each text's key and tags by its slug, the newest first."""
    return {slug: (pk, tags) for slug, pk, tags in readable(lang, kind).values_list("record__slug", "pk", "tags")}


@shared_part
def _languages(kind: str) -> dict[int, set[str]]:
    written = defaultdict(set)
    for record, lang in shown_texts().filter(record__kind=kind).values_list("record", "lang"):
        written[record].add(lang)
    return dict(written)


def _others(lang: str, kind: str, slug: str, tags: set[str]) -> list[int]:
    """Those that share a tag come first."""
    others = [entry for name, entry in _listed(lang, kind).items() if name != slug]
    related = islice((pk for pk, theirs in others if not tags.isdisjoint(theirs)), OTHERS)
    return list(dict.fromkeys(chain(related, (pk for pk, _ in others[:OTHERS]))))[:OTHERS]


def find_document(lang: str, wanted: str, kind: str, slug: str) -> Document | None:
    """The text is that for a reader of `wanted`, and the others are for a reader of `lang`."""
    if not (entry := _listed(wanted, kind).get(slug)):
        unlisted = reachable_texts().filter(record__kind=kind, record__slug=slug).for_reader(wanted).first()
        return Document(unlisted, {unlisted.lang}, []) if unlisted else None
    pk, tags = entry
    others = _others(lang, kind, slug, set(tags)) if kind in LISTS else []
    texts = shown_texts().select_related("record").defer("extra").in_bulk([pk, *others])
    if not (text := texts.get(pk)):  # it was taken back just now
        return None
    written = _languages(kind).get(text.record_id, {text.lang})
    return Document(text, written, [texts[other] for other in others if other in texts])
