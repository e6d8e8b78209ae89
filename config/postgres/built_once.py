"""What is derived from the whole site takes seconds on a large one, so requests that arrive together share it."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

from config.postgres.schema_and_locks import release

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def built_once(build: Callable[[K], T]) -> Callable[[K], T]:
    """Keeps the latest result. Whoever waits for another thread to build it holds no connection meanwhile."""
    latest, building = lru_cache(maxsize=1)(build), threading.Lock()

    @wraps(build)
    def built(source: K) -> T:
        if building.locked():
            release()
        with building:
            return latest(source)

    return built
