"""The search box. It finds what the index finds, and also words inside words, however a number or a script is written.

The index holds whole stems only, so the rest is matched against each chunk's text, which needs nothing stored.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from content.bm25 import MOST_QUERY_WORDS
from content.models import Chunk, Reader
from content.search import fuse, visitor_scope
from records.models import Translation
from records.pages.excerpts import teaser
from records.revision import revision
from records.superseded import public_original
from records.text.loose_words import LooseWord, fold, loose_words
from records.text.markdown_plain import plain

MOST_PAGES = 20
CHUNKS_A_PAGE = 5  # fetched for each page wanted, since one page may hold several of the best
KEPT_FOLDS = 200_000
# What a word adds to a chunk's score, before its rarity is counted.
WHOLE, OPENING, INSIDE = 1.0, 0.8, 0.6
_kept_fold = lru_cache(maxsize=KEPT_FOLDS)(fold)  # so that an edit folds only the chunks that it changed


@dataclass(frozen=True)
class _Folded:
    chunk: int
    text: str


@lru_cache(maxsize=16)
def _folded_chunks(lang: str, at: Hashable) -> list[_Folded]:
    """`at` is the site's revision."""
    chunks = Chunk.objects.filter(translation__in=visitor_scope(lang, at).texts).exclude(reader=Reader.ASSISTANT)
    rows = chunks.values_list("pk", "embedded_text", "part", "translation__tags")
    return [
        _Folded(pk, _kept_fold(" ".join([text, *tags]) if part == "card" else text)) for pk, text, part, tags in rows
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


def _snippet(chunk: Chunk) -> str:
    under_heading = chunk.text.partition("\n")[2] if chunk.part == "card" and not chunk.start else chunk.text
    return plain(under_heading)


def _result(chunk: Chunk) -> tuple[Translation, str]:
    """A superseded translation still finds its page, but the words shown are the original's."""
    if chunk.translation.superseded and (original := public_original(chunk.translation)):
        return original, teaser(original)
    return chunk.translation, _snippet(chunk)


def find_pages(query: str, lang: str, limit: int = MOST_PAGES) -> list[tuple[Translation, str]]:
    """Public pages, best first, each with its best passage. It calls no model."""
    at, most = revision(), limit * CHUNKS_A_PAGE
    scores = _scores(query, lang, _folded_chunks(lang, at))
    # The index adds the inflected forms, and its order settles a tie.
    places = {hit.chunk.pk: n for n, hit in enumerate(fuse(query, lang, visitor_scope(lang, at), None, most))}
    best = sorted({*scores, *places}, key=lambda pk: (-scores.get(pk, 0), places.get(pk, most), pk))[:most]
    public = Chunk.objects.filter(translation__in=Translation.objects.public()).select_related("translation__record")
    chunks = public.defer("vector", "translation__body", "translation__extra").in_bulk(best)
    pages: dict[int, tuple[Translation, str]] = {}
    for chunk in (chunks[pk] for pk in best if pk in chunks):
        if chunk.translation.record_id not in pages:
            pages[chunk.translation.record_id] = _result(chunk)
    return list(pages.values())[:limit]
