import logging
import time
from dataclasses import dataclass

from celery import shared_task

from config.postgres.schema_and_locks import exclusively
from content.local_models.runtime import release_embedder
from content.vectors.embedder import BadReply, EmbedderDown, current_space
from content.vectors.hnsw import build_vector_index
from content.vectors.pending import embed_pending, pending_count

logger = logging.getLogger(__name__)
FIRST_PAUSE, LONGEST_PAUSE = 30, 3600  # seconds


@dataclass
class Pause:
    """After a reply that may have been paid for and was of no use. A server that is down costs nothing to ask."""

    seconds: int = 0
    until: float = 0

    def lengthen(self) -> None:
        self.seconds = min(2 * self.seconds or FIRST_PAUSE, LONGEST_PAUSE)
        self.until = time.monotonic() + self.seconds


pause = Pause()


@shared_task
def embed() -> None:
    # A run that finds another under way leaves the work to it, so that a slow embedder cannot take every thread.
    # The run that held the lock checks again after releasing it, for chunks that were saved meanwhile.
    for _ in range(2):
        if time.monotonic() < pause.until or not pending_count():
            return
        try:
            with exclusively("sweep", wait=False) as alone:
                if alone and (done := embed_pending()):
                    logger.info("Embedded %d chunks", done)
                    pause.seconds = 0
                    release_embedder()
        except BadReply as error:
            pause.lengthen()
            logger.warning("The embedder answers badly, so embedding waits for %d s: %s", pause.seconds, error)
            return
        except EmbedderDown as error:
            logger.warning("The embedder is down, so embedding waits for the next sweep: %s", error)
            return


@shared_task
def index_vectors() -> None:
    """After a restore, or a build that was cut short, no embedding is left to set the build off."""
    if space := current_space():
        build_vector_index(space)
