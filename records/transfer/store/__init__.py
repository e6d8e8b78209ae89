"""Entries become rows. The caller holds the transaction."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from records import following, history
from records.models import FOLDERS, FormerSlug, Kind, PrivateDetails, Record, Translation
from records.revision import unannounced
from records.transfer.entries import Entry, Text
from records.transfer.matching import FIELDS, Clues, clues, pair
from records.transfer.read.parsed_site import ParsedSite, Progress
from records.transfer.report import Report, quoted
from records.transfer.schema import SECTIONS
from records.transfer.store.edit_tracking import (
    Row,
    differences,
    edited,
    fingerprint,
    from_files,
    hashes,
    is_edited,
    label,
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


def _change(row: Row, given: dict[str, Any]) -> Change:
    return Change(row, differences(row, given), hashes(row, given))


def _stored_clues(record: Record, given: dict[str, Any]) -> Clues:
    """What it says now, and what it said when imported: `given` has the files' values by their hashes."""
    texts = sorted(record.translations.all(), key=lambda text: text.lang != record.original)
    found = clues(vars(record) | (vars(texts[0]) if texts else {}))
    rows: list[Row] = [record, *texts]
    for row in rows:
        found |= clues({name: given.get(row.imported.get(name, "")) for name in FIELDS})
    return found


def _holds_own_work(record: Record) -> bool:
    return bool(edited(record)) or any(map(edited, record.translations.all()))


def _match(entries: list[Entry], stored: list[Record]) -> dict[int, Record]:
    """The record that each entry, by its index, updates."""
    by_slug = {(record.kind, record.slug): record for record in stored if record.is_document}
    matches = {
        i: by_slug[entry.kind, entry.slug] for i, entry in enumerate(entries) if (entry.kind, entry.slug) in by_slug
    }
    # A file also matches a page through a former slug: one that the admin recorded, or one that the file lists.
    renamed = {(old.kind, old.slug): record for record in by_slug.values() for old in record.former_slugs.all()}
    for index, entry in enumerate(entries):
        earlier = [
            renamed.get((entry.kind, entry.slug)),
            *(by_slug.get((entry.kind, old)) for old in entry.former_slugs),
        ]
        free = [record for record in earlier if record and record.kind == entry.kind and record not in matches.values()]
        if free and index not in matches:
            matches[index] = free[0]
    for kind in SECTIONS:
        indexes = [index for index, entry in enumerate(entries) if entry.kind == kind]
        records = [record for record in stored if record.kind == kind]
        given = [entries[i].shared | next(iter(entries[i].texts.values())).own for i in indexes]
        values = {fingerprint(fields[name]): fields[name] for fields in given for name in FIELDS if name in fields}
        pairs = pair(list(map(clues, given)), [_stored_clues(record, values) for record in records])
        if kind == Kind.PROFILE and indexes and records:
            pairs = {0: 0}
        matches |= {indexes[i]: records[j] for i, j in pairs.items()}
    return matches


def _digest(text: Text) -> str:
    return Translation(**text.own).digest()


class Store:
    def __init__(self, site: ParsedSite, report: Report, *, demo: bool, prune: bool, user: Any) -> None:
        self.site, self.report, self.demo, self.prune, self.user = site, report, demo, prune, user
        self.cv_languages = {resume.lang for resume in site.resumes}
        self.entries, self.added = site.entries, list[Record]()  # those still to be saved, and the pages added early

    def _record_change(self, record: Record, entry: Entry) -> Change:
        change = _change(record, entry.shared | {"original": entry.original})
        if not record.pk:
            change.values["demo"] = self.demo
        if not record.pk or record.slug in set(entry.former_slugs) - {entry.slug}:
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
            changes[lang] = change = _change(row, text.own)
            # JSON Resume has no draft flag, so the stored one is kept, unless the profile now has another name.
            if record.kind == Kind.PROFILE and "title" in change.values and (row.draft or row.publish_at):
                change.values.update({name: text.own.get(name, off) for name, off in PUBLISHED.items()})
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
        return [_change(rows[lang], given) for lang, given in entry.private.items()]

    def _leftovers(self, record: Record, entry: Entry, matched: list[Row]) -> list[Row]:
        """The rows to delete. Other languages that the import lacks are kept, and listed."""
        covered = set() if record.is_document else self.cv_languages
        digests = set(map(_digest, entry.texts.values()))
        gone: list[Row] = []
        for text in (text for text in record.translations.all() if text not in matched):
            relabelled = text.lang == record.original != entry.original and text.digest() in digests
            if self.prune or relabelled or (text.lang in covered and from_files(text) and not edited(text)):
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
        self.report.reordered |= moved

    def _absent(self, record: Record) -> None:
        """A resume is the whole CV, but a folder may hold only some of the documents."""
        if record.kind not in FOLDERS and not self.site.resumes:
            return
        dropped = record.kind not in (*FOLDERS, Kind.PROFILE) and from_files(record)
        if self.prune or (dropped and not _holds_own_work(record)):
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
        new = [e for e in self.entries if e.slug and not e.former_slugs and (e.kind, e.slug) not in taken]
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
        matches = _match(self.entries, stored)
        matched = set(matches.values())
        for record in stored:
            if record not in matched:
                self._absent(record)
        for index, entry in enumerate(self.entries):
            progress("saving", len(self.added) + index, len(self.site.entries))
            self._save(entry, matches.get(index) or Record(kind=entry.kind))
