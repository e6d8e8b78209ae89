"""What a question case got, from this installation or from a live site."""

import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import regex

from assistant.evaluation.case_files import Asked, EverydayCase, QuestionCase
from assistant.pipeline import ask
from assistant.turn.events import Event
from assistant.turn.log import remembered
from assistant.turn.trace import Trace
from config.errors import SetupError
from records.text.sentences import MARKER

LONGEST_WAIT = 120  # seconds, for a live site's rate limit


@dataclass(frozen=True)
class Result:
    case: QuestionCase
    events: list[Event]
    passages: list[tuple[str, str]]  # document and text, best first
    citation_fault: str = ""  # "invalid" or "missing", when the gate stopped a sentence for its markers

    @property
    def outcome(self) -> str:
        return str(self.events[-1]["outcome"])

    @property
    def routed(self) -> tuple[str, str | None]:
        return self.events[-1].get("route", ""), self.events[-1].get("kind")


def ask_here(case: QuestionCase) -> Result:
    trace = ask(case.question, case.lang, case.exchanges, case.page)
    sentence, verdict = trace.withheld or ("", None)
    fault = (
        ("invalid" if regex.search(MARKER, sentence) else "missing") if verdict and verdict.check == "markers" else ""
    )
    return Result(case, trace.events, [(source.doc, source.text) for source in trace.considered], fault)


def last_turn(case: EverydayCase) -> Trace:
    """After real earlier turns that are remembered as the log would remember them."""
    history = list(case.exchanges)
    for question in case.before:
        history.append(remembered(ask(question, case.lang, history, case.page)))
    return ask(case.question, case.lang, history, case.page)


def _post(site: str, body: dict[str, Any]) -> list[Event]:
    try:
        request = Request(
            f"{site.rstrip('/')}/api/chat", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with urlopen(request, timeout=60) as response:
            events = [json.loads(line.removeprefix(b"data:")) for line in response if line.startswith(b"data:")]
    except HTTPError as error:
        wait = error.headers.get("Retry-After", "")
        if error.code != 429 or not wait.isdigit() or int(wait) > LONGEST_WAIT:
            hint = " Raise its CHAT_RATE_LIMITS, or give a shorter file." if error.code == 429 else ""
            raise SetupError(f"{site} answered {error.code} {error.reason}.{hint}") from error
        print(f"Waiting {wait} s for the site's rate limit…", file=sys.stderr)
        time.sleep(int(wait))
        return _post(site, body)
    except (OSError, ValueError) as error:
        raise SetupError(f"Could not ask {site}: {error}") from error
    if not events or events[-1].get("type") != "done":
        raise SetupError(f"{site} did not send a whole answer.")
    return events


def converse_live(site: str, case: Asked, before: Sequence[str] = ()) -> list[Event]:
    """A site takes no history from a request, so earlier questions are asked again."""
    events: list[Event] = []
    page = {"page": case.page} if case.page else {}
    for question in [*(earlier.question for earlier in case.exchanges), *before, case.question]:
        conversation = events[-1]["conversation"] if events else None
        events = _post(site, {"question": question, "lang": case.lang, "conversation": conversation} | page)
    return events


def ask_live(site: str, case: QuestionCase) -> Result:
    """Only cited passages are seen."""
    events = converse_live(site, case)
    cited = dict.fromkeys((cited["doc"], cited["passage"]) for event in events for cited in event.get("citations", []))
    return Result(case, events, list(cited))
