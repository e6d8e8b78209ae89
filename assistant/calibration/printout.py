"""A calibration run as text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from assistant.calibration import fitting
from assistant.calibration.choice_thresholds import FEWEST_WRITTEN, STEPS, ChoiceFit
from assistant.calibration.fitting import Quality
from assistant.calibration.run import Run
from assistant.evaluation.everyday import GRADES

BINS = 10
BAR = 20
_SIGNALS = {"cosine": "cosine", "reranker": "logit", "word coverage": "coverage", "evidence score": "score"}
_COLUMNS = f"{'precision':>10}{'recall':>8}{'F1':>7}{'answers given up':>18}"


def _row(label: str, quality: Quality) -> str:
    return f"  {label:<14}{quality.precision:>10.2f}{quality.recall:>8.2f}{quality.f1:>7.2f}{quality.given_up:>18.1%}"


def _distributions(run: Run) -> Iterator[str]:
    columns = {"answerable": run.scores(unanswerable=False), "off-topic": run.scores(unanswerable=True)}
    if run.near_misses:
        columns["near-miss"] = [found.score for found in run.near_misses]
    yield "Score distributions"
    yield f"  {'':<9}" + "".join(f"{f'{name} ({len(scores)})':<{BAR + 6}}" for name, scores in columns.items())
    counts = [Counter(min(int(score * BINS), BINS - 1) for score in scores) for scores in columns.values()]
    for step in range(BINS):
        bars = (f"{count[step]:>4} {'█' * round(BAR * count[step] / (count.total() or 1)):<{BAR}} " for count in counts)
        yield f"  {step / BINS:.1f}–{(step + 1) / BINS:.1f} {''.join(bars)}".rstrip()


def _signals(run: Run) -> Iterator[str]:
    yield "Signals (AUROC: 1 separates answerable from off-topic perfectly, 0.5 is chance)"
    for label, name in _SIGNALS.items():
        values = [(getattr(found.signals, name, None), found.point.unanswerable) for found in run.fitted]
        sides = [[value for value, off in values if value is not None and off == side] for side in (False, True)]
        if all(sides):
            yield f"  {label:<16}{fitting.auroc(*sides):.3f}"


def _choices(fit: ChoiceFit) -> Iterator[str]:
    yield f"\nThe chooser: what {len(fit.tried)} labelled and everyday questions get as the answer, in quote mode"
    yield f"  {'threshold':<14}{'right':>8}{'misleading':>12}"
    for threshold in sorted({*STEPS[::2], fit.answer}):
        label = f"{threshold:.2f}{' chosen' * (threshold == fit.answer)}"
        yield f"  {label:<14}" + "".join(
            f"{len(fit.given_at(threshold, right)):>{width}}" for right, width in ((True, 8), (False, 12))
        )
    yield from (
        f"  Misleading ({one.probability:.2f}): {one.question}" for one in fit.given_at(fit.answer, right=False)
    )
    yield f"  It falls under its default only given {FEWEST_WRITTEN} written questions that the site answers,"
    yield "  and as many that it does not."


def _everyday(run: Run) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case, got in run.everyday:
        counts[case.kind][got] += 1
    counts["all"] = sum(counts.values(), Counter())
    yield "\nEveryday questions, made from your records and asked with the thresholds now in force"
    yield f"  {'kind':<14}{'asked':>6}" + "".join(f"{name:>12}" for name in GRADES)
    for kind, count in counts.items():
        yield f"  {kind:<14}{count.total():>6}" + "".join(f"{count[name]:>12}" for name in GRADES)
    yield "  These are tidy wordings, one of each kind in each language. Visitors' own will do worse."
    yield from (f"  {got.capitalize()}: {case.question}" for case, got in run.everyday if got != "right")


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
    yield "  This F1 is only for telling questions on the site's subjects from off-topic ones. It is not the share of"
    yield "  visitors who get a right answer."
    if run.made_up:
        yield "  The made-up questions share their page's words, so it stays high even where most real questions fail."
    yield from _choices(run.answers)
    if run.everyday:
        yield from _everyday(run)
    yield f"\nAnswer threshold: {run.answers.answer:.3f}\nRelated threshold: {run.answers.related:.3f}"
    yield f"Threshold: {run.threshold:.3f}"
    yield from (f"Failed: {failure}" for failure in run.failures)
