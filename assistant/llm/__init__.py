"""One streamed answer from an OpenAI-compatible server, and what it used."""

import logging
import time
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack

from django.conf import settings

from assistant.llm.client import open_stream
from assistant.llm.protocols import Delta, Ending, ModelFailed, event_data, read_delta
from assistant.llm.reasoning import ReasoningFilter
from assistant.prompt import Prompt
from config.logs import masked
from records.languages.text import storable

logger = logging.getLogger(__name__)
MOST_BYTES_A_TOKEN = 12  # on average over an answer; Hindi reaches about nine
_MAYBE_BILLED = (408, 504, 524)  # a gateway gave up, and the model behind it may have run


def longest_answer_seconds() -> int:
    return int(4 * settings.CHAT_TIMEOUT_SECONDS)


def _count(reported: object, least: int, most: int) -> int | None:
    return reported if type(reported) is int and least <= reported <= most else None


class Generation:
    """Iterate `text()`. Afterwards, however it ended, `ending`, `failure` and `usage()` tell what happened."""

    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt
        self._limit: int = settings.CHAT_MAX_OUTPUT_TOKENS
        self._billable = False
        self._pieces = self._bytes = 0
        self._reported: tuple[object, object] = (None, None)
        self._reported_at_bytes = 0
        self.ending: Ending | None = None  # None: it failed, or was closed early
        self.failure = ""
        self.wrote = False  # any answer text, as against reasoning

    def usage(self) -> tuple[int, int]:
        """Input and output tokens: the provider's figures, and bytes for one that is missing or impossible."""
        if not self._billable:
            return 0, 0
        input_tokens = _count(self._reported[0], 1, self._prompt.size)
        output_tokens = _count(self._reported[1], min(self._bytes, 1), max(self._limit, self._bytes))
        if output_tokens is None or self._bytes > self._reported_at_bytes:  # a running total that went stale
            output_tokens = min(self._bytes, max(self._limit, self._pieces))
        return input_tokens or self._prompt.size, output_tokens

    def _take(self, delta: Delta) -> None:
        if size := len((delta.text + delta.reasoning).encode(errors="replace")):
            self._pieces, self._bytes = self._pieces + 1, self._bytes + size
        if delta.input_tokens is not None or delta.output_tokens is not None:
            self._reported, self._reported_at_bytes = (delta.input_tokens, delta.output_tokens), self._bytes
        self.ending = delta.ending or self.ending or ("complete" if delta.last else None)

    async def _read(self) -> AsyncGenerator[str, None]:
        reasoning = ReasoningFilter()
        deadline = time.monotonic() + longest_answer_seconds()
        async with AsyncExitStack() as connection:
            self._billable = True
            async for data in event_data(await open_stream(self._prompt, connection)):
                self._take(delta := read_delta(settings.CHAT_API, data))
                if text := storable(reasoning.feed(delta.text)):
                    self.wrote = self.wrote or not text.isspace()
                    yield text
                if delta.last:
                    break
                if self._pieces > self._limit or self._bytes > self._limit * MOST_BYTES_A_TOKEN:
                    raise ModelFailed("the server ignored the output limit, so its answer was cut off")
                if time.monotonic() > deadline:
                    raise ModelFailed(f"time-out: the answer took over {longest_answer_seconds()} seconds")
        # Some servers call a cut-off Responses answer "completed".
        if settings.CHAT_API == "responses" and _count(self._reported[1], self._limit, self._limit + 1):
            self.ending = "cut-off"
        if self.ending is None:
            raise ModelFailed("the server hung up before the answer ended")
        if self.ending == "cut-off":
            raise ModelFailed("the answer was cut off at the output limit, or by the provider's filter")
        if not self.wrote:
            raise ModelFailed("the answer was empty")
        if self._reported == (None, None):
            logger.info("The model server reported no usage, so bytes are charged")

    async def text(self) -> AsyncGenerator[str, None]:
        """The answer in pieces. A failure ends it quietly; closing it closes the provider's stream."""
        from httpx2 import ConnectError, ConnectTimeout, HTTPError
        from openai import APIStatusError, OpenAIError

        pieces = self._read()
        try:
            async for piece in pieces:
                yield piece
        except (ModelFailed, OpenAIError, HTTPError) as error:
            if isinstance(error, APIStatusError):
                self._billable, cause = error.status_code in _MAYBE_BILLED, f"HTTP {error.status_code}: {error.message}"
            else:
                self._billable = not isinstance(error.__cause__, ConnectError | ConnectTimeout)
                cause = str(error) if isinstance(error, ModelFailed) else f"{type(error).__name__}: {error}"
            if self.ending == "complete" and self.wrote:
                return  # only the usage was lost
            self.failure = storable(masked(cause))[:500]
            logger.warning("The model call failed: %s", self.failure)
        finally:
            await pieces.aclose()
