"""The search box. It finds what the index finds, and also words inside words, however a number or a script is written.

The index holds whole stems only, so the rest is matched against each chunk's text, which needs nothing stored.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.core.paginator import Page, Paginator

from content.bm25 import MOST_QUERY_WORDS, query_terms
from content.models import Chunk, Posting, Reader
from content.search import fuse, visitor_scope
from content.snippets import snippet
from records.models import Translation
from records.pages.excerpts import teaser
from records.revision import revision
from records.revision_cache import per_revision
from records.superseded import public_original
from records.text.loose_words import LooseWord, fold, loose_words

PAGE_SIZE = 20
RANKED_CHUNKS = 100  # how many the index puts in its order
KEPT_FOLDS = 200_000
# What a word adds to a chunk's score, before its rarity is counted.
WHOLE, OPENING, INSIDE = 1.0, 0.8, 0.6
_kept_fold = lru_cache(maxsize=KEPT_FOLDS)(fold)  # so that an edit folds only the chunks that it changed


@dataclass(frozen=True)
class _Folded:
    chunk: int
    record: int
    text: str


@per_revision(revisions=1)
def _folded_chunks(at: Hashable, lang: str) -> list[_Folded]:
    """`at` is the site's revision."""
    chunks = Chunk.objects.filter(translation__in=visitor_scope(at, lang).texts).exclude(reader=Reader.ASSISTANT)
    rows = chunks.values_list("pk", "translation__record", "embedded_text", "part", "translation__tags")
    return [
        _Folded(pk, record, _kept_fold(" ".join([text, *tags]) if part == "card" else text))
        for pk, record, text, part, tags in rows
    ]


def _strength(word: LooseWord, text: str) -> float:
    tiers: list[tuple[re.Pattern[str], float]] = [(word.whole, WHOLE), (word.opening, OPENING)]
    return next((strength for pattern, strength in tiers if pattern.search(text)), INSIDE)


def _scores(query: str, lang: str, chunks: list[_Folded]) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    for word in loose_words(query, lang)[:MOST_QUERY_WORDS]:
        holders = [chunk for chunk in chunks if word.anywhere.search(chunk.text)]
        rarity = math.log((len(chunks) + 1) / (len(holders) + 0.5))
        for chunk in holders:
            scores[chunk.chunk] += rarity * _strength(word, chunk.text)
    return scores


def _result(chunk: Chunk) -> tuple[Translation, str]:
    """A superseded translation still finds its page, but the words shown are the original's."""
    if chunk.translation.superseded and (original := public_original(chunk.translation)):
        return original, teaser(original)
    return chunk.translation, snippet(chunk)


def _best_chunks(query: str, lang: str) -> list[int]:
    """One for every record that matches, best first."""
    at = revision()
    scope, chunks = visitor_scope(at, lang), _folded_chunks(at, lang)
    scores = _scores(query, lang, chunks)
    # The index adds the inflected forms, and its order settles a tie. Its ranking stops early, so it cannot count.
    places = {hit.chunk.pk: n for n, hit in enumerate(fuse(query, lang, scope, None, RANKED_CHUNKS))}
    postings = Posting.objects.filter(term__in=[term for _, term in query_terms(query, lang)])
    postings = postings.exclude(reader=Reader.ASSISTANT).order_by("translation_id", "-weight", "chunk_id")
    matching = {*scores, *places, *postings.distinct("translation_id").values_list("chunk_id", flat=True)}
    records = {chunk.chunk: chunk.record for chunk in chunks if chunk.chunk in matching}
    best: dict[int, int] = {}
    for pk in sorted(records, key=lambda pk: (-scores.get(pk, 0), places.get(pk, RANKED_CHUNKS), pk)):
        best.setdefault(records[pk], pk)
    return list(best.values())


def find_pages(query: str, lang: str, number: int | str = 1) -> "Page[tuple[Translation, str]]":
    """One page of the public pages that match, best first, each with its best passage. It calls no model."""
    page: Page[Any] = Paginator(_best_chunks(query, lang), PAGE_SIZE).get_page(number)
    public = Chunk.objects.filter(translation__in=Translation.objects.public()).select_related("translation__record")
    chunks = public.defer("vector", "translation__extra").in_bulk(list(page))
    page.object_list = [_result(chunks[pk]) for pk in page if pk in chunks]
    return page
