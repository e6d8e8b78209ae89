"""What many pages have in common, such as the menu, is read once for each revision of the site."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from records.revision_cache import RevisionCache

P = ParamSpec("P")
T = TypeVar("T")
_revision: ContextVar[Hashable] = ContextVar("shared_parts", default=None)


@contextmanager
def sharing(at: Hashable) -> Iterator[None]:
    """Around the making of a public page, under the revision `at`."""
    token = _revision.set(at)
    try:
        yield
    finally:
        _revision.reset(token)


def shared_part(read: Callable[P, T]) -> Callable[P, T]:
    """For a result that nobody changes. Outside `sharing`, as in a preview, it reads afresh."""
    cache = RevisionCache[T]()

    @wraps(read)
    def part(*args: P.args, **kwargs: P.kwargs) -> T:
        if not (at := _revision.get()):
            return read(*args, **kwargs)
        return cache.get(at, (args, *kwargs.items()), lambda: read(*args, **kwargs))

    return part
