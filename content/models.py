"""The index. Every row derives from a record and can be made again with `manage.py reindex`."""

from typing import Self

from django.db import models
from django.db.models.functions import MD5
from django.utils import timezone
from pgvector.django import VectorField

from records.models import Translation


class Space(models.Model):
    """One embedder's vectors. Two spaces are never compared."""

    model = models.CharField(max_length=300)
    dimensions = models.PositiveIntegerField()
    # A fixed text's vector, which shows when a server has put another model behind the same name.
    probe = VectorField(null=True)
    seen = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.model} ({self.dimensions})"


class Redaction(models.Model):
    """How the assistant's view of a text differs from the text. See content/redaction."""

    translation = models.OneToOneField(Translation, models.CASCADE, primary_key=True)
    made_with = models.CharField(max_length=64)  # the digest of what was unsayable then; empty: index the text again
    changes = models.JSONField(null=True)  # the fields' new values; null: nothing of the text is left
    taken = models.JSONField()  # the words that each listed name took away

    def __str__(self) -> str:
        return str(self.pk)


class Spelling(models.Model):
    """How one of the site's translations writes a never-say name."""

    name = models.TextField()
    spelling = models.TextField()

    def __str__(self) -> str:
        return self.spelling


class Reader(models.IntegerChoices):
    """Who searches a chunk. If the redaction changes one, the search page keeps it and the assistant gets another."""

    BOTH = 0
    PAGES = 1
    ASSISTANT = 2


class ChunkQuerySet(models.QuerySet["Chunk"]):
    def for_assistant(self) -> Self:
        return self.filter(translation__in=Translation.objects.for_assistant()).exclude(reader=Reader.PAGES)

    def by_digest(self) -> Self:
        """An order as good as random, which the same text always repeats."""
        return self.order_by(MD5("embedded_text"))

    def pending(self, space: Space | None) -> Self:
        """The queue. Text that is not yet public, or is excluded, is not sent to any embedder."""
        due = self.for_assistant().exclude(set_aside_until__gt=timezone.now())
        return due.exclude(space=space) if space else due


class Chunk(models.Model):
    translation = models.ForeignKey(Translation, models.CASCADE, related_name="chunks")
    part = models.CharField(max_length=4)  # the original that `start` counts in: the Markdown "body", or the "card"
    start = models.PositiveIntegerField()
    section = models.TextField(blank=True)
    text = models.TextField()
    sentences = models.JSONField()  # [[start, end]] within `text`
    header = models.TextField(blank=True, db_default="")  # the header row of a table that `text` continues
    reader = models.SmallIntegerField(default=Reader.BOTH.value, db_default=Reader.BOTH.value)
    embedded_text = models.TextField()  # with its title and heading, without markup
    space = models.ForeignKey(Space, models.PROTECT, null=True)
    vector = VectorField(null=True)
    set_aside_until = models.DateTimeField(null=True)  # the embedder takes other texts, but not this one

    objects = ChunkQuerySet.as_manager()

    def __str__(self) -> str:
        return self.text[:60]


class Posting(models.Model):
    """A search term in a chunk, with BM25's weight for its count and the chunk's length."""

    pk = models.CompositePrimaryKey("chunk", "term")
    chunk = models.ForeignKey(Chunk, models.CASCADE, db_index=False)
    term = models.TextField(db_collation="C")
    translation_id = models.BigIntegerField()  # the chunk's, repeated so that a search reads the index alone
    reader = models.SmallIntegerField(db_default=Reader.BOTH.value)  # and so is this
    weight = models.FloatField()

    class Meta:
        indexes = [
            models.Index(
                fields=["term", "-weight", "chunk"], include=["translation_id", "reader"], name="heaviest_postings"
            )
        ]

    def __str__(self) -> str:
        return self.term
