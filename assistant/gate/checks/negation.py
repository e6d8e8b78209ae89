"""Where entailment is off or unsure, a changed "not", or "rose" for "fell", is found by comparing clauses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from assistant.gate.alignment import CLEARLY_BETTER, FAIR_MATCH, Alignment
from assistant.gate.parsing.clauses import clauses
from assistant.gate.parsing.parsed_text import ParsedText
from records.text.tokens import Span, covered


@dataclass(frozen=True)
class Clause:
    text: ParsedText
    span: Span

    def _has(self, spans: list[Span]) -> bool:
        return any(self.span[0] <= start < self.span[1] for start, _ in spans)

    @property
    def denies(self) -> bool:
        return self._has(self.text.find_except("claims", "negation", "not_negation"))

    @property
    def hints(self) -> int:
        """How many words such as "without", "unsure" or "avoids" it has, any of which may stand for a "not"."""
        spans = [*self.text.find("claims", "implied_negation"), *self.text.find("claims", "not_negation")]
        return sum(self.span[0] <= start < self.span[1] for start, _ in spans)

    @property
    def direction(self) -> int:
        return self._has(self.text.find("claims", "rise")) - self._has(self.text.find("claims", "fall"))

    def __str__(self) -> str:
        return self.text.written(self.span).strip(" ,;:.،。，")


def _clauses(text: ParsedText, span: Span) -> list[Clause]:
    return [Clause(text, bounds) for bounds in clauses(text, span)]


def _counterparts(alignment: Alignment, rows: list[int]) -> Iterator[tuple[float, Clause, Clause]]:
    """Each source clause with its score and its sentence."""
    for statement, matches in alignment.matches.items():
        for clause in _clauses(statement.source, statement.span):
            columns = [at for at, word in enumerate(statement.words) if clause.span[0] <= word.span[0] < clause.span[1]]
            if columns:
                yield (
                    float(matches[np.ix_(rows, columns)].max(axis=1).mean()),
                    clause,
                    Clause(statement.source, statement.span),
                )


def _contradicts(ours: Clause, theirs: Clause) -> bool:
    if ours.denies != theirs.denies:
        denying, other = (ours, theirs) if ours.denies else (theirs, ours)
        return other.hints <= denying.hints and ours.direction * theirs.direction >= 0
    return not ours.denies and ours.direction * theirs.direction < 0


def _reordered(whole: Clause, other: Clause) -> bool:
    """A translation may cut its clauses elsewhere, so a "not" on both sides settles a sentence of several."""
    if whole.text.lang == other.text.lang or len(_clauses(whole.text, whole.span)) <= 2:
        return False
    return all(side.denies or side.hints for side in (whole, other))


def objection(alignment: Alignment) -> str | None:
    claim = alignment.claim
    signs = covered(span for key in ("negation", "rise", "fall") for span in claim.find("claims", key))
    whole = Clause(claim, (0, len(claim.tokens)))
    for clause in _clauses(claim, whole.span):
        inside = set(range(*clause.span)) - signs
        rows = [row for row, word in enumerate(alignment.words) if word.span[0] in inside]
        scored = sorted(_counterparts(alignment, rows), key=lambda pair: -pair[0]) if rows else []
        if not scored or scored[0][0] < FAIR_MATCH or (len(rows) < 2 and not clause.denies):
            continue
        if _reordered(whole, scored[0][2]):
            continue
        if all(_contradicts(clause, other) for score, other, _ in scored if score > scored[0][0] - CLEARLY_BETTER):
            return f"It says “{clause}” where the source says “{scored[0][1]}”."
    return None
