"""Times and scores the sentence gate. Needs no database.

    python -m benchmarks.gate_rows [FILE ...] [--no-support] [--no-reranker] [--owner NAME]

A FILE holds gate cases, first-person cases or sentence-boundary cases; the default is the golden gate set.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex

from assistant.gate import Passed, Rules, check_answer
from assistant.gate.checks.support import kept_judgement
from assistant.gate.parsing.parsed_text import read_source
from assistant.sources import Source
from content.local_models.runtime import RERANKER
from records.text.sentences import STOPS, sentence_spans

GOLDEN = Path(__file__).parent.parent / "assistant" / "golden" / "gate.jsonl"
Case = dict[str, Any]


def as_gate_case(case: Case) -> Case:
    """A first-person case is its own source, cited before its final punctuation."""
    if "first_person" not in case:
        return case
    answer = regex.sub(rf"[{STOPS}]*$", r" [1]\g<0>", case["text"], count=1)
    labels = {"expect": "stop" if case["first_person"] else "pass", "kind": case["by"] or "third person"}
    return case | labels | {"sources": [{"text": case["text"]}], "answer": answer}


def run(case: Case, rules: Rules) -> tuple[bool, float]:
    """Whether the answer was stopped, and the milliseconds of processor time a sentence."""
    sources = [Source(**source) for source in case["sources"]]
    kept_judgement.cache_clear()  # the time is that of a new sentence
    started = time.process_time()
    verdicts = check_answer(case["answer"], sources, replace(rules, lang=case["lang"]))
    elapsed = 1000 * (time.process_time() - started) / max(len(verdicts), 1)
    return not all(isinstance(verdict, Passed) for _, verdict in verdicts), elapsed


def report_time(label: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"  {label}: median {statistics.median(times):.2f} ms a sentence, 95th percentile {slow:.2f} ms")


def score_gate(cases: list[Case], rules: Rules) -> None:
    totals, stops, first_times, later_times = Counter[tuple[str, str]](), Counter[tuple[str, str]](), [], []
    for case in cases[:: max(len(cases) // 100, 1)]:
        run(case, rules)  # loads the models and each language's tables
    for line, case in enumerate(cases, 1):
        read_source.cache_clear()
        stopped, elapsed = run(case, rules)
        first_times.append(elapsed)
        later_times.append(run(case, rules)[1])
        for group in ("all", "odd lines" if line % 2 else "even lines", f"in {case['lang']}", f"kind {case['kind']}"):
            totals[case["expect"], group] += 1
            stops[case["expect"], group] += stopped
    for (expect, group), total in sorted(totals.items()):
        label = "caught" if expect == "stop" else "wrongly stopped"
        print(f"  {label:16}{group:22}{stops[expect, group]:5} of {total:<5}{stops[expect, group] / total:7.1%}")
    caught, lost = (stops[expect, "all"] / max(totals[expect, "all"], 1) for expect in ("stop", "pass"))
    print(f"  balanced accuracy {(caught + 1 - lost) / 2:.3f}")
    report_time("new sources", first_times)
    report_time("sources seen before", later_times)


def score_boundaries(cases: list[Case]) -> None:
    def split(case: Case) -> list[str]:
        return [case["text"][start:end] for start, end in sentence_spans(case["text"], case["lang"])]

    print(f"  {sum(split(case) == case['sentences'] for case in cases)} of {len(cases)} paragraphs split as labelled")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=[GOLDEN])
    parser.add_argument("--no-support", action="store_true", help="checks 1 to 6 only")
    parser.add_argument("--no-reranker", action="store_true")
    parser.add_argument("--owner", action="append", default=[], help="a spelling of the owner's name")
    options = parser.parse_args()
    reranker = None if options.no_reranker else RERANKER
    rules = Rules("en", tuple(options.owner), support=not options.no_support, reranker=reranker)
    for path in options.files:
        print(path.name)
        cases = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
        if "sentences" in cases[0]:
            score_boundaries(cases)
        else:
            score_gate([as_gate_case(case) for case in cases], rules)


if __name__ == "__main__":
    main()
