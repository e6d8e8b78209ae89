from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config.launcher.stack import up


class Command(BaseCommand):
    help = "Start PostgreSQL, Redis, the worker with its schedule, and the web server on 127.0.0.1."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--site", type=Path, metavar="DIR", help="what a first start imports instead of the demo")

    def handle(self, *args: Any, port: int, site: Path | None, **options: Any) -> None:
        with suppress(KeyboardInterrupt):
            up(port, site)
