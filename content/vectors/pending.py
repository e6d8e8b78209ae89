"""Give every pending chunk its vector. Any number of processes may do so at once, and any may be killed."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from config.postgres.schema_and_locks import exclusively
from content.indexing import catch_up
from content.models import Chunk
from content.vectors.embedder import BadReply, current_space, embed
from content.vectors.hnsw import build_vector_index

logger = logging.getLogger(__name__)
BATCH = 31  # the probe goes with each, and text-embeddings-inference takes 32
SET_ASIDE_FOR = timedelta(days=1)
# One statement for a batch. A row that an editor holds stays pending, or the two could deadlock.
_STORE = """
UPDATE content_chunk SET space_id = %(space)s, vector = new.vector, set_aside_until = NULL
FROM unnest(%(ids)s::bigint[], %(vectors)s::vector[]) AS new (id, vector)
WHERE content_chunk.id = new.id
AND new.id IN (SELECT id FROM content_chunk WHERE id = ANY(%(ids)s) FOR UPDATE SKIP LOCKED)
"""


def pending_count() -> int:
    return Chunk.objects.pending(current_space()).count()


def _embed_chunks(texts: dict[int, str], second_try: bool = False) -> None:
    """A batch that the server will not take is halved, until the text that it objects to stands alone."""
    try:
        space, vectors = embed(list(texts.values()))
    except BadReply as error:
        embed([])  # raises if the server fails on the probe alone, and so on any text
        if len(items := list(texts.items())) > 1:
            _embed_chunks(dict(items[: len(items) // 2]))
            _embed_chunks(dict(items[len(items) // 2 :]))
        elif not second_try:
            _embed_chunks(texts, second_try=True)
        else:
            logger.warning("The embedder rejects passage %d, so keywords alone find it for a day: %s", *texts, error)
            Chunk.objects.filter(pk__in=texts).update(set_aside_until=timezone.now() + SET_ASIDE_FOR)
        return
    # A chunk's embedded text never changes: an edit replaces the row, and this update then finds nothing.
    with connection.cursor() as cursor:
        cursor.execute(_STORE, {"space": space.pk, "ids": list(texts), "vectors": list(map(str, vectors.tolist()))})


def _embed_batch(after: int) -> list[int]:
    # One embedder at a time, so that no text is paid for twice. No row is locked, so no editor waits.
    with exclusively("embed"):
        queue = Chunk.objects.pending(current_space()).filter(pk__gt=after).order_by("pk")
        batch = dict(queue.values_list("pk", "embedded_text")[:BATCH])
        if batch:
            _embed_chunks(batch)
        return list(batch)


def embed_pending(progress: Callable[[int], object] = lambda done: None) -> int:
    """Return how many chunks were embedded, once none is pending. Raises EmbedderDown."""
    catch_up()  # so that no vector is made of words that the assistant may not use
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
