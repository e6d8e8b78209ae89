"""One streamed answer from an OpenAI-compatible server, and what it used."""

import asyncio
import logging
import math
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
PROMPT_BYTES_A_TOKEN = 3  # cautious for English, and about right for Chinese and Hindi
STAYS_LOADED_SECONDS = 240  # Ollama unloads a model after five idle minutes
_last_heard: dict[str, float] = {}  # from each server


def longest_answer_seconds() -> int:
    return int(4 * settings.CHAT_TIMEOUT_SECONDS)


def most_prompt_bytes() -> int:
    for_answer = min(settings.CHAT_MAX_OUTPUT_TOKENS, settings.CHAT_CONTEXT_TOKENS // 4)
    return int(settings.CHAT_CONTEXT_TOKENS - for_answer) * PROMPT_BYTES_A_TOKEN


def fits(prompt: Prompt) -> bool:
    """Ollama would cut the start, and so the rules, off a prompt that overflows the model's context."""
    return prompt.size <= most_prompt_bytes()


def _may_be_loading(now: float) -> bool:
    """One's own server loads its model for the first request, and gives that up if the client does."""
    idle = now - _last_heard.get(settings.OPENAI_BASE_URL, -math.inf)
    return idle > STAYS_LOADED_SECONDS and not (settings.CHAT_PRICE_INPUT or settings.CHAT_PRICE_OUTPUT)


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
        self._cache_writes: object = None
        self._may_have_reasoned = settings.CHAT_REASONING_EFFORT != "none"
        self._reasoning = ReasoningFilter()
        self.ending: Ending | None = None  # None: it failed, or was closed early
        self.failure = ""
        self.wrote = False  # any answer text, as against reasoning

    def usage(self) -> tuple[int, int]:
        """Input and output tokens: the provider's figures, and the most it can be for a missing or impossible one."""
        if not self._billable:
            return 0, 0
        unseen = settings.CHAT_PRICE_OUTPUT and (self._may_have_reasoned or self._reasoning.removed)
        most = self._limit if unseen else min(self._bytes, self._limit)
        return self._input_tokens or self._prompt.size, self._output_tokens or most

    def cache_writes(self) -> int:
        """How many of the input tokens the provider wrote to its cache. Without its figures, all of them may be."""
        sent = self.usage()[0]
        reported = _count(self._cache_writes or 0, 0, sent)
        return sent if reported is None or not self._input_tokens else reported

    def _take(self, delta: Delta) -> None:
        if size := len((delta.text + delta.reasoning).encode(errors="replace")):
            self._pieces, self._bytes = self._pieces + 1, self._bytes + size
            self._output_tokens = None  # a running total has gone stale
        self._input_tokens = _count(delta.input_tokens, 1, self._prompt.size) or self._input_tokens
        self._output_tokens = _count(delta.output_tokens, 1, self._limit * MOST_TIMES_THE_LIMIT) or self._output_tokens
        self._cache_writes = delta.cache_write_tokens or self._cache_writes
        self._may_have_reasoned |= bool(delta.reasoning)
        self.ending = delta.ending or self.ending or ("complete" if delta.last else None)
        if self._pieces > self._limit or self._bytes > self._limit * MOST_BYTES_A_TOKEN:
            self.ending = "cut-off"
            raise ModelFailed("the server ignored the output limit, so its answer was cut off")

    async def _deltas(self) -> AsyncGenerator[Delta, None]:
        if not fits(self._prompt):
            raise ModelFailed("the prompt does not fit the model's context; if that is larger, set CHAT_CONTEXT_TOKENS")
        now = asyncio.get_running_loop().time
        deadline = now() + longest_answer_seconds()
        silence = longest_answer_seconds() if _may_be_loading(now()) else None
        async with AsyncExitStack() as connection:
            self._billable = True
            try:
                async with asyncio.timeout_at(deadline):
                    events: AsyncIterator[bytes] = event_data(await open_stream(self._prompt, connection, silence))
                while True:
                    async with asyncio.timeout_at(deadline):
                        data = await anext(events, None)
                    if data is None:
                        return
                    _last_heard[settings.OPENAI_BASE_URL] = now()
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
            logger.warning("The model server's usage is missing or impossible, so the most that it can be is charged")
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
            failed, self._billable = error, self._billable and maybe_billed(error)
        self.failure = self._judge(failed)
        self._report()
