"""A large space gets an HNSW index of its own. A query must repeat its cast and its filter to use it."""

from django.db import connection

from config.postgres.schema_and_locks import exclusively
from content.models import Chunk, Space

APPROXIMATE_FROM = 2000  # chunks; below it an exact scan is as fast
MOST_INDEXED_DIMENSIONS = 4000  # pgvector's limit for halfvec
MOST_BUILD_MEGABYTES = 400
LEAST_BUILD_MEGABYTES = 16
LINK_BYTES = 1000  # of the graph for each vector, beside two bytes a dimension


def vector_index_name(space: Space) -> str:
    return f"nearest_in_space_{space.pk}"


def has_vector_index(space: Space) -> bool:
    """A build that was cut short leaves an index that is not valid."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_index WHERE indexrelid = to_regclass(%s) AND indisvalid", [vector_index_name(space)]
        )
        return bool(cursor.rowcount)


def build_vector_index(space: Space) -> None:
    """If it is needed and missing. Editors go on saving meanwhile."""
    if space.dimensions > MOST_INDEXED_DIMENSIONS or has_vector_index(space):
        return
    if (count := Chunk.objects.filter(space=space).count()) < APPROXIMATE_FROM:
        return
    # No waiting for the lock: the build itself waits for every running statement, so the two would deadlock.
    with exclusively("vector-index", wait=False) as alone, connection.cursor() as cursor:
        if not alone or has_vector_index(space):
            return
        name, concurrently = vector_index_name(space), "" if connection.in_atomic_block else "CONCURRENTLY"
        # Once the graph outgrows this memory, the build becomes many times slower.
        graph_bytes = count * (2 * space.dimensions + LINK_BYTES)
        megabytes = min(LEAST_BUILD_MEGABYTES + graph_bytes // 2**20, MOST_BUILD_MEGABYTES)
        cursor.execute(f"SET maintenance_work_mem = '{megabytes}MB'")
        cursor.execute(f"DROP INDEX {concurrently} IF EXISTS {name}")
        cursor.execute(
            f"CREATE INDEX {concurrently} {name} ON content_chunk"
            f" USING hnsw ((vector::halfvec({space.dimensions})) halfvec_ip_ops) WHERE space_id = {space.pk}"
        )
        cursor.execute("RESET maintenance_work_mem")
