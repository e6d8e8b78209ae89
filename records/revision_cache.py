"""The one cache for what is derived from the site. It is keyed by the revision, so nothing has to invalidate it.

It is each process's own memory. So it needs no Redis, and nothing that older code made outlives an upgrade.
"""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar
from weakref import WeakSet, WeakValueDictionary

from cachetools import LRUCache
from django.core.signals import setting_changed
from django.db import connection
from django.dispatch import receiver

from config.postgres.schema_and_locks import release

P = ParamSpec("P")
R = TypeVar("R", bound=Hashable)
T = TypeVar("T")
_caches: "WeakSet[RevisionCache[Any]]" = WeakSet()


class RevisionCache(Generic[T]):
    """Keeps `most` values for each of the last `revisions`, or that many bytes if `size` measures them.

    A request that began before an edit still brings the revision before, which is why two is the default.
    """

    def __init__(self, most: int = 256, revisions: int = 2, size: Callable[[T], int] | None = None) -> None:
        self._most, self._size = most, size
        self._by_revision: LRUCache[Hashable, LRUCache[Hashable, T]] = LRUCache(revisions)
        self._lock = threading.Lock()
        self._builders: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()  # a lock for each value under way
        _caches.add(self)

    def _values(self, at: Hashable) -> LRUCache[Hashable, T]:
        if at not in self._by_revision:
            self._by_revision[at] = LRUCache(self._most, self._size)
        return self._by_revision[at]

    def get(self, at: Hashable, key: Hashable, build: Callable[[], T]) -> T:
        """Of a crowd that wants one value, the first builds it. The rest wait, and hold no connection meanwhile."""
        with self._lock:
            if key in (values := self._values(at)):
                return values[key]
            # The builder may be waiting for a row that this thread's transaction has locked.
            builder = self._builders.setdefault(object() if connection.in_atomic_block else (at, key), threading.Lock())
        if builder.locked():
            release()
        with builder:
            with self._lock:
                if key in values:
                    return values[key]
            value = build()
            with self._lock, suppress(ValueError):  # it is larger than the whole cache
                values[key] = value
            return value

    def clear(self) -> None:
        with self._lock:
            self._by_revision.clear()


def per_revision(
    most: int = 256, revisions: int = 2
) -> Callable[[Callable[Concatenate[R, P], T]], Callable[Concatenate[R, P], T]]:
    """For a function whose first argument is the revision, or an object that is made once for each."""

    def decorate(build: Callable[Concatenate[R, P], T]) -> Callable[Concatenate[R, P], T]:
        cache = RevisionCache[T](most, revisions)

        @wraps(build)
        def cached(at: R, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return cache.get(at, (args, *kwargs.items()), lambda: build(at, *args, **kwargs))

        return cached

    return decorate


@receiver(setting_changed)
def _clear_all(**_: Any) -> None:
    """Some values depend on a setting too."""
    for cache in _caches:
        cache.clear()
