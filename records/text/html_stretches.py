"""A parsed text in stretches that can be rendered alone, so that only those with HTML in them need a second look."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import regex
from markdown_it.token import Token

_TAG = regex.compile(r"<(/?)([a-zA-Z][\w-]*+)[^<>]*+(?<!/)>")
_HTML = ("html_block", "html_inline")


@dataclass(frozen=True)
class Stretch:
    """One block of the top level, or all the blocks from an element's opening tag to its closing one."""

    tokens: list[Token]

    @property
    def parts(self) -> Iterator[Token]:
        return (part for token in self.tokens for part in token.children or [token])

    @property
    def has_html(self) -> bool:
        return any(part.type in _HTML for part in self.parts)


def _tags(tokens: list[Token]) -> list[tuple[str, str]]:
    return [tag for part in Stretch(tokens).parts if part.type in _HTML for tag in _TAG.findall(part.content.lower())]


def stretches(tokens: list[Token]) -> Iterator[Stretch]:
    closings = Counter(name for closing, name in _tags(tokens) if closing)
    opened, first, depth = Counter[str](), 0, 0
    for at, token in enumerate(tokens):
        depth += token.nesting
        for closing, name in _tags([token]) if closings else ():
            closings[name] -= bool(closing)
            opened[name] = min(max(opened[name] + (-1 if closing else 1), 0), closings[name])
            if not opened[name]:
                del opened[name]
        if not (depth or opened):
            yield Stretch(tokens[first : at + 1])
            first = at + 1
