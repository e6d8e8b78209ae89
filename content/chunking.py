"""Cut a text into runs of whole sentences that the embedder can read to the end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import regex

from records.text.markdown_plain import Block, blocks, visible
from records.text.sentences import sentence_spans
from records.text.table_rows import header_at, table_rows

CHUNK_TOKENS = 100  # the embedder reads 128, and the title and heading need the rest
LONGEST_SENTENCE = 1000  # characters; text with no full stops is cut at a space
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_PIECE = regex.compile(rf"(?=\S)(?:.{{1,{LONGEST_SENTENCE}}}(?<=\S)(?=\s|\Z)|.{{{LONGEST_SENTENCE}}})", regex.S)
_WRAP = regex.compile(r"[\r\n]")
DENSE_CHARACTERS_A_TOKEN = 1.5  # Chinese, Japanese and Korean
OTHER_CHARACTERS_A_TOKEN = 3.9


@dataclass(frozen=True)
class Piece:
    section: str
    start: int
    text: str
    sentences: tuple[tuple[int, int], ...]  # offsets in `text`
    header: str = ""  # the header row of a table that it continues


def estimated_tokens(text: str) -> float:
    """Close to the embedder's own count, and it needs no model, so that a save never waits for one."""
    dense = len(_DENSE.findall(text))
    return dense / DENSE_CHARACTERS_A_TOKEN + (len(text) - dense) / OTHER_CHARACTERS_A_TOKEN


def _sentences(text: str, block: Block, lang: str) -> Iterator[tuple[int, int]]:
    # A line break inside a paragraph is only wrapping.
    spans = sentence_spans(_WRAP.sub(" ", text[block.start : block.end]), lang) if block.prose else []
    for start, end in spans or [(0, block.end - block.start)]:
        yield from (piece.span() for piece in _PIECE.finditer(text, block.start + start, block.start + end))


def _pack(text: str, groups: Iterable[tuple[str, list[tuple[int, int]]]]) -> Iterator[Piece]:
    """A group, such as a paragraph, is split only when it is too long. So an edit seldom moves another's cuts."""
    run: list[tuple[int, int]] = []
    section = ""

    def piece() -> Piece:
        start = run[0][0]
        return Piece(section, start, text[start : run[-1][1]], tuple((a - start, b - start) for a, b in run))

    for heading, spans in groups:
        for index, span in enumerate(spans):
            reach = spans[-1][1] if index == 0 else span[1]
            if run and (heading != section or estimated_tokens(text[run[0][0] : reach]) > CHUNK_TOKENS):
                yield piece()
                run = []
            section = heading
            run.append(span)
    if run:
        yield piece()


def chunk_markdown(markdown: str, lang: str) -> list[Piece]:
    text = visible(markdown)
    pieces = _pack(text, ((block.section, list(_sentences(text, block, lang))) for block in blocks(markdown)))
    rows = list(table_rows(text))
    return [replace(piece, header=header_at(piece.start, rows)) for piece in pieces]


def chunk_card(card: str, lang: str) -> list[Piece]:
    """A card's first line is its heading, which is never cut. Each other line is a paragraph."""
    text = visible(card)
    lines = [Block("", *line.span(), prose=line.start() > 0) for line in regex.finditer(r"\S[^\r\n]*", text)]
    return list(_pack(text, (("", [span]) for line in lines for span in _sentences(text, line, lang))))
