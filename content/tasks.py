import logging

from celery import shared_task

from config.postgres.schema_and_locks import exclusively
from content.local_models.runtime import release_embedder
from content.vectors.embedder import EmbedderDown, current_space
from content.vectors.hnsw import build_vector_index
from content.vectors.pending import embed_pending, pending_count

logger = logging.getLogger(__name__)


@shared_task
def embed() -> None:
    # A run that finds another under way leaves the work to it, so that a slow embedder cannot take every thread.
    # The run that held the lock checks again after releasing it, for chunks that were saved meanwhile.
    for _ in range(2):
        if not pending_count():
            return
        try:
            with exclusively("sweep", wait=False) as alone:
                if alone and (done := embed_pending()):
                    logger.info("Embedded %d chunks", done)
                    release_embedder()
        except EmbedderDown as error:
            logger.warning("The embedder is down, so embedding waits for the next sweep: %s", error)
            return


@shared_task
def index_vectors() -> None:
    """After a restore, or a build that was cut short, no embedding is left to set the build off."""
    if space := current_space():
        build_vector_index(space)
