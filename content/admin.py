"""The index has no admin pages. It only tells the records' pages which of them it holds."""

from collections.abc import Collection

from content.models import Chunk
from content.vectors.embedder import current_space
from records.admin.states import index
from records.models import Translation


def waiting(records: Collection[int]) -> dict[int, bool]:
    chunks = Chunk.objects.filter(translation__record__in=records)
    # An answer that goes ahead of a refusal is ready, though the assistant has no chunk of it.
    quoted = Translation.objects.for_assistant().filter(
        record__overrides_refusal=True, redaction__changes__isnull=False
    )
    held, pending = (
        set(found.values_list("translation__record", flat=True).distinct())
        for found in (chunks.for_assistant() | chunks.filter(translation__in=quoted), chunks.pending(current_space()))
    )
    return {record: record in pending for record in held}


index.waiting = waiting
