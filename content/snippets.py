"""A chunk's words on one line, as a reader of its page sees them."""

import regex

from content.models import Chunk
from records.text.markdown_plain import markdown_parser, plain

_blocks = markdown_parser()
_blocks.core.ruler.enableOnly(["normalize", "block"])
_BAR = regex.compile(r"(?<!\\)\|")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def snippet(chunk: Chunk) -> str:
    if chunk.part == "card":
        return plain(chunk.text if chunk.start else chunk.text.partition("\n")[2])
    # A chunk may begin inside a piece of code or a table, so only the whole text tells what a line is.
    source = chunk.translation.body
    tokens, lines = _blocks.parse(source), source.splitlines()
    code = [_one_line(token.content) for token in tokens if token.type in ("fence", "code_block")]
    rows = [lines[token.map[0]] for token in tokens if token.type == "tr_open" and token.map]

    def shown(words: str) -> str:
        if any(_one_line(words) in piece for piece in code):
            return _one_line(words)
        if words.startswith("|") or (_BAR.search(words) and any(words in row for row in rows)):
            return " · ".join(filter(None, map(plain, _BAR.split(words))))
        return plain(words)

    # The sentences leave out fences and rules. Those of one paragraph stay together, since emphasis may span them.
    spans: list[tuple[int, int]] = []
    for start, end in chunk.sentences:
        goes_on = spans and "\n" not in chunk.text[spans[-1][1] : start]
        spans.append((spans.pop()[0] if goes_on else start, end))
    return " ".join(filter(None, (shown(chunk.text[start:end]) for start, end in spans)))
