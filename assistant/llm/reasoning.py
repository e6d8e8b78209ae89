"""Some models write their reasoning into the answer, between tags. A reader never sees it."""

import re

from assistant.llm.protocols import ModelFailed

_NAMES = ("think", "thinking", "thought", "reasoning")
_TAGS = [f"<{slash}{name}>" for name in _NAMES for slash in ("", "/")]
_TAG = re.compile(f"({'|'.join(_TAGS)})", re.IGNORECASE | re.ASCII)


class ReasoningFilter:
    def __init__(self) -> None:
        self._held = ""
        self._awaited = ""  # the closing tag, while inside reasoning
        self._answering = False
        self.removed = False

    def feed(self, piece: str) -> str:
        """The part of the stream so far that is certainly answer."""
        if not (self._held or self._awaited or "<" in piece) and self._answering:
            return piece
        parts = _TAG.split(self._held + piece)
        before, bracket, after = parts[-1].rpartition("<")
        unfinished = bracket and any(tag.startswith(bracket + after.lower()) for tag in _TAGS)
        parts[-1], self._held = (before, bracket + after) if unfinished else (parts[-1], "")
        shown = []
        for index, part in enumerate(parts):
            if index % 2:
                self._meet(part.lower())
            elif not self._awaited:
                shown.append(part)
                self._answering = self._answering or bool(part.strip())
        return "".join(shown)

    def _meet(self, tag: str) -> None:
        self.removed = True
        if self._awaited:
            self._awaited = "" if tag == self._awaited else self._awaited
        elif not tag.startswith("</"):
            self._awaited = f"</{tag[1:]}"
        elif self._answering:
            raise ModelFailed("inline reasoning came with no opening tag; turn on the server's reasoning parser")
