"""One sentence of an answer, with what it cites."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from assistant.gate.parsing.heard_names import heard_as_owner
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading, heading_of, language_of, read_source
from assistant.gate.verdicts import Rules
from assistant.sources import Source
from records.text.language_detection import detect_language
from records.text.owner_name import owner_name
from records.text.sentences import MARKER
from records.text.tokens import covered

_MARKERS = regex.compile(rf"\s*\(?{MARKER}(?:\s*[,،]?\s*{MARKER})*\)?")
_CITED = regex.compile(r"(\d+)(?: ?[–-] ?(\d+))?")
_LINE_START = regex.compile(r"^(?:[-*+•>]\s+|#{1,6}\s+|\d{1,2}[.)]\s+|\d{1,2}、)+")
_MARKDOWN_LINK = regex.compile(r"\[([^\[\]]{1,200})\]\(([^()\s]{1,300})\)")
_SECOND_STOP = regex.compile(r"(?<=[^.][.。।])[.。।]$")
_BLANKS = regex.compile(r"[ \t]+")
_DECORATION = regex.compile(r"\*\*|`|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|[\u202a-\u202e\x00-\x08\p{Cs}]")


def _without_marker(match: regex.Match[str]) -> str:
    """Keeps a bracket that belongs to the sentence, as in "(in 2019 [1])"."""
    opens, closes = "(" in match[0], ")" in match[0]
    return "" if opens == closes else " (" if opens else ")"


def shown_text(sentence: str) -> str:
    """As the reader sees it: no markers, list bullet or Markdown emphasis."""
    text = _DECORATION.sub("", _LINE_START.sub("", " ".join(sentence.split("\n")).strip()))
    text = _MARKERS.sub(_without_marker, text)
    text = _MARKDOWN_LINK.sub(lambda link: link[2] if link[1] in link[2] else f"{link[1]} ({link[2]})", text)
    return _SECOND_STOP.sub("", _BLANKS.sub(" ", text).strip())


def citing(sentence: str, numbers: Sequence[int]) -> str:
    """With these markers at its end, in place of its own."""
    return _MARKERS.sub(_without_marker, sentence).strip() + "".join(f"[{number}]" for number in numbers)


def cited_numbers(sentence: str) -> list[int]:
    pairs = (pair for marker in _MARKERS.findall(sentence) for pair in _CITED.findall(marker))
    ends = (sorted([int(first), int(last or first)]) for first, last in pairs)
    return list(dict.fromkeys(number for first, last in ends for number in range(first, last + 1)))


def _with_record(source: Source, sources: Sequence[Source]) -> Source:
    """A passage vouches for its record's title, client and role, which another source of the same page may give."""
    if source.about or "/" not in source.doc or heading_of(source):
        return source
    card = next((other for other in sources if other.doc == source.doc and heading_of(other)), None)
    return replace(source, about=card.about or card.text.partition("\n")[0]) if card else source


class Claim(ParsedText):
    def __init__(self, sentence: str, sources: Sequence[Source], rules: Rules) -> None:
        text = shown_text(sentence)
        super().__init__(text, detect_language(text, rules.lang))
        self.rules, self.sources = rules, sources
        self.numbers = cited_numbers(sentence)
        self.indexes = [number - 1 for number in self.numbers if 1 <= number <= len(sources)]
        self.cited = [read_source(_with_record(sources[index], sources), self.lang) for index in self.indexes]
        name = owner_name(rules.owner_names)
        self.owner_name = covered(name.find(self) or heard_as_owner(self, name))  # the tokens that spell it

    def uncited(self) -> list[SourceReading]:
        return [read_source(found, self.lang) for index, found in enumerate(self.sources) if index not in self.indexes]

    def uncited_headings(self, among: set[str] | None = None) -> tuple[tuple[str], ...]:
        """The headings of the uncited sources in these languages, or in any. Parsing them whole would be slow."""
        others = (source for index, source in enumerate(self.sources) if index not in self.indexes)
        wanted = (source for source in others if among is None or language_of(source, self.lang) in among)
        return tuple((field,) for source in wanted for field in heading_of(source))

    def speaks_of_owner(self, before: int) -> bool:
        """Whether the owner is named, or meant by a pronoun, ahead of a token."""
        mentions = self.owner_name | covered(self.find("claims", "owner"))
        return any(index < before for index in mentions)
