"""The steps of a turn as calls that read and fill a Trace."""

from assistant import pipeline
from assistant.answers import generated, paid_call, quoted
from assistant.evidence import gather as gathering
from assistant.questions import Reading
from assistant.turn.events import Event, Outcome, Send
from assistant.turn.outbox import Outbox
from assistant.turn.trace import Trace


def understand(trace: Trace) -> Reading:
    reading = trace.record(pipeline.understand(trace.inquiry()))
    if reading.refusal:
        trace.record(gathering.gather(trace.inquiry(), reading))
    return reading


def gather(trace: Trace) -> None:
    trace.record(gathering.gather(trace.inquiry(), understand(trace)))


def likely_right(trace: Trace) -> bool:
    return quoted.likely_right(trace.grounds)


def quotations(trace: Trace) -> list[Event]:
    return quoted.quotations(trace.grounds)


async def retracted(trace: Trace) -> bool:
    return await Outbox(trace, lambda event: None).retracted()


async def write_answer(trace: Trace, send: Send) -> Outcome:
    async def offer(event: Event) -> bool:
        if stands := not await retracted(trace):
            send(event)
        return stands

    asked, reading = trace.inquiry(), trace.reading or Reading(trace.lang, trace.question, trace.question)
    if not (call := trace.record(await paid_call.reserve(asked, reading, trace.grounds))):
        return "over-budget"
    try:
        return trace.record(await generated.write(asked, trace.lang, trace.grounds, call, offer)).outcome
    finally:
        trace.finish()
