"""Sentence boundaries in finished text."""

import sentencex


def sentence_spans(text: str, lang: str) -> list[tuple[int, int]]:
    """Start and end of each sentence in `text`, without the white space around it."""
    spans: list[tuple[int, int]] = []
    position = 0
    for piece in sentencex.segment(lang, text):
        if not (sentence := piece.strip()):
            continue
        start = text.index(sentence, position)
        position = start + len(sentence)
        # sentencex cuts inside "ASP.NET" and "۹۸.۵"; a full stop with no space after it ends nothing.
        if spans and spans[-1][1] == start and text[start - 1] == ".":
            start = spans.pop()[0]
        spans.append((start, position))
    return spans
