"""The numbers in weights.json, which `python -m benchmarks.fit_weights` refits. See docs/evaluation.md."""

import json
from collections.abc import Mapping
from pathlib import Path

Features = Mapping[str, float]
Row = Mapping[str, float]  # a weight for each feature that it uses
Table = Mapping[str, Row]  # a row for each situation, such as "no reranker"

FILE = Path(__file__).with_name("weights.json")
WEIGHTS: Mapping[str, Table] = json.loads(FILE.read_text(encoding="utf-8"))


def weighed(row: Row, features: Features) -> float:
    return sum(weight * features[name] for name, weight in row.items())
