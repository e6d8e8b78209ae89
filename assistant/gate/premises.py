"""A source written out as the entailment model reads it best: who speaks, of what, and each table row in words."""

from collections.abc import Iterable, Iterator

from assistant.sources import Source
from records.languages import FALLBACK
from records.text.markdown_plain import plain
from records.text.sentences import STOPS, sentence_spans
from records.text.table_rows import cells, header_at, table_rows


def _closed(text: str) -> str:
    return text if text[-1] in f"{STOPS}:;,：" else f"{text}."


def _written_out(row: str, header: str) -> str:
    label, *values = cells(row) or [""]
    pairs = zip(cells(header)[1:], values, strict=False)
    return f"{label}: {', '.join(f'{name} {value}'.strip() for name, value in pairs if value)}"


def _lines(source: Source, spans: Iterable[tuple[int, int]]) -> Iterator[str]:
    rows = list(table_rows(source.text, source.header))
    for start, end in spans:
        text = source.text[start:end]
        if header := header_at(start, rows):
            yield plain(_written_out(text, header))
        elif any(map(str.isalnum, text)) and all(text != row.header for row in rows):
            yield plain(text.strip("| ").replace(" | ", ", "))


def premise(source: Source, owner: str, spans: Iterable[tuple[int, int]] | None = None) -> str:
    """The whole source, or only the sentences at `spans`."""
    if spans is None:
        spans = sentence_spans(source.text, source.lang or FALLBACK)
    lines = [line for line in _lines(source, spans) if line]
    label = source.about.replace(" | ", ", ") or source.title
    if lines and lines[0].startswith(label.partition(" · ")[0]) and not source.about:
        label = ""  # a card opens with its own title
    text = " ".join(_closed(line) for line in [label, *lines] if line)
    return f"{owner}: {text}" if owner else text
