import sys
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse
from rich.console import Console
from rich.progress import Progress
from rich.prompt import Confirm

from content.management.progress import embed_with_progress
from records.languages import languages
from records.models import LiveSite
from records.transfer import import_site
from records.transfer.live import import_address, is_address
from records.transfer.warning_groups import warning_lines

QUESTION = "Remove the demo? If not, its pages stay as drafts, so that two people's facts never mix"
BUILD_QUESTION = "Is %s/ a fresh build of the site as it is published? If so, it decides what is public"


class Command(BaseCommand):
    help = "Import a CV (PDF, Word, Markdown, JSON), LinkedIn's export, a live site, a site's files, or BibTeX."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="DIR", help="a folder, a zip, one CV or BibTeX file, or a site's address")
        build = parser.add_mutually_exclusive_group()
        build.add_argument("--built", metavar="DIR", help="the build of the sources, which decides what is public")
        build.add_argument("--published-at", metavar="URL", help="DIR is a built site (HTML) that stays at URL")
        build.add_argument("--move", action="store_true", help="make the pages at the address this site's own")
        parser.add_argument("--accept", action="store_true", help="take the suggested owner and entries as confirmed")
        parser.add_argument("--dry-run", action="store_true", help="check and report, and save nothing")
        parser.add_argument("--prune", action="store_true", help="remove pages and languages that DIR lacks")
        parser.add_argument("--undelete", action="store_true", help="bring back what was deleted in the admin")
        parser.add_argument("--language", choices=list(languages()), help="the language of files that name none")
        demo = parser.add_mutually_exclusive_group()
        demo.add_argument("--demo", action="store_true", help="mark the records as the fictional demo")
        demo.add_argument("--remove-demo", action="store_true", help="remove the demo without asking")
        demo.add_argument("--keep-demo", action="store_true", help="keep the demo's pages, as drafts")

    def handle(self, *args: Any, **options: Any) -> None:
        console = Console(stderr=True)
        bar = Progress(console=console, transient=True, disable=not console.is_terminal)
        task = bar.add_task("Reading", total=None)

        def show(step: str, done: int, total: int) -> None:
            bar.update(task, description=step.capitalize(), completed=done, total=total)

        def ask(question: str, unasked: bool) -> bool:
            if not (sys.stdin and sys.stdin.isatty() and console.is_terminal):
                return unasked
            bar.stop()
            try:
                return Confirm.ask(question, console=console, default=True)
            except EOFError:
                raise KeyboardInterrupt from None
            finally:
                bar.start()

        def remove_demo() -> bool:
            decided = options["keep_demo"] or options["remove_demo"] or options["dry_run"]
            return not options["keep_demo"] if decided else ask(QUESTION, unasked=True)

        def use_build(folder: str) -> bool:
            return ask(BUILD_QUESTION % folder, unasked=False)

        passed_on = ("dry_run", "demo", "prune", "language", "undelete", "accept")
        choices = {name: options[name] for name in passed_on}
        path, built, published_at = str(options["path"]), options["built"], options["published_at"]
        if live := is_address(path):
            if built or published_at:
                raise CommandError("--built and --published-at go with a folder or a zip, and not with an address.")
            # Between a dry run and this one, the owner may have hidden a page.
            read = partial(import_address, path, move=options["move"], reuse=False)
        elif options["move"]:
            raise CommandError("--move goes with an address, such as https://example.org.")
        else:
            read = partial(import_site, path, built=built, published_at=published_at, use_build=use_build)
        with bar:
            report = read(remove_demo=remove_demo, progress=show, **choices)
        if not options["demo"] and (opening := report.opening()):
            self.stdout.write("\n  ".join(opening))
            self.stdout.flush()
        for line in warning_lines(report.warnings, every=options["verbosity"] > 1):
            self.stderr.write(line, self.style.WARNING)
        for heading, names in report.lists() if not options["demo"] else []:
            self.stdout.write("\n  ".join([f"{heading}:", *names]))
        if report.still_deleted:
            self.stdout.write("To bring these back, restore them under Deleted items, or import with --undelete.")
        self.stdout.write("\n".join(report.summary()))
        if report.review:
            review = settings.SITE_URL + reverse("admin:career_review", args=[report.review])
            self.stdout.write(f"Review the suggestions at {review}, or import again with --accept to take them all.")
        if live and not report.dry_run and (site := LiveSite.objects.first()):
            self.stdout.write(f"{site} stays where it is, and is read again each day.")
        if not report.dry_run and (report.items or not report.suggestions):
            embed_with_progress()
