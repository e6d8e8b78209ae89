"""One content file of a generator's site, and what the generator would make of it."""

import datetime
from dataclasses import dataclass, field
from typing import Any

from records.transfer import field_parsers
from records.transfer.generated.project import at
from records.transfer.read.generators import Location
from records.transfer.report import Invalid


@dataclass(frozen=True)
class Fate:
    addresses: list[str] = field(default_factory=list)  # its own first, without the site's base path
    unpublished: str = ""  # the setting or the rule that keeps it off the site
    due: datetime.datetime | None = None  # it is not published before


@dataclass
class SourcePage:
    file: str
    front: dict[str, Any]
    body: str
    location: Location
    lang: str
    fate: Fate = field(default_factory=Fate)

    def get(self, *paths: str) -> Any:
        return next((value for path in paths if (value := at(self.front, path)) not in (None, "", [], {})), None)

    def moment(self, *paths: str) -> datetime.datetime | None:
        """A faulty one is reported when the page is read."""
        try:
            return field_parsers.moment(self.get(*paths) or (self.location.date if "date" in paths else ""))
        except Invalid:
            return None

    def day(self, *paths: str) -> datetime.date | None:
        """As it is written, or else as the file's name gives it."""
        try:
            written = field_parsers.date(self.get(*paths) or self.location.date)
        except Invalid:
            return None
        return datetime.date.fromisoformat(f"{written}-01-01"[:10]) if written else None
