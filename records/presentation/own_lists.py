"""A tag that ends in a slash, such as `notes/`, moves a document from its section to a list at /<lang>/notes/."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from records.models import LISTS, QUESTIONS, RESERVED_SLUGS, Kind, TranslationQuerySet
from records.text.slugs import SLUG

LISTED_KINDS = [kind for kind in LISTS if kind != Kind.PUBLICATION]  # the papers stand together, by year
TAKEN_NAMES = {*LISTS.values(), *RESERVED_SLUGS, QUESTIONS, "cv", "contact"}


@dataclass(frozen=True)
class OwnList:
    kind: str  # of its first document, which says how all are drawn
    records: set[int] = field(default_factory=set)
    languages: set[str] = field(default_factory=set)


def names_a_list(tag: str) -> bool:
    return tag.endswith("/") and bool(SLUG.fullmatch(tag[:-1])) and tag[:-1] not in TAKEN_NAMES


def subjects(tags: Iterable[str]) -> list[str]:
    """The tags that a visitor sees as tags."""
    return [tag for tag in tags if not names_a_list(tag)]


def own_lists(texts: TranslationQuerySet) -> dict[str, OwnList]:
    """By path, which is the tag. The tag of one translation counts for the whole record."""
    found: dict[str, OwnList] = {}
    tagged = texts.filter(record__kind__in=LISTED_KINDS, tags__regex="/").values("record")
    rows = list(
        texts.filter(record__in=tagged).order_by("record_id").values_list("record", "record__kind", "lang", "tags")
    )
    for record, kind, _lang, tags in rows:
        for tag in filter(names_a_list, tags):
            found.setdefault(tag, OwnList(kind)).records.add(record)
    for one in found.values():
        one.languages.update(lang for record, _kind, lang, _tags in rows if record in one.records)
    return dict(sorted(found.items()))
