"""Whether the stored threshold still fits the models and the site."""

from dataclasses import dataclass
from functools import partial

from django.db.models.functions import MD5
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from assistant.calibration.choice_thresholds import FEWEST_WRITTEN
from assistant.evidence.score import DEFAULT_THRESHOLD
from assistant.models import Calibration, LabelledCase
from assistant.turn.site_state import site_state
from content.models import Chunk
from content.vectors.embedder import current_space

SAMPLE = 256
LEAST_SHARED = 0.5  # of the passages then and now


@dataclass(frozen=True)
class Status:
    calibrated: bool
    reason: str
    threshold: float  # the one in force
    calibration: Calibration | None
    answer_threshold: float  # the chooser's, in force


def corpus_sample() -> list[str]:
    """A MinHash sample: the lowest digests. Two samples estimate how much two corpora share, whatever their size."""
    digests = Chunk.objects.for_assistant().by_digest().values_list(MD5("embedded_text"), flat=True)
    return list(digests.distinct()[:SAMPLE])


def _shared(then: list[str], now: list[str]) -> float:
    lowest, both = sorted({*then, *now})[:SAMPLE], set(then) & set(now)
    return sum(digest in both for digest in lowest) / len(lowest) if lowest else 1.0


def status() -> Status:
    site, stored = site_state(), Calibration.objects.order_by("pk").last()
    stands = partial(Status, calibration=stored, answer_threshold=site.answer_threshold)
    if not stored:
        return stands(False, _("The threshold has never been calibrated for this site."), DEFAULT_THRESHOLD)
    if not site.calibrated_for(current_space()):
        return stands(False, _("The models have changed since calibration."), DEFAULT_THRESHOLD)
    if _shared(stored.corpus, corpus_sample()) < LEAST_SHARED:
        return stands(False, _("Much of the site has changed since calibration."), stored.threshold)
    if not site.fitted_choice:
        return stands(False, _("The models have changed since calibration."), stored.threshold)
    if LabelledCase.objects.count() >= stored.report.get("labelled", 0) + FEWEST_WRITTEN:
        return stands(False, _("You have labelled enough new questions to calibrate again."), stored.threshold)
    return stands(True, _("Calibrated on %s.") % date_format(timezone.localdate(stored.created)), stored.threshold)
