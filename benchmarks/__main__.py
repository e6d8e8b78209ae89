"""`python -m benchmarks [ROW ...]`: Vouchfolio and its peers, side by side. See docs/benchmarks.md."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

import django

from benchmarks.figures import HEADING
from tests import bootstrap  # a scratch home, and none of the owner's settings


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from benchmarks import (
        crowd,
        cv_row,
        demo_rows,
        features,
        hostile,
        live_rows,
        outage,
        real_model,
        repeated_pages,
        scale,
        stalled_readers,
        turns,
    )

    rows = {
        "start": demo_rows.start,
        "first-start": demo_rows.first_start,
        "first-sentence": demo_rows.first_sentence,
        "cpu": turns.cpu,
        "edit": turns.edit,
        "cv": cv_row.cv,
        "refresh": live_rows.refresh,
        "quote": demo_rows.quote,
        "refusal": demo_rows.refusal,
        "records": demo_rows.records,
        "memory": demo_rows.memory,
        "streams": demo_rows.streams,
        "crowd": crowd.crowd,
        "repeated-page": repeated_pages.repeated_pages,
        "stalled": stalled_readers.stalled_readers,
        "features": features.features,
        "pages": scale.pages,
        "search": scale.searches,
        "hostile-text": hostile.hostile_text,
        "odd-questions": hostile.odd_questions,
        "outage": outage.outage,
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Exits 1 if a target is missed.")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}; all by default")
    parser.add_argument("--server", metavar="URL", help="adds the row real-model; any key goes in BENCHMARK_API_KEY")
    parser.add_argument("--model", metavar="NAME", help="the chat model on that server")
    parser.add_argument("--record", metavar="FILE", type=Path, default=Path("replies.jsonl"), help="for its replies")
    options = parser.parse_args()
    if options.server and options.model:
        rows["real-model"] = partial(real_model.real_model, options.server, options.model, options.record)
    elif options.server or options.model or "real-model" in options.rows:
        parser.error("the row real-model needs --server and --model")
    chosen = options.rows or list(rows)
    if unknown := [name for name in chosen if name not in rows]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(rows)}")
    print(HEADING, flush=True)
    missed = False
    for name in chosen:
        for figure in rows[name]():
            print(figure, flush=True)
            missed |= figure.reached is False
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    finally:
        bootstrap.pytest_unconfigure()
