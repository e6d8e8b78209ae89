"""Puts a draft together from what is translated already, and finds what the model has yet to translate."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.writing.translating.paragraph_pairs import Paragraph, Run, Value, aligned, joined, paragraphs
from assistant.writing.translating.pieces import NUMBER, pieces
from content.redaction import current_unsayable
from records import history
from records.fees import states_fee
from records.machine_drafts import MachineDraft
from records.models import Kind, Translation
from records.text.markdown_plain import plain


def words_of(text: Translation) -> dict[str, Value]:
    return {name: getattr(text, name) for name in Translation.TEXT_FIELDS}


def digest_of(text: Translation | None) -> str:
    return text.digest() if text else ""


def _earlier(draft: MachineDraft, text: Translation | None) -> list[tuple[Translation, Translation]]:
    """Originals with their translations, the newest work first."""
    drafted = [(Translation(**draft.source), Translation(**draft.words))] if draft.words else []
    if not text or (drafted and draft.replaces == text.digest()):
        return drafted
    source = history.translated_from(text)
    return [(source, text), *drafted] if source else drafted


class Assembly:
    """`words` is the whole draft once nothing is `missing`."""

    def __init__(self, draft: MachineDraft, original: Translation, text: Translation | None) -> None:
        self._draft, self._original, self._earlier = draft, original, _earlier(draft, text)
        self._unsayable = current_unsayable()
        self.missing: dict[str, str] = {}  # each piece, with its field
        self.withheld: list[str] = []
        self.words = {name: self._field(name, value) for name, value in words_of(original).items()}

    def _may_be_sent(self, words: str) -> bool:
        # With its markup, for a link's address; without, for a name that is half in bold.
        service = self._original.record.kind == Kind.SERVICE
        unsaid = any(self._unsayable.found_in(form) or states_fee(form, service) for form in {words, plain(words)})
        return not (unsaid or NUMBER.search(words))

    def _translated(self, field: str, paragraph: Paragraph) -> Paragraph:
        if not paragraph.has_prose:
            return paragraph
        if not self._may_be_sent(paragraph.text):
            self.withheld.append(paragraph.text)
            return paragraph
        text = ""
        for marks, words, space in pieces(paragraph.text, self._original.lang):
            if words and words not in self._draft.received:
                self.missing.setdefault(words, field)
            text += marks + self._draft.received.get(words, "") + space
        return replace(paragraph, text=text if paragraph.kind else " ".join(text.split()))

    def _known(self, field: str) -> Iterator[tuple[list[str], Run]]:
        for source, text in self._earlier:
            theirs = paragraphs(field, getattr(text, field))
            for ours, rendered in aligned(paragraphs(field, getattr(source, field)), theirs) if theirs else ():
                if ours and not (len(ours) == len(rendered) == 1 and rendered[0].text in self._draft.withheld):
                    yield [one.text for one in ours], rendered

    def _run(self, field: str, wanted: Run) -> Iterator[Paragraph]:
        known, texts, at = list(self._known(field)), [one.text for one in wanted], 0
        while at < len(wanted):
            if pair := next((pair for pair in known if texts[at : at + len(pair[0])] == pair[0]), None):
                known.append(known.pop(known.index(pair)))  # a paragraph that is repeated may have been put two ways
                at += len(pair[0])
                yield from pair[1][:-1]
                yield from (replace(last, gap=wanted[at - 1].gap) for last in pair[1][-1:])
            else:
                yield self._translated(field, wanted[at])
                at += 1

    def _field(self, field: str, value: Value) -> Value:
        for source, text in self._earlier[:1]:
            kept: Value = getattr(text, field)
            left = any(one.text in self._draft.withheld for one in paragraphs(field, kept))
            if kept and getattr(source, field) == value and not left:
                return kept
        run = tuple(self._run(field, paragraphs(field, value)))
        return [one.text for one in run] if isinstance(value, list) else joined(run)
