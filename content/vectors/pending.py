"""Give every pending chunk its vector. Any number of processes may do so at once, and any may be killed."""

from collections.abc import Callable

from config.postgres.schema_and_locks import exclusively
from content.models import Chunk
from content.vectors.embedder import current_space, embed
from content.vectors.hnsw import build_vector_index

BATCH = 32


def pending_count() -> int:
    return Chunk.objects.pending(current_space()).count()


def _embed_batch(after: int) -> list[int]:
    # One embedder at a time, so that no text is paid for twice. No row is locked, so no editor waits.
    with exclusively("embed"):
        queue = Chunk.objects.pending(current_space()).filter(pk__gt=after).order_by("pk")
        batch = dict(queue.values_list("pk", "embedded_text")[:BATCH])
        if batch:
            space, vectors = embed(list(batch.values()))
            # A chunk's embedded text never changes: an edit replaces the row, and this update then finds nothing.
            for pk, vector in zip(batch, vectors, strict=True):
                Chunk.objects.filter(pk=pk).update(space=space, vector=vector)
        return list(batch)


def embed_pending(progress: Callable[[int], object] = lambda done: None) -> int:
    """Return how many chunks were embedded, once none is pending. Raises EmbedderDown."""
    done = 0
    # If the embedder changed during the first pass, the second redoes what the old one embedded.
    for _ in range(2):
        last = 0
        while batch := _embed_batch(after=last):
            last, done = batch[-1], done + len(batch)
            progress(len(batch))
    if done and (space := current_space()):
        build_vector_index(space)
    return done
