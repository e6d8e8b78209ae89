from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config.postgres.archive import backup


class Command(BaseCommand):
    help = (
        "Write the database, the uploads and the secret key to one file, and print its name. The site may be running."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("target", nargs="?", type=Path, default=Path(), metavar="FILE_OR_FOLDER")

    def handle(self, *args: Any, target: Path, **options: Any) -> None:
        contents = backup(target)
        self.stderr.write(f"Saved {contents.rows} rows and {contents.uploads} uploads.", str)
        self.stdout.write(str(contents.path))
