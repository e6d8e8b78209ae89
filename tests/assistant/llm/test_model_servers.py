"""Each way in which a model server can go wrong ends in a defined outcome, a charge and a log line."""

import asyncio
import json
import threading
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionChunk
from openai.types.responses import ResponseIncompleteEvent, ResponseTextDeltaEvent

from assistant import llm
from assistant.limits import budget
from assistant.llm import client
from assistant.llm.client import _after_objection
from assistant.llm.prompt import Prompt
from assistant.llm.protocols import Delta, ModelFailed, event_data, read_delta
from assistant.llm.reasoning import ReasoningFilter
from assistant.models import Charge
from assistant.pipeline import ask
from content.bounded_replies import LONGEST_ERROR
from records.models import Kind
from tests import web
from tests.faults.conftest import CAREER, types
from tests.scripted import Reply

SENTENCE = "She reduced false fraud alerts by 34% [1]."
SHOWN = "She reduced false fraud alerts by 34%."
FOREVER = threading.Event()
BYTES = "one token for each byte of the prompt"


@pytest.fixture(params=["chat", "responses"])
def api(request, settings, model, write, monkeypatch):
    settings.CHAT_API, settings.CHAT_REASONING_EFFORT, settings.CHAT_CONTEXT_TOKENS = request.param, "none", 4096
    monkeypatch.delitem(client._turned_down, model.url, raising=False)  # an earlier server may have had this port
    settings.CHAT_JUDGE = False
    write(Kind.PROFILE, title="Nila Tavrandi")
    job = {"title": "Engineer", "organisation": "Brindlewick", "summary": "I reduced false fraud alerts by 34%."}
    write(Kind.WORK, record={"start": "2018", "end": "2021"}, **job)
    return request.param


def turn(model, reply):
    model.reply = reply
    trace = ask(CAREER, "en")
    assert budget.standing().spent == trace.cost == Decimal(trace.input_tokens + 2 * trace.output_tokens) / 10**6
    assert Charge.objects.get().settled
    return trace


def usage(trace):
    return BYTES if trace.input_tokens == trace.prompt.size else trace.input_tokens, trace.output_tokens


def event(**fields):
    return f"data: {json.dumps(fields)}\n\n".encode()


FAILURES = {
    "401": (Reply(status=401), "unavailable", (0, 0), "HTTP 401"),
    "429": (Reply(status=429), "unavailable", (0, 0), "HTTP 429"),
    "500": (Reply(status=500), "unavailable", (0, 0), "HTTP 500"),
    "gateway time-out": (Reply(status=504), "unavailable", (BYTES, 0), "HTTP 504"),
    "silence": (Reply([FOREVER]), "unavailable", (BYTES, 0), "time-out"),
    "a trickle": (Reply([b":", 0.1] * 100), "unavailable", (BYTES, 0), "time-out"),
    "no text": (Reply([], usage=(100, 0)), "unavailable", (100, 0), "empty"),
    "only reasoning": (Reply(["<think>Perhaps"]), "unavailable", (100, 20), "empty but for reasoning"),
    "unopened reasoning": (Reply(["Perhaps 2017", "</think>", SENTENCE]), "truncated", (BYTES, 800), "no opening tag"),
    "a web page": (Reply([b"<html>Hello</html>"], finish=""), "unavailable", (BYTES, 0), "not an event stream"),
    "malformed": (Reply(["She did", b"data: {oops\n\n", " it [1]."]), "truncated", (BYTES, 7), "malformed"),
    "an error event": (Reply([event(error={"message": "overloaded"})]), "unavailable", (BYTES, 0), "overloaded"),
    "a broken connection": (Reply(["She joined in 20"], finish=None), "truncated", (BYTES, 16), "connection broke"),
    "a body that just ends": (Reply(["She joined in 20"], finish=""), "truncated", (BYTES, 16), "hung up"),
    "the limit": (Reply(["She joined in 20"], finish="length"), "truncated", (100, 20), "output limit"),
    "the limit, all reasoning": (Reply([], finish="length", usage=(100, 800)), "truncated", (100, 800), "output limit"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_gives_a_notice_and_then_quotations(api, model, settings, caplog, name):
    reply, outcome, charged, cause = FAILURES[name]
    if name in ("silence", "a trickle"):
        settings.CHAT_TIMEOUT_SECONDS = 0.3
    trace = turn(model, reply)
    assert (trace.outcome, types(trace.events), usage(trace)) == (outcome, "notice quote done", charged)
    assert cause in trace.failure
    assert trace.failure in caplog.text
    assert len(model.calls) <= 1


def test_a_server_that_is_not_there_costs_nothing(api, model, settings):
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{web.free_port()}/v1"
    trace = turn(model, "")
    assert (trace.outcome, types(trace.events), trace.cost) == ("unavailable", "notice quote done", 0)
    assert "the connection failed" in trace.failure


OUTPUT = len(SENTENCE)
ODDITIES = {
    "none": (Reply([SENTENCE]), (100, 20)),
    "empty chunks, no usage": (
        Reply([event(choices=[]), b"data:\n\n", b": ping\r\n\r\n", "", SENTENCE], usage=None),
        (BYTES, OUTPUT),
    ),
    "input alone": (Reply([SENTENCE], usage=(100, None)), (100, OUTPUT)),
    "output alone": (Reply([SENTENCE], usage=(None, 20)), (BYTES, 20)),
    "zeros": (Reply([SENTENCE], usage=(0, 0)), (BYTES, OUTPUT)),
    "nonsense": (Reply([SENTENCE], usage=(-5, "many")), (BYTES, OUTPUT)),
    "billions": (Reply([SENTENCE], usage=(10**12, 10**12)), (BYTES, OUTPUT)),
    "inline reasoning": (Reply(["<thi", "nk>Perhaps 2017.</think>", SENTENCE]), (100, 20)),
    "an empty closing tag": (Reply(["\n</think>\n", SENTENCE]), (100, 20)),
    "a NUL and a surrogate": (Reply(["\0\ud800", SENTENCE]), (100, 20)),
}


@pytest.mark.parametrize("name", ODDITIES)
def test_an_oddity_leaves_the_answer_whole(api, model, name):
    reply, charged = ODDITIES[name]
    trace = turn(model, reply)
    assert (trace.outcome, web.shown(trace.events), usage(trace)) == ("answered", SHOWN, charged)


def test_the_reservation_is_every_byte_and_the_whole_output_limit(api, model, monkeypatch):
    reserved, reserve = [], budget.reserve
    monkeypatch.setattr(budget, "reserve", lambda *asked: reserved.append((asked, len(model.calls))) or reserve(*asked))
    trace, [call] = turn(model, SENTENCE), model.calls
    assert reserved == [(("chat", Decimal(trace.prompt.size + 2 * 800) / 10**6), 0)]
    assert 0 < trace.prompt.size - len(call.prompt.encode()) < 200
    assert call.body["max_completion_tokens" if api == "chat" else "max_output_tokens"] == 800
    assert call.body["store"] is False
    assert call.body["service_tier"] == "default"
    assert "temperature" not in call.body
    if api == "chat":
        assert (call.body["max_tokens"], call.body["reasoning_effort"]) == (800, "none")
    else:
        assert call.body["reasoning"] == {"effort": "none"}


@pytest.mark.parametrize("effort", ["", "low"])
def test_a_model_that_may_have_reasoned_is_charged_the_whole_limit_without_usage(api, model, settings, effort):
    settings.CHAT_REASONING_EFFORT = effort
    trace = turn(model, Reply([SENTENCE, " She won 99 prizes [7].", " And", FOREVER]))
    assert (trace.outcome, usage(trace)) == ("stopped", (BYTES, 800))
    assert bool({"reasoning", "reasoning_effort"} & model.calls[0].body.keys()) == bool(effort)


@pytest.mark.parametrize(("written", "surcharged"), [(60, 60), (0, 0), (None, 0), (101, 100), ("many", 100)])
def test_cache_writes_are_reserved_for_and_priced(api, model, settings, written, surcharged):
    settings.CHAT_PRICE_CACHE_WRITE = Decimal(4)
    sent, out = ("prompt_tokens", "completion_tokens") if api == "chat" else ("input_tokens", "output_tokens")
    counts = {sent: 100, out: 20, f"{sent}_details": {"cache_write_tokens": written}}
    end = event(
        choices=[{"finish_reason": "stop"}], usage=counts, type="response.completed", response={"usage": counts}
    )
    model.reply = Reply([SENTENCE, end], finish="")
    trace = ask(CAREER, "en")
    assert trace.cost == Decimal(100 + 3 * surcharged + 2 * 20) / 10**6
    assert trace.call.reservation.bound == Decimal(4 * trace.prompt.size + 2 * 800) / 10**6


@pytest.mark.parametrize("api", ["chat"], indirect=True)
def test_content_in_parts_shows_the_text_and_never_the_thinking(api, model):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps 2017 [1]."}]}
    deltas = [[thinking], [thinking, {"type": "text", "text": SENTENCE[:9]}], []]
    trace = turn(model, Reply([*(event(choices=[{"delta": {"content": parts}}]) for parts in deltas), SENTENCE[9:]]))
    assert (trace.outcome, web.shown(trace.events)) == ("answered", SHOWN)


@pytest.mark.parametrize("api", ["chat"], indirect=True)
def test_a_free_model_is_given_time_to_load_once(api, model, settings, monkeypatch):
    monkeypatch.setattr(llm, "_last_heard", {})
    settings.CHAT_PRICE_INPUT = settings.CHAT_PRICE_OUTPUT = Decimal(0)
    settings.CHAT_TIMEOUT_SECONDS, model.reply = 0.3, Reply([0.6, SENTENCE])
    monkeypatch.setattr(llm, "longest_answer_seconds", lambda: 60)
    assert ask(CAREER, "en").outcome == "answered"
    model.reply = Reply([FOREVER])
    assert "silent for too long" in ask(CAREER, "en").failure


@pytest.mark.parametrize("api", ["chat"], indirect=True)
def test_a_prompt_is_cut_to_the_context_but_a_list_never(api, model, settings, write):
    for number in range(8):
        write(title=f"Puffins {number}", body=f"Puffins nest in burrows on island {number}. " * 8, embed=True)
    whole = ask("Where do puffins nest in burrows?", "en").prompt
    settings.CHAT_MAX_OUTPUT_TOKENS = 100
    settings.CHAT_CONTEXT_TOKENS = whole.size // llm.PROMPT_BYTES_A_TOKEN
    ask("Where do puffins nest in burrows?", "en")
    assert "in burrows on island" in model.calls[1].prompt and len(model.calls[1].prompt) < len(model.calls[0].prompt)
    settings.CHAT_CONTEXT_TOKENS = 400
    trace = ask(CAREER, "en")
    assert (types(trace.events), trace.cost, len(model.calls)) == ("quote done", 0, 2)


def test_a_gate_stop_closes_the_stream_and_is_charged(api, model):
    pieces = [SENTENCE, " She won 99 prizes [7].", " And"]
    trace = turn(model, Reply([*pieces, FOREVER]))
    assert (trace.outcome, web.shown(trace.events)) == ("stopped", SHOWN)
    assert usage(trace) == (BYTES, len("".join(pieces)))
    assert model.calls[0].hung_up.wait(10)


@pytest.mark.parametrize("pieces", [[" and"] * 1000, ["<" * 500_000]], ids=["many pieces", "one huge piece"])
def test_a_server_that_ignores_the_limit_is_cut_off_within_the_reservation(api, model, settings, pieces):
    settings.CHAT_MAX_OUTPUT_TOKENS = 50
    trace = turn(model, Reply([SENTENCE, " She", *pieces, FOREVER]))
    assert (trace.outcome, web.shown(trace.events), usage(trace)) == ("truncated", SHOWN, (BYTES, 50))
    assert "ignored the output limit" in trace.failure
    assert model.calls[0].hung_up.wait(10)


def test_a_bill_past_the_limit_is_believed_and_logged(api, model, caplog):
    assert usage(turn(model, Reply([SENTENCE], usage=(100, 2000)))) == (100, 2000)
    assert "billed more than the output limit" in caplog.text


@pytest.mark.parametrize("api", ["responses"], indirect=True)
def test_a_completed_response_that_used_the_whole_limit_was_cut_off(api, model):
    trace = turn(model, Reply([SENTENCE, " She joined in 20"], usage=(100, 800)))
    assert (trace.outcome, web.shown(trace.events)) == ("truncated", SHOWN)


@pytest.mark.parametrize("api", ["chat"], indirect=True)
def test_a_server_that_lingers_after_the_end_loses_only_its_usage(api, model, monkeypatch):
    monkeypatch.setattr(llm, "USAGE_SECONDS", 0.1)
    trace = turn(model, Reply([SENTENCE, event(choices=[{"finish_reason": "stop"}]), FOREVER]))
    assert (trace.outcome, usage(trace)) == ("answered", (BYTES, OUTPUT))


@pytest.mark.parametrize("api", ["chat"], indirect=True)
@pytest.mark.parametrize(
    "rejected",
    [{"max_tokens", "temperature"}, {"max_completion_tokens", "stream_options", "store"}, {"max_tokens", "store"}],
    ids=sorted,
)
def test_a_server_that_rejects_parameters_works_and_still_gets_a_limit(api, model, rejected):
    def reply(call):
        unknown = sorted(rejected & call.body.keys())
        return Reply(status=422, error={"detail": [{"loc": ["body", unknown[0]]}]}) if unknown else SENTENCE

    assert turn(model, reply).outcome == "answered"
    model.calls.clear()
    assert ask(CAREER, "en").outcome == "answered"
    [call] = model.calls
    assert call.body.get("max_tokens", call.body.get("max_completion_tokens")) == 800


@pytest.mark.parametrize("said", ["Unknown field: service_tier", "Bad request"])
def test_a_server_that_knows_no_tiers_loses_only_that_field(api, model, said):
    def reply(call):
        return Reply(status=400, error=said) if "service_tier" in call.body else SENTENCE

    assert turn(model, reply).outcome == "answered"
    assert model.calls[0].body.keys() - model.calls[-1].body.keys() == {"service_tier"}
    model.calls.clear()
    assert (ask(CAREER, "en").outcome, len(model.calls)) == ("answered", 1)


@pytest.mark.parametrize("said", ["Invalid service_tier", "Bad request"])
@pytest.mark.parametrize("protocol", ["chat", "responses"])
def test_openai_is_never_asked_without_the_tier(settings, protocol, said):
    settings.OPENAI_BASE_URL, settings.CHAT_API = "https://api.openai.com/v1", protocol
    for left_out in (frozenset(), frozenset({"max_tokens"})):
        assert "service_tier" not in _after_objection(said, left_out)


@pytest.mark.parametrize("api", ["chat"], indirect=True)
@pytest.mark.parametrize("said", ["'max_tokens' is not supported. Use 'max_completion_tokens'.", "Provider error"])
def test_only_an_objection_that_was_met_is_remembered(api, model, said):
    model.reply = Reply(status=400, error="max_tokens or max_completion_tokens is too large")
    assert (ask(CAREER, "en").outcome, len(model.calls)) == ("unavailable", 3)
    model.reply = lambda call: Reply(status=400, error=said) if "max_tokens" in call.body else SENTENCE
    assert [ask(CAREER, "en").outcome for _ in range(2)] == ["answered"] * 2
    assert ["max_tokens" in call.body for call in model.calls[3:]] == [True, False, False]
    assert model.calls[-1].body["max_completion_tokens"] == 800


def test_events_in_the_sdks_own_shapes_are_read():
    def sent(shape, **fields):
        return shape.construct(**fields).model_dump_json().encode()

    counts = {"prompt_tokens": 9, "completion_tokens": 4, "total_tokens": 20}
    choice = {"index": 0, "delta": {"content": "a"}, "finish_reason": "content_filter"}
    assert read_delta("chat", sent(ChatCompletionChunk, choices=[choice], usage=counts)) == Delta(
        "a", "", "cut-off", 9, 11
    )
    assert (
        read_delta("responses", sent(ResponseTextDeltaEvent, type="response.output_text.delta", delta="a")).text == "a"
    )
    response = {"status": "incomplete", "usage": {"input_tokens": 9, "output_tokens": 4}}
    ended = read_delta("responses", sent(ResponseIncompleteEvent, type="response.incomplete", response=response))
    assert ended == Delta("", "", "cut-off", 9, 4, last=True)


def cut(text, places):
    edges = sorted({0, len(text), *(place % (len(text) + 1) for place in places)})
    return [text[start:end] for start, end in pairwise(edges)]


seeded = trials(derandomize=True, max_examples=60, deadline=None, database=None)
PLACES = st.lists(st.integers(0, 200), max_size=30)
KEYS = ["choices", "delta", "content", "finish_reason", "usage", "total_tokens", "type", "response", "error"]
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "a", "response.completed", "response.failed"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)


@seeded
@given(PLACES)
def test_reasoning_is_removed_wherever_the_chunks_are_cut(places):
    text, reasoning = (
        "<think>2017 <b></thought></think>She began: 1 < 2 <thin.<REASONING>x</Reasoning>!",
        ReasoningFilter(),
    )
    assert "".join(map(reasoning.feed, cut(text, places))) == "She began: 1 < 2 <thin.!"


@seeded
@given(PLACES)
def test_events_are_the_same_wherever_the_bytes_are_cut(places):
    async def body():
        for piece in cut("event: x\r\ndata: 她\r\n\r\n: ping\n\ndata:a\ndata: b\n\ndata: [DONE]".encode(), places):
            yield piece

    async def read():
        return [data.decode() async for data in event_data(body()) if data]

    assert asyncio.run(read()) == ["她", "a\nb", "[DONE]"]


@seeded
@given(st.sampled_from(["chat", "responses"]), JSON)
def test_any_json_is_a_delta_or_a_named_failure(api, value):
    try:
        assert isinstance(read_delta(api, json.dumps(value).encode()).text, str)
    except ModelFailed as failure:
        assert str(failure).startswith(("a chunk is malformed", "the server reported an error"))


def test_openai_is_sent_only_the_limit_that_it_takes(settings):
    settings.OPENAI_BASE_URL = "https://api.openai.com/v1"
    assert {name for name in client._parameters(Prompt("", "")) if "max" in name} == {"max_completion_tokens"}


def test_a_huge_error_is_not_read_whole(api, model, monkeypatch):
    lengths, cause_of = [], llm.cause_of
    monkeypatch.setattr(llm, "cause_of", lambda error: lengths.append(len(error.response.content)) or cause_of(error))
    trace = turn(model, Reply(status=500, error="Overloaded. " * 1_000_000))
    assert "HTTP 500" in trace.failure and "Overloaded." in trace.failure
    assert lengths == [LONGEST_ERROR]
