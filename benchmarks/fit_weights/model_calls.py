"""Keeps each answer of the reranker and the entailment model on disk, so that a fit pays only for new pairs."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from typing import Any
from unittest.mock import patch

from config import folders
from content.local_models.entailment import EntailmentModel, Judgement
from content.local_models.runtime import CrossEncoder


@contextmanager
def remembered() -> Iterator[None]:
    """For work in this thread. Any change to the models' code starts a new file."""
    code = b"".join(file.read_bytes() for file in sorted((folders.PROJECT / "content" / "local_models").glob("*.py")))
    file = folders.cache() / "signals" / f"calls-{hashlib.sha256(code).hexdigest()[:20]}.sqlite"
    file.parent.mkdir(parents=True, exist_ok=True)
    real_score, real_judge = CrossEncoder.score, EntailmentModel.judge

    def recalled(call: Sequence[str], compute: Callable[[], Any]) -> Any:
        key = json.dumps(call)
        if not (row := calls.execute("SELECT result FROM calls WHERE call = ?", [key]).fetchone()):
            calls.execute("REPLACE INTO calls VALUES (?, ?)", [key, *(row := [json.dumps(compute())])])
        return json.loads(row[0])

    def score(model: CrossEncoder, query: str, passages: Sequence[str]) -> list[float]:
        def one(text: str) -> float:
            return float(recalled([model.name, query, text], lambda: real_score(model, query, [text])[0]))

        return list(map(one, passages))

    def judge(model: EntailmentModel, *pair: str) -> Judgement:
        return Judgement(*recalled([model.name, *pair], lambda: astuple(real_judge(model, *pair))))

    with closing(sqlite3.connect(file, isolation_level=None, timeout=60)) as calls:
        calls.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        calls.execute("CREATE TABLE IF NOT EXISTS calls (call PRIMARY KEY, result)")
        with patch.object(CrossEncoder, "score", score), patch.object(EntailmentModel, "judge", judge):
            yield
