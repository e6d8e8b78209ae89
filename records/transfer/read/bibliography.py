"""BibTeX entries as publications."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import bibtexparser
import regex
from bibtexparser.middlewares import MonthIntMiddleware, NormalizeFieldKeys
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Entry
from django.utils.translation import gettext as _
from pylatexenc.latex2text import LatexNodes2Text

from records.transfer.formats import check_characters
from records.transfer.report import Invalid, Report

ENTRIES_LIMIT = 2000
_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished", "publisher", "organization")
# What a citation holds. The rest, such as a path on the owner's disk or a theme's switch, is not for readers to copy.
_CITED = {
    *_VENUES,
    *("title", "author", "editor", "year", "month", "date", "volume", "number", "issue", "pages", "series", "edition"),
    *(
        "chapter",
        "address",
        "location",
        "type",
        "doi",
        "url",
        "isbn",
        "issn",
        "eprint",
        "archiveprefix",
        "primaryclass",
    ),
    *("note", "numpages", "articleno"),
}
_TEXT = LatexNodes2Text()
for _name in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)  # a fault goes into the report


@dataclass(frozen=True)
class Citation:
    key: str
    front: dict[str, Any]  # as a publication's Markdown file would give it


def _words(latex: str) -> str:
    # People leave these unescaped, and TeX would take the rest of the line for a comment.
    escaped = regex.sub(r"(?<!\\)[%&#]" if latex.count("$") % 2 == 0 else r"(?<!\\)[%&#$]", r"\\\g<0>", latex)
    try:
        return " ".join(_TEXT.latex_to_text(escaped).split())
    except Exception:  # a macro with too few arguments raises one of several kinds
        return " ".join(regex.sub(r"[{}]", "", latex).split())


def _person(name: str) -> str:
    if name.strip().lower() == "others":
        return "et al."
    return _words(parse_single_name_into_parts(name.strip(" ,"), strict=False).merge_first_name_first)


def _citation(entry: Entry, strings: dict[str, str]) -> Citation:
    def joined(value: str) -> str:
        """`conf # " 2020"`, which the library leaves as it is."""
        parts = [part.strip() for part in value.split(" # ")]
        is_sum = parts[1:] and any(part.lower() in strings for part in parts)
        return "".join(strings.get(part.lower(), part.strip('"{}')) for part in parts) if is_sum else value

    given = {field.key.lower(): " ".join(joined(str(field.value)).split()) for field in entry.fields}
    given = {name: value for name, value in given.items() if value}
    cited = "".join(f"  {name} = {{{value}}},\n" for name, value in given.items() if name in _CITED)
    year = regex.search(r"\d{4}(?:-\d\d){0,2}", given.get("date") or given.get("year", ""))
    month = (
        f"-{given['month']}"
        if year and len(year[0]) == 4 and regex.fullmatch("[1-9]|1[012]", given.get("month", ""))
        else ""
    )
    front = {
        **{name: value.replace("\\_", "_") for name, value in given.items() if name not in _CITED},
        "title": _words(given.get("title", "")),
        "authors": list(map(_person, split_multiple_persons_names(given.get("author") or given.get("editor", "")))),
        "venue": next((_words(given[name]) for name in _VENUES if name in given), ""),
        "date": year[0] + month if year else "",
        "abstract": _words(given.get("abstract", "")),
        "tags": _words(given.get("keywords", "")).replace(";", ","),
        "doi": given.get("doi", ""),
        "link": regex.sub(r"^\\url\{|\}$|\\(?=[_%&#])", "", given.get("url", "")),
        "bibtex": f"@{entry.entry_type}{{{entry.key},\n{cited}}}",
    }
    front.pop("keywords", None)
    return Citation(entry.key, front)


def citations(file: str, text: str, report: Report) -> Iterator[Citation]:
    """Raises Invalid. One faulty entry is an error, and is never passed over."""
    check_characters(text, "")
    library = bibtexparser.parse_string(text, append_middleware=[NormalizeFieldKeys(), MonthIntMiddleware()])
    entries = list(library.entries)
    for failed in library.failed_blocks:
        line = _("line %d") % ((failed.start_line or 0) + 1)
        if isinstance(failed.ignore_error_block, Entry):  # its key, or one of its fields, is given twice
            entries.append(_unbraced(failed.ignore_error_block))
        elif not failed.ignore_error_block:
            report.error(file, line, _("This is not a whole BibTeX entry. Check its braces and commas."))
    if len(entries) > ENTRIES_LIMIT:
        raise Invalid(_("It has too many values, or they are nested too deeply."))
    strings = {string.key.lower(): string.value for string in library.strings}
    for entry in sorted(entries, key=lambda entry: entry.start_line or 0):
        found = _citation(entry, strings)
        if found.front["title"]:
            yield found
        else:
            report.warn(file, entry.key, _("Left out: the entry has no name or text."))


def _unbraced(entry: Entry) -> Entry:
    for field in entry.fields:
        field.value = regex.sub(r'(?s)\A\{(.*)\}\Z|\A"(.*)"\Z', r"\1\2", str(field.value))
    return entry
