"""Layers 1 and 2: refuse, or find what an answer may rest on. No chat model takes part."""

from dataclasses import replace

from django.conf import settings

from assistant.evidence.overviews import overview
from assistant.evidence.retrieval import retrieve
from assistant.questions import Reading, read
from assistant.turn.trace import Trace
from records.text.mentions import mentions, without


def understand(trace: Trace) -> Reading:
    reading = read(trace.question, trace.lang, trace.history, trace.site.context, classify=settings.LOCAL_MODELS)
    trace.reading, trace.lang = reading, reading.lang
    if reading.refusal:
        trace.route, trace.kind = "refusal", reading.refusal
    return reading


def gather(trace: Trace) -> None:
    reading, site = understand(trace), trace.site
    if reading.refusal:
        return
    trace.route = "search"
    if any(mentions(text, site.never_say) for text in (trace.question, reading.query, reading.item or "")):
        # An answer would confirm the guess, and so would a refusal. It looks like any other unknown question,
        # with the nearest pages that its other words find.
        trace.retrieval = retrieve(replace(reading, impersonal=without(reading.impersonal, site.never_say)), site)
        return
    if reading.topic and (records := overview(reading.topic, reading.lang, site)):
        trace.route, trace.kind, trace.passages = "records", reading.topic, records
        return
    trace.retrieval = retrieve(reading, site)
    if trace.retrieval.supported:
        trace.passages = tuple(scored.passage for scored in trace.retrieval.found)
    elif reading.about_owner:
        trace.passages = overview("brief", reading.lang, site)
