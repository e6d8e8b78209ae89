"""A figure that the source has must be used as the source uses it: the same unit, sign, direction and subject."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.gate.alignment import CLEARLY_BETTER, FAIR_MATCH, GOOD_MATCH, Alignment
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.clauses import within
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading
from assistant.gate.parsing.quantity import PERCENT, Quantity, changes, counted, proportions, quantities
from records.text.tokens import Span, covered

_ABOUT = 0.12  # a proportion may be this far, relatively, from the source's figures
_NEAR_BEFORE, _NEAR_AFTER = 3, 4  # tokens round a figure that may say what it counts


@dataclass(frozen=True)
class Use:
    """A quantity of a cited source."""

    source: SourceReading
    quantity: Quantity

    def __str__(self) -> str:
        return self.source.written((self.quantity.start, self.quantity.end))


def _direction(text: ParsedText, span: Span) -> int:
    return bool(within(text.find("claims", "rise"), span)) - bool(within(text.find("claims", "fall"), span))


def _follows(text: ParsedText, quantity: Quantity, key: str) -> bool:
    """Whether "from", "to" or "by" leads up to the figure, in a clause on a rise or a fall."""
    return bool(_direction(text, quantity.label)) and any(end == quantity.start for _, end in text.find("numbers", key))


def _wrong_unit(claim: Claim, said: Quantity, use: Use, known: list[Use]) -> bool:
    ours, theirs = said.unit, use.quantity.unit
    if ours and theirs:
        return ours != theirs
    if ours == PERCENT:
        return counted(use.source, use.quantity) != (0, 0) or not use.source.find("numbers", "percent")
    if ours:  # the source's word may be one that we don't know, unless it uses ours for another figure
        return counted(use.source, use.quantity) != (0, 0) and any(other.quantity.unit == ours for other in known)
    return theirs == PERCENT and counted(claim, said) != (0, 0) and not claim.find("numbers", "percent")


def _wrong_way(claim: Claim, said: Quantity, use: Use) -> bool:
    source, theirs = use.source, use.quantity
    ours = _direction(claim, said.label)
    if said.negative != theirs.negative and not (theirs.negative and ours < 0):
        return True
    olds, news = ({pair[side].start for pair in changes(source)} for side in (0, 1))
    if _follows(claim, said, "by") and theirs.start in olds | news and not any(said in pair for pair in changes(claim)):
        return _follows(source, theirs, "to") or _follows(source, theirs, "from") or bool(theirs.column)
    if _follows(claim, said, "to") and (theirs.start in olds or _follows(source, theirs, "by")):
        return True
    return said.unit == PERCENT and ours * _direction(source, theirs.label) < 0


def _votes(alignment: Alignment, rows: list[int], own: tuple[Use, Span], rival: tuple[Use, Span]) -> tuple[int, int]:
    """How many of some words of the sentence match one stretch clearly better than the other, each way."""
    ours, theirs = (alignment.scores_in(use.source, range(*span))[rows] for use, span in (own, rival))
    for_own = (ours >= FAIR_MATCH) & (ours > theirs + CLEARLY_BETTER)
    return int(for_own.sum()), int(((theirs >= GOOD_MATCH) & (ours < FAIR_MATCH)).sum())


def _wrong_subject(alignment: Alignment, said: Quantity, use: Use, known: list[Use]) -> bool:
    """Whether the words round the figure name another figure's row, column or clause, and not its own."""
    claim, own = alignment.claim, use.quantity
    ignored = covered([*claim.find("claims", "rise"), *claim.find("claims", "fall")])
    ignored |= covered((other.start, other.end) for other in quantities(claim))
    rows = [row for row in alignment.rows(said.label) if alignment.words[row].span[0] not in ignored]
    beside = {other.value for other in quantities(claim) if other.label == said.label}
    for rival in (other for other in known if other.quantity.value != own.value):
        theirs = rival.quantity
        noun = alignment.rows(counted(claim, said))
        near = (own.start - _NEAR_BEFORE, own.end + _NEAR_AFTER)
        contests = [(noun, near, counted(rival.source, theirs))] if counted(use.source, own) != (0, 0) else []
        if own.column and theirs.column and own.label == theirs.label:
            contests.append((noun or (rows if theirs.value not in beside else []), own.column, theirs.column))
        elif own.unit == theirs.unit and own.label != theirs.label and theirs.value not in beside:
            contests += [(rows, own.label, theirs.label)] if own.column == theirs.column or own.unit else []
        for words, mine, other in contests:
            for_own, against = _votes(alignment, words, (use, mine), (rival, other))
            if against and not for_own:
                return True
    return False


def _misuses(alignment: Alignment) -> Iterator[str]:
    claim = alignment.claim
    known = [Use(source, quantity) for source in claim.cited for quantity in quantities(source)]
    for said in quantities(claim):
        written = claim.written((said.start, said.end))
        uses = [use for use in known if set(use.quantity.figure.values) & set(said.figure.values)]
        if not uses:
            continue
        if not (fitting := [use for use in uses if not _wrong_unit(claim, said, use, known)]):
            yield f"It says “{written}” where the cited source has “{uses[0]}”, in another unit."
        elif all(_wrong_way(claim, said, use) for use in fitting):
            yield f"The cited source has “{written}” with another sign or direction."
        elif all(_wrong_subject(alignment, said, use, known) for use in fitting):
            yield f"The cited source has “{written}” only for something else."


def _wrong_changes(claim: Claim) -> Iterator[str]:
    known = {(old.value, new.value) for source in claim.cited for old, new in changes(source)}
    in_changes = {value for pair in known for value in pair}
    for old, new in ((old.value, new.value) for old, new in changes(claim)):
        if (new, old) in known and (old, new) not in known:
            yield f"The cited source goes from {new:f} to {old:f}, not the other way."
        elif (old, new) not in known and {old, new} <= in_changes:
            yield f"The cited source does not go from {old:f} to {new:f}."


def _ratios(source: SourceReading) -> Iterator[tuple[float, Span]]:
    """Each proportion that a source states or that its figures amount to, with the words that it belongs to."""
    for old, new in changes(source):
        if old.value and old.unit == new.unit:
            ratio = float(new.value / old.value)
            yield from ((amount, old.label) for amount in (ratio, 1 - ratio, 1 / (ratio or 1)))
    yield from ((float(one.value) / 100, one.label) for one in quantities(source) if one.unit == PERCENT)


def _wrong_proportions(alignment: Alignment) -> Iterator[str]:
    claim = alignment.claim
    for span, ratio in proportions(claim).items():
        if any(ratio in proportions(source).values() for source in claim.cited):
            continue
        if any(figure.values[0] == ratio for source in claim.cited for figure in source.figures):
            continue  # "three times"
        known = [(amount, source, label) for source in claim.cited for amount, label in _ratios(source)]
        fits = [float(alignment.scores_in(source, range(*label)).sum()) for _, source, label in known]
        meant = [amount for (amount, *_), fit in zip(known, fits, strict=True) if fit >= max(fits) - FAIR_MATCH]
        beyond = within(claim.find("numbers", "beyond"), (span[0] - _NEAR_AFTER, span[1] + 2))
        most = ratio * (2 if beyond else 1 + _ABOUT)
        if not any(ratio * (1 - _ABOUT) <= amount <= most for amount in meant):
            yield f"The cited source's figures do not amount to “{claim.written(span)}”."


def objection(alignment: Alignment) -> str | None:
    finders = (_wrong_changes(alignment.claim), _misuses(alignment), _wrong_proportions(alignment))
    return next((reason for finder in finders for reason in finder), None)
