"""The two streaming protocols, read into one shape. Servers differ, so nothing here trusts a field to exist."""

import json
from collections.abc import AsyncIterator
from typing import Any, Literal, NamedTuple

LONGEST_EVENT = 1_000_000  # bytes
_UNFINISHED = ("length", "content_filter", "error", "abort", "max_tokens", "model_length")
Ending = Literal["complete", "cut-off"]


class ModelFailed(Exception):
    """The message names the cause, for the log."""


class Delta(NamedTuple):
    text: str = ""
    reasoning: str = ""  # paid for, never shown
    ending: Ending | None = None
    input_tokens: object = None  # as reported, and so anything at all
    output_tokens: object = None
    last: bool = False
    cache_write_tokens: object = None  # of the input tokens


async def event_data(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Each event's data; empty for a comment or a blank event.

    The SDK's own reader fails on a blank event, and hides the [DONE] that tells an ending from a hang-up.
    """
    pending = b""
    data: list[bytes] = []
    opening, streams = b"", False
    async for received in body:
        opening += received[: 200 - len(opening)]
        *lines, pending = (pending + received).split(b"\n")
        for line in map(bytes.strip, lines):
            if line.startswith(b"data:"):
                streams = True
                data.append(line.removeprefix(b"data:").strip())
            elif not line:
                yield b"\n".join(data)
                data = []
        if len(pending) + sum(map(len, data)) > LONGEST_EVENT:
            raise ModelFailed("an event is too long")
    if opening.strip() and not (streams or opening.startswith((b":", b"data:", b"event:"))):
        raise ModelFailed(f"the reply is not an event stream; check OPENAI_BASE_URL. It begins {opening!r}")
    yield b"\n".join([*data, pending.removeprefix(b"data:")] if pending.startswith(b"data:") else data).strip()


def _text(value: object) -> str:
    if not isinstance(value, str | None):
        raise TypeError("text is not a string")
    return value or ""


def _content(value: Any) -> tuple[str, str]:
    """The answer's text, and all else. Some servers send a list of typed parts, with the thinking among them."""
    if not isinstance(value, list):
        return _text(value), ""
    text = "".join(_text(part["text"]) for part in value if part["type"] == "text")
    return text, "".join(_thought(part) for part in value if part["type"] != "text")


def _thought(part: Any) -> str:
    inner = part.get("thinking") or part.get("text") or ""
    return "".join(map(_thought, inner)) if isinstance(inner, list) else str(inner)


def _usage(holder: Any, input_name: str, output_name: str) -> dict[str, Any]:
    if not isinstance(usage := holder.get("usage"), dict):
        return {}
    counts: list[Any] = [usage.get(name) for name in (input_name, output_name, "total_tokens")]
    sent, written, total = counts
    if all(type(count) is int and count > 0 for count in counts):
        written = max(written, total - sent)  # some servers count reasoning in the total alone
    details = usage.get(f"{input_name}_details")
    cached = details.get("cache_write_tokens") if isinstance(details, dict) else None
    return {"input_tokens": sent, "output_tokens": written, "cache_write_tokens": cached}


def _chat(chunk: Any) -> Delta:
    choice = (chunk.get("choices") or [{}])[0]
    delta, finish = choice.get("delta") or {}, choice.get("finish_reason")
    text, thought = _content(delta.get("content"))
    return Delta(
        text=text,
        reasoning=str(delta.get("reasoning_content") or delta.get("reasoning") or delta.get("refusal") or thought),
        ending=("cut-off" if finish in _UNFINISHED else "complete") if finish else None,
        **_usage(chunk, "prompt_tokens", "completion_tokens"),
    )


def _responses(event: Any) -> Delta:
    kind, response = event.get("type") or "", event.get("response") or {}
    if kind in ("error", "response.failed"):
        raise ModelFailed(f"the server reported an error: {response.get('error') or event.get('message')}")
    if kind in ("response.completed", "response.incomplete"):
        cut = kind == "response.incomplete" or response.get("status") == "incomplete"
        return Delta(
            ending="cut-off" if cut else "complete", last=True, **_usage(response, "input_tokens", "output_tokens")
        )
    if kind == "response.output_text.delta":
        return Delta(text=_text(event.get("delta")))
    return Delta(reasoning=str(event.get("delta") or ""))


def read_delta(api: str, data: bytes) -> Delta:
    if not data:
        return Delta()
    if data == b"[DONE]":
        return Delta(last=True)
    try:
        chunk = json.loads(data)
        if chunk.get("error"):
            raise ModelFailed(f"the server reported an error: {chunk['error']}")
        return _chat(chunk) if api == "chat" else _responses(chunk)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        # Skipping it could drop a "not" from the middle of a sentence.
        raise ModelFailed(f"a chunk is malformed: {error}") from error
