"""Dense and keyword search, fused in the database."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Count, Func, IntegerField, Q, Sum

from content.bm25 import query_terms
from content.models import Chunk, Reader, Space
from content.redaction import as_redacted
from content.vectors.hnsw import APPROXIMATE_FROM, MOST_INDEXED_DIMENSIONS
from records.models import Kind, Translation, TranslationQuerySet
from records.revision_cache import per_revision

RRF_K = 60  # reciprocal rank fusion gives a row 1 / (RRF_K + its place) for each list that it is in
EACH_LIST = 40  # rows that each kind of search gives to the fusion
POSTINGS_A_TERM = 400  # only a term's heaviest postings are read, so a common word costs no more on a large site
GRAPH_CANDIDATES = 100  # how many near vectors a search of the HNSW index keeps track of
ABRIDGED = 0.75  # a translation with a smaller share of its original's sentences does not replace it

# IS TRUE makes this a filter and not a join, so that PostgreSQL still walks each index in its order and stops early.
_IN_SCOPE = "(translation_id IN (TABLE allowed) AND reader <> %(other)s) IS TRUE"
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
    WITH allowed AS MATERIALIZED (SELECT * FROM ({{rule}}) AS rule (id) WHERE id = ANY (%(texts)s::bigint[])),
        question AS MATERIALIZED (SELECT %(vector)s::vector AS vector), dense AS ({{dense}}), keyword AS ({_KEYWORD})
    SELECT id, translation_id, part, start, section, header, text, sentences, embedded_text, space_id,
        fused, CASE WHEN space_id = {{space}} THEN -({_EXACT}) END AS cosine, (SELECT count(*) FROM dense) AS neighbours
    FROM (
        SELECT id, sum(1 / ({RRF_K} + place::float)) AS fused FROM (TABLE dense UNION ALL TABLE keyword) AS both_lists
        GROUP BY id ORDER BY fused DESC, id LIMIT %(limit)s
    ) AS best JOIN content_chunk USING (id) ORDER BY fused DESC, id
"""


@dataclass(frozen=True)
class Scope:
    """Which language of each record one reader searches. Whether a text may be shown is decided by each search."""

    texts: tuple[int, ...]  # ids
    size: int  # their chunks
    for_assistant: bool = True  # False: also the records that are kept from it


@dataclass(frozen=True, order=True)
class RankScore:
    """A reciprocal rank fusion sum. It is no float, so it cannot be compared with a threshold."""

    fused: float


@dataclass(frozen=True)
class Hit:
    chunk: Chunk
    rank: RankScore
    cosine: float | None  # None: the question or the chunk has no vector in the current space


def _other_reader(for_assistant: bool) -> int:
    return (Reader.PAGES if for_assistant else Reader.ASSISTANT).value


def _scope(allowed: TranslationQuerySet, lang: str, for_assistant: bool = True) -> Scope:
    """Each record once, in the reader's language if it can. An abridged or superseded text brings its original."""
    sentences = Func("chunks__sentences", function="jsonb_array_length", output_field=IntegerField())
    read = Q(chunks__reader__in=set(Reader.values) - {_other_reader(for_assistant)})
    rows = allowed.values("pk", "lang", "record_id", "record__original", "superseded").annotate(
        size=Count("chunks", filter=read), length=Sum(sentences, filter=read, default=0)
    )
    by_record = defaultdict(list)
    for row in rows:
        by_record[row["record_id"]].append(row)
    chosen = []
    for texts in by_record.values():
        fullest = max(texts, key=lambda text: (text["lang"] == text["record__original"], text["length"], text["lang"]))
        own = next((text for text in texts if text["lang"] == lang), fullest)
        chosen += [own, fullest] if own["length"] < ABRIDGED * fullest["length"] or own["superseded"] else [own]
    return Scope(tuple(text["pk"] for text in chosen), sum(text["size"] for text in chosen), for_assistant)


@per_revision()
def assistant_scope(at: Hashable, lang: str) -> Scope:
    """`at` is the site's revision. An owner's answer is matched by its question, never by a look-alike passage."""
    return _scope(Translation.objects.for_assistant().exclude(record__kind=Kind.ANSWER), lang)


@per_revision()
def visitor_scope(at: Hashable, lang: str) -> Scope:
    return _scope(Translation.objects.public(), lang, for_assistant=False)


def _written(vector: np.ndarray) -> str:
    """In pgvector's notation. Nine digits hold a float32 exactly."""
    return f"[{','.join(['%.9g'] * len(vector))}]" % tuple(vector.tolist())


def _rule(scope: Scope) -> tuple[str, dict[str, Any]]:
    """The queryset's own rule as SQL with named parameters. Django has no other way to put one inside raw SQL."""
    allowed = Translation.objects.for_assistant() if scope.for_assistant else Translation.objects.public()
    sql, values = allowed.values("pk").query.sql_with_params()
    parameters = {f"rule_{number}": value for number, value in enumerate(values)}
    return sql % tuple(f"%({name})s" for name in parameters), parameters


def fuse(
    query: str, lang: str, scope: Scope, embedded: tuple[Space, np.ndarray] | None, limit: int, exact: bool = False
) -> list[Hit]:
    """The scope's best chunks, best first."""
    space, vector = embedded or (Space(pk=0, dimensions=0), None)
    exact = exact or not embedded or scope.size < APPROXIMATE_FROM or space.dimensions > MOST_INDEXED_DIMENSIONS
    dense = _DENSE.format(distance=_EXACT if exact else _APPROXIMATE.format(space.dimensions), space=space.pk)
    asked = query_terms(query, lang)
    rule, parameters = _rule(scope)
    parameters |= {
        "vector": None if vector is None else _written(vector),
        "words": [word for word, _ in asked],
        "terms": [term for _, term in asked],
        "texts": f"{{{','.join(map(str, scope.texts))}}}",
        "size": scope.size,
        "other": _other_reader(scope.for_assistant),
        "each": max(EACH_LIST, limit),
        "limit": limit,
    }
    if not exact:
        with connection.cursor() as cursor:
            cursor.execute(f"SET hnsw.iterative_scan = relaxed_order; SET hnsw.ef_search = {GRAPH_CANDIDATES}")
    rows: list[Any] = list(Chunk.objects.raw(_FUSED.format(rule=rule, dense=dense, space=space.pk), parameters))
    # The HNSW index finds too few when thousands of chunks outside the scope are nearer. An exact scan finds them.
    if not exact and (not rows or rows[0].neighbours < EACH_LIST):
        return fuse(query, lang, scope, embedded, limit, exact=True)
    return [Hit(row, RankScore(row.fused), row.cosine) for row in rows]


def _with_texts(hits: list[Hit]) -> list[Hit]:
    """A text that was hidden or deleted since the search ran is left out."""
    found = Translation.objects.for_assistant().filter(pk__in={hit.chunk.translation_id for hit in hits})
    texts = {text.pk: text for text in as_redacted(found)}
    hits = [hit for hit in hits if hit.chunk.translation_id in texts]
    for hit in hits:
        hit.chunk.translation = texts[hit.chunk.translation_id]
    return hits


def search(query: str, lang: str, scope: Scope, embedded: tuple[Space, np.ndarray] | None, limit: int) -> list[Hit]:
    """The best chunks that the assistant may use. With no vector, keywords alone find them."""
    return _with_texts(fuse(query, lang, scope, embedded, limit))
