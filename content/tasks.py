import logging

from celery import shared_task

from config.database import exclusively
from content.embedders import EmbedderDown
from content.embedding import embed_pending, pending_count

logger = logging.getLogger(__name__)


@shared_task
def embed() -> None:
    # A run that finds another under way leaves the work to it, so that a slow embedder cannot take every thread.
    # The other looks once more after it has let go, for what was saved in between.
    for _ in range(2):
        if not pending_count():
            return
        try:
            with exclusively("sweep", wait=False) as alone:
                if alone and (done := embed_pending()):
                    logger.info("Embedded %d chunks", done)
        except EmbedderDown as error:
            logger.warning("The embedder is down, so embedding waits for the next sweep: %s", error)
            return
