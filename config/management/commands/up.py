from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config.launcher.https import HTTP_PORT, HTTPS_PORT, Public, domain_names
from config.launcher.stack import up


class Command(BaseCommand):
    help = "Start PostgreSQL, Redis, the worker with its schedule, and the web server on 127.0.0.1."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--site", type=Path, metavar="DIR", help="what a first start imports instead of the demo")
        parser.add_argument(
            "--domain",
            metavar="NAME",
            action="append",
            help="serve HTTPS to the public under this name; further ones redirect to it",
        )
        parser.add_argument("--bind", default="", metavar="ADDRESS", help="with --domain: only on this address")
        parser.add_argument("--http-port", type=int, default=HTTP_PORT, help="with --domain")
        parser.add_argument("--https-port", type=int, default=HTTPS_PORT, help="with --domain")

    def handle(self, *args: Any, port: int, site: Path | None, domain: list[str] | None, **options: Any) -> None:
        where = (options[name] for name in ("bind", "http_port", "https_port"))
        with suppress(KeyboardInterrupt):
            up(port, site, None if domain is None else Public(domain_names(domain), *where))
