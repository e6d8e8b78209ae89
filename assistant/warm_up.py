"""Load what the first question would otherwise wait for."""

import logging
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError

from assistant import questions
from assistant.evidence.entailing import judgement
from assistant.evidence.retrieval import logits
from assistant.gate import Rules, check
from assistant.llm import client
from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.turn.refused_suggestions import mark_refused
from config.errors import SetupError

logger = logging.getLogger("assistant.warmth")  # the name that log filters know


def _load() -> None:
    try:
        if settings.LOCAL_MODELS:
            questions.warm_up()
        questions.read("What is this?", "en", (), questions.Context(), classify=False)
        logits("What is this?", ["This is a site."])
        judgement("This is a site.", "What is this?")
        if settings.CHAT_MODEL:
            client.warm_up()
            check("This is a site [1].", [Source("This is a site.")], Rules("en", support=False))
        with suppress(DatabaseError):  # the site starts without its database too
            mark_refused()
    except SetupError as error:
        logger.warning("Starting without a local model: %s", error)


def warm_up() -> None:
    """In a pool, because with several processes uvicorn calls this from its event loop."""
    thread_pools.retrieval.submit(_load).result()
