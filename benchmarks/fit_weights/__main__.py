"""`python -m benchmarks.fit_weights`: refit assistant/weights.json, or a part of it. See docs/evaluation.md."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import cast

import django

from assistant import weights
from config import folders
from config.errors import SetupError
from tests import bootstrap  # a scratch home, and none of the owner's settings

HELD_OUT = folders.PROJECT / "benchmarks" / "heldout"
PARTS = ("search", "gate")


def _fittable(text: str) -> Path:
    if (path := Path(text).resolve()).is_relative_to(HELD_OUT):
        raise argparse.ArgumentTypeError("the held-out set judges the weights, so they are never fitted on it")
    return path


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from benchmarks.fit_weights import fitters

    # The search runs on the priors, so that a second fit gives what the first gave. Modules read weights on import.
    before = dict(weights.WEIGHTS)
    cast(dict[str, weights.Table], weights.WEIGHTS).update(fitters.PRIORS)
    from assistant.evaluation.case_files import GateCase, read_cases
    from assistant.gate.checks import word_doubts
    from benchmarks.fit_weights import collecting, model_calls, sentence_signals, word_networks

    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_weights", description=__doc__)
    more = {"type": _fittable, "action": "append", "default": []}
    parser.add_argument("--only", choices=PARTS, help="leave the other part's weights as they are")
    parser.add_argument("--questions", metavar="FOLDER", help="one more set: site/ and questions.jsonl", **more)
    parser.add_argument("--gate", metavar="FILE", help="one more file of gate cases", **more)
    parser.add_argument(
        "--prior-votes", type=float, default=fitters.PRIOR_VOTES, help="the priors' weight, where a label's is 1"
    )
    parser.add_argument("--output", type=Path, default=weights.FILE, metavar="FILE")
    options = parser.parse_args()
    if not 0 < options.prior_votes < float("inf"):
        parser.error("--prior-votes must be a number over 0")
    for file in options.gate:
        read_cases(file, GateCase)  # so that a bad one is reported before the slow work

    tables: dict[str, weights.Table] = {}
    with model_calls.remembered():
        if options.only != "gate":
            seen = collecting.collect(options.questions)
            print(f"Fitting on {len(seen)} searches.")
            tables |= fitters.fit_tables(seen, options.prior_votes)
        if options.only != "search":
            sentences = sentence_signals.collect(options.gate)
            print(f"Fitting on {len(sentences)} sentences.")
            networks, sentences = sentence_signals.with_word_doubts(sentences)
            beside = options.output.with_name(word_doubts.FILE.name)
            word_networks.save(networks, word_doubts.FILE if options.output == weights.FILE else beside)
            tables |= sentence_signals.fit_rows(sentences)
    for table, rows in tables.items():
        for name, row in rows.items():
            was = before.get(table, {}).get(name, {})
            print(f"{table} ({name}):", ", ".join(f"{key} {was.get(key, 'new')} → {row[key]}" for key in row))
    options.output.write_text(json.dumps(before | tables, indent=2) + "\n", encoding="utf-8")
    print(f"Wrote {options.output}.")


if __name__ == "__main__":
    try:
        main()
    except (SetupError, OSError) as error:
        sys.exit(str(error))
    finally:
        bootstrap.pytest_unconfigure()
