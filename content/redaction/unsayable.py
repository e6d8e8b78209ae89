"""What the assistant may never say: the names that the owner listed, and the private details."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import unquote

import regex
from django.db import transaction

from config.postgres.schema_and_locks import exclusively
from content.models import Spelling
from content.redaction.other_spellings import other_spellings
from records.models import PrivateDetails
from records.text.mentions import mentions, run_together
from records.text.private_values import PrivateValues, private_values

PRIVATE = ""  # stands for the private details, where the others are listed names
SHORTEST_IN_ADDRESS = 6  # letters; a shorter name is too often part of another word, as Scala is of "scalability"
_ADDRESS = regex.compile(r"[/@]|\w\.\w")  # in a word that is a path, a link, a handle or a host
Details = tuple[tuple[str, str, str, str], ...]


@dataclass
class NeverSay:
    """The list is among the assistant's controls, so that app says how to read it."""

    listed: Callable[[], Sequence[str]] = tuple


never_say = NeverSay()


@lru_cache(maxsize=4)
def _values(details: Details) -> PrivateValues:
    return private_values(*zip(*details, strict=True))


@dataclass(frozen=True)
class Unsayable:
    names: tuple[tuple[str, ...], ...] = ()  # each listed name, then the spellings that the site's translations give it
    details: Details = ()  # phone, address, postal code and birth date, as typed

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.names, self.details)).encode()).hexdigest()

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        return tuple(spelling for spellings in self.names for spelling in spellings)

    def causes(self, text: str) -> list[str]:
        """The listed names that the text holds, and PRIVATE for a private detail."""
        text, found = unquote(text), []
        if self.names:
            # An address runs its words together, as in acmepayments.com.
            addresses = " ".join(run_together(word) for word in text.split() if _ADDRESS.search(word))
            found = [
                spellings[0]
                for spellings in self.names
                if mentions(text, spellings)
                or any(len(key := run_together(one)) >= SHORTEST_IN_ADDRESS and key in addresses for one in spellings)
            ]
        return [*found, PRIVATE] if _values(self.details).found_in(text) else found

    def found_in(self, text: str) -> bool:
        return bool(self.causes(text))


def current_unsayable(respell: bool = False) -> Unsayable:
    """Finding the other spellings reads every text, so without `respell` those that were last found serve."""
    listed = never_say.listed()
    pairs = list(Spelling.objects.order_by("pk").values_list("name", "spelling")) if listed or respell else []
    if respell:
        found = [(name, spelling) for name, spellings in other_spellings(listed).items() for spelling in spellings]
        if found != pairs:
            with transaction.atomic(), exclusively("spellings"):
                Spelling.objects.all().delete()
                Spelling.objects.bulk_create(Spelling(name=name, spelling=spelling) for name, spelling in found)
        pairs = found
    details = PrivateDetails.objects.values_list("phone", "address", "postal_code", "birth_date")
    names = ((name, *(spelling for of, spelling in pairs if of == name)) for name in listed)
    return Unsayable(tuple(names), tuple(sorted({row for row in details if any(row)})))
