"""The one rule for what is public. The database applies it to queries, and Python to a text in hand."""

import operator
from collections.abc import Callable, Collection
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

_LOOKUPS: dict[str, Callable[[Any, Any], bool]] = {
    "exact": operator.eq,
    "gt": operator.gt,
    "lte": operator.le,
    "in": lambda value, choices: value in choices,
}


def reasons_to_withhold(dated_kinds: Collection[str]) -> list[dict[str, Any]]:
    """A text can be reached unless it meets every lookup of one of these.

    A reason that depends on the clock must also change `records.revision.revision` when its time comes.
    """
    return [
        {"draft__exact": True},
        {"publish_at__gt": timezone.now()},
        {"record__expires_at__lte": timezone.now()},
        {"record__kind__in": dated_kinds, "record__date__gt": timezone.localdate().isoformat()},
    ]


def meets(text: object, lookup: str, wanted: Any) -> bool:
    """What `filter(lookup=wanted)` would say of a text that need not be saved."""
    *path, comparison = lookup.split("__")
    value = operator.attrgetter(".".join(path))(text)
    return value is not None and _LOOKUPS[comparison](value, wanted)


STANDINGS = {  # from the most public to the least
    "published": _("published"),
    "unlisted": _("unlisted"),
    "scheduled": _("scheduled"),
    "expired": _("expired"),
    "draft": _("draft"),
}


def most_public(standings: Collection[str]) -> str:
    """Of a record, from those of its languages."""
    return next((standing for standing in STANDINGS if standing in standings), "draft")
