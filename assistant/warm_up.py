"""Load what the first question would otherwise wait for."""

import logging
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError

from assistant import questions
from assistant.answering.catalogue import catalogue
from assistant.answering.concordance import concordance
from assistant.answering.meanings import nearest_terms
from assistant.evidence.entailing import judgement
from assistant.evidence.retrieval import logits
from assistant.gate import Rules, check
from assistant.llm import client
from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.turn.refused_suggestions import mark_refused
from assistant.turn.site_state import site_state
from config.errors import SetupError
from records.languages import languages
from records.text.dates import format_partial
from records.text.numbers import figures

logger = logging.getLogger("assistant.warmth")  # the name that log filters know


def _read_the_site() -> None:
    mark_refused()
    index = concordance(catalogue(site_state()))
    nearest_terms(index, "site")


def _load() -> None:
    for lang in languages():
        figures(format_partial("2021-03", lang), lang)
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
            _read_the_site()
    except SetupError as error:
        logger.warning("Starting without a local model: %s", error)


def warm_up() -> None:
    """In a pool, because with several processes uvicorn calls this from its event loop."""
    thread_pools.retrieval.submit(_load).result()
