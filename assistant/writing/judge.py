"""The chat model's own yes or no on a sentence that passed the gate. It can only withhold."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

import regex
from asgiref.sync import async_to_sync
from django.conf import settings

from assistant.gate import Doubted, Passed, Verdict
from assistant.gate.verdicts import shown_of
from assistant.llm.client import close_client
from assistant.llm.prompt import judging_prompt
from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.writing.paid_call import PaidCall, reserve

LONGEST_REPLY = 40  # characters that are read; a model that goes on to explain is cut short
_WORD = regex.compile(r"\W*+(yes|no)\b", regex.IGNORECASE)
NO = "The chat model, as judge, says that the cited source does not bear it out."


def judges() -> bool:
    return bool(settings.CHAT_MODEL and settings.CHAT_JUDGE)


def needs_judging(verdict: Verdict) -> Passed | None:
    shown = shown_of(verdict)
    return shown if judges() and shown and shown.text and shown.supports and not shown.verbatim else None


@dataclass
class Judge:
    owner: str
    calls: list[PaidCall] = field(default_factory=list)

    async def objection(self, sentence: str, sources: Sequence[Source]) -> str:
        """Empty after a yes. Anything else is a doubt."""
        if not (call := await reserve(judging_prompt(sentence, sources, self.owner))):
            return "The cap left no room to judge it."
        self.calls.append(call)
        reply = ""
        try:
            async with aclosing(call.generation.text()) as pieces:
                async for piece in pieces:
                    if len(reply := (reply + piece).lstrip()) > LONGEST_REPLY:
                        break
        finally:
            await call.settle()
        if call.generation.failure:
            return f"The judge failed: {call.generation.failure}."
        word = _WORD.match(reply)
        return "The judge said neither yes nor no." if not word else "" if word[1].lower() == "yes" else NO

    async def reviewed(self, verdict: Verdict, sources: Sequence[Source]) -> Verdict:
        if shown := needs_judging(verdict):
            cited = [sources[support.source] for support in shown.supports]
            if reason := await self.objection(shown.text, cited):
                return Doubted("judge", reason, shown.supports, caveat=shown.caveat)
        return verdict

    def objection_now(self, sentence: str, sources: Sequence[Source]) -> str:
        """For a command."""

        async def once() -> str:
            try:
                return await self.objection(sentence, sources)
            finally:
                await close_client()

        with thread_pools.waiting_caller():
            return async_to_sync(once, force_new_loop=True)()
