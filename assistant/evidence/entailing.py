"""The entailment model, for the steps that can do without it."""

import logging

from django.conf import settings

from config.errors import SetupError
from content.local_models.entailment import entailment_model

logger = logging.getLogger("assistant.retrieval")  # the name that log filters know


def entailment(given: str, question: str) -> float | None:
    """With the question itself as the hypothesis, the model says whether the text has all that it speaks of."""
    if settings.ENTAILMENT_MODEL:
        try:
            return entailment_model(settings.ENTAILMENT_MODEL).judge(given, question).entailment
        except SetupError as error:
            logger.warning("Going on without the entailment model: %s", error)
    return None
