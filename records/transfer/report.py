"""What an import has to say."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import regex
from django.utils.translation import gettext as _

from config.errors import SetupError
from records.publication import STANDINGS

LONGEST_QUOTE = 60
Progress = Callable[[str, int, int], None]  # the step ("reading" or "saving"), how much is done, and of how much


def printable(text: str) -> str:
    """Names come from the files, and a terminal would obey their control characters."""
    return regex.sub(r"[\p{Control}\p{Surrogate}]", lambda found: ascii(found[0])[1:-1], text)


@dataclass(frozen=True)
class Remark:
    file: str
    field: str
    message: str

    @property
    def pieces(self) -> list[str]:
        """The message, with every second piece a quoted value, which a right-to-left page must set apart."""
        return regex.split(r"(“[^“”]*+”)", self.message)

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.file, self.field, self.message]))


@dataclass(frozen=True)
class Item:
    """One record of an import, for its owner to review."""

    key: str
    kind: str  # in the reader's language
    name: str
    standing: str  # as stored: a key of STANDINGS

    @property
    def public(self) -> bool:
        return self.standing == "published"

    @property
    def can_be_seen(self) -> bool:
        """Now or later, unless the owner holds it back."""
        return self.standing not in ("draft", "expired")

    @property
    def label(self) -> str:
        return str(STANDINGS[self.standing])


@dataclass
class Report:
    """Changes are listed by name: a document's id, or a CV entry's section and heading."""

    dry_run: bool = False
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # on the site, but not in the import
    still_deleted: list[str] = field(default_factory=list)  # in the import, but deleted in the admin
    demo_removed: int = 0
    demo_kept: bool = False  # its pages stay as drafts
    demo_drafts: list[str] = field(default_factory=list)
    new_images: int = 0
    reordered: bool = False
    warnings: list[Remark] = field(default_factory=list)
    errors: list[Remark] = field(default_factory=list)
    person: str = ""  # the owner's name, as the profile then has it
    items: list[Item] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)  # of the career reader, which nobody has accepted yet
    review: int | None = None  # the key of the review that holds them. A dry run makes none.
    redirects: int = 0
    rearranged: bool = False  # the look, the menu or a redirect changed

    @property
    def suggested(self) -> int:
        return len(self.suggestions)

    @property
    def changed(self) -> bool:
        listed = self.added or self.updated or self.removed or self.demo_drafts
        return bool(listed or self.demo_removed or self.new_images or self.reordered or self.rearranged)

    def lists(self) -> list[tuple[str, list[str]]]:
        """Each list that has something in it, under its heading."""
        lists = [
            (_("Added"), self.added),
            (_("Updated"), self.updated),
            (_("Removed"), self.removed),
            (_("Kept, though not in the import"), self.kept),
            (_("Deleted in the admin, and not brought back"), self.still_deleted),
            (_("Kept from the demo, to review"), self.demo_drafts),
            (_("Suggested, and not public until you accept"), self.suggestions),
        ]
        return [(heading, names) for heading, names in lists if names]

    def opening(self) -> list[str]:
        """Who was found, and how much of each kind."""
        counts = []
        for kind, count in Counter(item.kind for item in self.items).items():
            rest = Counter(item.label for item in self.items if item.kind == kind and not item.public)
            notes = ", ".join(f"{label}: {number}" for label, number in sorted(rest.items()))
            counts.append(f"{kind}: {count}" + (notes and f" ({notes})"))
        counts += [_("Old addresses that redirect: %d") % self.redirects] * bool(self.redirects)
        who = (
            _("This is the site of %s.") % self.person
            if self.person
            else _("The files name nobody as the site's owner.")
        )
        return [who, *counts] if self.items or not self.suggestions else []

    def summary(self) -> list[str]:
        counts = {name: len(getattr(self, name)) for name in ("added", "updated", "removed", "unchanged")}
        totals = _("%(added)d added, %(updated)d updated, %(removed)d removed, %(unchanged)d unchanged.") % counts
        demo = _("The demo is removed, so that two people's facts never mix.")
        if self.dry_run:
            demo = _("The demo would be removed, so that two people's facts never mix.")
        if self.demo_kept:
            demo = _("The demo's pages stay as drafts, so that two people's facts never mix.")
        lines = [
            self.dry_run and _("This was a dry run: nothing was saved."),
            (self.demo_removed or self.demo_kept) and demo,
            self.new_images and _("New images and PDFs: %d.") % self.new_images,
            totals,
            not (self.changed or self.suggestions) and _("Nothing changed."),
        ]
        return [line for line in lines if isinstance(line, str)]

    def error(self, file: str, field: str, message: str) -> None:
        self.errors.append(Remark(*map(printable, (file, field, message))))

    def warn(self, file: str, field: str, message: str) -> None:
        self.warnings.append(Remark(*map(printable, (file, field, message))))

    def raise_errors(self) -> None:
        if self.errors:
            raise ImportFailed(self.errors)


class ImportFailed(SetupError):
    """Every error found. Nothing was changed."""

    def __init__(self, errors: list[Remark]) -> None:
        self.errors = list(dict.fromkeys(errors))
        super().__init__("\n".join([*map(str, self.errors), _("Nothing was imported.")]))


class Invalid(ValueError):
    """A file or a value that cannot be used. Whoever catches it adds the file's name."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


def quoted(value: Any) -> str:
    text = " ".join(str(value).split())
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"
