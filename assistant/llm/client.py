"""The request to the model server. The SDK is imported, and its client built, only when a model is called."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from django.conf import settings

from assistant.prompt import Prompt

if TYPE_CHECKING:
    from openai import AsyncOpenAI

CONNECT_SECONDS = 5
# Servers that turned down today's parameters by name. They get the older `max_tokens` and nothing optional.
_older_servers: set[str] = set()
_NEWER_PARAMETERS = ("max_completion_tokens", "stream_options", "store")
_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, "AsyncOpenAI"] = WeakKeyDictionary()


def _new_client() -> "AsyncOpenAI":
    from openai import AsyncOpenAI, Timeout

    client = AsyncOpenAI(
        base_url=settings.OPENAI_BASE_URL,
        api_key=settings.OPENAI_API_KEY or "none",
        max_retries=0,  # a retry is a second bill against one reservation
        timeout=Timeout(settings.CHAT_TIMEOUT_SECONDS, connect=CONNECT_SECONDS),
    )
    _endpoint(client)  # the SDK imports each endpoint on first use
    return client


def _endpoint(client: "AsyncOpenAI") -> Any:
    return (client.chat.completions if settings.CHAT_API == "chat" else client.responses).with_streaming_response


def warm_up() -> None:
    _new_client()


async def _client() -> "AsyncOpenAI":
    loop = asyncio.get_running_loop()
    if loop not in _clients:
        _clients.setdefault(loop, await asyncio.to_thread(_new_client))
    return _clients[loop]


async def close_client() -> None:
    if client := _clients.pop(asyncio.get_running_loop(), None):
        await client.close()


def _parameters(prompt: Prompt) -> dict[str, Any]:
    """No temperature: reasoning models reject any."""
    limit = settings.CHAT_MAX_OUTPUT_TOKENS
    if settings.CHAT_API == "responses":
        return {
            "instructions": prompt.instructions,
            "input": prompt.message,
            "max_output_tokens": limit,
            "store": False,
        }
    if settings.OPENAI_BASE_URL in _older_servers:
        return {"messages": prompt.messages, "max_tokens": limit}
    newer = dict(zip(_NEWER_PARAMETERS, (limit, {"include_usage": True}, False), strict=True))
    return {"messages": prompt.messages, **newer}


async def open_stream(prompt: Prompt, owner: AsyncExitStack) -> AsyncIterator[bytes]:
    """The reply's body. Leaving `owner` closes the connection."""
    endpoint, parameters = _endpoint(await _client()), _parameters(prompt)
    from openai import APIStatusError

    try:
        response = await owner.enter_async_context(
            endpoint.create(model=settings.CHAT_MODEL, stream=True, **parameters)
        )
    except APIStatusError as error:
        named = any(name in parameters and name in error.message for name in _NEWER_PARAMETERS)
        if error.status_code not in (400, 422) or settings.CHAT_API != "chat" or not named:
            raise
        _older_servers.add(settings.OPENAI_BASE_URL)
        return await open_stream(prompt, owner)
    body: AsyncIterator[bytes] = response.iter_bytes()
    return body
