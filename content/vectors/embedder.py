"""Text to vectors, with the local model or one on an OpenAI-compatible server."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.utils.module_loading import import_string

from config.errors import SetupError
from config.postgres.schema_and_locks import release
from content.local_models.runtime import EMBEDDER, sentence_encoder, unit
from content.model_client import cause_of, maybe_billed, new_client
from content.models import Space

if TYPE_CHECKING:
    from openai import OpenAI

PROBE = "The quick brown fox."
SAME_MODEL = 0.99  # the least cosine between two vectors of PROBE; hosted models are not quite deterministic
WAIT_SECONDS = 60
_ABOUT_THE_TEXTS = (400, 413, 422, 500)  # llama.cpp and Ollama answer 500 to a text that they cannot embed


class EmbedderDown(Exception):
    """No vectors can be had just now. The message says why."""


class BadReply(EmbedderDown):
    """The server may have been paid, or may object to these texts, so to send the same again soon is of no use."""


def embedder_name() -> str:
    """Other prefixes make another space, which is embedded and calibrated anew."""
    prefixes = f"{settings.EMBEDDING_QUERY_PREFIX}\0{settings.EMBEDDING_PASSAGE_PREFIX}"
    if settings.EMBEDDING_MODEL and prefixes.strip("\0"):
        return f"{settings.EMBEDDING_MODEL} (prefixes {hashlib.sha256(prefixes.encode()).hexdigest()[:8]})"
    return str(settings.EMBEDDING_MODEL or EMBEDDER)


def current_space() -> Space | None:
    """The configured embedder's space as last seen, without calling it."""
    return Space.objects.filter(model=embedder_name()).order_by("seen").last()


@cache
def _client(base_url: str, key: str) -> "OpenAI":
    """The arguments are the cache's key, so that changed settings get a new client."""
    from openai import OpenAI

    return new_client(OpenAI)


def _hosted(texts: Sequence[str], seconds: float) -> np.ndarray:
    from openai import APIStatusError, OpenAIError

    client = _client(settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY)
    with import_string(settings.EMBEDDING_METER)(texts) as report_tokens:
        release()  # a slow server must not hold a connection
        try:
            raw = client.embeddings.with_raw_response.create(
                model=settings.EMBEDDING_MODEL, input=list(texts), encoding_format="float", timeout=seconds
            )
            reply = raw.http_response.json()
            report_tokens((reply.get("usage") or {}).get("prompt_tokens") or None)
            rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], dtype=np.float32)
        except OpenAIError as error:
            if not maybe_billed(error):
                report_tokens(False)
            objects = isinstance(error, APIStatusError) and error.status_code in _ABOUT_THE_TEXTS
            raise (BadReply if objects or maybe_billed(error) else EmbedderDown)(cause_of(error)) from error
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise BadReply(f"the reply is malformed: {error!r}") from error
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
        raise BadReply("the reply does not hold one vector for each text")
    return unit(vectors)


@lru_cache(maxsize=16)
def _stored_probe(space: Space, seen: datetime) -> np.ndarray:
    return np.array(space.probe)


def _space(dimensions: int, probe: np.ndarray | None) -> Space:
    known = list(Space.objects.filter(model=embedder_name()).defer("probe").order_by("-seen"))
    for space in sorted(known, key=lambda space: space.pk):  # two processes may each have made one; the first wins
        if space.dimensions == dimensions and (probe is None or _stored_probe(space, space.seen) @ probe > SAME_MODEL):
            if space != known[0]:
                space.save(update_fields=["seen"])
            return space
    Space.objects.create(model=embedder_name(), dimensions=dimensions, probe=probe)
    return _space(dimensions, probe)


def embed(texts: Sequence[str], seconds: float = WAIT_SECONDS, queries: bool = False) -> tuple[Space, np.ndarray]:
    """One unit vector a text, and the space that they belong to. The texts are passages, unless they are `queries`."""
    if settings.EMBEDDING_MODEL:
        prefix = settings.EMBEDDING_QUERY_PREFIX if queries else settings.EMBEDDING_PASSAGE_PREFIX
        vectors = _hosted([*(f"{prefix} {text}" if prefix else text for text in texts), PROBE], seconds)
        if not vectors[-1].any():
            raise BadReply("the reply holds an empty vector")
        return _space(vectors.shape[1], vectors[-1]), vectors[:-1]
    try:
        vectors = sentence_encoder().embed(texts)
    except SetupError as error:
        raise EmbedderDown(str(error)) from error
    return _space(vectors.shape[1], None), vectors
