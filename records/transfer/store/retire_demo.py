"""The demo makes way for a real site: nothing of its owner stays public, and nothing that was written is lost."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from records import history
from records.models import Kind, Record
from records.transfer.report import Report
from records.transfer.store.edit_tracking import CONTENT, RETIRED, Row, blank, edited, label


def demo_records() -> QuerySet[Record]:
    return Record.objects.filter(demo=True)


def _own(row: Row) -> None:
    """Its hashes stay, so that a file which comes to match the row replaces all that is left of the demo."""
    row.imported = {name: row.imported[name] for name in CONTENT[type(row)] if name in row.imported} | {RETIRED: ""}
    row.save()


def _keep_edits_only(row: Row) -> None:
    """The profile is one record, which the real one will share, so it is cleared field by field."""
    for name in set(CONTENT[type(row)]) - set(edited(row)):
        setattr(row, name, blank(row, name))
    row.imported = {}


def retire_demo(report: Report, keep: bool) -> None:
    """What the owner has edited stays as a draft. With `keep`, so does everything else but the profile."""
    report.demo_kept = keep
    for record in demo_records().prefetch_related("translations", "private_details").order_by("pk"):
        profile, name = record.kind == Kind.PROFILE, label(record)
        texts, details = list(record.translations.all()), list(record.private_details.all())
        rows: list[Row] = [*texts, *details]
        mine = [row for row in rows if record.imported and edited(row)]
        retouched = bool(record.imported and edited(record))
        if not profile and (keep or (retouched and not mine)):
            mine = list(texts)
        if not (mine or retouched):
            record.delete()
            report.demo_removed += 1
            continue
        history.remember_first_state(record.pk)
        for row in rows:
            if row not in mine:
                row.delete()
        if profile:
            for kept in (record, *mine):
                _keep_edits_only(kept)
        for text in (text for text in texts if text in mine):
            # A profile that bears a new name is the owner's already.
            text.draft = text.draft or not (profile and text.title)
        record.demo = False
        for kept in (*mine, record):
            _own(kept)
        history.remember(record.pk, comment=_("Kept when the demo was removed."))
        report.demo_drafts.append(name)
