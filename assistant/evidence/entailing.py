"""The entailment model, for the steps that can do without it."""

import logging

from django.conf import settings

from config.errors import SetupError
from content.local_models.entailment import Judgement, entailment_model

logger = logging.getLogger("assistant.retrieval")  # the name that log filters know


def judgement(given: str, hypothesis: str) -> Judgement | None:
    if settings.ENTAILMENT_MODEL:
        try:
            return entailment_model(settings.ENTAILMENT_MODEL).judge(given, hypothesis)
        except SetupError as error:
            logger.warning("Going on without the entailment model: %s", error)
    return None
