"""A file for the browser to save, sent piece by piece."""

from collections.abc import AsyncIterator
from typing import IO

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest

PIECE = 256 * 1024


async def _pieces(file: IO[bytes]) -> AsyncIterator[bytes]:
    while piece := await sync_to_async(file.read, thread_sensitive=False)(PIECE):
        yield piece


def download(request: HttpRequest, file: IO[bytes], name: str) -> FileResponse:
    """The response closes the file."""
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=name, headers={"X-Accel-Buffering": "no"})
    response.block_size = PIECE
    # Django reads the whole of an ordinary iterator into memory under ASGI, and of an asynchronous one under WSGI.
    if isinstance(request, ASGIRequest):
        response.streaming_content = _pieces(file)
    return response
