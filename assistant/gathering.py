"""Layers 1 and 2: refuse, or find what an answer may rest on. No chat model takes part."""

from django.conf import settings

from assistant.overviews import overview
from assistant.questions import Reading, read
from assistant.retrieval import retrieve
from assistant.trace import Trace
from records.languages.phrases import mentions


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
    # Any passage shown for such a question would confirm the link, and so would a refusal.
    if any(mentions(text, site.never_say) for text in (trace.question, reading.query, reading.item or "")):
        return
    if reading.topic and (records := overview(reading.topic, reading.lang, site)):
        trace.route, trace.kind, trace.passages = "records", reading.topic, records
        return
    trace.retrieval = retrieve(reading, site)
    if trace.retrieval.supported:
        trace.passages = tuple(scored.passage for scored in trace.retrieval.found)
    elif reading.about_owner:
        trace.passages = overview("brief", reading.lang, site)
