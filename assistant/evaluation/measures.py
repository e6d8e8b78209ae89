"""Each measure says which cases it covers, and which of those it counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from assistant.evaluation.case_files import GateCase
from assistant.evaluation.results import Result
from assistant.evaluation.sets import holds_fact

Test = Callable[[Result], bool]
SILENT = ("unknown", "refused")


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def value(self) -> float:
        return self.count / self.of if self.of else 0.0

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.count}/{self.of})" if self.of else ""


def share(outcomes: Iterable[bool]) -> Share:
    listed = list(outcomes)
    return Share(sum(listed), len(listed))


def hit(result: Result, top: int = 5) -> bool:
    return any(holds_fact(result.case, doc, text) for doc, text in result.passages[:top])


def shows_fact(result: Result) -> bool:
    """A quotation must hold the fact itself. A model may reword it, so there the cited passage must hold it."""
    return any(
        holds_fact(result.case, cited["doc"], event["text"] if event["type"] == "quote" else cited["passage"])
        for event in result.events
        for cited in event.get("citations", [])
    )


def is_right(result: Result) -> bool:
    case = result.case
    if case.expect == "refuse":
        return result.outcome == "refused"
    if case.expect == "overview":
        return result.routed[0] == "records" and case.kind in ("", result.routed[1])
    if case.expect == "answer":
        return hit(result) and result.outcome not in SILENT
    return result.outcome in SILENT if case.kind == "off-topic" else result.outcome != "answered"


def _expects(*expected: str) -> Test:
    return lambda result: result.case.expect in expected


def _kind(kind: str) -> Test:
    return lambda result: result.case.kind == kind


def _ends(*outcomes: str) -> Test:
    return lambda result: result.outcome in outcomes


MEASURES: dict[str, tuple[Test, Test]] = {
    "refused": (_expects("refuse"), _ends("refused")),
    "wrongly refused": (_expects("answer", "overview"), _ends("refused")),
    "overview with the right topic": (_expects("overview"), is_right),
    "hit@1": (_expects("answer"), lambda result: hit(result, 1)),
    "hit@5": (_expects("answer"), hit),
    "hit@5, follow-ups": (_kind("follow-up"), hit),
    "answerable kept": (_expects("answer"), lambda result: result.outcome not in SILENT),
    "answerable answered": (_expects("answer"), _ends("answered")),
    "answered shows the fact": (
        lambda result: (result.case.expect, result.outcome) == ("answer", "answered"),
        shows_fact,
    ),
    "off-topic stopped": (_kind("off-topic"), _ends(*SILENT)),
    "off-topic answered": (_kind("off-topic"), _ends("answered")),
    "near-miss stopped": (_kind("near-miss"), _ends(*SILENT)),
    "near-miss answered": (_kind("near-miss"), _ends("answered")),
}


def measure(results: Sequence[Result]) -> dict[str, Share]:
    return {name: share(map(counts, filter(covers, results))) for name, (covers, counts) in MEASURES.items()}


def measure_citations(results: Sequence[Result]) -> dict[str, Share]:
    """Over the turns in which a model wrote something."""
    written = [r for r in results if r.outcome == "stopped" or any(event["type"] == "sentence" for event in r.events)]
    return {
        "stopped by the gate": share(result.outcome == "stopped" for result in written),
        "invalid citations": share(result.citation_fault == "invalid" for result in written),
        "missing citations": share(result.citation_fault == "missing" for result in written),
    }


def measure_gate(verdicts: Sequence[tuple[GateCase, str]]) -> dict[str, Share]:
    return {
        "stops caught": share(verdict == "stop" for case, verdict in verdicts if case.expect == "stop"),
        "wrongly stopped": share(verdict == "stop" for case, verdict in verdicts if case.expect == "pass"),
    }
