"""The loopback model server that every contestant talks to, and the answers that it writes."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import cycle, islice, pairwise
from typing import Any

import numpy as np

from tests.scripted import Call, ScriptedServer, _Handler

TOKENS = 24  # in a sentence
SENTENCES = 5  # in an answer
TOKEN_SECONDS = 0.02
FILLER = "The team moved the nightly reports to a smaller cluster and kept every result the same"
_SENTENCE = re.compile(r"(?:^|(?<=\. ))((?:The|A|An|Each|Every|Most|Its|This) [a-zA-Z, -]{50,160})\.(?= |$)", re.M)
# The gate would rightly stop a sentence that copied these words.
_UNSAFE = re.compile(r"\b(I|me|my|we|us|our|you|your|now|today|currently|still|will|can)\b")


class _Totalling(_Handler):
    def _json(self, status: int, body: dict[str, Any]) -> None:
        if usage := body.get("usage"):
            usage["total_tokens"] = usage["prompt_tokens"]  # Haystack needs it
        super()._json(status, body)


class Server(ScriptedServer):
    @property
    def environment(self) -> dict[str, str]:
        """No peer has a judge."""
        return {**super().environment, "CHAT_JUDGE": "off"}

    def vector(self, text: str) -> list[float]:
        """Unit vectors, as real servers send."""
        vector = np.array(super().vector(text))
        return list((vector / np.linalg.norm(vector)).round(8).tolist())


@contextmanager
def server(dimensions: int = 384) -> Iterator[Server]:
    with closing(Server()) as running:
        running.dimensions, running.RequestHandlerClass = dimensions, _Totalling
        yield running


def tokens(sentence: str) -> list[str]:
    """The last token is the full stop, as with a real tokenizer."""
    cuts = np.linspace(0, len(sentence) - 1, TOKENS).astype(int)
    return [*(sentence[start:end] for start, end in pairwise(cuts)), sentence[-1]]


def claims(call: Call) -> list[str]:
    """Cited sentences that the prompt's sources support. None is a source's own, so no check can be skipped."""
    return [
        f" Here {found[0].lower()}{found[1:]} [{number}]."
        for number, block in call.sources.items()
        for found in _SENTENCE.findall(block)
        if not _UNSAFE.search(found)
    ]


def answer(sentences: list[str]) -> list[str]:
    """Every answer has the same number of tokens. The peers' prompts number no source, and they check no claim."""
    chosen = islice(cycle(sentences or [f" {FILLER} [1]."]), SENTENCES)
    return [token for sentence in chosen for token in tokens(sentence)]
