"""A text as search, the model and the gate read it: plain Markdown that says what the page shows.

Plain Markdown stays as it is written. A stretch with anything else is rendered as on the page, and written out again.
"""

import html
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import regex
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from records.languages import FALLBACK
from records.text import maths
from records.text.html_layout import keep_what_is_said, parsed_html
from records.text.html_stretches import stretches
from records.text.markdown_html import mended, sanitised
from records.text.markdown_plain import Block, blocks_in, markdown_parser
from records.text.markdown_visible import line_starts, visible
from records.text.markdown_writer import MarkdownWriter
from records.text.sentences import STOPS, sentence_spans
from records.text.unseen import Span

FARTHEST_SENTENCE, FARTHEST_WORD = 2000, 200  # characters of markup that are looked past for the next one
_MAY_DIFFER = regex.compile(rf"<[a-zA-Z/]|~~|\[\^|\^\[|\[[^\[\]{STOPS}]*+[{STOPS}][^\[\]]*+\]")
_NOT_PLAIN = ("s_open", "footnote_ref", "footnote_reference_open")
_WORD = regex.compile(r"\p{Han}|\w++")


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    written = html.escape(f"{token.markup}{token.content}{token.markup}")
    return f"<p>{written}</p>" if token.type in maths.BLOCKS else written


def _note(_: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    """A note that is written where its mark stands has no other place in the text."""
    inline = env["footnotes"]["list"][tokens[index].meta["id"]].get("tokens")
    return f" ({_parser.renderer.renderInline(inline, options, env)})" if inline else ""  # type: ignore[attr-defined]


_parser = markdown_parser().use(footnote_plugin, move_to_end=False)
_parser.add_render_rule("footnote_ref", _note)
for _name in ("footnote_reference_open", "footnote_reference_close"):
    _parser.add_render_rule(_name, lambda *_: "")
for _name in (*maths.INLINE, *maths.BLOCKS):
    _parser.add_render_rule(_name, _formula)


def _is_several_sentences(words: str) -> bool:
    return len(sentence_spans(words, FALLBACK)) > 1


def _has_long_link(parts: Iterable[Token]) -> bool:
    """Each sentence is quoted alone, and would then show half of the link's marks."""
    words = ""
    for part in parts:
        if part.type == "link_close" and _is_several_sentences(words):
            return True
        words = "" if part.type == "link_open" else words + (" " if part.type == "softbreak" else part.content)
    return False


def _written_out(rendered: str) -> str:
    page, writer = parsed_html(sanitised(rendered)), MarkdownWriter(tags=False)
    keep_what_is_said(page)
    for link in page.find_all("a"):
        if _is_several_sentences(link.get_text()):
            link.unwrap()
    try:
        return writer.written(page)
    except RecursionError:
        return writer.escape(" ".join(page.get_text(" ").split()), set())


def _rewritten(markdown: str) -> Iterator[tuple[int, int, str]]:
    """The first line of each stretch that is not plain Markdown, the line after its last, and what it says."""
    if not _MAY_DIFFER.search(markdown):
        return
    env: dict[str, Any] = {}
    worded = [bool(markdown[start:end].strip()) for start, end in pairwise(line_starts(markdown))]
    for stretch in stretches(_parser.parse(markdown, env)):
        has_html = stretch.has_html
        if has_html or any(part.type in _NOT_PLAIN for part in stretch.parts) or _has_long_link(stretch.parts):
            first, *_, last = sorted(line for token in stretch.tokens for line in token.map or ())
            rendered = _parser.renderer.render(stretch.tokens, _parser.options, env)
            words = _written_out(mended(rendered) if has_html else rendered)
            # A blank line keeps it apart from its neighbours.
            before, after = ("\n" * any(worded[line : line + 1]) for line in (first - 1, last))
            yield first, last, f"{before}{words}\n{after}"


def _spliced(text: str, rewritten: list[tuple[int, int, str]]) -> tuple[str, list[tuple[Span, Span]]]:
    starts, pieces, moves, done, size = line_starts(text), [], [], 0, 0
    for first, last, words in rewritten:
        start, end = max(starts[first], done), starts[min(last, len(starts) - 1)]
        pieces += [text[done:start], words]
        size += start - done + len(words)
        moves.append(((size - len(words), size), (start, done := end)))
    return "".join([*pieces, text[done:]]), moves


@dataclass(frozen=True)
class Reading:
    text: str
    blocks: list[Block]
    original: str  # with blanks for what is hidden
    moves: list[tuple[Span, Span]]  # each rewritten stretch, in `text` and in the original

    def _last_move(self, position: int) -> tuple[Span, Span]:
        index = bisect_right(self.moves, position, key=lambda move: move[0][0])
        return self.moves[index - 1] if index else ((0, 0), (0, 0))

    def is_as_written(self, position: int) -> bool:
        return position >= self._last_move(position)[0][1]

    def places(self, sentences: Iterable[Span]) -> Iterator[int]:
        """Where each begins in the original. One that was written out again is found there word by word."""
        reached = 0
        for start, end in sentences:
            (_, after), (first, last) = self._last_move(start)
            if start >= after:
                yield start - after + last
                continue
            earliest = reached = max(reached, first)
            found: list[int] = []
            for word in _WORD.finditer(self.text, start, end):
                limit = reached + (FARTHEST_WORD if found else FARTHEST_SENTENCE)
                if (at := self.original.find(word[0], reached, min(last, limit))) >= 0:
                    found.append(at - (word.start() - start))
                    reached = at + len(word[0])
            yield (place := max([earliest, *found[:1]]))
            reached = max(reached, place + 1)


def reading(markdown: str) -> Reading:
    original, bare = visible(markdown), visible(markdown, blank="")
    if not (rewritten := list(_rewritten(bare))):
        return Reading(original, list(blocks_in(original, bare)), original, [])
    text, moves = _spliced(original, rewritten)
    return Reading(text, list(blocks_in(text, _spliced(bare, rewritten)[0])), original, moves)
