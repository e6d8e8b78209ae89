"""One calibration: score every case with no chat model, fit the thresholds, and test them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.conf import settings
from django.test import override_settings

from assistant.calibration import corpus_sample, fitting
from assistant.calibration.answer_threshold import AnswerFit, Judged, fit_answer_threshold
from assistant.calibration.fitting import Point, Quality
from assistant.calibration.probes import probes
from assistant.calibration.record_questions import record_questions
from assistant.evaluation.case_files import EverydayCase, QuestionCase
from assistant.evaluation.everyday import Grade, grade
from assistant.evaluation.measures import SILENT
from assistant.evaluation.results import converse_here
from assistant.evaluation.sets import golden_cases, labelled_cases, required_cases
from assistant.evidence.gather import gather
from assistant.evidence.near_misses import narrowed
from assistant.evidence.retrieval import Retrieval
from assistant.evidence.score import Signals
from assistant.models import Calibration
from assistant.pipeline import ask, understand
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState, site_state
from config.errors import SetupError
from content.vectors.embedder import current_space, embedder_name
from records.languages import languages

FEWEST_ANSWERABLE = 10
ENOUGH_WRITTEN = 40  # answerable cases; with fewer, questions made from the site's text are added
MOST_GIVEN_UP = 0.3  # unless the owner states a share


@dataclass(frozen=True)
class Measured:
    case: QuestionCase
    route: str
    signals: Signals | None  # None: no passage was found, or the question never reached a search
    retrieval: Retrieval | None = None
    lang: str = ""  # the question's own
    outcome: str = ""  # of a question that never reached a search, which no threshold can change

    @property
    def score(self) -> float:
        return self.signals.score if self.signals else 0.0

    @property
    def point(self) -> Point:
        return Point(self.score, unanswerable=self.case.expect == "unknown")


@dataclass(frozen=True)
class Run:
    threshold: float
    fitted: list[Measured]  # answerable and off-topic
    near_misses: list[Measured]  # the evidence score cannot tell them from answerable questions; `answers` does
    made_up: int  # how many answerable questions came from the site's text
    held_out: dict[str, Quality]
    failures: list[str]
    answers: AnswerFit = field(default_factory=AnswerFit)
    everyday: Sequence[tuple[EverydayCase, Grade]] = ()

    def scores(self, unanswerable: bool) -> list[float]:
        return [round(found.score, 4) for found in self.fitted if found.point.unanswerable == unanswerable]


def _measure(case: QuestionCase, site: SiteState) -> Measured:
    asked = Inquiry(case.question, case.lang, site, case.exchanges)
    reading = understand(asked)
    grounds = gather(asked, reading)
    if not grounds.retrieval:
        outcome = ask(case.question, case.lang, case.exchanges).outcome if case.set else ""
        return Measured(case, grounds.route, None, outcome=outcome)
    signals = grounds.retrieval.signals
    if signals and (signals.cosine is None or (signals.logit is None and settings.RERANKER_MODEL)):
        raise SetupError("The embedder or the reranker is down, and a threshold fitted without it would be wrong.")
    return Measured(case, grounds.route, signals, grounds.retrieval, reading.lang)


def _suggested(site: SiteState) -> list[QuestionCase]:
    asked = [(lang, question) for lang in languages() for question in site.suggested(lang)]
    return [QuestionCase(id=lang, lang=lang, question=text, expect="answer", set="suggested") for lang, text in asked]


def _gets_evidence(found: Measured, threshold: float) -> bool:
    return found.outcome not in SILENT if found.outcome else found.score >= threshold


def _failures(threshold: float, required: list[Measured], suggested: list[Measured]) -> Iterable[str]:
    for found in required:
        if _gets_evidence(found, threshold):
            yield f"An off-topic question gets evidence ({found.score:.3f}): {found.case.question}"
    for found in suggested:
        if not _gets_evidence(found, threshold):
            fate = "is refused" if found.route == "refusal" else f"gets no evidence ({found.score:.3f})"
            yield f"A suggested question {fate}. Reword it, or write a page that answers it: {found.case.question}"


def _judged(cleared: Iterable[Measured]) -> Iterable[Judged]:
    """An unanswerable question that clears the threshold is a near-miss, whatever its label calls it."""
    for found in cleared:
        if found.retrieval and (signals := narrowed(found.retrieval, found.lang).answer):
            yield Judged(signals, near_miss=found.point.unanswerable)


def _everyday(cases: Iterable[EverydayCase]) -> Iterable[tuple[EverydayCase, Grade]]:
    for case in cases:
        events = converse_here(case)
        warned = case.kind == "near-miss" and events[-1]["outcome"] == "related"
        yield case, "right" if warned else grade(case, events)


def _held_out(fitted: list[Measured], fit: Callable[[Sequence[Point]], float]) -> dict[str, Quality]:
    """Required and suggested questions limit every fold's threshold, so they are left out of the figures."""
    stopped = fitting.held_out([found.point for found in fitted], fit)
    free = [(found, stop) for found, stop in zip(fitted, stopped, strict=True) if not found.case.set]
    groups = {
        "all": free,
        "plain": [pair for pair in free if pair[0].case.kind != "colloquial"],
        "colloquial": [pair for pair in free if pair[0].case.kind == "colloquial" or pair[0].point.unanswerable],
    }
    return {
        name: fitting.quality([(found.point, stop) for found, stop in pairs])
        for name, pairs in groups.items()
        if not all(found.point.unanswerable for found, _ in pairs)
    }


@override_settings(CHAT_MODEL="")
def calibrate(
    given: Sequence[QuestionCase] = (),
    give_up: float | None = None,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> Run:
    site = site_state()
    cases = [*golden_cases(), *required_cases(), *labelled_cases(), *given]
    cases = list({(case.lang, case.question, case.history): case for case in cases}.values())
    made_up = probes() if sum(case.expect == "answer" for case in cases) < ENOUGH_WRITTEN else []
    cases = [case for case in [*cases, *made_up, *_suggested(site)] if case.expect in ("answer", "unknown")]
    measured = [_measure(case, site) for case in progress(cases)]

    searched = [found for found in measured if found.route == "search"]
    fitted = [found for found in searched if found.case.kind != "near-miss"]
    points = [found.point for found in fitted]
    if sum(not point.unanswerable for point in points) < FEWEST_ANSWERABLE:
        raise SetupError("The site has too little text to calibrate on. Import or write more, or give a file of cases.")
    required = [found for found in measured if found.case.set == "off-topic"]
    suggested = [found for found in measured if found.case.set == "suggested"]
    above = max((found.score for found in required), default=0.0)
    up_to = min((found.score for found in suggested if found.route == "search"), default=1.0)
    fit: Callable[[Sequence[Point]], float] = partial(fitting.best_f1, above=above, up_to=up_to)
    if give_up is not None:
        fit = partial(fitting.giving_up, share=give_up)

    threshold = fit(points)
    failures = list(_failures(threshold, required, suggested))
    if give_up is None and (lost := fitting.quality_at(points, threshold).given_up) > MOST_GIVEN_UP:
        failures.append(f"This threshold gives up {lost:.0%} of the answers. To accept that, state it with --give-up.")
    near_misses = [found for found in searched if found.case.kind == "near-miss"]
    # Probes repeat their page's words, so the entailment model would pass them all, and the fit would gain nothing.
    cleared = [found for found in searched if found.score >= threshold and found.case not in made_up]
    answers = fit_answer_threshold(list(_judged(progress(cleared if settings.ENTAILMENT_MODEL else []))))
    everyday = list(_everyday(progress(list(record_questions(site)))))
    return Run(threshold, fitted, near_misses, len(made_up), _held_out(fitted, fit), failures, answers, everyday)


def store(run: Run) -> None:
    space = current_space()
    Calibration.objects.create(
        threshold=run.threshold,
        embedder=embedder_name(),
        space=space.pk if space else 0,
        reranker=settings.RERANKER_MODEL,
        corpus=corpus_sample(),
        report={"answerable": run.scores(unanswerable=False), "unanswerable": run.scores(unanswerable=True)},
        answer_threshold=run.answers.threshold,
        entailer=settings.ENTAILMENT_MODEL,
    )
