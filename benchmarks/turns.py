"""What a turn costs on a site of 1,000 passages, with no local model."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from statistics import median

from benchmarks import corpus, mock, peers
from benchmarks.figures import Figure, ms
from benchmarks.running_site import Stack, running
from config import folders
from content.vectors.embedder import PROBE
from tests.scripted import Reply

WARM_UP, ROUNDS, TURNS = 20, 5, 60
DIMENSIONS = (384, 1536)  # the local model's, and the usual hosted one's


def _site(server: mock.Server) -> AbstractContextManager[Stack]:
    folder = corpus.write_site(folders.home() / "site", corpus.paragraphs())
    return running(
        f"passages-{server.dimensions}", folder, **server.environment, LOCAL_MODELS="off", EMBEDDING_MODEL="scripted"
    )


def _our_round(stack: Stack, questions: list[str]) -> float:
    began = stack.cpu_seconds()
    turns = [stack.ask(question) for question in questions]
    seconds = (stack.cpu_seconds() - began) / len(turns)
    if short := [turn for turn in turns if len(turn.sentences) != mock.SENTENCES]:
        raise RuntimeError(f"{len(short)} turns ended early, which would flatter the figure: {short[0]}")
    return seconds


def _cpu(dimensions: int) -> Figure:
    """The contestants take turns, because a shared machine's speed drifts by a third from minute to minute."""
    questions = corpus.questions(WARM_UP + ROUNDS * TURNS)
    passages = [text for article in corpus.paragraphs() for text in article]
    with mock.server(dimensions) as server:
        server.reply = lambda call: Reply(mock.answer(mock.claims(call)))

        def their_round(peer: str, asked: list[str]) -> float:
            job = {"url": server.url, "passages": passages, "warm_up": questions[:WARM_UP], "questions": asked}
            return float(peers.run("answering", peer=peer, **job))

        rounds = [questions[WARM_UP + n :: ROUNDS] for n in range(ROUNDS)]
        with _site(server) as stack:
            _our_round(stack, questions[:WARM_UP])
            pairs = [(_our_round(stack, asked), their_round("LlamaIndex", asked)) for asked in rounds]
        ours, llama_index = map(median, zip(*pairs, strict=True))
        others = ", ".join(f"{peer} {ms(their_round(peer, rounds[0]))}" for peer in ("Haystack", "the bare SDK"))
    measure, share = f"CPU a turn, all processes, {dimensions:,} dimensions", ours / llama_index
    theirs = f"LlamaIndex {ms(llama_index)}, {others}"
    return Figure(measure, f"{ms(ours)} ({share:.2f} of LlamaIndex)", theirs)


def cpu() -> Iterator[Figure]:
    return map(_cpu, DIMENSIONS)


def edit() -> Iterator[Figure]:
    with mock.server() as server, _site(server) as stack:
        articles = corpus.paragraphs()
        articles[7][4] = articles[7][4].replace("during trials", "after a winter of trials", 1)
        server.embedding_calls.clear()
        stack.command("import_site", str(corpus.write_site(folders.home() / "edited", articles)))
        sent = [text for call in server.embedding_calls for text in call.body["input"] if text != PROBE]
    changed = len(sent) == 1 and "winter" in sent[0]
    yield Figure("Passages embedded after editing one paragraph", f"{len(sent)} of 1,000", "", "that one", changed)
