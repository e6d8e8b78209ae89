"""BibTeX entries as publications."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import regex
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from django.utils.translation import gettext as _

from records.citations import EDITOR, OTHERS
from records.transfer.read.bibtex_entries import BibEntry, bibtex_entries
from records.transfer.read.latex_words import address, printed
from records.transfer.report import Report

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
    *("note", "numpages", "articleno", "subtitle", "booksubtitle", "journalsubtitle"),
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_READ = ("keywords", "crossref", "xdata")  # these have done their work, and the record has no place for them
_IS_ADDRESS = regex.compile(r"\\url\{[^ ]*\}|https?://\S++")


@dataclass(frozen=True)
class Citation:
    key: str
    front: dict[str, Any]  # as a publication's Markdown file would give it
    main_title: str  # without its subtitle


def _people(names: str) -> list[str]:
    def person(name: str) -> str:
        parts = parse_single_name_into_parts(name.strip(" ,"), strict=False)
        return OTHERS if name.strip().lower() == "others" else printed(parts.merge_first_name_first)

    return list(map(person, split_multiple_persons_names(names)))


def _titled(given: dict[str, str], name: str) -> str:
    title = printed(given.get(name, ""))
    subtitle = printed(given.get(f"{name.removesuffix('title')}subtitle", ""))
    if not (title and subtitle) or title.endswith(subtitle):
        return title
    return f"{title}{' ' if title[-1] in '?!:.' else ': '}{subtitle}"


def _month(written: str) -> str:
    name = written.strip("{}")[:3].lower()
    return str(_MONTHS.index(name) + 1) if name in _MONTHS else written.lstrip("0")


def _citation(entry: BibEntry) -> Citation:
    given = entry.fields | ({"month": _month(entry.fields["month"])} if "month" in entry.fields else {})
    cited = "".join(f"  {name} = {{{value}}},\n" for name, value in given.items() if name in _CITED)
    year = regex.search(r"\d{4}(?:-\d\d){0,2}", given.get("date") or given.get("year", ""))
    has_month = year and len(year[0]) == 4 and regex.fullmatch("[1-9]|1[012]", given.get("month", ""))
    addresses = {name: address(value) for name, value in given.items() if _IS_ADDRESS.fullmatch(value)}
    # Whoever edited a volume did not write it. The editors of the volume that holds a paper are not its authors.
    editors = [] if "booktitle" in given and entry.kind.startswith("in") else _people(given.get("editor", ""))
    front = {
        **{
            name: addresses.get(name, value.replace("\\_", "_"))
            for name, value in given.items()
            if name not in _CITED and name not in _READ
        },
        "title": _titled(given, "title"),
        "authors": _people(given.get("author", "")) or [name + EDITOR * (name != OTHERS) for name in editors],
        "venue": next((_titled(given, name) for name in _VENUES if name in given and name not in addresses), ""),
        "date": year[0] + (f"-{given['month']}" if has_month else "") if year else "",
        "abstract": printed(given.get("abstract", "")),
        "tags": printed(given.get("keywords", "")).replace(";", ","),
        "doi": address(given.get("doi", "")),
        "link": address(given.get("url", "")) or addresses.get("howpublished", ""),
        "bibtex": f"@{entry.kind}{{{entry.key},\n{cited}}}",
    }
    return Citation(entry.key, front, printed(given.get("title", "")))


def citations(file: str, text: str, report: Report) -> Iterator[Citation]:
    """Raises Invalid."""
    entries = bibtex_entries(file, text, report)
    found = list(map(_citation, entries))
    volumes = {entry.fields.get("crossref", "").lower() for entry in entries if "crossref" in entry.fields}
    # A volume that is there to be referred to is the owner's only if it names the file's usual author.
    authors = Counter(name for one in found if one.key.lower() not in volumes for name in one.front["authors"])
    most = max(authors.values(), default=0)
    usual = {name for name, count in authors.items() if count == most} - {OTHERS}
    for one in found:
        people = {name.removesuffix(EDITOR) for name in one.front["authors"]}
        if one.key.lower() in volumes and not (usual and usual <= people):
            report.warn(file, one.key, _("Left out: it is the volume that another entry appeared in."))
        elif one.front["title"]:
            yield one
        else:
            report.warn(file, one.key, _("Left out: the entry has no name or text."))
