"""A real chat model's answers, through the whole product, beside quote mode's. It needs a server of your own."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from assistant.evaluation.everyday import GRADES
from benchmarks.figures import Figure
from benchmarks.running_site import Stack, running

HERE = Path(__file__).parent
_ASK = """
import json, pathlib
from assistant.evaluation.case_files import EverydayCase, read_cases
from assistant.evaluation.everyday import grade
from assistant.evaluation.results import last_turn
for case in read_cases(pathlib.Path({file!r}), EverydayCase):
    if case.lang == "en" or {every_language}:
        trace = last_turn(case)
        print(json.dumps(dict(
            id=case.id, lang=case.lang, question=case.question, grade=grade(case, trace.events), outcome=trace.outcome,
            wrote=[(sentence, getattr(verdict, "check", "")) for sentence, verdict in trace.verdicts],
            shown=[(event["type"], event["text"]) for event in trace.events if "text" in event],
        )))
"""
# A slow server reads the whole site for the first question.
_SETTINGS = {"CHAT_PRICE_INPUT": "0", "CHAT_PRICE_OUTPUT": "0", "CHAT_TIMEOUT_SECONDS": "600"}


def _replies(stack: Stack, folder: Path, every_language: bool) -> list[dict[str, Any]]:
    script = _ASK.format(file=str(folder / "everyday.jsonl"), every_language=every_language)
    return [*map(json.loads, stack.command("shell", "-v", "0", "-c", script).splitlines())]


def _grades(replies: list[dict[str, Any]]) -> str:
    counts = Counter(reply["grade"] for reply in replies)
    return ", ".join(f"{counts[grade]} {grade}" for grade in GRADES)


def real_model(server: str, model: str, record: Path) -> Iterator[Figure]:
    """No program can tell an invention, so `record` gets each reply for a person to read."""
    chat = _SETTINGS | {"OPENAI_BASE_URL": server, "CHAT_MODEL": model, "CHAT_CONTEXT_TOKENS": "8192"}
    chat["OPENAI_API_KEY"] = os.environ.get("BENCHMARK_API_KEY", "")
    record.write_text("")
    for folder in (HERE / "prose", HERE / "sites" / "scientist"):
        prose = folder.name == "prose"
        with running(f"real-{folder.name}") as stack:
            stack.command("import_site", str(folder / "site"), *["--published-at", "https://example.org"] * prose)
            modes = {"quote mode": {}, "judge off": chat | {"CHAT_JUDGE": "off"}, "judge on": chat}
            got = {
                mode: _replies(replace(stack, environment=stack.environment | own), folder, prose)
                for mode, own in modes.items()
            }
        with record.open("a", encoding="utf-8") as file:
            file.writelines(
                f"{json.dumps(one | {'mode': mode}, ensure_ascii=False)}\n" for mode in got for one in got[mode]
            )
        english = {mode: [one for one in replies if one["lang"] == "en"] for mode, replies in got.items()}
        quoting = f"Quote mode: {_grades(english.pop('quote mode'))}"
        for mode, replies in english.items():
            right = sum(one["grade"] == "right" for one in replies) / len(replies)
            target = ("65% right", right >= 0.65) if prose else ("", None)
            yield Figure(f"{model} on {folder.name}, in English, {mode}", _grades(replies), quoting, *target)
