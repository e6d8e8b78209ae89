"""One content file of a generator's site, and what the generator would make of it."""

import datetime
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from records.transfer import field_parsers
from records.transfer.built.shown_words import Shown
from records.transfer.generated.project import at
from records.transfer.read.generators import Location
from records.transfer.report import Invalid


@dataclass(frozen=True)
class Fate:
    """Each reason is the name of a setting, a field or a file."""

    addresses: list[str] = field(default_factory=list)  # its own first, without the site's base path
    unpublished: str = ""  # why it is off the site
    doubt: str = ""  # what may keep it off the site, for all we know
    unlisted: str = ""  # why only its own address shows it
    due: datetime.datetime | None = None  # it is not published before
    expires: datetime.datetime | None = None
    headless: bool = False  # it only lacks a page of its own, and another page may show it
    guessed: str = ""  # what may give it another address than the first, which then gets no redirect

    @property
    def sure_addresses(self) -> list[str]:
        return self.addresses[bool(self.guessed) :]

    @property
    def is_listed(self) -> bool:
        return not (self.unpublished or self.doubt or self.unlisted)

    @property
    def may_be_shown(self) -> bool:
        """As a part of another page, which has no schedule of its own to keep."""
        waits = self.expires or (self.due and self.due > timezone.now())
        return (self.is_listed or self.headless) and not waits


@dataclass
class SourcePage:
    file: str
    front: dict[str, Any]
    body: str
    location: Location
    lang: str
    fate: Fate = field(default_factory=Fate)
    shown: Shown | None = None  # what its built page shows, if there is a build

    def get(self, *paths: str) -> Any:
        return next((value for path in paths if (value := at(self.front, path)) not in (None, "", [], {})), None)

    def moment(self, *paths: str, zone: datetime.tzinfo | None = None) -> datetime.datetime | None:
        """The first that is one. A faulty one is reported when the page is read."""
        for value in [*map(self.get, paths), self.location.date if "date" in paths else None]:
            with suppress(Invalid):
                if found := field_parsers.moment(value, zone):
                    return found
        return None

    def day(self, *paths: str) -> datetime.date | None:
        """As it is written, or else as the file's name gives it."""
        try:
            written = field_parsers.date(self.get(*paths) or self.location.date)
        except Invalid:
            return None
        return datetime.date.fromisoformat(f"{written}-01-01"[:10]) if written else None
