"""Where a draft differs from its original, paragraph by paragraph: in figures, names, links and Markdown."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape

import regex
from django.utils.translation import gettext as _

from assistant.gate.checks.names import unsupported_names
from assistant.gate.parsing.claim import Claim, citing
from assistant.gate.parsing.heard_names import heard_in
from assistant.gate.parsing.links import LINK, canonical
from assistant.gate.verdicts import Rules
from assistant.sources import Source
from assistant.writing.translating.paragraph_pairs import aligned, joined, paragraphs
from records.admin.figure_warnings import figure_warnings
from records.models import Translation
from records.text.markdown_html import render
from records.text.markdown_plain import plain
from records.text.sentences import sentence_spans

_ADDRESS = regex.compile(r'\s(?:href|src)="([^"]*+)"')
_ID = regex.compile(r'\sid="([^"]*+)"')
# Tags, code, the labels of footnotes and links, and comments
_MARKUP = regex.compile(r"<(?!(?:p|br|span|a)\b)\w++|<code>.*?</code>|(?:\[\^|\]\[)[^\]]++\]|<!--", regex.S)
_LONG_WORD = regex.compile(r"(?<!\S)(\p{L})\p{L}{4}")  # its first letter
_SHORTEST_SENTENCE = 5  # words; a shorter text, such as a name, may well be the same in two languages


@dataclass(frozen=True)
class Finding:
    field: str
    words: str  # the original's paragraph
    notes: list[str]


def _links(markdown: str) -> set[str]:
    written = {canonical(link) for link in LINK.findall(plain(markdown))}
    html = render(markdown)
    own = {f"#{name}" for name in _ID.findall(html)}  # a heading links to itself
    return written | {canonical(unescape(address)) for address in _ADDRESS.findall(html) if address not in own}


def _markup(markdown: str) -> list[str]:
    return sorted(_MARKUP.findall(render(markdown) + "<!--" * markdown.count("<!--")))


def _is_in_title_case(sentence: str) -> bool:
    """Then its capitals mark no names."""
    initials = "".join(_LONG_WORD.findall(sentence))
    return len(sentence.split()) >= _SHORTEST_SENTENCE and len(initials) > 2 and initials.isupper()


def _names(text: Translation, other: Translation) -> Iterator[str]:
    """Those in `text` that the gate does not find in `other`, by spelling, sound or meaning."""
    source = Source(plain(other.body), lang=other.lang)
    for cell in plain(text.body).split("|"):
        for start, end in sentence_spans(cell, text.lang):
            if not _is_in_title_case(sentence := cell[start:end]):
                claim = Claim(citing(sentence, [1]), [source], Rules(text.lang))
                yield from (name for name in unsupported_names(claim) if not heard_in(name, text.lang, claim.cited[0]))


def _note(wording: str, found: Iterable[str]) -> list[str]:
    listed = "; ".join(f"\u2068{one}\u2069" for one in sorted(set(found)))
    return [wording % listed] if listed else []


def _notes(ours: Translation, theirs: Translation) -> list[str]:
    if not theirs.body:
        return [_("The draft seems to leave this out.")]
    wanted, given = _links(ours.body), _links(theirs.body)
    return [
        *figure_warnings(theirs, ours),
        *_note(_("Names in the draft that were not found in the original: %s"), _names(theirs, ours)),
        *_note(_("Names in the original that were not found in the draft: %s"), _names(ours, theirs)),
        *_note(_("Links in the draft that the original does not have: %s"), given - wanted),
        *_note(_("Links in the original that the draft leaves out: %s"), wanted - given),
        *([_("The formatting or the code differs.")] if _markup(ours.body) != _markup(theirs.body) else []),
    ]


def findings(original: Translation, draft: Translation, withheld: list[str]) -> Iterator[Finding]:
    for field in Translation.TEXT_FIELDS:
        for ours, theirs in aligned(*(paragraphs(field, getattr(text, field)) for text in (original, draft))):
            source, words = joined(ours), joined(theirs)
            if any(one.text in withheld for one in theirs):
                notes = [_("This was kept from the chat model. Please translate it yourself.")]
            elif source == words:
                is_long = any(one.has_prose for one in ours) and len(source.split()) >= _SHORTEST_SENTENCE
                notes = [_("This is still in the original’s language.")] * is_long
            else:
                notes = _notes(Translation(lang=original.lang, body=source), Translation(lang=draft.lang, body=words))
            if notes:
                yield Finding(field, plain(source) or source, notes)
