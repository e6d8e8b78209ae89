"""Some models write their reasoning into the answer, between tags. A reader never sees it."""

_TAGS = ("think", "thinking", "thought", "reasoning")
_CLOSING = {f"<{tag}>": f"</{tag}>" for tag in _TAGS}


class ReasoningFilter:
    def __init__(self) -> None:
        self._held = ""
        self._awaited = ""  # the closing tag, while inside reasoning

    def feed(self, piece: str) -> str:
        """The part of the stream so far that is certainly answer."""
        text, shown = self._held + piece, ""
        self._held = ""
        while text:
            before, bracket, after = text.partition("<")
            shown += "" if self._awaited else before
            text = bracket + after
            wanted = [self._awaited] if self._awaited else list(_CLOSING)
            if tag := next((tag for tag in wanted if text[: len(tag)].lower() == tag), None):
                self._awaited, text = _CLOSING.get(tag, ""), text[len(tag) :]
            elif any(len(text) < len(tag) and tag.startswith(text.lower()) for tag in wanted):
                self._held, text = text, ""
            else:
                shown += "" if self._awaited else bracket
                text = after
        return shown
