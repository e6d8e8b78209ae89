"""The one reading of what a Markdown text shows. Nothing else decides what is hidden in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from records.text import maths
from records.text.table_rows import cell_spans
from records.text.unseen import Span, unseen_spans

_MAY_HIDE = regex.compile(r"<[a-zA-Z!?]|\{|\]:|\||```|~~")
_CODE_SPAN = regex.compile(r"\\[`<{]|(?<!`)(`++)(?:[^`]++|(?!\1(?!`))`++)*+\1(?!`)")
_GONE = "\ufdd0"  # a noncharacter, in place of what has been taken out
MOST_PASSES = 6
_OPENING_OF_A_TAG = regex.compile(r"<(?!!--)|\{(?!:[:/])")
_NOTE_MARK = regex.compile(r"^[ \t>]*+\[\^[^\]\s]++\]:(*SKIP)(*FAIL)|\[\^([^\]\s]++)\]", regex.M)
_STRUCK_OUT = regex.compile(
    r"(?<![\\~])~~(?=[^\s~])(?:[^~\n]|~(?!~)){1,2000}+(?<=\S)~~|<(del|s|strike)>[^<]*+</\1>", regex.I
)
_LABEL = regex.compile(r"\[([^\[\]]{1,999}+)\]")
_LINE = regex.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_block_parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
_block_parser.use(maths.find_maths).use(footnote_plugin, move_to_end=False)
_block_parser.core.ruler.enableOnly(["normalize", "block"])


def line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) for line in _LINE.findall(text))]


def _replaced(text: str, spans: Iterable[Span], sign: str) -> str:
    """With `sign` for each character of the spans. Line ends stay."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > (start := max(start, done)):
            pieces += [text[done:start], regex.sub(r"[^\r\n]", sign, text[start:end])]
            done = end
    return "".join([*pieces, text[done:]])


def _placed(markdown: str) -> list[tuple[Token, int, int]]:
    """Each block as the page's parser reads it, with the span of its lines."""
    starts = line_starts(markdown)
    tokens = _block_parser.parse(markdown.replace(_GONE, ""))
    return [(token, starts[token.map[0]], starts[min(token.map[1], len(starts) - 1)]) for token in tokens if token.map]


def block_starts(markdown: str) -> list[tuple[int, str]]:
    """Where each outermost block begins, and its type. Each item of a list is a block."""
    outer = (placed for placed in _placed(markdown) if placed[0].level == (placed[0].type == "list_item_open"))
    return list({start: token.type for token, start, _end in outer}.items())


def html_blocks(markdown: str) -> list[Span]:
    return [(start, end) for token, start, end in _placed(markdown) if token.type == "html_block"]


def _code(markdown: str, placed: list[tuple[Token, int, int]]) -> Iterator[Span]:
    for token, start, end in placed:
        if token.type == "fence":
            yield start, end
        elif token.type == "code_block":  # a comment is as often indented by chance, so it stays hidden
            yield from (found.span() for found in _OPENING_OF_A_TAG.finditer(markdown, start, end))
        elif token.type in ("paragraph_open", "heading_open", "tr_open"):
            yield from (found.span() for found in _CODE_SPAN.finditer(markdown, start, end))


def _unrendered(markdown: str, placed: list[tuple[Token, int, int]], prose: str) -> Iterator[Span]:
    """What Markdown itself drops: a footnote that nothing refers to, a row's extra cells, a code block's options."""
    notes, columns = set(_NOTE_MARK.findall(prose)), 0
    for token, start, end in placed:
        if token.type == "footnote_reference_open" and token.meta["label"] not in notes:
            yield start, end
        elif token.type in ("thead_open", "tr_open"):
            cells = cell_spans(markdown[start:end])
            columns = len(cells) if token.type == "thead_open" else columns
            yield from ((start + cell[0], end) for cell in cells[columns : columns + 1])
        elif token.type == "fence" and (options := token.info.strip().partition(" ")[2]):
            yield from ((at, at + len(options)) for at in [markdown.find(options, start, end)] if at >= 0)


@dataclass(frozen=True)
class _Hidden:
    spans: tuple[Span, ...]
    definitions: tuple[Span, ...]  # of links in use. The page needs them, and nobody reads them.
    labels: tuple[Span, ...]  # the "[b]" of "[a][b]"
    struck: tuple[Span, ...]  # the page shows it, and it is no longer said


def _key(label: str) -> str:
    return regex.sub(r"[\s>]", "", label).casefold()


@lru_cache(maxsize=64)  # a text is rendered, cut into blocks and shortened in turn
def _hidden(markdown: str, html: bool) -> _Hidden:
    spans: list[Span] = []
    text, placed = markdown, _placed(markdown)
    # What is taken out changes how the rest is read: a comment may hold the opening of a code block.
    for _ in range(MOST_PASSES):
        prose = _replaced(text, _code(text, placed), "x")
        found = [*unseen_spans(text, prose, html=html)] or [*_unrendered(text, placed, prose)]
        if (shown := _replaced(text, found, _GONE)) == text:
            break
        spans, text = [*spans, *found], shown
        placed = _placed(text)
    defined = [(_key(token.meta["id"]), (start, end)) for token, start, end in placed if token.type == "definition"]
    outside = _replaced(text, (span for _name, span in defined), "x")
    uses = [(_key(use[1]), use) for use in _LABEL.finditer(outside)] if defined else []
    used = {name for name, _use in uses} & {name for name, _span in defined}
    return _Hidden(
        (*spans, *(span for name, span in defined if name not in used)),
        tuple(span for name, span in defined if name in used),
        tuple(use.span() for name, use in uses if name in used and prose.startswith("][", max(0, use.start() - 1))),
        tuple(found.span() for found in _STRUCK_OUT.finditer(prose)),
    )


def visible(markdown: str, blank: str = " ", *, html: bool = True) -> str:
    """The Markdown that a reader sees. The page, the feed, the excerpt and the index are all made from it.

    The rest is blanked character for character, so that offsets still fit. With `blank=""` it is left out, and the
    result can be rendered. A text that is blanked with spaces is for the index, so it loses its struck words too.
    Without `html`, tags are text, as they are in a CV entry.
    """
    if not _MAY_HIDE.search(markdown):
        return markdown
    hidden = _hidden(markdown, html)
    if not blank:
        return _replaced(markdown, hidden.spans, "")
    letters = list(_replaced(markdown, [*hidden.spans, *hidden.definitions, *hidden.struck * (blank == " ")], blank))
    for start, end in hidden.labels:  # an inline link with no address
        letters[start:end] = f"({blank * (end - start - 2)})"
    return "".join(letters)


def as_comment(text: str) -> str:
    """The owner can still read it in the admin, and nobody else is shown it."""
    closed = regex.sub(r"(--!?)>", r"\1&gt;", text)
    return f"<!--{' ' * closed.startswith(('>', '-'))}{closed}{' ' * closed.endswith('-')}-->"


def comment_out(markdown: str, spans: Iterable[Span]) -> str:
    """What is hidden already is passed over, since one comment cannot hold another."""
    wanted = _replaced(" " * len(markdown), spans, "x")
    wanted = _replaced(wanted, _hidden(markdown, True).spans, " ")
    pieces, done = [], 0
    for found in regex.finditer("x++", wanted):
        if words := markdown[found.start() : found.end()].rstrip():
            pieces += [markdown[done : found.start()], as_comment(words)]
            done = found.start() + len(words)
    return "".join([*pieces, markdown[done:]])
