"""One calibration: score every case with no chat model, fit the thresholds, and test them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from django.conf import settings
from django.test import override_settings
from django.utils.translation import gettext as _

from assistant.answering import chooser
from assistant.answering.grounds import Grounds
from assistant.answering.understanding import understand
from assistant.calibration import corpus_sample, fitting
from assistant.calibration.choice_thresholds import MOST_MISLEADING, ChoiceFit, Tried, fit_choice_thresholds
from assistant.calibration.fitting import Point, Quality
from assistant.calibration.probes import probes
from assistant.calibration.record_questions import record_questions
from assistant.evaluation.case_files import EverydayCase, QuestionCase
from assistant.evaluation.everyday import Grade, grade, is_right
from assistant.evaluation.measures import shows_fact
from assistant.evaluation.results import Result
from assistant.evaluation.sets import golden_cases, labelled_cases, required_cases
from assistant.evidence.score import Signals
from assistant.models import Calibration, LabelledCase
from assistant.sources import Exchange
from assistant.turn import thread_pools
from assistant.turn.events import Event
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState, site_state
from assistant.writing.closing import close, events_of
from config.errors import SetupError
from content.vectors.embedder import current_space, embedder_name
from records.languages import languages

T = TypeVar("T")
FEWEST_ANSWERABLE = 10
ENOUGH_WRITTEN = 40  # answerable cases; with fewer, questions made from the site's text are added
MOST_GIVEN_UP = 0.3  # unless the owner states a share


@dataclass(frozen=True)
class Measured:
    case: QuestionCase
    route: str
    signals: Signals | None  # None: no passage was found, or the question never reached a search
    tried: Tried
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
    answers: ChoiceFit = field(default_factory=ChoiceFit)
    everyday: Sequence[tuple[EverydayCase, Grade]] = ()

    def scores(self, unanswerable: bool) -> list[float]:
        return [round(found.score, 4) for found in self.fitted if found.point.unanswerable == unanswerable]

    def figures(self) -> dict[str, Any]:
        """What the admin draws. It holds no question, since a labelled one may be deleted."""
        return {
            "answerable": self.scores(unanswerable=False),
            "unanswerable": self.scores(unanswerable=True),
            "curve": self.answers.curve(),
            "chosen": self.answers.answer,
            "asked": len(self.answers.tried),
        }


def _best(asked: Inquiry, lang: str, grounds: Grounds) -> tuple[float, list[Event]]:
    """The likeliest reply that could be given as the answer, whatever the thresholds, with its probability."""
    weighed = [one for choice in grounds.choices[:1] for one in choice.weighed if not one.barred]
    best = max(weighed, key=lambda one: one.probability, default=None)
    if not (best and best.candidate.reply.found):
        return 0, []
    return best.probability, list(events_of(asked, lang, best.candidate.reply))


def _measure(case: QuestionCase, site: SiteState, written: bool) -> Measured:
    asked = Inquiry(case.question, case.lang, site, case.exchanges, page=case.page)
    reading, grounds = understand(asked)
    probability, events = _best(asked, reading.lang, grounds)
    right = case.expect == "answer" and (not (case.docs or case.facts) or shows_fact(Result(case, events, [])))
    tried = Tried(case.question, probability, right, case.expect == "answer", written)
    retrieval = next((choice.retrieval for choice in grounds.choices if choice.retrieval), None)
    outcome = close(asked, reading, grounds, None).outcome
    if not retrieval or (grounds.route == "records" and outcome == "answered"):
        return Measured(case, grounds.route, None, tried, outcome)
    signals = retrieval.signals
    if signals and (signals.cosine is None or (signals.logit is None and settings.RERANKER_MODEL)):
        raise SetupError(_("The embedder or the reranker is down, and a threshold fitted without it would be wrong."))
    return Measured(case, "search", signals, tried, outcome if grounds.route == "records" else "")


def _for_each(work: Callable[[Any], T], cases: list[Any], progress: Callable[[list[Any]], Iterable[Any]]) -> list[T]:
    """Several at once, since one question keeps only one core busy."""
    return [result for _case, result in zip(progress(cases), thread_pools.retrieval.each(work, cases), strict=True)]


def _suggested(site: SiteState) -> list[QuestionCase]:
    asked = [(lang, question) for lang in languages() for question in site.suggested(lang)]
    return [QuestionCase(id=lang, lang=lang, question=text, expect="answer", set="suggested") for lang, text in asked]


def _gets_evidence(found: Measured, threshold: float) -> bool:
    return found.outcome not in ("unknown", "refused") if found.outcome else found.score >= threshold


def _failures(threshold: float, required: list[Measured], suggested: list[Measured]) -> Iterable[str]:
    for found in required:
        if _gets_evidence(found, threshold):
            yield _("An off-topic question gets evidence") + f" ({found.score:.3f}): {found.case.question}"
    for found in suggested:
        if not _gets_evidence(found, threshold):
            fate = _("A suggested question gets no evidence") + f" ({found.score:.3f})"
            yield _("%(fate)s. Reword it, or write a page that answers it: %(question)s") % {
                "fate": _("A suggested question is refused") if found.route == "refusal" else fate,
                "question": found.case.question,
            }


def _everyday(case: EverydayCase, site: SiteState, written: bool) -> tuple[EverydayCase, Grade, Tried]:
    history = case.exchanges
    for question in [*case.before, case.question]:
        reading, grounds = understand(asked := Inquiry(question, case.lang, site, history, page=case.page))
        history = (Exchange(question, "", grounds.state),)
    closing, (probability, events) = close(asked, reading, grounds, None), _best(asked, reading.lang, grounds)
    tried = Tried(case.question, probability, is_right(case, True, events), case.expect == "answered", written)
    return case, grade(case, [*closing.events, {"type": "done", "outcome": closing.outcome}]), tried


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
        if not all(found.point.unanswerable for found, _stop in pairs)
    }


def _need_answerable(count: int) -> None:
    if count < FEWEST_ANSWERABLE:
        raise SetupError(
            _("The site has too little text to calibrate on. Import or write more, or add labelled cases.")
        )


@override_settings(CHAT_MODEL="")  # for the whole process, so never call this in a server or in the worker's own
def calibrate(
    given: Sequence[QuestionCase | EverydayCase] = (),
    give_up: float | None = None,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> Run:
    site = site_state()
    cases = [
        *golden_cases(),
        *required_cases(),
        *labelled_cases(),
        *(case for case in given if isinstance(case, QuestionCase)),
    ]
    cases = list({(case.lang, case.question, case.history): case for case in cases}.values())
    made_up = probes() if sum(case.expect == "answer" for case in cases) < ENOUGH_WRITTEN else []
    cases = [case for case in [*cases, *made_up, *_suggested(site)] if case.expect in ("answer", "unknown")]
    _need_answerable(sum(case.expect == "answer" for case in cases))  # before minutes of asking
    measured = _for_each(lambda case: _measure(case, site, case not in made_up and not case.set), cases, progress)

    searched = [found for found in measured if found.route == "search"]
    fitted = [found for found in searched if found.case.kind != "near-miss"]
    points = [found.point for found in fitted]
    _need_answerable(sum(not point.unanswerable for point in points))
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
        text = _("This threshold gives up %s of the answers. To accept that, state the share to give up.")
        failures.append(text % f"{lost:.0%}")
    near_misses = [found for found in searched if found.case.kind == "near-miss"]
    own = [case for case in given if isinstance(case, EverydayCase)]
    asked = _for_each(lambda case: _everyday(case, site, case in own), [*own, *record_questions(site)], progress)
    # Probes repeat their page's words, and the off-topic questions that come with the product are too easy to count.
    labelled = [found.tried for found in measured if found.tried.written and found.case.kind != "off-topic"]
    answers = fit_choice_thresholds([*labelled, *(tried for _case, _got, tried in asked)])
    if (misleading := answers.misleading_at(answers.answer)) > MOST_MISLEADING:
        text = _("%(share)s of the questions get a wrong reply as the answer, and %(most)s may.")
        failures.append(text % {"share": f"{misleading:.0%}", "most": f"{MOST_MISLEADING:.0%}"})
    everyday = [(case, got) for case, got, _tried in asked]
    return Run(threshold, fitted, near_misses, len(made_up), _held_out(fitted, fit), failures, answers, everyday)


def store(run: Run) -> None:
    space = current_space()
    Calibration.objects.create(
        threshold=run.threshold,
        embedder=embedder_name(),
        space=space.pk if space else 0,
        reranker=settings.RERANKER_MODEL,
        corpus=corpus_sample(),
        report=run.figures() | {"labelled": LabelledCase.objects.count()},
        answer_threshold=run.answers.answer,
        related_threshold=run.answers.related,
        chooser=chooser.edition(),
        entailer=settings.ENTAILMENT_MODEL,
    )
