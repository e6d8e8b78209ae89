from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from records.transfer import export_site


class Command(BaseCommand):
    help = "Write the site, with its drafts, images and private details, as a folder that import_site reads."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="DIR", help="a folder, or a name that ends in .zip")
        parser.add_argument("--prune", action="store_true", help="take out the files of pages that are gone")

    def handle(self, *args: Any, **options: Any) -> None:
        done = export_site(options["path"], prune=options["prune"])
        warnings = [f"{name}: The site refers to this image, but it is not among the uploads." for name in done.missing]
        if not options["prune"]:
            warnings += [f"{name}: It is not on the site. Delete it, or use --prune." for name in done.stale]
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}", self.style.WARNING)
        for heading, names in {"Replaced": done.replaced, "Removed": done.stale if options["prune"] else []}.items():
            if names:
                self.stdout.write("\n  ".join([f"{heading}:", *names]))
        if done.copies:
            self.stdout.write(f"The earlier files are in {done.copies}.")
        self.stdout.write(f"Exported {len(done.files)} files to {options['path']}.")
