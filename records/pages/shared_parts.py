"""What many pages have in common, such as the menu, is read once for each revision of the site."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.core.signals import setting_changed
from django.dispatch import receiver

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class _Parts:
    found: dict[Hashable, Any] = field(default_factory=dict)
    reading: Any = field(default_factory=threading.RLock)


_current: ContextVar[_Parts | None] = ContextVar("shared_parts", default=None)


@lru_cache(maxsize=2)  # a request may still bring the revision before
def _parts(at: Hashable) -> _Parts:
    return _Parts()


@receiver(setting_changed)
def _forget(**_: Any) -> None:
    """Some parts show a setting."""
    _parts.cache_clear()


@contextmanager
def sharing(at: Hashable) -> Iterator[None]:
    """Around the making of a page that is kept under the revision `at`."""
    token = _current.set(_parts(at))
    try:
        yield
    finally:
        _current.reset(token)


def shared_part(read: Callable[P, T]) -> Callable[P, T]:
    """For arguments from a small set, and a result that nobody changes. Outside `sharing`, it reads afresh."""

    @wraps(read)
    def part(*args: P.args, **kwargs: P.kwargs) -> T:
        if not (parts := _current.get()):
            return read(*args, **kwargs)
        key = (read, args, *kwargs.items())
        if key not in parts.found:
            with parts.reading:
                if key not in parts.found:
                    parts.found[key] = read(*args, **kwargs)
        found: T = parts.found[key]
        return found

    return part
