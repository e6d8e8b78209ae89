"""A large index, loaded by COPY: vectors that lie in clusters, and terms as unevenly common as real words."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from django.db import connection, transaction
from pgvector import Vector

from content.local_models.runtime import unit
from content.models import Redaction, Space
from content.redaction import current_unsayable
from records.models import Kind, Record, Translation

DIMENSIONS = 384
TOPICS = 300
FACETS = 32  # real embeddings vary in far fewer directions than they have dimensions
CHUNKS_A_TEXT = 20
TERMS_A_CHUNK = 30
WORDS = ["".join(letters) + "k" for letters in product("bdfgklmnprtvz", "aiou", "bdfgklmnprtvz", "aiou", "lmnrptvz")]
_ZIPF = 1 / np.arange(3, len(WORDS) + 3)


class Library:
    """It can grow, so each size reuses the rows of the one before."""

    def __init__(self) -> None:
        self._chance = np.random.default_rng(1)
        self._topics = unit(self._chance.normal(size=(TOPICS, DIMENSIONS)))
        self._facets = unit(self._chance.normal(size=(FACETS, DIMENSIONS)))
        self.space = Space.objects.create(model="synthetic", dimensions=DIMENSIONS)
        self.size = 0

    def vectors(self, count: int) -> np.ndarray:
        """Two vectors of one topic have a cosine near 0.5."""
        topics = self._topics[self._chance.integers(TOPICS, size=count)]
        facets = unit(self._chance.normal(size=(count, FACETS)) @ self._facets)
        noise = unit(self._chance.normal(size=(count, DIMENSIONS)))
        return unit(topics + 0.85 * facets + 0.5 * noise).astype(np.float32)

    def wordings(self, count: int, words: int) -> Iterator[list[str]]:
        for row in self._chance.choice(len(WORDS), size=(count, words), p=_ZIPF / _ZIPF.sum()):
            yield [WORDS[number] for number in row]

    def grow(self, size: int) -> None:
        count = size - self.size
        with transaction.atomic(), connection.cursor() as cursor:
            slugs = (f"text-{number}" for number in range(self.size, size, CHUNKS_A_TEXT))
            records = Record.objects.bulk_create(Record(kind=Kind.ARTICLE, slug=slug) for slug in slugs)
            texts = Translation.objects.bulk_create(Translation(record=record, lang="en") for record in records)
            same = {"made_with": current_unsayable().digest, "changes": {"text": {}, "record": {}}, "taken": {}}
            Redaction.objects.bulk_create(Redaction(translation=text, **same) for text in texts)
            cursor.execute("SELECT nextval('content_chunk_id_seq') FROM generate_series(1, %s)", [count])
            owners = [(pk, texts[n // CHUNKS_A_TEXT].pk) for n, (pk,) in enumerate(cursor.fetchall())]
            wordings = list(self.wordings(count, TERMS_A_CHUNK))
            columns = "id, translation_id, part, start, section, text, embedded_text, sentences, space_id, vector"
            with cursor.copy(f"COPY content_chunk ({columns}) FROM STDIN (FORMAT binary)") as copy:
                copy.set_types(["int8", "int8", "text", "int4", "text", "text", "text", "jsonb", "int8", "bytea"])
                for owner, words, vector in zip(owners, wordings, self.vectors(count), strict=True):
                    text = " ".join(words)
                    place = ("body", 0, "", text, text, [[0, len(text)]])
                    copy.write_row((*owner, *place, self.space.pk, Vector(vector).to_binary()))
            with cursor.copy("COPY content_posting (chunk_id, translation_id, term, weight) FROM STDIN") as copy:
                for (pk, text_pk), words in zip(owners, wordings, strict=True):
                    length = self._chance.uniform(0.8, 1.6)
                    weights = {word: 2.2 / (1 + length / words.count(word)) for word in words}
                    copy.write("".join(f"{pk}\t{text_pk}\t{word}\t{weight}\n" for word, weight in weights.items()))
        self.size = size
