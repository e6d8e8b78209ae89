"""A turn as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator

from django.http import StreamingHttpResponse

from assistant.notices import default_wording
from assistant.turn import events
from assistant.turn.trace import Trace, new_conversation
from assistant.web.admission import Admitted, answer

HEARTBEAT_SECONDS = 1.0  # under any proxy's time-out
_HEARTBEAT = b":\n\n"
_running: set[asyncio.Task[Trace]] = set()  # the loop holds tasks weakly, and an abandoned turn must still settle


def _encoded(event: events.Event) -> bytes:
    # Some clients split lines at these, which JSON leaves bare.
    data = json.dumps(event, ensure_ascii=False).translate({0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"})
    return f"data: {data}\n\n".encode()


async def _turn(admitted: Admitted) -> AsyncIterator[bytes]:
    ready: asyncio.Queue[events.Event] = asyncio.Queue()
    turn = asyncio.create_task(answer(admitted, ready.put_nowait))
    _running.add(turn)
    turn.add_done_callback(_running.discard)
    # A disconnect cancels the request's task, perhaps while this generator is parked at a yield and cannot know.
    if request := asyncio.current_task():
        request.add_done_callback(lambda _: turn.cancel())
    while not (turn.done() and ready.empty()):
        try:
            async with asyncio.timeout(HEARTBEAT_SECONDS):
                event = await ready.get()
        except TimeoutError:
            yield _HEARTBEAT
            continue
        yield _encoded(event)
        if event["type"] == "done":
            return


async def _outage(lang: str, conversation: str) -> AsyncIterator[bytes]:
    yield _encoded(events.notice("unavailable", default_wording("unavailable", lang), lang))
    yield _encoded(events.done("unavailable", conversation, "") | {"route": "", "kind": None})


def _response(body: AsyncIterator[bytes], conversation: str) -> StreamingHttpResponse:
    headers = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no", "X-Conversation": conversation}
    return StreamingHttpResponse(body, content_type="text/event-stream", headers=headers)


def stream_turn(admitted: Admitted) -> StreamingHttpResponse:
    return _response(_turn(admitted), admitted.trace.conversation)


def stream_outage(lang: str, conversation: str) -> StreamingHttpResponse:
    """The reply while PostgreSQL is down."""
    conversation = conversation or new_conversation()
    return _response(_outage(lang, conversation), conversation)
