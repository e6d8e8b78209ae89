"""`python -m benchmarks.fit_weights`: refit the evidence, relevance and answer weights. See docs/evaluation.md."""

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
    from benchmarks.fit_weights import collecting

    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_weights", description=__doc__)
    more = {"type": _fittable, "action": "append", "default": []}
    parser.add_argument("--questions", metavar="FOLDER", help="one more set: site/ and questions.jsonl", **more)
    parser.add_argument("--near-misses", metavar="FOLDER", help="the same, for the `answer` table alone", **more)
    parser.add_argument("--prior-votes", type=float, default=fitters.PRIOR_VOTES, help="against one for a label")
    parser.add_argument("--output", type=Path, default=weights.FILE, metavar="FILE")
    options = parser.parse_args()
    if not 0 < options.prior_votes < float("inf"):
        parser.error("--prior-votes must be a number over 0")

    extra = [
        *map(collecting.question_set, options.questions),
        *(collecting.question_set(folder, for_search=False) for folder in options.near_misses),
    ]
    sets = [*collecting.committed(), *(collect() for collect in extra)]
    seen = fitters.Seen([q for one in sets for q in one.questions], [q for one in sets for q in one.quotations])
    tables = fitters.fit_tables(seen, options.prior_votes)
    print(f"Fitted on {len(seen.questions)} searches and {len(seen.quotations)} quotations.")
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
