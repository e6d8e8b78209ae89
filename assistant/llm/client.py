"""The request to the model server. The SDK is imported, and its client built, only when a model is called."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from django.conf import settings

from assistant.llm.prompt import Prompt
from content.model_client import cause_of, new_client

if TYPE_CHECKING:
    from openai import AsyncOpenAI

logger = logging.getLogger(__name__)
CONNECT_SECONDS = 5
# Ollama obeys only `max_tokens` and ignores the other in silence, while OpenAI takes only `max_completion_tokens`.
# So any other server is sent both, and if it objects, each alone.
_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_OPTIONAL = ("stream_options", "store")
_TIER = "service_tier"  # without it, OpenAI bills at the project's tier, which may be dearer than the ledger's prices
_turned_down: dict[str, frozenset[str]] = {}  # by each server, which is never sent them again
_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, "AsyncOpenAI"] = WeakKeyDictionary()


def _new_client() -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    client = new_client(AsyncOpenAI)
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
    limit, effort = settings.CHAT_MAX_OUTPUT_TOKENS, settings.CHAT_REASONING_EFFORT
    parameters: dict[str, Any]
    if settings.CHAT_API == "responses":
        parameters = {"instructions": prompt.instructions, "input": prompt.message, "max_output_tokens": limit}
        parameters |= {"reasoning": {"effort": effort}} if effort else {}
    else:
        parameters = {"messages": prompt.messages, "stream_options": {"include_usage": True}}
        parameters |= dict.fromkeys(_LIMIT_NAMES[_is_openai() :], limit) | (
            {"reasoning_effort": effort} if effort else {}
        )
    return parameters | {"store": False, _TIER: "default"}


def _is_openai() -> bool:
    return f".{urlsplit(settings.OPENAI_BASE_URL).hostname}".endswith(".openai.com")


def _after_objection(objection: str, left_out: frozenset[str]) -> frozenset[str]:
    """What to leave out of the next request. If that is no change, there is nothing more to try."""
    named = set(re.findall(r"\w+", objection)) - left_out
    tier = set() if _is_openai() else {_TIER} - left_out
    if optional := named & {*_OPTIONAL, *tier}:
        return left_out | optional
    old, new = _LIMIT_NAMES
    unexplained = not re.search(f"{old}|{new}", objection)
    if tier and unexplained and (settings.CHAT_API == "responses" or old in left_out):
        return left_out - {old} | tier
    if settings.CHAT_API == "responses" or new in left_out or _is_openai():
        return left_out
    if new in named and old not in named:
        return left_out - {old} | {new}
    return left_out | {old}  # even unnamed: a gateway may hide its provider's words


async def open_stream(prompt: Prompt, owner: AsyncExitStack, silence: float | None = None) -> AsyncIterator[bytes]:
    """The reply's body. Leaving `owner` closes the connection. `silence` stands in for CHAT_TIMEOUT_SECONDS."""
    endpoint, left_out = _endpoint(await _client()), _turned_down.get(settings.OPENAI_BASE_URL, frozenset())
    from openai import APIStatusError, Timeout

    timeout = Timeout(silence or settings.CHAT_TIMEOUT_SECONDS, connect=CONNECT_SECONDS)
    while True:
        parameters = {name: value for name, value in _parameters(prompt).items() if name not in left_out}
        try:
            response = await owner.enter_async_context(
                endpoint.create(model=settings.CHAT_MODEL, stream=True, timeout=timeout, **parameters)
            )
        except APIStatusError as error:
            # The whole body: the SDK's message leaves out a validation error's details.
            tried, left_out = left_out, _after_objection(str(error.body), left_out)
            if error.status_code not in (400, 422) or left_out == tried:
                raise
            logger.info("Asking again without %s, after %s", " and ".join(sorted(left_out)), cause_of(error))
        else:
            # Only now, since the objection may have been to the prompt.
            _turned_down[settings.OPENAI_BASE_URL] = left_out
            body: AsyncIterator[bytes] = response.iter_bytes()
            return body
