"""What a turn costs on a site of 1,000 passages, with no local model."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from benchmarks import corpus, mock, peers
from benchmarks.figures import Figure, ms
from benchmarks.stack import Stack, running
from config import folders
from content.embedders import PROBE
from tests.scripted import Reply

WARM_UP, TURNS = 20, 80
DIMENSIONS = (384, 1536)  # the local model's, and the usual hosted one's


def _site(server: mock.Server) -> AbstractContextManager[Stack]:
    folder = corpus.write_site(folders.home() / "site", corpus.paragraphs())
    return running(
        f"passages-{server.dimensions}", folder, **server.environment, LOCAL_MODELS="off", EMBEDDING_MODEL="scripted"
    )


def _cpu(dimensions: int) -> Figure:
    questions = corpus.questions(WARM_UP + TURNS)
    passages = [text for article in corpus.paragraphs() for text in article]
    with mock.server(dimensions) as server:
        server.reply = lambda call: Reply(mock.answer(mock.claims(call)))
        with _site(server) as stack:
            for question in questions[:WARM_UP]:
                stack.ask(question)
            began = stack.cpu_seconds()
            turns = [stack.ask(question) for question in questions[WARM_UP:]]
            ours = (stack.cpu_seconds() - began) / TURNS
        if short := [turn for turn in turns if len(turn.sentences) != mock.SENTENCES]:
            raise RuntimeError(f"{len(short)} turns ended early, which would flatter the figure: {short[0]}")
        job = {
            "url": server.url,
            "passages": passages,
            "warm_up": questions[:WARM_UP],
            "questions": questions[WARM_UP:],
        }
        theirs = {peer: peers.run("answering", peer=peer, **job) for peer in ("LlamaIndex", "Haystack", "the bare SDK")}
    listed = ", ".join(f"{peer} {ms(seconds)}" for peer, seconds in theirs.items())
    measure, share = f"CPU a turn, all processes, {dimensions:,} dimensions", ours / theirs["LlamaIndex"]
    return Figure(measure, f"{ms(ours)} ({share:.2f} of LlamaIndex)", listed, "0.50 of LlamaIndex", share <= 0.5)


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
