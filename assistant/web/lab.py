"""The lab page: one real turn, shown layer by layer beside what a model with no layers would get."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from asgiref.sync import sync_to_async
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from assistant.answering.explanation import explanation
from assistant.evidence.retrieval import Scored
from assistant.gate import Blocked, Doubted, Passed
from assistant.gate.verdicts import shown_of
from assistant.turn import thread_pools
from assistant.turn.quoted_blocks import blocks
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace
from assistant.web.admission import Rejection
from assistant.web.choice_tables import choice_tables, figure
from assistant.web.drawn_reply import drawn_reply
from assistant.web.posted_question import form_page, typed, whole_turn
from config.postgres.schema_and_locks import release
from records.pages.interface_text import wording
from records.pages.layout import kept_for_back


@dataclass(frozen=True)
class Layer:
    name: str  # its keys in the language files' `lab` table are `<name>` and `<name>_bare`
    title: str
    bare: str
    ours: str
    state: str  # "passed", "ended" or "skipped"


def _findings(trace: Trace, lang: str) -> dict[str, tuple[str, bool]]:
    """For each layer that the turn reached: what it did, and whether it let the turn go on."""
    words = wording(lang)["lab"]
    if not trace.route:
        return {}
    if trace.route == "refusal":
        return {"refusal": (words["refused"], False)}
    found = {"refusal": (words["allowed"], True), "route": (words[f"route_{trace.route}"], True)}
    if (retrieval := trace.retrieval) and retrieval.found:
        figures = {"score": figure(retrieval.score, lang), "threshold": figure(retrieval.threshold, lang)}
        near = not retrieval.supported and trace.outcome == "answered"
        key = "cleared" if retrieval.supported else "near" if near else "short"
        found["evidence"] = words[key].format(**figures), retrieval.supported or near
    else:
        found["evidence"] = words["unscored" if trace.passages else "nothing"], bool(trace.passages)
    if trace.passages:
        found["sources"] = words["prompted" if trace.prompt else "quoting"], True
        found["gate"] = words["checked" if trace.verdicts else "unwritten"], not trace.withheld
    return found


def _layers(trace: Trace, lang: str) -> list[Layer]:
    words, findings = wording(lang)["lab"], _findings(trace, lang)
    layers = []
    for name in ("refusal", "route", "evidence", "sources", "gate"):
        ours, went_on = findings.get(name, (words["skipped"], False))
        state = "skipped" if name not in findings else "passed" if went_on else "ended"
        layers.append(Layer(name, words[name], words[f"{name}_bare"], ours, state))
    return layers


def _score(scored: Scored, lang: str) -> dict[str, Any]:
    signals = scored.signals
    return {
        "source": scored.passage.source,
        "signals": [figure(value, lang) for value in (signals.cosine, signals.logit, signals.coverage)],
        "score": figure(signals.score, lang),
        "bar": f"{signals.score:.1%}",
    }


def _verdicts(trace: Trace, lang: str) -> Iterator[dict[str, Any]]:
    """Of a withheld sentence, only the check's name and what was sent in its place: the gate's reason may quote it."""
    words, doubts = wording(lang)["lab"], iter(trace.doubts)
    sent = {(event["type"], event.get("text")): event for event in trace.events}
    by_text = {event.get("text"): event for event in trace.events if event.get("in_place") or event.get("by")}
    for _, verdict in trace.verdicts:
        if isinstance(verdict, Blocked):
            replaced = next(doubts)["replaced"] if isinstance(verdict, Doubted) else []
            # The never-say list has no name here, because naming it would confirm a guess.
            text = words.get(f"check_{verdict.check}", words["check_other"])
            yield {"passed": False, "text": text, "replaced": [by_text[quoted] for quoted in replaced]}
        elif not isinstance(verdict, Passed):
            yield {"passed": False, "text": words["declined"]}
        if (shown := shown_of(verdict)) and ("sentence", shown.text) in sent:
            yield {"passed": True, "text": shown.text, "cited": sorted({cited.source + 1 for cited in shown.supports})}


def _report(trace: Trace, lang: str) -> dict[str, Any]:
    """All that the template gets. The trace itself, which holds the withheld sentence, stays here."""
    found = trace.retrieval.found if trace.retrieval else ()
    return {
        "lang": trace.lang,
        "layers": _layers(trace, lang),
        "choices": choice_tables(explanation(trace.gathered, trace.site), lang),
        "scores": [_score(scored, lang) for scored in found],
        "threshold": f"{trace.retrieval.threshold:.1%}" if trace.retrieval else "",
        "sources": [(at, p.source, blocks(p, (0, len(p.source.text)))) for at, p in trace.telling.items()],
        "verdicts": list(_verdicts(trace, lang)),
        "reply": drawn_reply(trace.events, lang),
    }


def _page(request: HttpRequest, lang: str, context: dict[str, Any], problem: Rejection | None = None) -> HttpResponse:
    words = wording(lang)["lab"]
    examples = [*site_state().suggested(lang)[:2], words["example_terms"], words["example_unknown"]]
    return form_page(request, lang, "chat/lab.html", {"examples": examples, **context}, problem)


def _is_open() -> bool:
    state = site_state()
    release()  # or the request would hold its connection for the whole turn
    return state.enabled and state.lab


@kept_for_back
@require_http_methods(["GET", "HEAD", "POST"])
async def lab(request: HttpRequest, lang: str) -> HttpResponse:
    if not await sync_to_async(_is_open)():
        raise Http404
    question = typed(request.POST.get("question", ""))
    context: dict[str, Any] = {"question": question}
    if not question:
        return await sync_to_async(_page)(request, lang, context)
    result = await whole_turn(request, question, lang, "lab")
    if isinstance(result, Rejection):
        return await thread_pools.query(_page, request, lang, context, result)
    return await thread_pools.query(_page, request, lang, context | {"report": _report(result, lang)})
