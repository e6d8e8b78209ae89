import os
from argparse import SUPPRESS
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import track

from assistant.calibration import status
from assistant.calibration.job_process import carry_out
from assistant.calibration.printout import report
from assistant.calibration.run import calibrate, store
from assistant.evaluation.case_files import EverydayCase, QuestionCase, holds_everyday_cases, read_cases
from content.management.progress import embed_with_progress


def share(text: str) -> float:
    value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= value < 1:
        raise ValueError(text)
    return value


class Command(BaseCommand):
    help = "Fit the evidence threshold and the chooser's two. No chat model is called."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="question or everyday cases to add")
        parser.add_argument("--apply", action="store_true", help="store the thresholds, if the run passes")
        parser.add_argument(
            "--give-up",
            type=share,
            metavar="SHARE",
            help="instead of best F1, the share of answers to give up: 0.05 or 5%%",
        )
        parser.add_argument("--job", type=int, help=SUPPRESS)  # how the worker runs one that the admin asked for

    def handle(self, *args: Any, file: Path | None, apply: bool, give_up: float | None, **options: Any) -> None:
        if options["job"]:
            os.nice(10)  # visitors' questions come first
            carry_out(options["job"])
            return
        given: Sequence[QuestionCase | EverydayCase] = []
        if file:
            given = (
                read_cases(Path(file), EverydayCase)
                if holds_everyday_cases(Path(file))
                else read_cases(Path(file), QuestionCase)
            )
        embed_with_progress()
        run = calibrate(
            given, give_up, partial(track, description="Asking", console=Console(stderr=True), transient=True)
        )
        before = status()
        self.stdout.write(f"In force: {before.threshold:.3f}. {before.reason}\n\n" + "\n".join(report(run)))
        if run.failures:
            raise CommandError("The run did not pass, so nothing was stored.")
        if apply:
            store(run)
        self.stdout.write("The run passed. " + ("The threshold is stored." if apply else "Add --apply to store it."))
