from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from content.progress import embed_with_progress
from records.transfer import import_site


class Command(BaseCommand):
    help = "Import a site folder, and embed its text."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="DIR")
        parser.add_argument("--demo", action="store_true", help="mark the records as the fictional demo")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"{import_site(options['path'], demo=options['demo']).records} records")
        embed_with_progress()
