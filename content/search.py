"""Dense and keyword search, fused in the database."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Count, Func, IntegerField, Sum

from content.bm25 import RRF_K, RankScore, query_terms
from content.models import Chunk, Space
from content.vectors.hnsw import APPROXIMATE_FROM, MOST_INDEXED_DIMENSIONS
from records.models import Translation, TranslationQuerySet
from records.revision import revision
from records.text.markdown_plain import plain

EACH_LIST = 40  # rows that each kind of search gives to the fusion
POSTINGS_A_TERM = 400  # only a term's heaviest postings are read, so a common word costs no more on a large site
GRAPH_CANDIDATES = 100  # that a walk through the HNSW index keeps in view
ABRIDGED = 0.75  # a translation with a smaller share of its original's sentences does not replace it

# Written with <>, which the planner expects to keep most rows, so that it walks the indexes in their order.
_IN_SCOPE = "get_bit(%(texts)s::bytea, least(translation_id, %(beyond)s)) <> 0"
# The casts keep the arithmetic in floats: a logarithm of PostgreSQL's exact numbers is slow.
_KEYWORD = f"""
    SELECT id, row_number() OVER (ORDER BY score DESC, id) AS place FROM (
        SELECT chunk_id AS id, sum(weight * ln((%(size)s::float + 1) / (holders + 0.5::float))) AS score FROM (
            SELECT chunk_id, max(weight) AS weight, count(*) OVER (PARTITION BY asked.word) AS holders
            FROM unnest(%(words)s::int[], %(terms)s::text[]) AS asked (word, term), LATERAL (
                SELECT chunk_id, weight FROM content_posting WHERE term = asked.term COLLATE "C" AND {_IN_SCOPE}
                ORDER BY weight DESC, chunk_id LIMIT {POSTINGS_A_TERM}
            ) AS postings GROUP BY asked.word, chunk_id
        ) AS matches GROUP BY chunk_id ORDER BY score DESC, id LIMIT %(each)s
    ) AS heaviest
"""
_DENSE = f"""
    SELECT id, row_number() OVER (ORDER BY distance, id) AS place FROM (
        SELECT id, {{distance}} AS distance FROM content_chunk
        WHERE space_id = {{space}} AND {_IN_SCOPE} ORDER BY distance LIMIT %(each)s
    ) AS nearest
"""
_EXACT = "vector <#> (SELECT vector FROM question)"
_APPROXIMATE = "vector::halfvec({0}) <#> (SELECT vector::halfvec({0}) FROM question)"
_FUSED = f"""
    WITH question AS MATERIALIZED (SELECT %(vector)s::vector AS vector), dense AS ({{dense}}), keyword AS ({_KEYWORD})
    SELECT id, translation_id, part, start, section, text, sentences, embedded_text, space_id,
        fused, CASE WHEN space_id = {{space}} THEN -({_EXACT}) END AS cosine, (SELECT count(*) FROM dense) AS neighbours
    FROM (
        SELECT id, sum(1 / ({RRF_K} + place::float)) AS fused FROM (TABLE dense UNION ALL TABLE keyword) AS both_lists
        GROUP BY id ORDER BY fused DESC, id LIMIT %(limit)s
    ) AS best JOIN content_chunk USING (id) ORDER BY fused DESC, id
"""


@dataclass(frozen=True)
class Scope:
    """The texts that one reader's search covers."""

    texts: bytes  # a bit for each id, and a last bit that is never set; thousands of ids would be slow to send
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
    bits = sum(1 << pk for pk in {text["pk"] for text in chosen})
    return Scope(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), sum(text["size"] for text in chosen))


@lru_cache(maxsize=32)
def assistant_scope(lang: str, at: Hashable) -> Scope:
    """`at` is the site's revision."""
    return _scope(Translation.objects.for_assistant(), lang)


@lru_cache(maxsize=32)
def _visitor_scope(lang: str, at: Hashable) -> Scope:
    return _scope(Translation.objects.public(), lang)


def _written(vector: np.ndarray) -> str:
    """Nine digits hold a float32 exactly, and take a third of the time that Python's own seventeen do."""
    return f"[{','.join(['%.9g'] * len(vector))}]" % tuple(vector.tolist())


def fuse(
    query: str, lang: str, scope: Scope, embedded: tuple[Space, np.ndarray] | None, limit: int, exact: bool = False
) -> list[Hit]:
    """The scope's best chunks, best first."""
    space, vector = embedded or (Space(pk=0, dimensions=0), None)
    exact = exact or not embedded or scope.size < APPROXIMATE_FROM or space.dimensions > MOST_INDEXED_DIMENSIONS
    dense = _DENSE.format(distance=_EXACT if exact else _APPROXIMATE.format(space.dimensions), space=space.pk)
    asked = query_terms(query, lang)
    parameters = {
        "vector": None if vector is None else _written(vector),
        "words": [word for word, _ in asked],
        "terms": [term for _, term in asked],
        "texts": scope.texts,
        "beyond": 8 * len(scope.texts) - 1,
        "size": scope.size,
        "each": max(EACH_LIST, limit),
        "limit": limit,
    }
    if not exact:
        with connection.cursor() as cursor:
            cursor.execute(f"SET hnsw.iterative_scan = relaxed_order; SET hnsw.ef_search = {GRAPH_CANDIDATES}")
    rows: list[Any] = list(Chunk.objects.raw(_FUSED.format(dense=dense, space=space.pk), parameters))
    # The index gives up when the reader's texts lie far behind many others.
    if not exact and (not rows or rows[0].neighbours < EACH_LIST):
        return fuse(query, lang, scope, embedded, limit, exact=True)
    return [Hit(row, RankScore(row.fused), row.cosine) for row in rows]


@lru_cache(maxsize=1)
def _usable_texts(at: Hashable) -> dict[int, Translation]:
    """Those that searches have met since the last edit."""
    return {}


def search(query: str, lang: str, scope: Scope, embedded: tuple[Space, np.ndarray] | None, limit: int) -> list[Hit]:
    """The best chunks that the assistant may use. With no vector, keywords alone find them."""
    hits = fuse(query, lang, scope, embedded, limit)
    texts = _usable_texts(revision())  # read afresh: the rule has the last word, not a scope from a moment ago
    if unmet := [hit.chunk.translation_id for hit in hits if hit.chunk.translation_id not in texts]:
        texts |= Translation.objects.for_assistant().select_related("record").defer("body", "extra").in_bulk(unmet)
    hits = [hit for hit in hits if hit.chunk.translation_id in texts]
    for hit in hits:
        hit.chunk.translation = texts[hit.chunk.translation_id]
    return hits


def find_pages(query: str, lang: str, limit: int = 20) -> list[tuple[Translation, str]]:
    """Public pages for the site's search box, each with its best passage. Keywords only, so it costs nothing."""
    chunks = [hit.chunk for hit in fuse(query, lang, _visitor_scope(lang, revision()), None, limit * 5)]
    public = Translation.objects.public().select_related("record").defer("body")
    texts = public.in_bulk({chunk.translation_id for chunk in chunks})
    pages: dict[int, tuple[Translation, str]] = {}
    for chunk in (chunk for chunk in chunks if chunk.translation_id in texts):
        chunk.translation = texts[chunk.translation_id]
        under_heading = chunk.text.partition("\n")[2] if chunk.part == "card" and not chunk.start else chunk.text
        pages.setdefault(chunk.translation.record_id, (chunk.translation, plain(under_heading)))
    return list(pages.values())[:limit]
