"""The request to the model server. The SDK is imported, and its client built, only when a model is called."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from django.conf import settings

from assistant.llm.prompt import Prompt
from content.model_client import cause_of, new_client

if TYPE_CHECKING:
    from openai import AsyncOpenAI

logger = logging.getLogger(__name__)
CONNECT_SECONDS = 5
# Parameters that a server may turn down by name. It is asked again without them, and never sent them again.
_OPTIONAL = re.compile(r"\b(?:max_completion_tokens|stream_options|store)\b")
_turned_down: defaultdict[str, set[str]] = defaultdict(set)
_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, "AsyncOpenAI"] = WeakKeyDictionary()


def _new_client() -> "AsyncOpenAI":
    from openai import AsyncOpenAI, Timeout

    client = new_client(AsyncOpenAI, timeout=Timeout(settings.CHAT_TIMEOUT_SECONDS, connect=CONNECT_SECONDS))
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
    limit, unwanted = settings.CHAT_MAX_OUTPUT_TOKENS, _turned_down[settings.OPENAI_BASE_URL]
    parameters: dict[str, Any]
    if settings.CHAT_API == "responses":
        parameters = {"instructions": prompt.instructions, "input": prompt.message, "max_output_tokens": limit}
    else:
        limit_name = "max_tokens" if "max_completion_tokens" in unwanted else "max_completion_tokens"
        parameters = {"messages": prompt.messages, limit_name: limit, "stream_options": {"include_usage": True}}
    return {name: value for name, value in (parameters | {"store": False}).items() if name not in unwanted}


async def open_stream(prompt: Prompt, owner: AsyncExitStack) -> AsyncIterator[bytes]:
    """The reply's body. Leaving `owner` closes the connection."""
    endpoint, parameters = _endpoint(await _client()), _parameters(prompt)
    from openai import APIStatusError

    try:
        response = await owner.enter_async_context(
            endpoint.create(model=settings.CHAT_MODEL, stream=True, **parameters)
        )
    except APIStatusError as error:
        # The whole body: the SDK's message leaves out a validation error's details.
        named = parameters.keys() & _OPTIONAL.findall(str(error.body))
        if error.status_code not in (400, 422) or not named:
            raise
        logger.info("Asking again without %s, after %s", " and ".join(sorted(named)), cause_of(error))
        _turned_down[settings.OPENAI_BASE_URL] |= named
        return await open_stream(prompt, owner)
    body: AsyncIterator[bytes] = response.iter_bytes()
    return body
