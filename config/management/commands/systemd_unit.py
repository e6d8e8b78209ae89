import shlex
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config import folders
from config.launcher.https import domain_names
from config.launcher.systemd import unit


class Command(BaseCommand):
    help = "Write a systemd unit that runs `up` at boot, and say how to install it."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="by default, in the home folder")
        parser.add_argument("--domain", metavar="NAME", action="append", help="serve HTTPS to the public")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, file: Path | None, domain: list[str] | None, port: int, **options: Any) -> None:
        file = (file or folders.home()).resolve()
        file = file / "vouchfolio.service" if file.is_dir() else file
        public = [] if domain is None else ["--domain", ",".join(domain_names(domain))]
        try:
            file.write_text(unit(["--port", str(port), *public]), encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(str(file))
        self.stderr.write(
            "Keep your settings in .env, stop `up` if it runs, and then:\n"
            f"  sudo install -m 644 {shlex.quote(str(file))} /etc/systemd/system/vouchfolio.service\n"
            "  sudo systemctl daemon-reload && sudo systemctl enable --now vouchfolio",
            style_func=str,
        )
