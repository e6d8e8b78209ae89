"""`python -m benchmarks.fit_same_question`: refit the weights that tell a paraphrase from a look-alike."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import django

from benchmarks.fit_weights.choices import fit, yes_or_no
from tests import bootstrap  # a scratch home, and none of the owner's settings

# Set by hand. The cost of taking a look-alike for the same question, against 1 for missing a paraphrase:
WRONG_MATCH_COST = {"all": 5, "no entailment": 20}
PRIOR_VOTES = 0.01  # just enough to keep the weights finite


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from django.conf import settings
    from django.test import override_settings

    from assistant.evidence import same_question
    from assistant.evidence.same_question import Phrasing, entailment_features, phrasing, same_as, surface_features
    from assistant.questions import Context

    def pairs(folder: str) -> Iterator[tuple[Phrasing, Phrasing, bool]]:
        for line in (Path(__file__).parent / folder / "same_questions.jsonl").read_text(encoding="utf-8").splitlines():
            group = json.loads(line)
            known = phrasing(group["question"], group["lang"], Context())
            for label in ("same", "different"):
                for asked in group[label]:
                    yield phrasing(asked["question"], asked["lang"], Context()), known, label == "same"

    seen = [
        ({**surface, **entailment_features(asked, known, settings.ENTAILMENT_MODEL)}, same)
        for asked, known, same in pairs("tuning")
        if (surface := surface_features(asked, known))
    ]
    table = {}
    for row, cost in WRONG_MATCH_COST.items():
        prior = {name: 0.0 for name in seen[0][0] if row == "all" or name not in ("weaker", "stronger")}
        choices = [yes_or_no(features, same, 1 if same else cost) for features, same in seen]
        table[row] = {name: round(weight, 2) for name, weight in fit(choices, prior, PRIOR_VOTES).items()}
    same_question.FILE.write_text(json.dumps(table, indent=2) + "\n", encoding="utf-8")
    same_question.WEIGHTS = table

    for folder in ("tuning", "heldout"):
        for row, model in (("all", settings.ENTAILMENT_MODEL), ("no entailment", "")):
            with override_settings(ENTAILMENT_MODEL=model):
                found = [(same, same_as(asked, [known]) is not None) for asked, known, same in pairs(folder)]
            for name, label in (("paraphrases", True), ("look-alikes", False)):
                matched = [match for same, match in found if same == label]
                print(f"{folder} ({row}): {sum(matched)} of {len(matched)} {name} matched")


if __name__ == "__main__":
    try:
        main()
    finally:
        bootstrap.pytest_unconfigure()
