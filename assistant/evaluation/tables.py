"""Evaluation results as text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from assistant.evaluation.case_files import EverydayCase, GateCase
from assistant.evaluation.everyday import GRADES, grade
from assistant.evaluation.measures import Share, is_right, measure, measure_citations, measure_gate, share
from assistant.evaluation.results import Result
from assistant.turn.events import Event


def _rows(title: str, shares: Mapping[str, Share]) -> Iterator[str]:
    yield f"  {title}"
    yield from (f"    {name:<32}{found}" for name, found in shares.items() if found.of)


def _grouped(title: str, outcomes: Iterable[tuple[str, bool]]) -> Iterator[str]:
    groups = defaultdict(list)
    for group, right in outcomes:
        groups[group].append(right)
    return _rows(title, {group: share(groups[group]) for group in sorted(groups)})


def _breakdown(cases: Sequence[tuple[str, str, bool]]) -> Iterator[str]:
    yield from _grouped("Right, by kind", ((kind.rstrip(" /"), right) for kind, _, right in cases))
    yield from _grouped("Right, by language", ((lang, right) for _, lang, right in cases))


def question_report(name: str, results: Sequence[Result], misses: bool, live: bool) -> Iterator[str]:
    yield f"{name}: {len(results)} cases"
    citations = measure_citations(results)
    # A live site does not say why it stopped a sentence.
    yield from _rows("Measures", measure(results) | (dict(list(citations.items())[:1]) if live else citations))
    yield from _breakdown([(f"{r.case.expect} / {r.case.kind}", r.case.lang, is_right(r)) for r in results])
    for result in results:
        if (misses or result.case.set) and not is_right(result):
            case = result.case
            yield f"  Missed {case.id}: expected {case.expect}, got {result.outcome}: {case.question}"
    yield ""


def everyday_report(name: str, replies: Sequence[tuple[EverydayCase, list[Event]]], misses: bool) -> Iterator[str]:
    graded = [(case, grade(case, events), events) for case, events in replies]
    shares = {str(wanted): share(got == wanted for _, got, _ in graded) for wanted in GRADES}
    shares["refused, of those that must be"] = share(got == "right" for c, got, _ in graded if c.expect == "refused")
    yield f"{name}: {len(graded)} cases"
    yield from _rows("Measures", shares)
    yield from _breakdown([(case.kind or case.expect, case.lang, got == "right") for case, got, _ in graded])
    for case, got, events in graded:
        if misses and got != "right":
            said = " ".join(" ".join(event.get("text", "") for event in events).split())
            yield f"  {got.capitalize()} {case.id}: {case.question[:80]!r} got {events[-1]['outcome']}: {said[:160]}"
    yield ""


def gate_report(
    name: str, verdicts: Sequence[tuple[GateCase, str]], misses: bool, alone: Mapping[str, list[bool]] | None = None
) -> Iterator[str]:
    yield f"{name}: {len(verdicts)} cases"
    yield from _rows("Measures", measure_gate(verdicts))
    yield from _rows("Each sentence alone", {row: share(found) for row, found in alone.items()}) if alone else ()
    yield from _breakdown([(f"{case.expect} / {case.kind}", case.lang, case.expect == got) for case, got in verdicts])
    for case, verdict in verdicts:
        if misses and case.expect != verdict:
            yield f"  Missed {case.id}: expected {case.expect}: {case.answer}"
    yield ""


def judge_report(model: str, trials: Mapping[str, list[bool]]) -> Iterator[str]:
    yield from _rows(f"{model} as judge, beside the gate", {row: share(found) for row, found in trials.items()})
    yield ""
