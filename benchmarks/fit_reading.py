"""`python -m benchmarks.fit_reading`: fit the three models in assistant/questions/weights on the language files."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from assistant.questions import fitted, topics
from assistant.questions.classify import FOLLOWS, HEADS, LABELS, classifier_inputs
from assistant.questions.parse import ROLES, Parsed, cut, tagger_inputs
from assistant.questions.query import SEARCH
from assistant.questions.refusal import CATEGORIES
from assistant.questions.tech_names import in_letters
from records.languages import language, languages
from records.text.language_detection import examples

REQUIREMENT = "requirement"  # a line of a job advert, which teaches only the tagger
UNMARKED = (*CATEGORIES, "need", "world", SEARCH)  # without brackets, one of these says nothing of its subjects
NEGLIGIBLE = 0.03  # a smaller weight is left out, which makes the files small
_PIECE = regex.compile(r"\[(?P<excluded>-?)(?P<subject>[^\]]*)\]|[^\[]+")
Inputs = Sequence[tuple[Sequence[str], np.ndarray | None]]


@dataclass(frozen=True)
class Example:
    parsed: Parsed
    labels: frozenset[str]  # empty for a requirement
    marked: bool  # its roles are known


def labels_of(key: str, follows: bool) -> frozenset[str]:
    """ "list work first" names an operation, and then the value of any other head."""
    operation, *others = key.split()
    named = {"operation": operation, "context": FOLLOWS * follows}
    named |= {head: one for head in ("kind", "order", "bound") for one in others if one in HEADS[head]}
    if operation not in HEADS["operation"] or len(named) != 2 + len(others):
        raise ValueError(f"[examples] {key}: there is no such operation, kind, order or bound.")
    return frozenset(f"{head}:{named.get(head, '')}" for head in HEADS)


def example(key: str, line: str, lang: str, embed: bool = True) -> Example:
    pronouns = language(lang).table("names")
    typed = (
        line.removeprefix(">").strip().replace("@'s", pronouns.get("possessive", "@")).replace("@", pronouns["pronoun"])
    )
    text, roles = "", list[tuple[bool, bool]]()
    for piece in _PIECE.finditer(typed):
        text += (words := in_letters(piece["subject"] or piece[0]))
        roles += [(bool(piece["subject"]), bool(piece["excluded"]))] * len(words)
    parsed = cut(text, lang, embed)
    each = [np.max(roles[word.start : word.end], axis=0) for word in parsed.words]
    marked = "[" in line or key.split()[0] not in UNMARKED
    labels = frozenset() if key == REQUIREMENT else labels_of(key, line.startswith(">"))
    return Example(replace(parsed, roles=np.array(each, dtype=float).reshape(-1, len(ROLES))), labels, marked)


def fit(labels: Sequence[str], inputs: Inputs, targets: np.ndarray, hidden: int, epochs: int) -> fitted.Model:
    rows = [fitted.feature_keys(features) for features, _ in inputs]
    keys = np.array(sorted(key for key, uses in Counter(np.concatenate(rows).tolist()).items() if uses > 1), np.uint32)
    known = [np.searchsorted(keys, row[np.isin(row, keys, assume_unique=True, kind="sort")]) for row in rows]
    values = np.concatenate([np.full(len(one), len(row) ** -0.5) for one, row in zip(known, rows, strict=True)])
    starts = np.cumsum([0, *map(len, known)], dtype=np.int32)
    matrix = sparse.csr_matrix((values, np.concatenate(known).astype(np.int32), starts), (len(rows), len(keys)))
    linear = LogisticRegression(C=30, solver="liblinear", dual=True, random_state=0)
    weights = np.array([[*linear.fit(matrix, column).coef_[0], linear.intercept_[0]] for column in targets.T]).T
    by_key = np.where(np.abs(weights[:-1]) < NEGLIGIBLE, 0, np.round(weights[:-1] * 32) / 32).astype(np.float16)

    vectors = np.array([vector for _, vector in inputs], np.float32)
    mean, spread = vectors.mean(axis=0), vectors.std()
    network = MLPClassifier((hidden,), alpha=0.03, batch_size=256, random_state=0)
    for _ in range(epochs):
        network.partial_fit((vectors - mean) / spread, targets, classes=range(len(labels)))
    (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
    layers = (
        (first / spread).astype(np.float16),
        first_bias - mean / spread @ first,
        second.astype(np.float16),
        second_bias,
    )
    return fitted.Model(np.array(labels), keys, by_key, weights[-1], *layers)


def fit_tagger(taught: Sequence[Example]) -> fitted.Model:
    marked = [one.parsed for one in taught if one.marked]
    inputs = [pair for parsed in marked for pair in zip(*tagger_inputs(parsed), strict=True)]
    return fit(ROLES, inputs, np.vstack([parsed.roles for parsed in marked]).astype(int), hidden=96, epochs=6)


def as_tagged(taught: Sequence[Example]) -> Iterator[Example]:
    """Each example with the roles that a tagger gives it that has never seen it, mistakes and all."""
    for fold in range(2):
        tagger = fit_tagger(taught[1 - fold :: 2])
        for one in taught[fold::2]:
            roles = fitted.probabilities(tagger.log_odds(*tagger_inputs(one.parsed)))
            yield replace(one, parsed=replace(one.parsed, roles=roles))


def fit_classifier(taught: Sequence[Example]) -> fitted.Model:
    seen = [one for one in (*as_tagged(taught), *taught) if one.labels]
    targets = np.array([[label in one.labels for label in LABELS] for one in seen], int)
    return fit(LABELS, [classifier_inputs(one.parsed) for one in seen], targets, hidden=256, epochs=20)


def fit_topics() -> fitted.Model:
    typical = [(key.split(), line, lang) for lang in languages() for key, line in examples(lang, "typical_sentences")]
    # A real sentence often tells two things, so some are also taught in pairs.
    chance, long = random.Random(0), [one for one in typical if len(one[1]) > 30]
    pairs = (
        (one, chance.choice([other for other in chance.sample(long, 200) if other[2] == one[2]] or [one]))
        for one in long[::2]
    )
    typical += [(one[0] + other[0], f"{one[1].rstrip('.。')}, {other[1]}", one[2]) for one, other in pairs]
    targets = np.array([[topic in named for topic in topics.TOPICS] for named, _, _ in typical], int)
    inputs = [topics.topic_inputs(line, lang, True) for _, line, lang in typical]
    return fit(topics.TOPICS, inputs, targets, hidden=128, epochs=25)


def main() -> None:
    read = (example(key, line, lang) for lang in languages() for key, line in examples(lang))
    taught = [one for one in read if one.parsed.words]
    print(f"Fitting on {len(taught)} examples.")
    fitted.FOLDER.mkdir(exist_ok=True)
    for name, model in {
        "subjects": fit_tagger(taught),
        "questions": fit_classifier(taught),
        "topics": fit_topics(),
    }.items():
        np.savez_compressed(fitted.FOLDER / f"{name}.npz", allow_pickle=False, **vars(model))
    print(f"Wrote {fitted.FOLDER}. Now run `python -m benchmarks.fit_chooser`, which rests on these.")


if __name__ == "__main__":
    main()
