"""An import: read and check everything, then save all of it or none."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from config.postgres.schema_and_locks import exclusively
from records import history
from records.career_reviews import SITE, CareerReview
from records.languages import FALLBACK
from records.models import Kind, Record, Translation
from records.revision import lock_for_edit
from records.transfer.answer_checks import date_availability, warn_of_obstacles
from records.transfer.built.build_verdicts import build_among
from records.transfer.built.built_site import read_built_site
from records.transfer.career.accepting import Offer, close, offer_for_review, offers_of, outdated
from records.transfer.career.opening import open_cv
from records.transfer.career.readings import Reading, read_sources
from records.transfer.career.rereading import second_reader
from records.transfer.career.site_sources import UPLOAD, Source
from records.transfer.entries import Entry
from records.transfer.field_parsers import Unusable
from records.transfer.images import Images
from records.transfer.read.files import CV_FILES, Files, open_files
from records.transfer.read.linkedin_export import is_linkedin_export
from records.transfer.read.parsed_site import ParsedSite, Progress, read_site
from records.transfer.report import ImportFailed, Invalid, Remark, Report, printable
from records.transfer.store import Store
from records.transfer.store.edit_tracking import label
from records.transfer.store.retire_demo import demo_records, retire_demo

LOCK = "transfer"  # one import or export at a time


def _check_against_site(site: ParsedSite, demo: bool, report: Report) -> None:
    real = Record.objects.filter(demo=False)
    profile = real.filter(kind=Kind.PROFILE).first()
    pages = {(entry.kind, entry.slug) for entry in site.entries if entry.slug}
    if demo and (profile or pages & set(real.values_list("kind", "slug"))):
        report.error("", "", _("The site has an owner, and the demo's facts must not mix with theirs."))
    elif profile and site.resumes and not site.resumes[0].gathered:
        # Taken for the original, a lone translation would remove every entry that it leaves out.
        main, languages = site.resumes[0], {resume.lang for resume in site.resumes}
        if main.lang != site.language and profile.original not in languages:
            report.error(main.file, "", _("This is a translation. Import it in one folder with the original resume."))
    report.raise_errors()


class MostPagesLost(ImportFailed):
    """A build that failed half way would otherwise take the site from the assistant."""


def _check_is_whole(site: ParsedSite, added: list[Record]) -> None:
    stored = Translation.objects.exclude(origin="").exclude(record__in=added).exclude(record__kind=Kind.PROFILE)
    before = set(stored.values_list("origin", flat=True))
    lost = before - {text.own.get("origin") for entry in site.entries for text in entry.texts.values()}
    if len(lost) > len(before) / 2:
        message = _("The build lacks %(lost)d of the site's %(pages)d pages. If that is meant, import it with --prune.")
        raise MostPagesLost([Remark("", "", message % {"lost": len(lost), "pages": len(before)})])


def _offered(files: Files, use_build: bool | Callable[[str], bool], report: Report) -> Files | None:
    if not (folder := build_among(files)):
        return None
    if use_build(folder) if callable(use_build) else use_build:
        return files.below(folder)
    report.warn(
        f"{folder}/", "", _("This looks like the site's build. Give it with --built, and it decides what is public.")
    )
    return None


def _lone_cv(files: Files, language: str, report: Report) -> ParsedSite:
    try:
        source = Source(open_cv(files, files.name), UPLOAD, language)
    except Invalid as error:
        raise ImportFailed([Remark(printable(files.name), error.field, str(error))]) from error
    return ParsedSite([], [], language, Images(files, report), careers=[source])


def _store_offers(review: CareerReview, offers: list[Offer], entries: list[Entry], report: Report, user: Any) -> None:
    """`entries` are those of the offers that are to be written."""
    unwanted = [offer.record for offer in offers if offer.record and offer.was_accepted and not offer.wanted]
    gone = [*outdated(review, offers), *unwanted]
    report.removed += map(label, gone)
    history.discard(Record.objects.filter(pk__in=[record.pk for record in gone]), user, by_import=True)
    close(review, offers)
    if entries:  # a deleted entry is among them only if the owner asked for it
        site = ParsedSite(entries, [], entries[0].original, Images(Files("", {}), report), source=review.source)
        store = Store(site, report, demo=False, prune=False, user=user, withheld=(), undelete=True)
        store.run(lambda step, done, total: None)
        # The same import may have given the profile in part already.
        report.items = list({item.key: item for item in report.items}.values())
        report.updated = [name for name in report.updated if name not in report.added]


def _accept_unseen(review: CareerReview, report: Report, user: Any) -> None:
    """Nobody has looked, so what the site may be hiding is neither added nor updated."""
    offers, entries = offers_of(review), []
    for offer in offers:
        suggestion, entry = offer.suggestion, offer.entry
        if offer.wanted and not suggestion.held:
            entries.append(entry)
        elif entry.kind != Kind.PROFILE and not offer.was_accepted:
            report.warn(entry.texts[entry.original].file, suggestion.name, suggestion.held or _("It is left out."))
    _store_offers(review, offers, entries, report, user)


def _suggest(source: str, reading: Reading, report: Report, *, accept: bool, again: bool, user: Any) -> None:
    if not (review := offer_for_review(source, reading, again)):
        return
    if accept:
        _accept_unseen(review, report, user)
    else:
        report.suggestions = [printable(f"{Kind(one.kind).label}: {one.name}") for one in reading.suggestions]
        report.review = None if report.dry_run else review.pk


def import_site(
    path: Path | str | Files,
    *,
    dry_run: bool = False,
    demo: bool = False,
    remove_demo: bool | Callable[[], bool] = True,
    prune: bool = False,
    language: str | None = None,
    user: Any = None,
    progress: Progress = lambda step, done, total: None,
    withheld: Collection[str] = (),
    published_at: str | None = None,
    built: Path | str | None = None,
    use_build: bool | Callable[[str], bool] = False,
    undelete: bool = False,
    accept: bool = False,
) -> Report:
    """Import a folder, a zip or one file, such as a CV. Raises ImportFailed, having changed nothing.

    `remove_demo` may be a question, which is asked once the files are known to be good. `prune` removes what the
    site has and the files lack. `language` is that of files which name none. `user` signs the history.
    `withheld` holds the keys of the report's items that are to be drafts. With `published_at`, the files are the HTML
    of a built site, which stays at that address. `built` is the build of a generator's sources, which then decides what
    is public. `use_build` says the same of a build that lies among them, and may be a question about its folder.
    `undelete` brings back what was deleted in the admin. `accept` takes what the career reader suggests as confirmed.
    """
    report = Report(dry_run=dry_run)
    with ExitStack() as opened:
        files = path if isinstance(path, Files) else opened.enter_context(open_files(Path(path), report))
        if (files.lone or is_linkedin_export(files)) and not language:
            language = Record.objects.filter(kind=Kind.PROFILE, demo=False).values_list("original", flat=True).first()
        if files.lone and files.name.lower().endswith(CV_FILES):
            site = _lone_cv(files, language or FALLBACK, report)
        elif published_at and not is_linkedin_export(files):
            site = read_built_site(files, published_at, language, report, progress)
        else:
            build = (
                opened.enter_context(open_files(Path(built), report)) if built else _offered(files, use_build, report)
            )
            site = read_site(files, language, report, progress, build)
        reading = read_sources([] if demo else site.careers, site.entries, second_reader(report))
        only_suggests = bool(site.careers and not site.entries)
        if only_suggests and not reading.suggestions:
            message = _("Found no name, job, degree or other text to suggest.")
            raise ImportFailed([Remark(printable(files.name), "", message)])
        source = f"cv-{reading.suggestions[0].lang}" if files.lone and reading.suggestions else SITE
        replaces_demo = not demo and (accept or not only_suggests) and demo_records().exists()
        keep_demo = replaces_demo and not (remove_demo() if callable(remove_demo) else remove_demo)
        try:
            # The images outlast the transaction, so that a failed commit takes them away too.
            with ExitStack() as uploads, transaction.atomic(), exclusively(LOCK):
                date_availability(site.entries, report)
                store = Store(site, report, demo=demo, prune=prune, user=user, withheld=withheld, undelete=undelete)
                store.add_new_pages(progress)
                lock_for_edit()
                _check_against_site(site, demo, report)
                if site.published_at and not prune:
                    _check_is_whole(site, store.added)
                if replaces_demo:
                    retire_demo(report, keep_demo)
                if not only_suggests:
                    store.run(progress)
                if (site.careers or site.published_at) and not demo:
                    _suggest(source, reading, report, accept=accept, again=accept or files.lone, user=user)
                warn_of_obstacles(site.entries, report)
                report.new_images = len(site.images.missing())
                if dry_run:
                    transaction.set_rollback(True)
                else:
                    uploads.enter_context(site.images.stored())
        except (OSError, Unusable) as error:
            raise ImportFailed([Remark("", "", _("An image could not be stored: %s") % error)]) from error
    report.warnings = list(dict.fromkeys(report.warnings))
    return report


def accept_review(review: CareerReview, offers: list[Offer], user: Any) -> Report | None:
    """Store what the owner wants of a review. None if it was decided on, or a newer reading came, since they saw it."""
    report = Report()
    with transaction.atomic(), exclusively(LOCK):
        lock_for_edit()
        current = CareerReview.objects.filter(pk=review.pk, digest=review.digest, reading__isnull=False).first()
        if not current:
            return None
        entries = [offer.entry for offer in offers if offer.wanted]
        if entries and demo_records().exists():
            retire_demo(report, keep=False)
        _store_offers(current, offers, entries, report, user)
    return report
