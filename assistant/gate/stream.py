"""Cuts a model's output into sentences as it arrives. Where the chunks were cut makes no difference."""

import regex

from assistant.gate.parsing.asides import is_bare_reply
from records.text.sentences import MARKER, STOPS, Undecided, sentence_end

HOLD_BACK = 1200  # characters; a longer run with no boundary is handed on, and the gate stops it for its length
_LONGEST_YES = 32  # characters
_BOUNDARY = regex.compile(rf"[{STOPS}\n]")
_MARKER = regex.compile(MARKER)
_CONTENT = regex.compile(r"[\p{L}\p{N}]")
_WHOLE = regex.compile(rf"(?:{MARKER}\W{{0,3}}[{STOPS}]|[{STOPS}]\W{{0,3}}(?:{MARKER}\W{{0,2}})+)\Z")


class SentenceStream:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._held = ""
        self._probable_end: int | None = None

    def feed(self, chunk: str) -> list[str]:
        """The sentences that this chunk made certain, with their markers."""
        self._held += chunk
        if len(self._held) < HOLD_BACK and not _BOUNDARY.search(self._held):
            return []
        return self._release(final=False)

    def candidate(self) -> str | None:
        """The sentence that has its full stop and its marker, and waits only to see what follows."""
        return self._held[: self._probable_end].strip() if self._probable_end else None

    def finish(self, complete: bool) -> list[str]:
        """What is left. Of an answer that was cut off, the last sentence counts only if it is whole and cited."""
        sentences = self._release(final=True)
        if not complete and sentences and not _WHOLE.search(sentences[-1]):
            sentences.pop()
        return sentences

    def _end(self, text: str, final: bool) -> int:
        end = sentence_end(text, 0, self._lang, final=final)
        if end < _LONGEST_YES and not _MARKER.search(text, 0, end) and is_bare_reply(text[:end], self._lang):
            # A bare "Yes." cites nothing, so it is judged by the source of the sentence after it.
            return sentence_end(text, len(text) - len(text[end:].lstrip()), self._lang, final=final)
        return end

    def _release(self, final: bool) -> list[str]:
        sentences: list[str] = []
        self._probable_end = None
        while held := self._held.lstrip():
            self._held = held
            try:
                end = self._end(held[:HOLD_BACK], final or len(held) >= HOLD_BACK)
            except Undecided as undecided:
                self._probable_end = undecided.end
                return sentences
            self._held = held[end:]
            if _CONTENT.search(_MARKER.sub("", held[:end])):
                sentences.append(held[:end].strip())
        self._held = ""
        return sentences


def sentences_of(answer: str, lang: str) -> list[str]:
    """The sentences of a complete answer, with their markers."""
    stream = SentenceStream(lang)
    return [*stream.feed(answer), *stream.finish(complete=True)]
