import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assistant.evaluation.case_files import Answered, read_cases
from assistant.evaluation.gate_cases import judge
from assistant.turn.site_state import site_state
from records.text.words import storable


class Command(BaseCommand):
    help = "Read gate cases, and print one verdict a line."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        site = site_state()
        for case in read_cases(Path(file), Answered):
            self.stdout.write(storable(json.dumps(judge(case, site), ensure_ascii=False)))
