"""Entries become rows. The caller holds the transaction."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records import following, history
from records.models import FormerSlug, Kind, PrivateDetails, Record, Translation
from records.revision import unannounced
from records.transfer.entries import Entry, Text
from records.transfer.read.parsed_site import ParsedSite, Progress
from records.transfer.report import Item, Report, printable, quoted
from records.transfer.store.arrangement import save_presentation
from records.transfer.store.counterparts import earlier_names, match
from records.transfer.store.edit_tracking import (
    CONTENT,
    GATHERED,
    RETIRED,
    Row,
    blank,
    differences,
    edited,
    from_files,
    hashes,
    is_edited,
    label,
    value_of,
    write,
)

MANY_PAGES = 50  # fewer are saved too soon for an editor to notice
PUBLISHED = {"draft": False, "publish_at": None}
OUTDATED = "0" * 64  # matches no original's digest, so the translation shows as outdated


@dataclass(frozen=True)
class Change:
    row: Row
    values: dict[str, Any]  # to write
    imported: dict[str, str]  # the hashes of all that the files give


def _change(row: Row, given: dict[str, Any], gathered: bool = False) -> Change:
    """Between a resume and what a site's settings say of its owner, neither blanks the other, and the resume wins."""
    values, imported = differences(row, given), hashes(row, given) | ({GATHERED: ""} if gathered else {})
    if row.pk and gathered and GATHERED not in row.imported and RETIRED not in row.imported:
        gaps = {name: value for name, value in values.items() if name in CONTENT[type(row)] and not value_of(row, name)}
        return Change(row, gaps, row.imported)
    if not gathered and GATHERED in row.imported:
        values = {
            name: value for name, value in values.items() if name not in CONTENT[type(row)] or value != blank(row, name)
        }
    return Change(row, values, imported)


def key_of(entry: Entry) -> str:
    """What the owner's review calls it, in the dry run and in the import alike."""
    return f"{entry.kind}/{entry.slug or entry.shared.get('position', 0)}{'' if entry.slug else '#'}"


def _holds_own_work(record: Record) -> bool:
    return bool(edited(record)) or any(map(edited, record.translations.all()))


def _digest(text: Text) -> str:
    return Translation(**text.own).digest()


class Store:
    def __init__(
        self, site: ParsedSite, report: Report, *, demo: bool, prune: bool, user: Any, withheld: Collection[str] = ()
    ) -> None:
        self.withheld = set(withheld)
        self.site, self.report, self.demo, self.prune, self.user = site, report, demo, prune, user
        self.cv_languages = {resume.lang for resume in site.resumes}
        self.entries, self.added = site.entries, list[Record]()  # those still to be saved, and the pages added early

    def _record_change(self, record: Record, entry: Entry) -> Change:
        change = _change(record, entry.shared | {"original": entry.original}, entry.gathered)
        if entry.kind != record.kind:
            change.values["kind"] = entry.kind
        if not record.pk:
            change.values["demo"] = self.demo
        if not record.pk or (entry.slug and not record.slug) or record.slug in set(entry.former_slugs) - {entry.slug}:
            change.values["slug"] = entry.slug
        return change

    def _text_changes(self, record: Record, entry: Entry, original: str) -> dict[str, Change]:
        """By the files' languages. `original` is the record's original language after the import."""
        stored = {text.lang: text for text in record.translations.all()} if record.pk else {}
        if original in stored and original not in entry.texts and from_files(stored[original]):
            stored.setdefault(entry.original, stored[original])  # its language was corrected in the admin
        changes = {}
        for lang, text in entry.texts.items():
            row = stored.get(lang) or Translation(record=record, lang=lang)
            changes[lang] = change = _change(row, text.own, entry.gathered)
            # JSON Resume has no draft flag, so the stored one is kept, unless the profile now has another name.
            if record.kind == Kind.PROFILE and "title" in change.values and (row.draft or row.publish_at):
                change.values.update({name: text.own.get(name, off) for name, off in PUBLISHED.items()})
            # As if it were set in the admin, so that the next import leaves it a draft.
            if key_of(entry) in self.withheld and change.values.get("draft", row.draft) is False:
                change.values.update({"draft": True})
        return changes

    def _compare_with_original(self, entry: Entry, changes: dict[str, Change]) -> None:
        """A translation in the files matches the files' original, which an edit in the admin may have left behind."""
        digest = ""
        if (source := entry.texts.get(entry.original)) and (first := changes[entry.original]):
            after = {name: first.values.get(name, getattr(first.row, name)) for name in Translation.TEXT_FIELDS}
            ahead = set(edited(first.row)) & after.keys() - first.values.keys()
            digest = _digest(source) if ahead else Translation(**after).digest()
        for lang, change in changes.items():
            row, outdated = change.row, entry.texts[lang].outdated
            if lang == entry.original or not isinstance(row, Translation):
                continue
            reworded = not row.pk or bool(change.values.keys() & Translation.TEXT_FIELDS)
            if outdated:
                change.imported["outdated"] = ""
                newly = "outdated" not in row.imported and row.original_digest == digest
                change.values.update({"original_digest": OUTDATED} if reworded or newly else {})
            elif reworded:
                change.values["original_digest"] = digest

    def _private_changes(self, record: Record, entry: Entry) -> list[Change]:
        stored = {row.lang: row for row in record.private_details.all()} if record.pk else {}
        rows = {lang: stored.get(lang) or PrivateDetails(record=record, lang=lang) for lang in entry.private}
        return [_change(rows[lang], given, entry.gathered) for lang, given in entry.private.items()]

    def _leftovers(self, record: Record, entry: Entry, matched: list[Row]) -> list[Row]:
        """The rows to delete. Other languages that the import lacks are kept, and listed."""
        covered = set() if record.is_document or entry.gathered else self.cv_languages
        digests = set(map(_digest, entry.texts.values()))
        gone: list[Row] = []
        for text in (text for text in record.translations.all() if text not in matched):
            relabelled = text.lang == record.original != entry.original and text.digest() in digests
            if (
                self.prune
                or relabelled
                or self._is_retracted(text)
                or (text.lang in covered and from_files(text) and not edited(text))
            ):
                gone.append(text)
                self.report.removed.append(f"{label(record)} ({text.lang})")
            else:
                self.report.kept.append(f"{label(record)} ({text.lang})")
        details = [row for row in record.private_details.all() if row.lang in covered - entry.private.keys()]
        return [*gone, *(row for row in details if not edited(row))]

    def _warn_of_overwriting(self, record: Record, entry: Entry, changes: list[Change]) -> None:
        first = next(iter(entry.texts.values()))
        for row, changed in ((change.row, change.values) for change in changes):
            text = entry.texts.get(getattr(row, "lang", ""), first)
            if row.pk and (lost := [name for name in changed if is_edited(row, name)]):
                message = _("It replaces an edit made in the admin. The record's history has the earlier text.")
                if isinstance(row, PrivateDetails):
                    message = _("It replaces private details that were typed in the admin.")
                fields = ", ".join(str(row._meta.get_field(name).verbose_name) for name in lost)  # type: ignore[union-attr]
                self.report.warn(text.file, text.place[:-1], " ".join([message, _("Both changed: %s.") % fields]))
            if isinstance(row, Translation) and row.draft and changed.get("draft") is False:
                self.report.warn(text.file, text.place[:-1], _("The file publishes a draft of the site."))
            elif isinstance(row, Translation) and row.draft and not text.own.get("draft"):
                self.report.warn(text.file, text.place[:-1], _("It is a draft on the site, and stays one."))
            if isinstance(row, Translation) and record.kind == Kind.PROFILE and row.title and "title" in changed:
                message = _("The site's owner was %s. Check that what is kept from before is this person's.")
                self.report.warn(text.file, "basics.name", message % quoted(row.title))

    def _write(self, change: Change, record: Record, entry: Entry) -> None:
        """A translation that was written in the admin follows the original, as it would there."""
        row = change.row
        if isinstance(row, Translation) and row.pk and row.lang == record.original and change.values.keys() & PUBLISHED:
            followers = [text for text in following.followers(row) if text.lang not in entry.texts]
            write(row, change.values, change.imported)
            following.follow(row, followers)
        else:
            write(row, change.values, change.imported)

    def _list(self, entry: Entry, record: Record) -> None:
        public = any(text.is_public for text in record.translations.all())
        kind = str(capfirst(record.get_kind_display()))
        self.report.items.append(Item(key_of(entry), kind, printable(str(record)), public))
        if entry.kind == Kind.PROFILE:
            self.report.person = printable(
                entry.texts[entry.original].own.get("title", "") if entry.original in entry.texts else ""
            )

    def _is_retracted(self, text: Translation) -> bool:
        """Of a text that the import lacks: a build is the whole of the site that it is published at."""
        return bool(self.site.published_at and text.origin and text.record.kind != Kind.PROFILE)

    def _save(self, entry: Entry, record: Record) -> None:
        new, shared = not record.pk, self._record_change(record, entry)
        texts = self._text_changes(record, entry, shared.values.get("original", record.original))
        self._compare_with_original(entry, texts)
        every = [shared, *texts.values(), *self._private_changes(record, entry)]
        changes = [change for change in every if change.values or not change.row.pk]
        for change in every:
            if change not in changes and change.imported != change.row.imported:
                type(change.row).objects.filter(pk=change.row.pk).update(imported=change.imported)
        gone = [] if new else self._leftovers(record, entry, [change.row for change in texts.values()])
        known = set() if new else {old.slug for old in record.former_slugs.all()}
        former = set(entry.former_slugs) - known - {entry.slug}
        if not (changes or gone or former):
            self.report.unchanged.append(label(record))
            self._list(entry, record)
            return
        if not new:
            self._warn_of_overwriting(record, entry, changes)
            history.remember_first_state(record.pk)
        for row in gone:
            row.delete()
        for change in changes:
            self._write(change, record, entry)
        for slug in former:
            FormerSlug.objects.update_or_create(kind=record.kind, slug=slug, defaults={"record": record})
        saved = Record.objects.get(pk=record.pk)
        history.remember(record.pk, self.user, _("Imported."))
        moved = not (new or gone or former) and [list(change.values) for change in changes] == [["position"]]
        listing = self.report.added if new else self.report.unchanged if moved else self.report.updated
        listing.append(label(saved))
        self._list(entry, saved)
        self.report.reordered |= moved

    def _absent(self, record: Record) -> None:
        """A resume is the whole CV, but a folder may hold only some of the documents."""
        gathered = bool(self.site.resumes) and self.site.resumes[0].gathered
        if not record.is_document and (not self.site.resumes or (gathered and GATHERED not in record.imported)):
            return
        same_source = gathered == (GATHERED in record.imported)
        dropped = not record.is_document and record.kind != Kind.PROFILE and from_files(record) and same_source
        if (
            self.prune
            or any(map(self._is_retracted, record.translations.all()))
            or (dropped and not _holds_own_work(record))
        ):
            self.report.removed.append(label(record))
            history.discard(Record.objects.filter(pk=record.pk), self.user)
        else:
            self.report.kept.append(label(record))
            if dropped:
                message = _("The resume no longer has this entry. It stays, because it was edited in the admin.")
                self.report.warn(self.site.resumes[0].file, label(record), message)

    def add_new_pages(self, progress: Progress) -> None:
        """Most of a big import's time, spent before it takes the lock that editors wait for."""
        taken = {*Record.objects.values_list("kind", "slug"), *FormerSlug.objects.values_list("kind", "slug")}
        new = [
            e for e in self.entries if e.slug and not (e.former_slugs or taken & {(e.kind, e.slug), *earlier_names(e)})
        ]
        if Record.objects.filter(kind=Kind.PUBLICATION, demo=self.demo).exists():  # these are matched by title too
            new = [entry for entry in new if entry.kind != Kind.PUBLICATION]
        if len(new) >= MANY_PAGES:
            with unannounced():
                for entry in new:
                    progress("saving", len(self.added), len(self.site.entries))
                    self.added.append(Record(kind=entry.kind))
                    self._save(entry, self.added[-1])
            saved = {(entry.kind, entry.slug) for entry in new}
            self.entries = [entry for entry in self.entries if (entry.kind, entry.slug) not in saved]

    def run(self, progress: Progress) -> None:
        records = Record.objects.filter(demo=self.demo).exclude(pk__in=[record.pk for record in self.added])
        records = records.order_by("position", "pk")
        stored = list(records.prefetch_related("translations", "private_details", "former_slugs"))
        matches = match(self.entries, stored)
        matched = set(matches.values())
        for record in stored:
            if record not in matched:
                self._absent(record)
        for index, entry in enumerate(self.entries):
            progress("saving", len(self.added) + index, len(self.site.entries))
            self._save(entry, matches.get(index) or Record(kind=entry.kind))
        save_presentation(self.site.presentation, self.report)
