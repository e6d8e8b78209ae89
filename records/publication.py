"""The one rule for what is public. The database applies it to queries, and Python to a text in hand."""

import operator
from collections.abc import Callable, Collection
from typing import Any

from django.utils import timezone

_LOOKUPS: dict[str, Callable[[Any, Any], bool]] = {
    "exact": operator.eq,
    "gt": operator.gt,
    "in": lambda value, choices: value in choices,
}


def reasons_to_withhold(dated_kinds: Collection[str]) -> list[dict[str, Any]]:
    """A text is public unless it meets every lookup of one of these.

    A reason that depends on the clock must also change `records.revision.revision` when it runs out.
    """
    return [
        {"draft__exact": True},
        {"publish_at__gt": timezone.now()},
        {"record__kind__in": dated_kinds, "record__date__gt": timezone.localdate().isoformat()},
    ]


def meets(text: object, lookup: str, wanted: Any) -> bool:
    """What `filter(lookup=wanted)` would say of a text that need not be saved."""
    *path, comparison = lookup.split("__")
    value = operator.attrgetter(".".join(path))(text)
    return value is not None and _LOOKUPS[comparison](value, wanted)
