from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config.launcher.commands import HOST
from config.launcher.production import serve


class Command(BaseCommand):
    help = "Run the web server alone, on the servers in DATABASE_URL and REDIS_URL."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=HOST)
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=1, help="each loads the local models")

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        serve(host, port, processes)
