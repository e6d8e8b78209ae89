import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from rich.console import Console
from rich.progress import Progress
from rich.prompt import Confirm

from content.management.progress import embed_with_progress
from records.languages import languages
from records.transfer import import_site

QUESTION = "Remove the demo? If not, its pages stay as drafts, so that two people's facts never mix"


class Command(BaseCommand):
    help = "Import a site folder, a Jekyll, Hugo or Astro site, a zip of one, a resume or BibTeX, and embed its text."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="DIR", help="a folder, a zip, or one resume or BibTeX file")
        parser.add_argument("--published-at", metavar="URL", help="DIR is a built site (HTML) that stays at URL")
        parser.add_argument("--dry-run", action="store_true", help="check and report, and save nothing")
        parser.add_argument("--prune", action="store_true", help="remove pages and languages that DIR lacks")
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

        def remove_demo() -> bool:
            decided = options["keep_demo"] or options["remove_demo"] or options["dry_run"]
            if decided or not (sys.stdin and sys.stdin.isatty() and console.is_terminal):
                return not options["keep_demo"]
            bar.stop()
            try:
                return Confirm.ask(QUESTION, console=console, default=True)
            except EOFError:
                raise KeyboardInterrupt from None
            finally:
                bar.start()

        choices = {name: options[name] for name in ("dry_run", "demo", "prune", "language", "published_at")}
        with bar:
            report = import_site(options["path"], remove_demo=remove_demo, progress=show, **choices)
        if not options["demo"]:
            self.stdout.write("\n  ".join(report.opening()))
            self.stdout.flush()
        for warning in report.warnings:
            self.stderr.write(f"Warning: {warning}", self.style.WARNING)
        for heading, names in report.lists() if not options["demo"] else []:
            self.stdout.write("\n  ".join([f"{heading}:", *names]))
        self.stdout.write("\n".join(report.summary()))
        if not report.dry_run:
            embed_with_progress()
