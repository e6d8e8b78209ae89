"""What a sentence of a personal page tells of its owner: a job, a degree, a hobby.

"Any hobbies?" is far from "Away from the desk I keep bees", so a question is a poor way to find it. A classifier that
was fitted on typical sentences does better.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from assistant.questions import fitted
from assistant.questions.parse import cut

DISOWNED = "disowned"  # it names a skill or a firm that is not the owner's: "a friend swears by Rust"
TOPICS = (
    *("who", "based", "work", "current", "now", "education", "skill", "language", "interest", "award", "certificate"),
    *("publication", "project", "service", "client", "talk", "teaching", "volunteer", "contact", "reference"),
    DISOWNED,
)


def topic_inputs(sentence: str, lang: str, embed: bool) -> tuple[list[str], np.ndarray | None]:
    parsed = cut(sentence, lang, embed)
    features = fitted.word_features([word.text for word in parsed.words])
    features += [f"{copy} {kind}" for kind in parsed.matched("kinds") for copy in "abc"]
    if parsed.vectors is None:
        return features, None
    return features, np.hstack([parsed.vectors.mean(axis=0), parsed.vectors.max(axis=0)])


@lru_cache(maxsize=4096)  # so after an edit only the new sentences are read
def topics(sentence: str, lang: str, embed: bool) -> Mapping[str, float]:
    """The probability of each topic. A sentence may have several, or none."""
    features, vector = topic_inputs(sentence, lang, embed)
    log_odds = fitted.model("topics").log_odds([features], None if vector is None else vector[None])[0]
    return dict(zip(TOPICS, fitted.probabilities(log_odds).tolist(), strict=True))
