"""Layers 1 and 2 together, which is all that a turn computes before a chat model writes."""

from dataclasses import replace

from assistant.answering.catalogue import catalogue
from assistant.answering.grounds import Grounds, decide
from assistant.conversation import State
from assistant.questions import Reading, read
from assistant.questions.owner_and_titles import names
from assistant.turn.inquiry import Inquiry
from records.text.patterns import spaced

MOST_REPLAYED = 4  # exchanges that came without a state


def _titled(asked: Inquiry, answer: str) -> tuple[int, ...]:
    """The records whose titles an answer spells out, in its order."""
    entries = catalogue(asked.site).entries
    ids = {
        name: entry.record.pk
        for entry in entries[::-1]
        for text in entry.texts
        for name in (text.title, text.organisation)
    }
    return tuple(ids[title] for _, title in names(asked.site.context).titles_in(spaced(answer)) if title in ids)


def state_before(asked: Inquiry) -> State:
    """A logged turn has stored its state. A caller or a case file may give only words, which are then put once."""
    state, recent = State(), asked.history[-MOST_REPLAYED:]
    if recent and recent[-1].state:
        return recent[-1].state
    for exchange in recent:
        earlier = replace(asked, question=exchange.question, history=())
        reading = read(exchange.question, asked.page_lang, (), asked.site.context, asked.classify)
        state = exchange.state or decide(earlier, reading, state, quoting=True).state
        if not (exchange.state or state.refused) and (titled := _titled(asked, exchange.answer)):
            listed = titled if titled[1:] else state.listed
            state = replace(state, listed=listed, focus=state.focus if {*titled} & {*state.focus} else titled)
    return state


def understand(asked: Inquiry, quoting: bool = True) -> tuple[Reading, Grounds]:
    reading = read(asked.question, asked.page_lang, asked.history, asked.site.context, asked.classify)
    return reading, decide(asked, reading, state_before(asked), quoting)
