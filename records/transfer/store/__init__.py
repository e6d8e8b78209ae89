"""Entries become rows. The caller holds the transaction."""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from records import deletions, following, history
from records.models import Deletion, FormerSlug, Kind, PrivateDetails, Record, Translation
from records.revision import unannounced
from records.transfer.entries import Entry, Text
from records.transfer.read.parsed_site import ParsedSite, Progress
from records.transfer.report import Report, printable, quoted
from records.transfer.schema import SECTIONS
from records.transfer.store.arrangement import Arrangement
from records.transfer.store.changes import Change, change_of
from records.transfer.store.counterparts import deletion_keys, earlier_names, match
from records.transfer.store.edit_tracking import (
    GATHERED,
    HELD,
    SOURCE,
    Row,
    edited,
    from_files,
    holds_own_work,
    is_edited,
    label,
    warn_of_replacing,
    write,
)
from records.transfer.store.outcome import describe, key_of

LONGEST_DETAIL = 100  # characters, in the shorter columns of PrivateDetails
MANY_PAGES = 50  # fewer are saved too soon for an editor to notice
PUBLISHED = {"draft": False, "publish_at": None}
OUTDATED = "0" * 64  # matches no original's digest, so the translation shows as outdated


def _label_of(entry: Entry) -> str:
    record = Record(kind=entry.kind, slug=entry.slug)
    heading = Translation(record=record, **next(iter(entry.texts.values())).own).heading
    return printable(record.doc if record.is_document else f"{SECTIONS[entry.kind]}: {heading}")


def _digest(text: Text) -> str:
    return Translation(**text.own).digest()


def _translate(original: Translation, change: Change) -> None:
    """A CV in a second language translates the original as it now is, and must not publish one that is withdrawn."""
    if not change.row.pk:
        change.values.update({name: getattr(original, name) for name in PUBLISHED}, follows=True)
    if change.values.keys() & Translation.TEXT_FIELDS:
        change.values["original_digest"] = original.digest()


class Store:
    def __init__(
        self,
        site: ParsedSite,
        report: Report,
        *,
        demo: bool,
        prune: bool,
        user: Any,
        withheld: Collection[str],
        undelete: bool,
    ) -> None:
        self.withheld, self.undelete = set(withheld), undelete
        self.deleted = self._deletions()
        self.saved: list[tuple[Entry, int]] = []  # with the key of each one's record
        self.site, self.report, self.demo, self.prune, self.user = site, report, demo, prune, user
        self.cv_languages = {resume.lang for resume in site.resumes if site.kinds is None}
        self.entries, self.added = site.entries, list[Record]()  # those still to be saved, and the pages added early

    def _deletions(self) -> set[str]:
        return set() if self.undelete else set(Deletion.objects.values_list("key", flat=True))

    def _was_deleted(self, entry: Entry) -> bool:
        return bool(self.deleted and not self.demo and self.deleted & deletion_keys(entry))

    def _match(self, stored: list[Record]) -> dict[int, Record]:
        """A deleted CV entry must not come back in the place of another that is only like it."""
        deleted = [at for at, entry in enumerate(self.entries) if not entry.slug and self._was_deleted(entry)]
        standing = {key for one in stored if deleted for key in deletions.record_keys(one, one.translations.all())}
        gone = {at for at in deleted if not standing & deletion_keys(self.entries[at])}
        places = [at for at in range(len(self.entries)) if at not in gone]
        return {places[at]: record for at, record in match([self.entries[at] for at in places], stored).items()}

    def _record_change(self, record: Record, entry: Entry) -> Change:
        change = change_of(record, entry.shared | {"original": entry.original}, entry)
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
        lacked = stored.get(original) if original not in entry.texts else None
        if lacked and from_files(lacked) and lacked.imported.get(SOURCE, "") == entry.source:
            stored.setdefault(entry.original, lacked)  # its language was corrected in the admin
        changes = {}
        for lang, text in entry.texts.items():
            row = stored.get(lang) or Translation(record=record, lang=lang)
            if not row.pk and record.pk and lang != original and history.text_key(record, lang) in self.deleted:
                self.report.still_deleted.append(f"{label(record)} ({lang})")
                continue
            given = {"draft": False} if HELD in row.imported else {}
            if lang != entry.original and entry.original in entry.texts:
                given["follows"] = following.is_taken_to_follow(
                    Translation(**text.own), Translation(**entry.texts[entry.original].own)
                )
            changes[lang] = change = change_of(row, given | text.own, entry)
            change.imported.update({HELD: ""} if text.held and text.own.get("draft") else {})
            # JSON Resume has no draft flag, so the stored one is kept, unless the profile now has another name.
            if record.kind == Kind.PROFILE and "title" in change.values and (row.draft or row.publish_at):
                change.values.update({name: text.own.get(name, off) for name, off in PUBLISHED.items()})
            # As if it were set in the admin, so that the next import leaves it a draft.
            if key_of(entry) in self.withheld and change.values.get("draft", row.draft) is False:
                change.values.update({"draft": True})
        # A new translation of a text that was withdrawn in the admin must not publish it.
        first = changes.get(entry.original)
        for change in changes.values():
            if first and not change.row.pk and change.values.get("follows"):
                change.values.update({name: first.values.get(name, getattr(first.row, name)) for name in PUBLISHED})
        if entry.source and lacked and first and first.row is not lacked:
            _translate(lacked, first)
        return changes

    def _compare_with_original(self, entry: Entry, changes: dict[str, Change]) -> None:
        """A translation in the files matches the files' original, which an edit in the admin may have left behind."""
        digest = ""
        if (source := entry.texts.get(entry.original)) and (first := changes.get(entry.original)):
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
        changes = [change_of(rows[lang], given, entry) for lang, given in entry.private.items()]
        for change, given in zip(changes, entry.private.values(), strict=True):
            for name in change.values.keys() - given.keys() - entry.corrections.keys():  # a partial export lacks it
                del change.values[name]
        # These have no history, and the assistant must go on withholding both, so a typed one stays beside the file's.
        for row, values in ((change.row, change.values) for change in changes):
            for name in [name for name in values if row.pk and is_edited(row, name) and name not in entry.corrections]:
                both = "; ".join(
                    dict.fromkeys(filter(None, [*getattr(row, name).split("; "), *values[name].split("; ")]))
                )
                values[name] = both if len(both) <= LONGEST_DETAIL else getattr(row, name)
        return changes

    def _leftovers(self, record: Record, entry: Entry, matched: list[Row]) -> list[Row]:
        """The rows to delete. Other languages that the import lacks are kept, and listed."""
        if entry.source:  # a CV in a second language may have the very same words
            return []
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
            lost = (
                name
                for name in changed
                if row.pk and name not in ("follows", *entry.corrections) and is_edited(row, name)
            )
            fields = [str(row._meta.get_field(name).verbose_name) for name in lost]  # type: ignore[union-attr]
            warn_of_replacing(fields, text.file, text.place[:-1], self.report, isinstance(row, PrivateDetails))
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

    def _is_retracted(self, text: Translation) -> bool:
        """Of a text that the import lacks: a build is the whole of the site that it is published at."""
        return bool(self.site.published_at and text.origin and text.record.kind != Kind.PROFILE)

    def _save(self, entry: Entry, record: Record) -> None:
        if not record.pk and self._was_deleted(entry):
            self.report.still_deleted.append(_label_of(entry))
            return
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
        if key_of(entry) in self.withheld and not new:  # also its languages that the files lack
            listed = [change.row for change in texts.values()]
            others = (text for text in record.translations.all() if not (text.draft or text in listed or text in gone))
            changes += [Change(text, {"draft": True}, text.imported) for text in others]
        if not (changes or gone or former):
            self.report.unchanged.append(label(record))
            self.saved.append((entry, record.pk))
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
        moved = not (new or gone or former) and [list(change.values) for change in changes] in (
            [["position"]],
            [["follows"]],
        )
        listing = self.report.added if new else self.report.unchanged if moved else self.report.updated
        listing.append(label(saved))
        self.saved.append((entry, record.pk))
        self.report.reordered |= moved

    def _is_covered(self, record: Record) -> bool:
        """Whether the import would have had this record, were it still wanted."""
        site = self.site
        if site.source or SOURCE in record.imported:  # an accepted suggestion is for its own review to take back
            return False
        if record.is_document:
            return True
        gathered = bool(site.resumes) and site.resumes[0].gathered
        whole = bool(site.resumes) and (not gathered or GATHERED in record.imported)
        return whole and (site.kinds is None or record.kind in site.kinds)

    def _absent(self, record: Record) -> None:
        """A resume is the whole CV, but a folder may hold only some of the documents."""
        if not self._is_covered(record):
            return
        same_source = any(resume.gathered for resume in self.site.resumes[:1]) == (GATHERED in record.imported)
        dropped = not record.is_document and record.kind != Kind.PROFILE and from_files(record) and same_source
        if (
            self.prune
            or any(map(self._is_retracted, record.translations.all()))
            or (dropped and not holds_own_work(record))
        ):
            self.report.removed.append(label(record))
            history.discard(Record.objects.filter(pk=record.pk), self.user, by_import=True)
        else:
            self.report.kept.append(label(record))
            if dropped:
                message = _("The resume no longer has this entry. It stays, because it was edited in the admin.")
                self.report.warn("".join(one.file for one in self.site.resumes[:1]), label(record), message)

    def add_new_pages(self, progress: Progress) -> None:
        """Most of a big import's time, spent before it takes the lock that editors wait for."""
        taken = {*Record.objects.values_list("kind", "slug"), *FormerSlug.objects.values_list("kind", "slug")}
        new = [
            e for e in self.entries if e.slug and not (e.former_slugs or taken & {(e.kind, e.slug), *earlier_names(e)})
        ]
        if Record.objects.filter(kind=Kind.PUBLICATION, demo=self.demo).exists():  # these are matched by title too
            new = [entry for entry in new if entry.kind != Kind.PUBLICATION]
        new = [entry for entry in new if not self._was_deleted(entry)]
        if len(new) >= MANY_PAGES:
            with unannounced():
                for entry in new:
                    progress("saving", len(self.added), len(self.site.entries))
                    self.added.append(Record(kind=entry.kind))
                    self._save(entry, self.added[-1])
            saved = {(entry.kind, entry.slug) for entry in new}
            self.entries = [entry for entry in self.entries if (entry.kind, entry.slug) not in saved]

    def run(self, progress: Progress) -> None:
        self.deleted = self._deletions()  # editors have been at work until now
        records = Record.objects.filter(demo=self.demo).exclude(pk__in=[record.pk for record in self.added])
        records = records.order_by("position", "pk")
        stored = list(records.prefetch_related("translations", "private_details", "former_slugs"))
        matches = self._match(stored)
        matched = set(matches.values())
        for record in stored:
            if record not in matched:
                self._absent(record)
        for index, entry in enumerate(self.entries):
            progress("saving", len(self.added) + index, len(self.site.entries))
            self._save(entry, matches.get(index) or Record(kind=entry.kind))
        Arrangement(self.report, self.user, self.deleted).save(self.site.presentation)
        describe(self.saved, self.report)
