"""A model server's reply is read only so far. The SDK would read all of an error's body, however long."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from httpx2 import AsyncByteStream, Response, SyncByteStream

LONGEST_ERROR, LONGEST_REPLY = 32_000, 32_000_000  # bytes, as they are sent


class _Bounded(SyncByteStream, AsyncByteStream):
    def __init__(self, whole: Any, most: int) -> None:
        self._whole, self._left = whole, most

    def _taken(self, chunk: bytes) -> bytes:
        taken = chunk[: self._left]
        self._left -= len(taken)
        return taken

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._whole:
            yield self._taken(chunk)
            if not self._left:
                return

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._whole:
            yield self._taken(chunk)
            if not self._left:
                return

    def close(self) -> None:
        self._whole.close()

    async def aclose(self) -> None:
        await self._whole.aclose()


def bound(response: Response) -> None:
    response.stream = _Bounded(response.stream, LONGEST_REPLY if response.is_success else LONGEST_ERROR)


async def abound(response: Response) -> None:
    bound(response)
