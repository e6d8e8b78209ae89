"""The demo site with its local models: waits, load, memory and the start."""

import json
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from assistant.evaluation.case_files import GOLDEN
from assistant.questions import Context, read
from assistant.web.admission import BUSY_SECONDS
from benchmarks import corpus, mock, peers
from benchmarks.figures import Figure, gigabytes, ms
from benchmarks.running_site import Stack, Turn, running
from config import folders
from content.local_models.entailment import ENTAILER
from content.local_models.runtime import EMBEDDER, RERANKER
from tests.scripted import Call, Reply

SAMPLES = 15
STREAMS = 200
JUDGE_TOKENS = 5  # the judge takes as long as writing so many
MOST_MEMORY, MOST_MEMORY_WITHOUT_ENTAILMENT = 1.25e9, 0.9e9
_CHUNKS = """
import json
from content.models import Chunk
print(json.dumps([
    {"text": c.embedded_text, "title": c.translation.heading, "sentences": [c.text[a:b] for a, b in c.sentences]}
    for c in Chunk.objects.for_assistant()
]))
"""
_EDIT = """
import time
from content.vectors.pending import pending_count
from records.models import Translation
text = Translation.objects.public().filter(record__kind="article", lang="en").first()
text.body += "\\n\\nA paragraph for the worker to embed."
text.save()
while pending_count():
    time.sleep(0.1)
"""


def _english_questions() -> list[str]:
    return [case["question"] for case in corpus.golden("answer") if case["lang"] == "en"]


def first_sentence() -> Iterator[Figure]:
    began: list[float] = []
    written: set[str] = set()

    def reply(call: Call) -> Reply:
        fresh = [claim for claim in mock.claims(call) if claim[:-5] not in written]  # so that no cache knows it
        written.update(claim[:-5] for claim in fresh[:2])
        pieces = mock.answer(fresh)
        began.append(time.monotonic())
        return Reply(pieces[: 2 * mock.TOKENS] if call.sources else pieces, delay=mock.TOKEN_SECONDS)

    def ratio(call: Call, start: float, shown: float) -> float:
        return float((shown - start) / (call.sent[mock.TOKENS - 1][0] - start))

    with mock.server() as server:
        server.reply = reply
        server.verdict = Reply(["Yes"], delay=JUDGE_TOKENS * mock.TOKEN_SECONDS)
        ratios, judged, waits = list[float](), list[float](), []
        for found, judge in ((ratios, "off"), (judged, "on")):
            with running("demo", **server.environment | {"CHAT_JUDGE": judge}) as stack:
                written.clear()
                for question in _english_questions():
                    calls = len(server.calls)
                    if len(found) < SAMPLES and (turn := stack.ask(question)).sentences and server.calls[calls:]:
                        found.append(ratio(server.calls[-1], began[-1], turn.sentences[0]))
                        waits.append(began[-1] - turn.asked)
        theirs = []
        for chunking in ({}, {"chunk_size": mock.TOKENS, "context_size": 0}):
            moments = peers.run("guardrails", url=server.url, chunking=chunking, turns=3)
            theirs.append(median(map(ratio, server.calls[-3:], began[-3:], moments)))
    nemo = f"NeMo Guardrails {theirs[0]:.2f}; {theirs[1]:.2f} with chunks of the sentence's length"
    measure = "Wait for the first checked sentence, over the model's time to write it"
    yield Figure(measure, f"{median(ratios):.2f}", nemo, "1.25", median(ratios) <= 1.25)
    yield Figure("The same with the judge on", f"{median(judged):.2f}")
    yield Figure("Before that, from the question to the model's call", ms(median(waits)))


def quote() -> Iterator[Figure]:
    """Questions that records answer are left out: they need no model, and the peer has no such route."""
    with running("demo") as stack:
        passages = json.loads(stack.command("shell", "-v", "0", "-c", _CHUNKS))
        turns = {case["question"]: stack.ask(case["question"], case["lang"]) for case in corpus.golden("answer")[::2]}
    searched = {question: turn.seconds for question, turn in turns.items() if turn.events[-1][1]["route"] == "search"}
    seconds = list(searched.values())
    models = {"embedder": EMBEDDER, "reranker": RERANKER, "entailer": ENTAILER}
    torch = peers.run("quoting", models=models, passages=passages, questions=list(searched))
    share = median(seconds) / median(torch["seconds"])
    ours = f"{ms(median(seconds))} ({share:.2f} of the peer); nine in ten within {ms(quantiles(seconds, n=10)[-1])}"
    theirs = f"sentence-transformers: {ms(median(torch['seconds']))}, in {gigabytes(torch['memory'])}"
    yield Figure("Median time to a quote-mode answer", ours, theirs, "0.25 of the peer", share <= 0.25)


def refusal() -> Iterator[Figure]:
    asked = [(case["question"], case["lang"]) for case in corpus.golden("refuse")]
    by_pattern = [question for question in asked if read(*question, (), Context(), classify=False).refusal]
    with running("demo") as stack:
        turns = [stack.ask(*question) for question in by_pattern]
    seconds = median(turn.seconds for turn in turns if turn.outcome == "refused")
    yield Figure("A pattern refusal, over HTTP and logged", ms(seconds))


def records() -> Iterator[Figure]:
    """Each question is new to the server, so none is answered from what another visitor asked."""
    lines = (GOLDEN / "everyday.jsonl").read_text().splitlines()
    asked = {case["question"]: case["lang"] for case in map(json.loads, lines) if not case.get("before")}
    with running("demo") as stack:
        turns = [stack.ask(*question) for question in asked.items()]
    seconds = [turn.seconds for turn in turns if turn.events[-1][1]["route"] == "records"]
    ours = f"{ms(median(seconds))}; nine in ten within {ms(quantiles(seconds, n=10)[-1])}"
    yield Figure("Median time to an answer from records", ours, "", "50 ms", median(seconds) < 0.05)


def _watch(stack: Stack, path: str, headers: dict[str, str], over: threading.Event) -> list[tuple[int, float]]:
    replies = []
    while not over.wait(0.1):
        replies.append(stack.request(path, headers))
    return replies


def streams() -> Iterator[Figure]:
    """The mock holds each answer after its first sentence until all have begun, so all are open at once."""
    all_open, gave_up, over = (threading.Event() for _ in range(3))
    busy: list[str] = []

    def pieces(call: Call) -> Iterator[str | bytes]:
        first, second = (mock.tokens(claim) for claim in islice(cycle(mock.claims(call)), 2))
        yield from [*first, second[0]]
        deadline = time.monotonic() + 100
        while not (all_open.wait(2) or gave_up.is_set()):
            yield b":\n\n"
            if time.monotonic() > deadline:
                gave_up.set()
        yield from second[1:]

    def reply(call: Call) -> Reply | str:
        if len(server.calls) >= STREAMS:
            all_open.set()
        return Reply(pieces(call), delay=mock.TOKEN_SECONDS) if mock.claims(call) else "UNKNOWN"

    def ask(question: str) -> Turn:
        """Whoever is told `busy` asks again, which shows whether the streams that are open keep others out."""
        while (turn := stack.ask(question)).status == 429 and not gave_up.is_set():
            busy.append(question)
            time.sleep(BUSY_SECONDS)
        return turn

    with mock.server() as server, running("demo", **server.environment) as stack:
        server.reply = lambda call: "".join(islice(cycle(mock.claims(call)), 2)) or "UNKNOWN"
        answerable = [question for question in _english_questions() if len(stack.ask(question).sentences) == 2]
        stack.command("shell", "-v", "0", "-c", _EDIT)
        server.calls.clear()
        server.reply = reply
        with ThreadPoolExecutor(STREAMS + 2) as visitors:
            pages = visitors.submit(_watch, stack, "/en/cv/", {}, over)
            # An oversized body is turned away on the event loop itself, so this times the loop alone.
            loop = visitors.submit(_watch, stack, "/api/chat", {"Content-Length": "99999999"}, over)
            try:
                turns = list(visitors.map(ask, islice(cycle(answerable), STREAMS)))
            finally:
                over.set()
        memory = stack.memory()
    whole = sum(turn.outcome == "answered" and len(turn.sentences) == 2 for turn in turns)
    last = max(turn.seconds for turn in turns if turn.events)
    ours = f"{whole} whole, {'not ' * gave_up.is_set()}all open at once; the last ended after {last:.0f} s"
    yield Figure(f"{STREAMS} concurrent streams", ours, "", "none lost", whole == STREAMS and not gave_up.is_set())
    yield Figure("Their `busy` replies on the way", str(len(busy)), "", "0", not busy)
    for name, status, replies in (("The CV page", 200, pages.result()), ("The event loop", 413, loop.result())):
        waits, failed = [seconds for _, seconds in replies], sum(got != status for got, _ in replies)
        ours = f"median {ms(median(waits))}, worst {ms(max(waits))}, {failed} of {len(waits)} failed"
        yield Figure(f"{name} meanwhile", ours, "", "answers", not failed)
    measure = "Memory of the whole stack (PSS), after an edit and those streams"
    yield Figure(measure, gigabytes(memory), "", gigabytes(MOST_MEMORY), memory <= MOST_MEMORY)


def memory() -> Iterator[Figure]:
    for model, limit in ((ENTAILER, MOST_MEMORY), ("off", MOST_MEMORY_WITHOUT_ENTAILMENT)):
        with running("demo", ENTAILMENT_MODEL=model) as stack:
            for case in corpus.golden("answer")[::4]:
                stack.ask(case["question"], case["lang"])
            stack.command("shell", "-v", "0", "-c", _EDIT)
            size = stack.memory()
        measure = "Memory of the whole stack (PSS) in quote mode, after an edit" + ", entailment off" * (model == "off")
        yield Figure(measure, gigabytes(size), "", gigabytes(limit), size <= limit)


def first_start() -> Iterator[Figure]:
    """With an empty cache, so it downloads and converts everything. Files that are only cached do not count."""
    for model, limit in ((ENTAILER, MOST_MEMORY), ("off", MOST_MEMORY_WITHOUT_ENTAILMENT)):
        with tempfile.TemporaryDirectory(dir=folders.home()) as cache:
            Path(cache).chmod(0o755)
            with running(
                Path(cache).name + "-home", watched=True, VOUCHFOLIO_CACHE=cache, ENTAILMENT_MODEL=model
            ) as stack:
                peak, seconds = stack.start_memory, stack.start_seconds
        measure = "Peak memory of a first start (PSS)" + ", entailment off" * (model == "off")
        yield Figure(measure, f"{gigabytes(peak)}, in {seconds:.0f} s", "", gigabytes(limit), peak <= limit)


def start() -> Iterator[Figure]:
    with running("demo"):
        pass
    with running("demo") as stack:
        pages, whole = stack.page_seconds, stack.start_seconds
    yield Figure("A second start, until pages are served", f"{pages:.1f} s", "", "4 s", pages <= 4)
    yield Figure("Until the assistant answers too", f"{whole:.1f} s", "", "10 s", whole <= 10)
