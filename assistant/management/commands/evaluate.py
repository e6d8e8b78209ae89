from collections import defaultdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import track

from assistant.evaluation.case_files import (
    GOLDEN,
    EverydayCase,
    GateCase,
    QuestionCase,
    holds_everyday_cases,
    holds_gate_cases,
    read_cases,
)
from assistant.evaluation.gate_cases import judge_all
from assistant.evaluation.judge_trials import trials
from assistant.evaluation.measures import is_right
from assistant.evaluation.results import ask_here, ask_live, converse_live, last_turn
from assistant.evaluation.sets import everyday_cases, golden_cases, labelled_cases, required_cases
from assistant.evaluation.tables import everyday_report, gate_report, judge_report, question_report
from assistant.turn.site_state import site_state
from assistant.writing.judge import judges


class Command(BaseCommand):
    help = "Score question, everyday or gate cases. Exits 1 when a required set is not perfect."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, metavar="FILE", help="default: the built-in and labelled cases"
        )
        parser.add_argument("--url", metavar="SITE", help="ask a live site")
        parser.add_argument("--misses", action="store_true", help="list each case that went wrong")

    def handle(self, *args: Any, file: Path | None, url: str | None, misses: bool, **options: Any) -> None:
        if url and not url.startswith(("http://", "https://")):
            raise CommandError("--url takes an address such as https://example.com.")
        if file and holds_gate_cases(file):
            if url:
                raise CommandError("Gate cases run here, not on a live site. Leave out --url.")
            return self._gate(file.name, file, misses)
        if file and holds_everyday_cases(file):
            return self._everyday(file.name, read_cases(file, EverydayCase), url, misses)
        if file:
            named = {file.name: read_cases(file, QuestionCase)}
        else:
            named = {"Required": required_cases(), "Golden questions": golden_cases(), "Labelled": labelled_cases()}
        sets = defaultdict(list)
        for name, cases in named.items():
            for case in cases:
                sets[f"Required set {case.set}" if case.set else name].append(case)
        if not sets:
            raise CommandError(f"{file} holds no cases.")
        imperfect = [name for name, cases in sets.items() if not self._questions(name, cases, url, misses)]
        if not file and (everyday := everyday_cases()):
            self._everyday("Everyday questions", everyday, url, misses)
        if not (file or url):
            self._gate("Golden gate cases", GOLDEN / "gate.jsonl", misses, judged=False)
            if judges():
                self._gate("Subtle falsehoods", GOLDEN / "answers.jsonl", misses)
        if imperfect:
            raise CommandError(f"Not perfect: {', '.join(imperfect)}.")
        return None

    def _questions(self, name: str, cases: list[QuestionCase], url: str | None, misses: bool) -> bool:
        tracked = track(cases, name, console=Console(stderr=True), transient=True)
        results = [ask_live(url, case) if url else ask_here(case) for case in tracked]
        self.stdout.write("\n".join(question_report(name, results, misses, live=bool(url))) + "\n")
        return all(is_right(result) for result in results if result.case.set)

    def _everyday(self, name: str, cases: list[EverydayCase], url: str | None, misses: bool) -> None:
        tracked = track(cases, name, console=Console(stderr=True), transient=True)
        replies = [(case, converse_live(url, case, case.before) if url else last_turn(case).events) for case in tracked]
        self.stdout.write("\n".join(everyday_report(name, replies, misses)) + "\n")

    def _gate(self, name: str, file: Path, misses: bool, judged: bool = True) -> None:
        cases = read_cases(file, GateCase)
        verdicts, alone = judge_all(cases, site_state())
        self.stdout.write("\n".join(gate_report(name, verdicts, misses, alone)) + "\n")
        if judged and judges():
            tracked = track(cases, "The judge", console=Console(stderr=True), transient=True)
            self.stdout.write("\n".join(judge_report(settings.CHAT_MODEL, trials(tracked, site_state()))) + "\n")
