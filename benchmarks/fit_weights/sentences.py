"""`python -m benchmarks.fit_weights.sentences`: refit the gate's weights, `support` and `replies`. See docs/gate.md."""

import argparse
import json
import os
import sys
from pathlib import Path

import django

from assistant import weights
from config import folders
from config.errors import SetupError
from tests import bootstrap  # a scratch home, and none of the owner's settings

HELD_OUT = folders.PROJECT / "benchmarks" / "heldout"


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from benchmarks.fit_weights import sentence_signals

    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_weights.sentences", description=__doc__)
    more = "one more file of gate cases, of which the even lines are fitted on"
    parser.add_argument("--gate", metavar="FILE", type=Path, action="append", default=[], help=more)
    parser.add_argument("--output", type=Path, default=weights.FILE, metavar="FILE")
    options = parser.parse_args()
    if any(file.resolve().is_relative_to(HELD_OUT) for file in options.gate):
        parser.error("the held-out set judges the weights, so they are never fitted on it")

    seen = sentence_signals.collect(options.gate)
    tables = sentence_signals.fit_rows(seen)
    for table, rows in tables.items():
        for name, row in rows.items():
            cases = sum((table, name) in one.rows for one in seen)
            print(f"{table} ({name}), on {cases} sentences:", ", ".join(f"{key} {row[key]}" for key in row))
    options.output.write_text(json.dumps({**weights.WEIGHTS, **tables}, indent=2) + "\n", encoding="utf-8")
    print(f"Wrote {options.output}.")


if __name__ == "__main__":
    try:
        main()
    except (SetupError, OSError) as error:
        sys.exit(str(error))
    finally:
        bootstrap.pytest_unconfigure()
