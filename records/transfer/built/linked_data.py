"""What a page's JSON-LD says of the page and its owner, without the people who only review or comment."""

from collections.abc import Iterator
from typing import Any

import regex

from records.transfer.generated.project import listed, tables

Thing = dict[str, Any]
# These name a type, or the property that holds one.
OTHERS_WORDS = regex.compile(
    r"(?:review|recommendation|testimonial|endorse(?:ment|action)|rating|comment(?:action)?|question|answer|quotation)s?$",
    regex.I,
)
_SPEAKERS = ("author", "creator", "contributor", "publisher", "agent", "spokenByCharacter")
_OWN_ROLES = ("mainEntity", "author", "publisher")


def _types(thing: Thing) -> list[str]:
    """A type may be written as an address, or with a prefix."""
    return [regex.split("[/:#]", str(name))[-1] for name in listed(thing.get("@type"))]


def is_a(thing: Thing, *types: str) -> bool:
    return any(name in types for name in _types(thing))


def _is_others(thing: Thing) -> bool:
    return any(map(OTHERS_WORDS.search, _types(thing)))


def _handles(people: Any) -> set[str]:
    """The ids and names by which other parts of the data may mean the same people."""
    each = ([one.get("@id"), one.get("name")] if isinstance(one, dict) else [one] for one in listed(people))
    return {handle for handles in each for handle in handles if isinstance(handle, str) and handle}


def _everything(data: Any, within: bool = False) -> Iterator[tuple[Thing, bool]]:
    """Each thing at any depth, with whether it is a review or a comment, or a part of one."""
    for thing in tables(data):
        others = within or _is_others(thing)
        yield thing, others
        for key, value in thing.items():
            yield from _everything(value, others or bool(OTHERS_WORDS.search(key)))


def _reached(data: Any, roles: tuple[str, ...]) -> Iterator[Thing]:
    for thing in tables(data):
        yield thing
        for key in () if _is_others(thing) else ("@graph", *roles):
            yield from _reached(thing.get(key), roles)


def own_things(data: list[Any]) -> list[Thing]:
    """`data` is that of all the page's scripts, since one may refer to a person whom another describes."""
    everything = list(_everything(data))
    guests = {one for thing, others in everything if others for key in _SPEAKERS for one in _handles(thing.get(key))}
    guests |= {
        one
        for thing, _others in everything
        for reverse in tables(thing.get("@reverse"))
        if any(_is_others(work) for key in _SPEAKERS for work in tables(reverse.get(key)))
        for one in _handles(thing)
    }
    # A firm's founder is the owner only where no other person is named: the firm may be the owner's employer.
    for roles in (_OWN_ROLES, (*_OWN_ROLES, "founder")):
        things = list(_reached(data, roles))
        # The owner may answer a comment, and is then known by another role.
        hosts = {one for thing in things if not _is_others(thing) for key in roles for one in _handles(thing.get(key))}
        things = [thing for thing in things if _handles(thing) & hosts or not _handles(thing) & guests]
        if any(is_a(thing, "Person") for thing in things):
            break
    return things
