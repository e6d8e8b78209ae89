"""What the review and the report say of each record. It is read back from the rows, once all are written."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records.models import Kind, Record
from records.publication import most_public
from records.transfer.entries import Entry
from records.transfer.report import Item, Report, printable, quoted


def key_of(entry: Entry) -> str:
    """What the owner's review calls it, in the dry run and in the import alike."""
    return f"{entry.kind}/{entry.slug or entry.shared.get('position', 0)}{'' if entry.slug else '#'}"


def _describe_owner(saved: list[tuple[Entry, int]], report: Report) -> None:
    profile = Record.objects.filter(kind=Kind.PROFILE).first()
    names = profile.translations.exclude(title="") if profile else []
    stored = sorted(names, key=lambda text: text.lang != text.record.original)
    report.person = printable(stored[0].title) if stored else ""
    for entry in (entry for entry, _pk in saved if entry.kind == Kind.PROFILE and entry.original in entry.texts):
        given = entry.texts[entry.original]
        if (name := given.own.get("title")) and stored and name not in (text.title for text in stored):
            message = _("The files name %(given)s as the owner, and the profile keeps %(kept)s.")
            report.warn(given.file, "", message % {"given": quoted(name), "kept": quoted(stored[0].title)})


def describe(saved: list[tuple[Entry, int]], report: Report) -> None:
    records = Record.objects.prefetch_related("translations").in_bulk([pk for _entry, pk in saved])
    for entry, pk in saved:
        record = records[pk]
        texts = list(record.translations.all())
        standing = most_public({text.standing for text in texts})
        report.items.append(
            Item(key_of(entry), str(capfirst(record.get_kind_display())), printable(str(record)), standing)
        )
        for text, given in ((text, entry.texts[text.lang]) for text in texts if text.lang in entry.texts):
            if given.held and (text.draft if given.own.get("draft") else record.unlisted):
                report.warn(given.file, "", given.held)
            if text.superseded and not text.draft and not given.outdated:
                report.warn(given.file, "", _("Its original has changed since, so the assistant uses the original."))
    _describe_owner(saved, report)
