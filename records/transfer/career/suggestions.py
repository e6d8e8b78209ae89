"""An entry that a document suggests. Each field points at the words that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from records.importable import fingerprint
from records.transfer.career.lines import Words

JOINERS = {"highlights": "\n", "links": "\n", "summary": "\n\n", "tags": ", ", "phone": "; "}


def unwrapped(text: str) -> str:
    text = regex.sub(r"(?<=\p{Ll}{2})-\n(?=\p{Ll})|(?<=[\p{Han}，。、；])\n(?=\p{Han})", "", text)
    return " ".join(text.replace("-\n", "-").split())


@dataclass
class Suggestion:
    kind: str
    values: dict[str, str] = field(default_factory=dict)  # by the record's names for its fields
    spans: dict[str, list[list[int]]] = field(default_factory=dict)  # offsets into the document's text
    document: int = 0  # its place among the documents that were read together
    lang: str = ""
    wanted: bool = True  # unless the owner says otherwise
    held: str = ""  # why it may be something that the owner does not show

    @property
    def key(self) -> str:
        """The same in a newer CV."""
        return fingerprint([self.kind, self.get("title"), self.get("organisation"), self.get("start")[:4]])

    @property
    def name(self) -> str:
        return " · ".join(filter(None, map(self.get, ("title", "organisation", "start", "end"))))

    def put(self, name: str, words: Words | Sequence[Words] | None, value: str | None = None) -> None:
        """`value` stands in for words that are kept in another form, as dates are."""
        pieces = list(filter(None, [words] if isinstance(words, Words) else words or []))
        if value is None:
            value = JOINERS.get(name, ", ").join(dict.fromkeys(unwrapped(piece.text) for piece in pieces))
        if value:
            self.values[name], self.spans[name] = value, [[piece.start, piece.end] for piece in pieces]

    def uses(self, words: Words) -> bool:
        return any(start < words.end and words.start < end for spans in self.spans.values() for start, end in spans)

    def get(self, name: str) -> str:
        return self.values.get(name, "")
