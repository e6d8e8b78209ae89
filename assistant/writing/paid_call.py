"""A call to the chat model, with the most that it can cost reserved beforehand."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from decimal import Decimal

from asgiref.sync import async_to_sync
from django.conf import settings

from assistant.answering.grounds import Grounds
from assistant.limits import budget
from assistant.llm import Generation
from assistant.llm.client import close_client
from assistant.llm.prompt import Prompt
from assistant.llm.protocols import Ending
from assistant.turn import thread_pools


@dataclass(frozen=True)
class PaidCall:
    """A call that the cap has room for. Whoever runs its generation must settle it."""

    reservation: budget.Reservation
    generation: Generation

    @property
    def cost(self) -> Decimal:
        return budget.chat_cost(*self.generation.usage(), self.generation.cache_writes())

    async def settle(self) -> None:
        await asyncio.shield(thread_pools.query(budget.settle, self.reservation, self.cost))


def wants_model(grounds: Grounds) -> bool:
    return bool(settings.CHAT_MODEL) and not grounds.fixed


async def reserve(prompt: Prompt) -> PaidCall | None:
    """None when the cap leaves no room."""
    bound = budget.chat_cost(prompt.size, settings.CHAT_MAX_OUTPUT_TOKENS, cache_writes=prompt.size)
    reserving = asyncio.ensure_future(thread_pools.query(budget.reserve, "chat", bound))
    try:
        reservation = await asyncio.shield(reserving)
    except asyncio.CancelledError:  # the visitor left before anything was sent
        if reservation := await reserving:
            await thread_pools.query(budget.settle, reservation, Decimal(0))
        raise
    return PaidCall(reservation, Generation(prompt)) if reservation else None


@dataclass(frozen=True)
class WholeReply:
    text: str
    ending: Ending | None  # None: the call failed
    cost: Decimal


async def _collect(prompt: Prompt) -> WholeReply | None:
    if not (call := await reserve(prompt)):
        return None
    try:
        async with aclosing(call.generation.text()) as pieces:
            text = "".join([piece async for piece in pieces])
    finally:
        await call.settle()
        await close_client()
    return WholeReply(text, call.generation.ending, call.cost)


def whole_reply(prompt: Prompt) -> WholeReply | None:
    """For the worker and commands, which wait for it. None when the cap leaves no room."""
    with thread_pools.waiting_caller():
        return async_to_sync(_collect, force_new_loop=True)(prompt)
