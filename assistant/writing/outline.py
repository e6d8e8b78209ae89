"""The part of a prompt that stays the same between turns: the whole site where that fits, or else its outline."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from assistant.answering.catalogue import Catalogue, Entry, newest_first
from assistant.evidence.passages import Passage, card_passages, chunk_passage
from assistant.llm.prompt import block
from content.models import Chunk
from content.search import assistant_scope
from records.models import Kind

# Set by hand:
MOST_CHARACTERS = 23_500  # of a prompt, however large the model's context: each is paid for and waited for
OUTLINE_SHARE = 0.55  # of the room for sources
LEAST_FOR_EVIDENCE = 3_500  # bytes, which an outline always leaves
_SHORTEST_BLOCK = 40  # characters; a site with too many passages for even these is never loaded whole


@dataclass
class Room:
    """What a prompt may still take: bytes of the model's context, and characters."""

    size: float
    characters: float

    def takes(self, passages: Iterable[Passage], instead: Iterable[Passage] = ()) -> bool:
        """Takes them if all fit, and gives back the room of those that they stand `instead` of."""
        new, old = ("".join(f"{block(999, one.source)}\n\n" for one in side) for side in (passages, instead))
        size = len(json.dumps(new, ensure_ascii=False).encode()) - len(json.dumps(old, ensure_ascii=False).encode())
        if fits := size <= self.size and len(new) - len(old) <= self.characters:
            self.size, self.characters = self.size - size, self.characters - len(new) + len(old)
        return fits

    def share(self, share: float) -> "Room":
        return Room(self.size * share, self.characters * share)


@dataclass(frozen=True)
class Outline:
    passages: tuple[Passage, ...] = ()
    whole: bool = False


def _in_full(entries: list[Entry], records: Catalogue, lang: str) -> dict[Entry, list[Passage]]:
    """In the languages that a search would read. A card that is only a title is left to its body's labels."""
    searched = set(assistant_scope(records.site.revision, lang).texts)
    texts = {text.pk: (entry, text) for entry in entries for text in entry.texts if text.pk in searched}
    bodies: dict[int, list[Passage]] = {pk: [] for pk in texts}
    for chunk in Chunk.objects.for_assistant().filter(translation__in=texts, part="body").defer("vector"):
        bodies[chunk.translation_id].append(chunk_passage(texts[chunk.translation_id][1], chunk))
    found: dict[Entry, list[Passage]] = {entry: [] for entry in entries}
    for pk, (entry, text) in texts.items():
        cards = [one for one in card_passages(text) if one.source.text != one.source.title or not bodies[pk]]
        found[entry] += [*cards, *sorted(bodies[pk], key=lambda passage: passage.source.offset)]
    return found


def _heading(card: Passage) -> Passage:
    first = card.sentences[:1]
    return replace(card, source=replace(card.source, text=card.source.text[: first[0][1]]), sentences=first)


def _by_turns(entries: list[Entry]) -> list[Entry]:
    """The newest of each kind, then the second newest, so that five hundred posts crowd out no job."""
    seen, places = Counter[str](), {}
    for entry in entries:
        seen[entry.kind] += 1
        places[entry] = seen[entry.kind]
    return sorted(entries, key=places.__getitem__)


def _outline(entries: list[Entry], records: Catalogue, lang: str, room: Room) -> dict[Entry, list[Passage]]:
    """Every record's heading, then whole cards, then the pages on which the owner speaks of themselves."""
    most = int(room.characters / _SHORTEST_BLOCK)
    headings = {entry: [_heading(one) for one in entry.card(lang)] for entry in _by_turns(entries)[:most]}
    if not room.takes(one for passages in headings.values() for one in passages):
        half = room.share(0.5)
        headings = {entry: one for entry, one in headings.items() if half.takes(one) and room.takes(one)}
    found = dict(headings)
    for entry in sorted(found, key=lambda entry: not entry.speaks):
        if room.takes(entry.card(lang), instead=found[entry]):
            found[entry] = entry.card(lang)
    pages = [entry for entry in found if entry.speaks and entry.kind == Kind.PAGE]
    for entry, passages in _in_full(pages, records, lang).items():
        if room.takes(passages, instead=found[entry]):
            found[entry] = passages
    return found


@lru_cache(maxsize=10)
def outline(records: Catalogue, lang: str, size: int, characters: int) -> Outline:
    """For so much room. It depends on no question, and so a server can keep its reading of it."""
    entries = sorted(
        newest_first(records.entries),
        key=lambda entry: (entry.kind != Kind.PROFILE, entry.record.is_document, entry.kind),
    )
    if assistant_scope(records.site.revision, lang).size * _SHORTEST_BLOCK <= characters:
        whole = [passage for passages in _in_full(entries, records, lang).values() for passage in passages]
        if Room(size, characters).takes(whole):
            return Outline(tuple(whole), whole=True)
    room = Room(min(size * OUTLINE_SHARE, size - LEAST_FOR_EVIDENCE), characters * OUTLINE_SHARE)
    found = _outline(entries, records, lang, room)
    return Outline(tuple(passage for entry in entries for passage in found.get(entry, ())))
