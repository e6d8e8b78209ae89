"""Entries become rows. The caller holds the transaction."""

from typing import Any

from django.utils.translation import gettext as _

from records import history
from records.models import FOLDERS, FormerSlug, Kind, PrivateDetails, Record, Translation
from records.transfer.entries import Entry, Text
from records.transfer.matching import Clues, clues, pair
from records.transfer.read.parsed_site import ParsedSite, Progress
from records.transfer.report import Report, quoted
from records.transfer.schema import SECTIONS
from records.transfer.store.edit_tracking import Row, differences, edited, label, value_of, write

OUTDATED = "0" * 64  # matches no original's digest, so the translation shows as outdated

Change = tuple[Row, dict[str, Any]]


def _stored_clues(record: Record) -> Clues:
    texts = sorted(record.translations.all(), key=lambda text: text.lang != record.original)
    return clues(vars(record) | (vars(texts[0]) if texts else {}))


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
        given = [clues(entries[i].shared | next(iter(entries[i].texts.values())).own) for i in indexes]
        pairs = pair(given, list(map(_stored_clues, records)))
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

    def _record_changes(self, record: Record, entry: Entry) -> dict[str, Any]:
        given = entry.shared | {"original": entry.original, "demo": self.demo}
        if not record.pk or record.slug in entry.former_slugs:
            given["slug"] = entry.slug
        if "image" in edited(record):
            given.setdefault("image", value_of(record, "image"))
        return differences(record, given)

    def _text_changes(self, record: Record, entry: Entry) -> list[Change]:
        stored = {text.lang: text for text in record.translations.all()} if record.pk else {}
        changes: list[Change] = []
        digest = stored[entry.original].digest() if entry.original in stored else ""
        for lang, text in entry.texts.items():
            row = stored.get(lang) or Translation(record=record, lang=lang)
            # JSON Resume has no draft flag, so the stored one is kept, unless the profile now has another name.
            renamed = record.kind == Kind.PROFILE and row.title != text.own.get("title")
            settings = {"draft": False, "publish_at": None} if renamed else {}
            changed = differences(row, settings | text.own)
            reworded = not row.pk or bool(changed.keys() & Translation.TEXT_FIELDS)
            if lang == entry.original and changed:
                digest = Translation(**{n: changed.get(n, getattr(row, n)) for n in Translation.TEXT_FIELDS}).digest()
            elif lang != entry.original and text.outdated:
                changed |= {"original_digest": OUTDATED} if not row.pk or row.original_digest == digest else {}
            elif lang != entry.original and reworded:
                changed["original_digest"] = digest
            if changed or not row.pk:
                changes.append((row, changed))
        return changes

    def _private_changes(self, record: Record, entry: Entry) -> list[Change]:
        stored = {row.lang: row for row in record.private_details.all()} if record.pk else {}
        changes: list[Change] = []
        for lang, given in entry.private.items():
            row = stored.get(lang) or PrivateDetails(record=record, lang=lang)
            typed = {name: getattr(row, name) for name in edited(row) if not given[name]}
            if changed := differences(row, given | typed):
                changes.append((row, changed))
        return changes

    def _leftovers(self, record: Record, entry: Entry) -> list[Row]:
        """The rows to delete. Other languages that the import lacks are kept, and listed."""
        covered = set() if record.is_document else self.cv_languages
        digests = set(map(_digest, entry.texts.values()))
        gone: list[Row] = []
        for text in (text for text in record.translations.all() if text.lang not in entry.texts):
            relabelled = text.lang == record.original != entry.original and text.digest() in digests
            if self.prune or relabelled or (text.lang in covered and text.imported):
                gone.append(text)
                self.report.removed.append(f"{label(record)} ({text.lang})")
            else:
                self.report.kept.append(f"{label(record)} ({text.lang})")
        details = [row for row in record.private_details.all() if row.lang in covered - entry.private.keys()]
        return [*gone, *(row for row in details if not edited(row))]

    def _warn_of_overwriting(self, record: Record, entry: Entry, changes: list[Change]) -> None:
        first = next(iter(entry.texts.values()))
        for row, changed in changes:
            text = entry.texts.get(getattr(row, "lang", ""), first)
            if row.pk and changed.keys() & edited(row):
                message = _("It replaces an edit made in the admin. The record's history has the earlier text.")
                if isinstance(row, PrivateDetails):
                    message = _("It replaces private details that were typed in the admin.")
                self.report.warn(text.file, text.place[:-1], message)
            if isinstance(row, Translation) and row.draft and "draft" in changed:
                self.report.warn(text.file, text.place[:-1], _("It was a draft on the site, and is now published."))
            elif isinstance(row, Translation) and row.draft and "draft" not in text.own:
                self.report.warn(text.file, text.place[:-1], _("It is a draft on the site, and stays one."))
            if isinstance(row, Translation) and record.kind == Kind.PROFILE and row.title and "title" in changed:
                message = _("The site's owner was %s. Check that what is kept from before is this person's.")
                self.report.warn(text.file, "basics.name", message % quoted(row.title))

    def _save(self, entry: Entry, record: Record) -> None:
        new, shared = not record.pk, self._record_changes(record, entry)
        changes: list[Change] = [(record, shared)] if new or shared else []
        changes += self._text_changes(record, entry) + self._private_changes(record, entry)
        gone = [] if new else self._leftovers(record, entry)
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
        for row, changed in changes:
            write(row, changed)
        for slug in former:
            FormerSlug.objects.update_or_create(kind=record.kind, slug=slug, defaults={"record": record})
        saved = Record.objects.get(pk=record.pk)
        history.remember(record.pk, self.user, _("Imported."))
        moved = not (new or gone or former) and [list(changed) for _row, changed in changes] == [["position"]]
        listing = self.report.added if new else self.report.unchanged if moved else self.report.updated
        listing.append(label(saved))
        self.report.reordered |= moved

    def _absent(self, record: Record) -> None:
        """A resume is the whole CV, but a folder may hold only some of the documents."""
        if record.kind not in FOLDERS and not self.site.resumes:
            return
        if self.prune or (record.kind not in (*FOLDERS, Kind.PROFILE) and record.imported):
            self.report.removed.append(label(record))
            history.discard(Record.objects.filter(pk=record.pk), self.user)
        else:
            self.report.kept.append(label(record))

    def run(self, progress: Progress) -> None:
        records = Record.objects.filter(demo=self.demo).order_by("position", "pk")
        stored = list(records.prefetch_related("translations", "private_details", "former_slugs"))
        matches = _match(self.site.entries, stored)
        matched = set(matches.values())
        for record in stored:
            if record not in matched:
                self._absent(record)
        for index, entry in enumerate(self.site.entries):
            progress("saving", index, len(self.site.entries))
            self._save(entry, matches.get(index) or Record(kind=entry.kind))
