from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config.postgres.archive import restore


class Command(BaseCommand):
    help = "Restore a backup into an empty home."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard the site that this home holds")

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        contents = restore(path, replace)
        self.stdout.write(f"Restored {contents.rows} rows and {contents.uploads} uploads from {contents.made}.")
