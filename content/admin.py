"""The index has no admin pages. It only tells the records' pages which of them it holds."""

from collections.abc import Collection

from content.models import Chunk
from content.vectors.embedder import current_space
from records.admin.states import index


def waiting(records: Collection[int]) -> dict[int, bool]:
    chunks = Chunk.objects.filter(translation__record__in=records)
    held, pending = (
        set(found.values_list("translation__record", flat=True).distinct())
        for found in (chunks.for_assistant(), chunks.pending(current_space()))
    )
    return {record: record in pending for record in held}


index.waiting = waiting
