"""A BibTeX file's entries, with comments left out and `@string`, `#` and `crossref` resolved."""

import logging
from dataclasses import dataclass

import bibtexparser
import regex
from bibtexparser.model import Entry, String
from django.utils.translation import gettext as _

from records.transfer.formats import check_characters
from records.transfer.report import Invalid, Report

ENTRIES_LIMIT = 2000
LONGEST_VALUE = 500_000  # characters; a paper may have thousands of authors, but strings must not double without end
SECONDS = 10
_BRACED = r"(?P<braced>\{(?:[^{}\\]++|\\.|(?&braced))*+\})"
_QUOTED = r'"(?:[^"{}\\]++|\\.|(?&braced))*+"'
_COMMENT = regex.compile(
    rf"[=#]\s*+(?:{_BRACED}|{_QUOTED})(*SKIP)(*FAIL)|(?<!\\)%[^\n]*+|@comment\s*+(?&braced)", regex.I | regex.S
)
_SUM = regex.compile(rf'(?:\s*+(?P<part>{_BRACED}|{_QUOTED}|[^{{}}"#=]++)\s*+(?:#|\Z))++', regex.S)
_LOST_COMMA = regex.compile(rf"(?:{_BRACED}|{_QUOTED}|\w++)\s*+[\w-]++\s*+=", regex.S)
# What a volume says of each paper in it. Its address, abstract and keywords are its own.
_INHERITED = {"booktitle", "booksubtitle", "journal", "journaltitle", "editor", "publisher", "organization", "series"}
_INHERITED |= {"volume", "number", "edition", "address", "location", "isbn", "issn", "year", "month", "date"}
for _name in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)  # a fault goes into the report


@dataclass(frozen=True)
class BibEntry:
    kind: str
    key: str
    fields: dict[str, str]  # still in LaTeX


def _too_much() -> Invalid:
    return Invalid(_("It has too many values, or they are nested too deeply."))


def _value(written: str, strings: dict[str, str]) -> str:
    if not (found := _SUM.fullmatch(written)):  # as where a quotation stands inside quotation marks
        return regex.sub(r'(?s)\A\{(.*)\}\Z|\A"(.*)"\Z', r"\1\2", written)
    names = map(str.strip, found.captures("part"))
    parts = [part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part) for part in names]
    if parts[1:] and sum(map(len, parts)) > LONGEST_VALUE:
        raise _too_much()
    return "".join(parts)


def _inherited(entry: BibEntry, by_key: dict[str, BibEntry]) -> dict[str, str]:
    fields: dict[str, str] = {}
    if volume := by_key.get(entry.fields.get("crossref", "").lower()):
        given, part_of = volume.fields, "journal" if entry.kind == "article" else "book"
        fields = {f"{part_of}{name}": given[name] for name in ("title", "subtitle") if name in given}
        fields = {} if f"{part_of}title" in given | entry.fields else fields
        fields |= {name: value for name, value in given.items() if name in _INHERITED}
        if entry.kind in ("inbook", "bookinbook", "suppbook") and "author" in given:
            fields["author"] = given["author"]
    for key in entry.fields.get("xdata", "").lower().split(","):
        fields |= shared.fields if (shared := by_key.get(key.strip())) else {}
    dated = "year" in entry.fields or "date" in entry.fields
    return {name: value for name, value in fields.items() if not (dated and name in ("year", "date"))}


def bibtex_entries(file: str, text: str, report: Report) -> list[BibEntry]:
    """Raises Invalid. One faulty entry is an error, and is never passed over."""
    check_characters(text, "")
    try:
        text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text, timeout=SECONDS)
    except (TimeoutError, MemoryError) as error:
        raise _too_much() from error
    library = bibtexparser.parse_string(text, parse_stack=[])
    # The library sets a block aside if its key, or one of its fields, is given twice.
    blocks = [getattr(block, "ignore_error_block", block) for block in library.blocks]
    if sum(isinstance(block, Entry) for block in blocks) > ENTRIES_LIMIT:
        raise Invalid(_("It holds more than the limit of %d entries.") % ENTRIES_LIMIT)
    strings: dict[str, str] = {}
    for string in (block for block in blocks if isinstance(block, String)):
        strings[string.key.lower()] = _value(string.value, strings)
    entries = []
    for read, block in zip(library.blocks, blocks, strict=True):
        if not block or (isinstance(block, Entry) and any(_LOST_COMMA.match(one.value) for one in block.fields)):
            line = _("line %d") % ((read.start_line or 0) + 1)
            report.error(file, line, _("This is not a whole BibTeX entry. Check its braces and commas."))
        elif isinstance(block, Entry):
            fields = {one.key.lower(): " ".join(_value(one.value, strings).split()) for one in block.fields}
            entries.append(BibEntry(block.entry_type, block.key, {name: one for name, one in fields.items() if one}))
    by_key = {entry.key.lower(): entry for entry in entries}
    for entry in entries:
        entry.fields.update(_inherited(entry, by_key) | entry.fields)
    return [entry for entry in entries if entry.kind not in ("xdata", "set")]
