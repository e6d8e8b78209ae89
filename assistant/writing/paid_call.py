"""Layer 3: build the prompt, and reserve the most that answering it can cost."""

import asyncio
from dataclasses import dataclass
from decimal import Decimal

from django.conf import settings

from assistant.answering.grounds import Grounds
from assistant.answering.listings import TOPIC_OF
from assistant.limits import budget
from assistant.llm import Generation, fits
from assistant.llm.prompt import Prompt, build_prompt
from assistant.questions import Reading
from assistant.turn import thread_pools
from assistant.turn.inquiry import Inquiry


@dataclass(frozen=True)
class PaidCall:
    """A call that the cap has room for. Whoever runs its generation must settle it."""

    prompt: Prompt
    reservation: budget.Reservation
    generation: Generation

    @property
    def cost(self) -> Decimal:
        return budget.chat_cost(*self.generation.usage(), self.generation.cache_writes())

    async def settle(self) -> None:
        await asyncio.shield(thread_pools.query(budget.settle, self.reservation, self.cost))


def _prompt(asked: Inquiry, reading: Reading, grounds: Grounds, count: int) -> Prompt:
    follows = grounds.follows and asked.history and not grounds.before.refused
    pointed = any(one.candidate.query.position is not None for choice in grounds.choices for one in choice.weighed[:1])
    return build_prompt(
        asked.question,
        reading.lang,
        grounds.sources[:count],
        asked.site.owner(reading.lang),
        listing=grounds.kind in (*TOPIC_OF.values(), "current"),
        earlier=asked.history[-1].question if follows else "",
        item=grounds.sources[0].title if pointed else "",
        today=asked.today,
    )


def _fitting_prompt(asked: Inquiry, reading: Reading, grounds: Grounds) -> Prompt:
    """The last sources are the weakest, and make room. A list is never cut, since it would read as the whole."""
    count = len(grounds.sources)
    while not fits(prompt := _prompt(asked, reading, grounds, count)) and count > 1 and grounds.route == "search":
        count -= 1
    return prompt


def wants_model(grounds: Grounds) -> bool:
    return bool(settings.CHAT_MODEL) and not grounds.fixed


async def reserve(asked: Inquiry, reading: Reading, grounds: Grounds) -> PaidCall | None:
    """None when the cap leaves no room."""
    prompt = await thread_pools.query(_fitting_prompt, asked, reading, grounds)
    bound = budget.chat_cost(prompt.size, settings.CHAT_MAX_OUTPUT_TOKENS, cache_writes=prompt.size)
    reserving = asyncio.ensure_future(thread_pools.query(budget.reserve, "chat", bound))
    try:
        reservation = await asyncio.shield(reserving)
    except asyncio.CancelledError:  # the visitor left before anything was sent
        if reservation := await reserving:
            await thread_pools.query(budget.settle, reservation, Decimal(0))
        raise
    return PaidCall(prompt, reservation, Generation(prompt)) if reservation else None
