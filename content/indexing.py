"""Chunks follow their record inside the transaction that saves it. Only embedding is left for later."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import connection, transaction
from django.db.models.signals import post_migrate, post_save
from django.dispatch import receiver

from config.celery import nudge
from config.postgres.schema_and_locks import exclusively, pending_migrations
from content.bm25 import term_weights
from content.chunking import Piece, chunk_card, chunk_markdown
from content.models import Chunk, Posting, Reader, Redaction
from content.redaction import Redacted, Unsayable, current_unsayable, redact, with_changes
from records.cards import card
from records.languages import language
from records.models import Kind, Record, Translation
from records.text.markdown_plain import plain


def section_of_card(text: Translation) -> str:
    """A CV entry or a talk stands under its section's name, so that "awards" finds a prize."""
    unlabelled = text.record.kind in (Kind.CASE_STUDY, Kind.ARTICLE, Kind.SERVICE, Kind.PAGE)
    return "" if unlabelled else language(text.lang).phrase("records", text.record.kind)


def embedded_text(title: str, section: str, text: str, opens_card: bool, header: str = "") -> str:
    # A card begins with its own title.
    label = " › ".join(filter(None, ["" if opens_card else title, section]))
    return "\n".join(filter(None, [label, plain(header), plain(text)])).strip()


def _chunks_of(text: Translation, body: list[Piece], reader: Reader) -> list[Chunk]:
    parts = {"card": chunk_card(card(text), text.lang), "body": body}
    return [
        Chunk(
            translation=text,
            reader=reader,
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


def _keywords(chunk: Chunk) -> str:
    """A page's tags are not on its card, but they find it."""
    text = chunk.translation
    return " ".join([chunk.embedded_text, *(text.tags if chunk.part == "card" and text.record.is_document else ())])


def _chunks_for_both(text: Translation, body: list[Piece], redacted: Redacted) -> list[Chunk]:
    """The search page's and the assistant's. A chunk that the redaction left alone is stored once."""
    if text.record.overrides_refusal:  # it may state a fee, so it goes to no embedder and into no prompt
        return _chunks_of(text, body, Reader.PAGES)
    if redacted.changes and not any(redacted.changes.values()) and redacted.body == body:
        return _chunks_of(text, body, Reader.BOTH)
    of_pages, view = _chunks_of(text, body, Reader.PAGES), redacted.changes and with_changes(text, redacted.changes)
    of_assistant = _chunks_of(view, redacted.body, Reader.ASSISTANT) if view else []

    def content(chunk: Chunk) -> tuple[object, ...]:
        return chunk.part, chunk.start, chunk.section, chunk.text, chunk.header, _keywords(chunk)

    own = {content(chunk): chunk for chunk in of_assistant}
    for chunk in of_pages:
        if own.pop(content(chunk), None):
            chunk.reader = Reader.BOTH
    return [*of_pages, *own.values()]


def _write_chunks(text: Translation, chunks: list[Chunk]) -> None:
    """A chunk whose words have not changed keeps its row and its vector."""
    rows, embedded = defaultdict(list), dict[str, int]()
    for pk, words, space in text.chunks.order_by("-reader", "-pk").values_list("pk", "embedded_text", "space"):
        rows[words].append(pk)
        embedded |= {words: pk} if space else {}
    for chunk in chunks:
        chunk.pk = rows[chunk.embedded_text].pop() if rows[chunk.embedded_text] else None
        if not chunk.pk and (twin := embedded.get(chunk.embedded_text)):
            chunk.space_id, chunk.vector = Chunk.objects.values_list("space", "vector").get(pk=twin)
    kept, new = [chunk for chunk in chunks if chunk.pk], [chunk for chunk in chunks if not chunk.pk]
    if left_over := [pk for pks in rows.values() for pk in pks]:
        Chunk.objects.filter(pk__in=left_over).only("translation").delete()
    Chunk.objects.bulk_update(kept, ["part", "start", "section", "text", "sentences", "header", "reader"], 100)
    Chunk.objects.bulk_create(new, batch_size=500)
    if kept:
        Posting.objects.filter(chunk__in=kept).delete()
    columns = "content_posting (chunk_id, translation_id, reader, term, weight)"
    with connection.cursor() as cursor, cursor.copy(f"COPY {columns} FROM STDIN") as copy:
        for chunk in chunks:
            for term, weight in term_weights(_keywords(chunk), text.lang).items():
                copy.write_row((chunk.pk, text.pk, int(chunk.reader), term, weight))


@transaction.atomic
def index(translation_id: int, unsayable: Unsayable | None = None) -> None:
    """Bring one text's chunks, and the assistant's view of it, in line with it."""
    text = Translation.objects.select_related("record").select_for_update(of=["self"]).filter(pk=translation_id).first()
    if not text:
        return
    unsayable = unsayable or current_unsayable()
    body = [] if text.draft else chunk_markdown(text.body, text.lang)
    redacted = redact(text, body, unsayable)
    row = Redaction(translation=text, made_with=unsayable.digest, changes=redacted.changes, taken=redacted.taken)
    row.save()
    _write_chunks(text, [] if text.draft else _chunks_for_both(text, body, redacted))
    nudge("content.tasks.embed")


def _untouched(text: Translation, passages: Iterable[str], unsayable: Unsayable) -> bool:
    """Whether neither the last list nor this one bears on the text. It is far quicker than indexing it again."""
    last = getattr(text, "redaction", None)
    if not (last and last.made_with) or last.taken:
        return False
    addresses = (f"/{one}" for one in (text.record.slug, text.record.doi, text.origin, *text.anchors.values()))
    words = [card(text), text.body, *text.tags, *addresses, *map(str, text.record.links), *passages]
    return not any(map(unsayable.found_in, words))


@transaction.atomic
def _redact_again(pk: int, unsayable: Unsayable) -> None:
    text = (
        Translation.objects.select_related("record", "redaction").select_for_update(of=["self"]).filter(pk=pk).first()
    )
    if text and _untouched(text, text.chunks.values_list("embedded_text", flat=True), unsayable):
        Redaction.objects.filter(pk=pk).update(made_with=unsayable.digest)
    else:
        index(pk, unsayable)


def _stale(unsayable: Unsayable) -> list[int]:
    return list(Translation.objects.exclude(redaction__made_with=unsayable.digest).values_list("pk", flat=True))


def catch_up() -> Unsayable:
    """Redact again whatever was indexed under another list or other private details, and return the present ones.

    It runs before anything reads the assistant's view, so a change holds however it was written, and with no worker.
    """
    if not _stale(unsayable := current_unsayable(respell=True)):
        return unsayable
    with exclusively("redact"):
        # Read again each time: whoever had the lock may have done the work, and the list may change meanwhile.
        while stale := _stale(unsayable := current_unsayable(respell=True)):
            for pk in stale:
                _redact_again(pk, unsayable)
    return unsayable


def index_all() -> None:
    """If this is interrupted, the next `catch_up` goes on from there."""
    Redaction.objects.update(made_with="")
    catch_up()


@receiver(post_save)  # no sender: a proxy model sends its own class
def follow_save(instance: object, **_: Any) -> None:
    if isinstance(instance, Translation):
        index(instance.pk)
    elif isinstance(instance, Record):
        for pk in Translation.objects.filter(record_id=instance.pk).values_list("pk", flat=True):
            index(pk)


@receiver(post_migrate)
def follow_upgrade(app_config: Any, plan: Any = None, **_: Any) -> None:
    """A new release may cut texts differently."""
    if app_config.label == "content" and plan and not pending_migrations():
        index_all()
