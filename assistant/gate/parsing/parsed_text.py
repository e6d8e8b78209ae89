"""A sentence or a source taken apart once, for all the checks."""

from dataclasses import dataclass
from functools import lru_cache

from assistant.gate.parsing.links import LINK, canonical
from assistant.sources import Source
from records.languages import languages
from records.text.date_mentions import read_dates
from records.text.language_detection import detect_language
from records.text.numbers import read_figures
from records.text.sentences import sentence_spans
from records.text.table_rows import table_rows
from records.text.tokens import Span, Tokens, is_unspaced, word_set
from records.text.words import stem, stop_words, words


@dataclass(frozen=True, slots=True)
class Word:
    folded: str
    stem: str
    span: Span
    content: bool  # not one of the language's small words


class ParsedText(Tokens):
    def __init__(self, text: str, lang: str) -> None:
        self.original = text
        self.links = frozenset(canonical(link) for link in LINK.findall(text)) if "." in text else frozenset()
        super().__init__(LINK.sub(lambda link: " " * len(link[0]), text) if self.links else text, lang)
        self.figures = read_figures(self)
        self.dates = read_dates(self, self.figures)
        self.words = self._words()
        self.forms = frozenset(form for word in self.words for form in (word.folded, word.stem))

    def _words(self) -> list[Word]:
        small, light = stop_words(self.lang), word_set(self.lang, "claims", "light_words")
        found, index = [], 0
        while index < len(self.folded):
            end = index
            while is_unspaced(self.at(end)) and (end == index or self.touches_previous(end)):
                end += 1
            if end == index:
                pieces = [(self.folded[index], 1)]
            else:
                pieces = [(word, len(word)) for word in words("".join(self.folded[index:end]))]
            start, index = index, max(end, index + 1)
            for word, size in pieces:
                if word[0].isalpha():
                    content = word not in small and word not in light and (len(word) > 1 or is_unspaced(word))
                    found.append(Word(word, stem(word, self.lang), (start, min(start + size, index)), content))
                start += size
        return found

    def content(self, span: Span | None = None) -> list[Word]:
        start, end = span or (0, len(self.tokens))
        return [word for word in self.words if word.content and start <= word.span[0] < end]


def language_of(source: Source, expected: str) -> str:
    return source.lang if source.lang in languages() else detect_language(source.text, expected)


def heading_of(source: Source) -> list[str]:
    """The names in a record's first line."""
    first_line = source.about or source.text.partition("\n")[0]
    fields = first_line.split(" | ") if " | " in first_line and not first_line.startswith("|") else []
    return [field.rpartition(": ")[2] for field in fields if any(map(str.isalpha, field))]


class SourceReading(ParsedText):
    """The source's text, then its title, section, record and table header. Offsets fit `source.text`."""

    def __init__(self, source: Source, expected: str) -> None:
        self.source = source
        lang = language_of(source, expected)
        labels = [source.title, source.section, *filter(None, [source.about, source.header])]
        super().__init__("\n".join([source.text, *labels]), lang)
        self.rows = list(table_rows(source.text, source.header))
        self.sentences = sentence_spans(source.text, lang) or [(0, len(source.text))]
        self.squeezed = "".join(self.folded)
        linked = words(" ".join(self.links))
        self.vocabulary = frozenset([*self.folded, *(word.folded for word in self.words), *linked])
        self.heading = heading_of(source)
        self.identity = ParsedText(" | ".join([*self.heading, source.title]), lang)

    def has(self, word: Word) -> bool:
        return word.folded in self.vocabulary or word.stem in self.forms

    def token_span(self, start: int, end: int) -> Span:
        inside = [index for index, token in enumerate(self.tokens) if start <= token.start < end]
        return (inside[0], inside[-1] + 1) if inside else (0, 0)


@lru_cache(maxsize=256)
def read_source(source: Source, expected: str) -> SourceReading:
    return SourceReading(source, expected)
