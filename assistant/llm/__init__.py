"""One streamed answer from an OpenAI-compatible server, and what it used."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing

from django.conf import settings

from assistant.llm.client import open_stream
from assistant.llm.prompt import Prompt
from assistant.llm.protocols import Delta, Ending, ModelFailed, event_data, read_delta
from assistant.llm.reasoning import ReasoningFilter
from content.model_client import cause_of, maybe_billed
from records.text.words import storable

logger = logging.getLogger(__name__)
MOST_BYTES_A_TOKEN = 12  # on average over an answer; Hindi reaches about nine
MOST_TIMES_THE_LIMIT = 10  # a server may leave hidden reasoning out of the limit, and bill it
USAGE_SECONDS = 3  # after the answer's end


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
        self._input_tokens: int | None = None
        self._output_tokens: int | None = None
        self._reasoning = ReasoningFilter()
        self.ending: Ending | None = None  # None: it failed, or was closed early
        self.failure = ""
        self.wrote = False  # any answer text, as against reasoning

    def usage(self) -> tuple[int, int]:
        """Input and output tokens: the provider's figures, and bytes for one that is missing or impossible."""
        if not self._billable:
            return 0, 0
        return self._input_tokens or self._prompt.size, self._output_tokens or min(self._bytes, self._limit)

    def _take(self, delta: Delta) -> None:
        if size := len((delta.text + delta.reasoning).encode(errors="replace")):
            self._pieces, self._bytes = self._pieces + 1, self._bytes + size
            self._output_tokens = None  # a running total has gone stale
        self._input_tokens = _count(delta.input_tokens, 1, self._prompt.size) or self._input_tokens
        self._output_tokens = _count(delta.output_tokens, 1, self._limit * MOST_TIMES_THE_LIMIT) or self._output_tokens
        self.ending = delta.ending or self.ending or ("complete" if delta.last else None)
        if self._pieces > self._limit or self._bytes > self._limit * MOST_BYTES_A_TOKEN:
            self.ending = "cut-off"
            raise ModelFailed("the server ignored the output limit, so its answer was cut off")

    async def _deltas(self) -> AsyncGenerator[Delta, None]:
        now = asyncio.get_running_loop().time
        deadline = now() + longest_answer_seconds()
        async with AsyncExitStack() as connection:
            self._billable = True
            try:
                async with asyncio.timeout_at(deadline):
                    events: AsyncIterator[bytes] = event_data(await open_stream(self._prompt, connection))
                while True:
                    async with asyncio.timeout_at(deadline):
                        data = await anext(events, None)
                    if data is None:
                        return
                    self._take(delta := read_delta(settings.CHAT_API, data))
                    yield delta
                    if delta.last:
                        return
                    if delta.ending:
                        deadline = min(deadline, now() + USAGE_SECONDS)
            except TimeoutError:
                raise ModelFailed(f"time-out: the answer took over {longest_answer_seconds()} seconds") from None

    def _judge(self, error: BaseException | None) -> str:
        """Why the answer is not whole, if it is not. After its end, an error loses only the usage."""
        # Some servers call a cut-off Responses answer "completed".
        if settings.CHAT_API == "responses" and self.ending and (self._output_tokens or self._pieces) >= self._limit:
            self.ending = "cut-off"
        if error and not (self.ending == "complete" and self.wrote):
            return cause_of(error)
        if self.ending is None:
            return "the server hung up before the answer ended"
        if self.ending == "cut-off":
            return "the answer was cut off at the output limit, or by the provider's filter"
        if not self.wrote:
            return "the answer was empty" + (" but for reasoning" if self._bytes else "")
        return ""

    def _report(self) -> None:
        if self.failure:
            logger.warning("The model call failed: %s", self.failure)
        elif not (self._input_tokens and self._output_tokens):
            logger.warning("The model server's usage is missing or impossible, so bytes are charged")
        if (self._output_tokens or 0) > self._limit:
            logger.warning("The model server billed more than the output limit, and so more than was reserved")
        if self._reasoning.removed:
            logger.info("Inline reasoning was removed from the answer")

    async def text(self) -> AsyncGenerator[str, None]:
        """The answer in pieces. A failure ends it quietly; closing it closes the provider's stream."""
        from httpx2 import HTTPError
        from openai import OpenAIError

        failed = None
        try:
            async with aclosing(self._deltas()) as deltas:
                async for delta in deltas:
                    if text := storable(self._reasoning.feed(delta.text)):
                        self.wrote = self.wrote or not text.isspace()
                        yield text
        except (ModelFailed, OpenAIError, HTTPError) as error:
            failed, self._billable = error, maybe_billed(error)
        self.failure = self._judge(failed)
        self._report()
