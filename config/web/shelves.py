"""A cache with a bound in bytes. Django's own counts entries, so there is one cache, a shelf, for each size of entry.

It is each process's own memory. So it needs no Redis, and nothing that older code made outlives an upgrade.
"""

import hashlib
from typing import Any

from django.core.cache import caches
from django.core.signals import setting_changed
from django.dispatch import receiver

SHELF_BYTES = 16 * 2**20
LARGEST = {"small": 8 * 2**10, "medium": 64 * 2**10, "large": 2 * 2**20}  # bytes in an entry, by shelf


def configuration(backend: str) -> dict[str, dict[str, Any]]:
    """For the CACHES setting. A full shelf drops the entry that was used least lately."""
    entries = {name: SHELF_BYTES // size for name, size in LARGEST.items()}
    return {
        name: {
            "BACKEND": backend,
            "LOCATION": name,
            "TIMEOUT": None,
            "OPTIONS": {"MAX_ENTRIES": most, "CULL_FREQUENCY": most},
        }
        for name, most in entries.items()
    }


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def keep(key: str, value: object, size: int) -> None:
    """What fits no shelf is not kept."""
    if shelf := next((name for name, largest in LARGEST.items() if size <= largest), None):
        caches[shelf].set(key, value)


def kept(key: str) -> Any:
    return next((value for name in LARGEST if (value := caches[name].get(key)) is not None), None)


@receiver(setting_changed)
def clear(**_: Any) -> None:
    """Pages show some of the settings."""
    for name in LARGEST:
        caches[name].clear()
