import logging

from celery import shared_task
from django.db import OperationalError

from content.embedders import EmbedderDown
from content.embedding import embed_pending

logger = logging.getLogger(__name__)


@shared_task
def embed() -> None:
    try:
        if done := embed_pending():
            logger.info("Embedded %d chunks", done)
    except (EmbedderDown, OperationalError) as error:
        logger.warning("Embedding waits for the next sweep: %s", error)
