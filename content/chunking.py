"""Cut a text into runs of whole sentences that the embedder can read to the end."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import regex

from records.text.markdown_plain import Block, visible
from records.text.markdown_reading import FARTHEST_SENTENCE, reading
from records.text.sentences import sentence_spans
from records.text.table_rows import Span, header_at, table_rows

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


def _pack(
    text: str, groups: Iterable[tuple[str, list[Span]]], fits: Callable[[Span, Span], bool] = lambda *_: True
) -> Iterator[tuple[str, list[Span]]]:
    """A group, such as a paragraph, is split only when it is too long. So an edit seldom moves another's cuts."""
    run: list[Span] = []
    section = ""
    for heading, spans in groups:
        for index, span in enumerate(spans):
            reach = spans[-1][1] if index == 0 else span[1]
            full = run and (estimated_tokens(text[run[0][0] : reach]) > CHUNK_TOKENS or not fits(run[0], span))
            if run and (heading != section or full):
                yield section, run
                run = []
            section = heading
            run.append(span)
    if run:
        yield section, run


def _piece(text: str, section: str, run: list[Span], places: Mapping[Span, int], header: str = "") -> Piece:
    """Blanks after a sentence make up for the markup that it lost, so that the next one's offset fits the original."""
    first, words, done, sentences = places[run[0]], "", run[0][0], []
    for start, end in run:
        words = words.ljust(places[start, end] - first - (start - done)) + text[done:end]
        sentences.append((len(words) - (end - start), len(words)))
        done = end
    return Piece(section, first, words, tuple(sentences), header)


def chunk_markdown(markdown: str, lang: str) -> list[Piece]:
    read = reading(markdown)
    groups = [(block.section, list(_sentences(read.text, block, lang))) for block in read.blocks]
    sentences = [span for _, spans in groups for span in spans]
    places, rows = dict(zip(sentences, read.places(sentences), strict=True)), list(table_rows(read.text))

    def fits(first: Span, span: Span) -> bool:
        """A sentence that stands as it was written must keep its offset, with no more blanks than are of use."""
        blanks = places[span] - places[first] - (span[0] - first[0])
        return blanks <= FARTHEST_SENTENCE and (blanks >= 0 or not read.is_as_written(span[0]))

    runs = _pack(read.text, groups, fits)
    return [_piece(read.text, section, run, places, header_at(run[0][0], rows)) for section, run in runs]


def chunk_card(card: str, lang: str) -> list[Piece]:
    """A card's first line is its heading, which is never cut. Each other line is a paragraph."""
    text = visible(card)
    lines = [Block("", *line.span(), prose=line.start() > 0) for line in regex.finditer(r"\S[^\r\n]*", text)]
    places = {span: span[0] for line in lines for span in _sentences(text, line, lang)}
    return [_piece(text, "", run, places) for _, run in _pack(text, (("", [span]) for span in places))]
