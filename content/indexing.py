"""Chunks follow their record inside the transaction that saves it. Only embedding is left for later."""

from collections import defaultdict
from typing import Any

from django.db import connection, transaction
from django.db.models.signals import post_migrate, post_save
from django.dispatch import receiver

from config.celery import nudge
from config.postgres.schema_and_locks import pending_migrations
from content.bm25 import term_weights
from content.chunking import chunk_card, chunk_markdown
from content.models import Chunk, Posting
from records.cards import card
from records.languages import language
from records.models import Kind, Record, Translation
from records.text.markdown_plain import plain, template_tags


def section_of_card(text: Translation) -> str:
    """A CV entry or a talk stands under its section's name, so that "awards" finds a prize."""
    unlabelled = text.record.kind in (Kind.CASE_STUDY, Kind.ARTICLE, Kind.SERVICE, Kind.PAGE)
    return "" if unlabelled else language(text.lang).phrase("records", text.record.kind)


def embedded_text(title: str, section: str, text: str, opens_card: bool, header: str = "") -> str:
    # A card begins with its own title.
    label = " › ".join(filter(None, ["" if opens_card else title, section]))
    return "\n".join(filter(None, [label, plain(header), plain(text)])).strip()


def chunks_of(text: Translation) -> list[Chunk]:
    parts = {"card": chunk_card(card(text), text.lang), "body": chunk_markdown(text.body, text.lang)}
    return [
        Chunk(
            translation=text,
            part=part,
            start=piece.start,
            section=(section := piece.section or section_of_card(text)),
            text=piece.text,
            sentences=[list(span) for span in piece.sentences],
            embedded_text=embedded_text(
                text.heading, section, piece.text, part == "card" and not piece.start, piece.header
            ),
            header=piece.header,
        )
        for part, pieces in parts.items()
        for piece in pieces
    ]


def _write_postings(chunks: list[Chunk], text: Translation) -> None:
    tags = " ".join(text.tags) if text.record.is_document else ""
    Posting.objects.filter(chunk__in=chunks).delete()
    columns = "content_posting (chunk_id, translation_id, term, weight)"
    with connection.cursor() as cursor, cursor.copy(f"COPY {columns} FROM STDIN") as copy:
        for chunk in chunks:
            words = f"{chunk.embedded_text} {tags}" if chunk.part == "card" else chunk.embedded_text
            for term, weight in term_weights(words, text.lang).items():
                copy.write_row((chunk.pk, text.pk, term, weight))


@transaction.atomic
def index(translation_id: int) -> None:
    """Bring one text's chunks in line with it. A chunk whose words have not changed keeps its vector."""
    text = Translation.objects.select_related("record").select_for_update(of=["self"]).filter(pk=translation_id).first()
    if not text:
        return
    stored = defaultdict(list)
    for pk, words in text.chunks.values_list("pk", "embedded_text"):
        stored[words].append(pk)
    chunks = [] if text.draft else chunks_of(text)
    for chunk in chunks:
        chunk.pk = stored[chunk.embedded_text].pop() if stored[chunk.embedded_text] else None
    kept, new = [chunk for chunk in chunks if chunk.pk], [chunk for chunk in chunks if not chunk.pk]
    text.chunks.exclude(pk__in=[chunk.pk for chunk in kept]).only("translation").delete()
    Chunk.objects.bulk_update(kept, ["part", "start", "section", "text", "sentences", "header"], batch_size=100)
    Chunk.objects.bulk_create(new, batch_size=500)
    _write_postings(chunks, text)
    nudge("content.tasks.embed")


@receiver(post_save)  # no sender: a proxy model sends its own class
def follow_save(instance: object, **_: Any) -> None:
    if isinstance(instance, Translation):
        index(instance.pk)
    elif isinstance(instance, Record):
        for pk in Translation.objects.filter(record_id=instance.pk).values_list("pk", flat=True):
            index(pk)


@receiver(post_migrate)
def follow_upgrade(app_config: Any, plan: Any = None, **_: Any) -> None:
    """The first release indexed nothing that looked like a template tag, and a migration has moved the real ones."""
    applied = {migration.name for migration, _backwards in plan or ()}
    if app_config.label == "content" and "0007_template_tags" in applied and not pending_migrations():
        for text in Translation.objects.select_related("record"):
            if template_tags(f"{card(text)}\n\n{text.body}".replace("<!--", "\n")):
                index(text.pk)
