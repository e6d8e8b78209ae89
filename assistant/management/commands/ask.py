import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from assistant.evaluation.case_files import Asked, read_cases
from assistant.pipeline import ask
from assistant.questions.limits import clean_question
from assistant.turn.trace import Trace
from records.languages import FALLBACK, languages


class Command(BaseCommand):
    help = "Ask the assistant one question, or each case in a file."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("question", nargs="?")
        parser.add_argument("--lang", choices=list(languages()), default=FALLBACK, help="the page's language")
        parser.add_argument("--batch", type=Path, metavar="FILE", help="question cases; prints one result a line")

    def handle(self, *args: Any, question: str | None, lang: str, batch: Path | None, **options: Any) -> None:
        if (question is None) == (batch is None):
            raise CommandError("Give either a question or --batch FILE.")
        if batch:
            for case in read_cases(Path(batch), Asked):
                result = ask(case.question, case.lang, case.exchanges, case.page).result()
                self.stdout.write(json.dumps({"id": case.id, **result}, ensure_ascii=False))
            return
        try:
            question = clean_question(question or "")
        except ValueError as error:
            raise CommandError(error) from error
        self._print(ask(question, lang))

    def _print(self, trace: Trace) -> None:
        numbers: dict[str, int] = {}
        for event in trace.events[:-1]:
            places = [
                f"{' › '.join(filter(None, [cited['title'], cited['section']]))}  {cited['url']}"
                for cited in event.get("citations", [])
            ]
            markers = "".join(f" [{numbers.setdefault(place, len(numbers) + 1)}]" for place in dict.fromkeys(places))
            text = "> " + event["text"].replace("\n", "\n> ") if event["type"] == "quote" else event["text"]
            self.stdout.write(text + markers)
        self.stdout.write(
            "".join(f"\n[{number}] {place}" for place, number in numbers.items()) + f"\n({trace.outcome})"
        )
