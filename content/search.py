"""Dense and keyword search, fused in the database."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db import connection
from django.db.models import Count, Func, IntegerField, Sum
from pgvector import Vector

from content.models import Chunk, Space
from content.ranking import RRF_K, RankScore, query_terms
from content.vector_index import APPROXIMATE_FROM, MOST_INDEXED_DIMENSIONS
from records.models import Translation, TranslationQuerySet
from records.prose import plain
from records.revision import revision

EACH_LIST = 40  # rows that each kind of search gives to the fusion
POSTINGS_A_TERM = 400  # only a term's heaviest postings are read, so a common word costs no more on a large site
ABRIDGED = 0.75  # a translation with a smaller share of its original's sentences does not replace it

_KEYWORD = f"""
    SELECT chunk_id AS id, row_number() OVER (ORDER BY sum(score) DESC, chunk_id) AS place FROM (
        SELECT chunk_id, weight * ln(1 + (%(size)s - count(*) OVER word + 0.5) / (count(*) OVER word + 0.5)) AS score
        FROM (
            SELECT asked.word, chunk_id, max(weight) AS weight
            FROM unnest(%(words)s::int[], %(terms)s::text[]) AS asked (word, term), LATERAL (
                SELECT chunk_id, weight FROM content_posting
                WHERE term = asked.term COLLATE "C" AND translation_id = ANY(%(texts)s::bigint[])
                ORDER BY weight DESC, chunk_id LIMIT {POSTINGS_A_TERM}
            ) AS postings GROUP BY asked.word, chunk_id
        ) AS matches WINDOW word AS (PARTITION BY word)
    ) AS scores GROUP BY chunk_id ORDER BY place LIMIT %(each)s
"""
_DENSE = """
    SELECT id, row_number() OVER (ORDER BY distance, id) AS place FROM (
        SELECT id, {distance} AS distance FROM content_chunk
        WHERE space_id = {space} AND translation_id = ANY(%(texts)s::bigint[]) ORDER BY distance LIMIT %(each)s
    ) AS nearest
"""
_EXACT = "vector <#> (SELECT vector FROM question)"
_APPROXIMATE = "vector::halfvec({0}) <#> (SELECT vector::halfvec({0}) FROM question)"
_FUSED = f"""
    WITH question AS MATERIALIZED (SELECT %(vector)s::vector AS vector), dense AS ({{dense}}), keyword AS ({_KEYWORD})
    SELECT id, fused,
        (SELECT -({_EXACT}) FROM content_chunk WHERE id = best.id AND space_id = {{space}}),
        (SELECT count(*) FROM dense)
    FROM (
        SELECT id, sum(1.0 / ({RRF_K} + place))::float AS fused FROM (TABLE dense UNION ALL TABLE keyword) AS both_lists
        GROUP BY id ORDER BY fused DESC, id LIMIT %(limit)s
    ) AS best ORDER BY fused DESC, id
"""


@dataclass(frozen=True)
class Scope:
    """The texts that one reader's search covers."""

    texts: str  # their ids, as an array literal
    size: int  # their chunks


@dataclass(frozen=True)
class Hit:
    chunk: Chunk
    rank: RankScore
    cosine: float | None  # None: the question or the chunk has no vector in the current space


def _scope(allowed: TranslationQuerySet, lang: str) -> Scope:
    """Each record once, in the reader's language where it has one. An abridged text brings its original along."""
    sentences = Func("chunks__sentences", function="jsonb_array_length", output_field=IntegerField())
    rows = allowed.values("pk", "lang", "record_id", "record__original").annotate(
        size=Count("chunks"), length=Sum(sentences, default=0)
    )
    by_record = defaultdict(list)
    for row in rows:
        by_record[row["record_id"]].append(row)
    chosen = []
    for texts in by_record.values():
        fullest = max(texts, key=lambda text: (text["lang"] == text["record__original"], text["length"], text["lang"]))
        own = next((text for text in texts if text["lang"] == lang), fullest)
        chosen += [own, fullest] if own["length"] < ABRIDGED * fullest["length"] else [own]
    return Scope("{" + ",".join(str(text["pk"]) for text in chosen) + "}", sum(text["size"] for text in chosen))


@lru_cache(maxsize=32)
def assistant_scope(lang: str, at: Hashable) -> Scope:
    """`at` is the site's revision."""
    return _scope(Translation.objects.for_assistant(), lang)


@lru_cache(maxsize=32)
def _visitor_scope(lang: str, at: Hashable) -> Scope:
    return _scope(Translation.objects.public(), lang)


def fuse(
    query: str, lang: str, scope: Scope, embedded: tuple[Space, np.ndarray] | None, limit: int, exact: bool = False
) -> list[tuple[int, float, float | None]]:
    """Chunk ids, best first, each with its fused score and its cosine."""
    space, vector = embedded or (Space(pk=0, dimensions=0), None)
    exact = exact or not embedded or scope.size < APPROXIMATE_FROM or space.dimensions > MOST_INDEXED_DIMENSIONS
    dense = _DENSE.format(distance=_EXACT if exact else _APPROXIMATE.format(space.dimensions), space=space.pk)
    asked = query_terms(query, lang)
    parameters = {
        "vector": None if vector is None else Vector(vector).to_text(),
        "words": [word for word, _ in asked],
        "terms": [term for _, term in asked],
        "texts": scope.texts,
        "size": scope.size,
        "each": max(EACH_LIST, limit),
        "limit": limit,
    }
    with connection.cursor() as cursor:
        if not exact:
            cursor.execute("SET hnsw.iterative_scan = relaxed_order; SET hnsw.ef_search = 100")
        cursor.execute(_FUSED.format(dense=dense, space=space.pk), parameters)
        rows = cursor.fetchall()
    # The index gives up when the reader's texts lie far behind many others.
    if not exact and (not rows or rows[0][3] < EACH_LIST):
        return fuse(query, lang, scope, embedded, limit, exact=True)
    return [row[:3] for row in rows]


def search(query: str, lang: str, scope: Scope, embedded: tuple[Space, np.ndarray] | None, limit: int) -> list[Hit]:
    """The best chunks that the assistant may use. With no vector, keywords alone find them."""
    rows = fuse(query, lang, scope, embedded, limit)
    chunks = (
        Chunk.objects.for_assistant()  # the rule itself has the last word, not the cached scope
        .select_related("translation__record")
        .defer("vector", "translation__body", "translation__extra")
        .in_bulk([pk for pk, _, _ in rows])
    )
    return [Hit(chunks[pk], RankScore(fused), cosine) for pk, fused, cosine in rows if pk in chunks]


def find_pages(query: str, lang: str, limit: int = 20) -> list[tuple[Translation, str]]:
    """Public pages for the site's search box, each with its best passage. Keywords only, so it costs nothing."""
    ids = [pk for pk, _, _ in fuse(query, lang, _visitor_scope(lang, revision()), None, limit * 5)]
    public = Chunk.objects.filter(translation__in=Translation.objects.public())
    chunks = public.select_related("translation__record").defer("vector", "translation__body").in_bulk(ids)
    pages: dict[int, tuple[Translation, str]] = {}
    for chunk in (chunks[pk] for pk in ids if pk in chunks):
        under_heading = chunk.text.partition("\n")[2] if chunk.part == "card" and not chunk.start else chunk.text
        pages.setdefault(chunk.translation.record_id, (chunk.translation, plain(under_heading)))
    return list(pages.values())[:limit]
