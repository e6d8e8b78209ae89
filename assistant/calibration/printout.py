"""A calibration run as text."""

from collections import Counter
from collections.abc import Iterator

from assistant.calibration import fitting
from assistant.calibration.fitting import Quality
from assistant.calibration.run import Run

BINS = 10
BAR = 20
_SIGNALS = {"cosine": "cosine", "reranker": "logit", "word coverage": "coverage", "evidence score": "score"}
_COLUMNS = f"{'precision':>10}{'recall':>8}{'F1':>7}{'answers given up':>18}"


def _row(label: str, quality: Quality) -> str:
    return f"  {label:<14}{quality.precision:>10.2f}{quality.recall:>8.2f}{quality.f1:>7.2f}{quality.given_up:>18.1%}"


def _distributions(run: Run) -> Iterator[str]:
    columns = {"answerable": run.scores(unanswerable=False), "off-topic": run.scores(unanswerable=True)}
    if run.near_misses:
        columns["near-miss, not fitted"] = [found.score for found in run.near_misses]
    yield "Score distributions"
    yield f"  {'':<9}" + "".join(f"{f'{name} ({len(scores)})':<{BAR + 6}}" for name, scores in columns.items())
    counts = [Counter(min(int(score * BINS), BINS - 1) for score in scores) for scores in columns.values()]
    for step in range(BINS):
        bars = (f"{count[step]:>4} {'█' * round(BAR * count[step] / (count.total() or 1)):<{BAR}} " for count in counts)
        yield f"  {step / BINS:.1f}–{(step + 1) / BINS:.1f} {''.join(bars)}".rstrip()


def _signals(run: Run) -> Iterator[str]:
    yield "Signals (AUROC: 1 parts answerable from off-topic perfectly, 0.5 is chance)"
    for label, name in _SIGNALS.items():
        values = [(getattr(found.signals, name, None), found.point.unanswerable) for found in run.fitted]
        sides = [[value for value, off in values if value is not None and off == side] for side in (False, True)]
        if all(sides):
            yield f"  {label:<16}{fitting.auroc(*sides):.3f}"


def report(run: Run) -> Iterator[str]:
    points = [found.point for found in run.fitted]
    yield from _distributions(run)
    if run.made_up:
        yield f"{run.made_up} answerable questions were made from the site's own text. Real ones fit better: label some"
        yield "in the admin's inbox, or give a file."
    yield f'\nTrade-off (the positive class is "should say I don\'t know")\n  {"threshold":<14}{_COLUMNS}'
    for threshold in sorted({*(step / BINS for step in range(1, BINS)), run.threshold}):
        label = f"{threshold:.3f}{' chosen' * (threshold == run.threshold)}"
        yield _row(label, fitting.quality_at(points, threshold))
    yield ""
    yield from _signals(run)
    yield f"\nHeld out ({fitting.FOLDS}-fold cross-validation)\n  {'questions':<14}{_COLUMNS}"
    yield from (_row(name, quality) for name, quality in run.held_out.items())
    yield f"\nThreshold: {run.threshold:.3f}"
    yield from (f"Failed: {failure}" for failure in run.failures)
