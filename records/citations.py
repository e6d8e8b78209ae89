"""A publication as other scholars cite it: its BibTeX, and the meta tags that Google Scholar and Zotero read."""

import bibtexparser
import regex
from anyascii import anyascii
from bibtexparser.middlewares import NormalizeFieldKeys

from records.models import Translation

DOI_RESOLVER = "https://doi.org/"
EDITOR, OTHERS = " (ed.)", "et al."  # as they stand in a list of authors
_VENUES = {"inproceedings": "conference_title", "incollection": "inbook_title", "book": "publisher"}
_VENUES |= dict.fromkeys(["phdthesis", "mastersthesis"], "dissertation_institution")


def _escaped(text: str) -> str:
    text = regex.sub(r"[&%#_$]", r"\\\g<0>", regex.sub(r"[{}\\]", "", text))
    return " ".join(text.split())


def _people(names: list[str]) -> dict[str, list[str]]:
    editors = [name.removesuffix(EDITOR) for name in names if name.endswith(EDITOR)]
    return {"author": [name for name in names if not name.endswith(EDITOR) and name != OTHERS], "editor": editors}


def bibtex(text: Translation) -> str:
    record = text.record
    if record.bibtex:
        return record.bibtex
    surname = "".join(record.authors[:1]).removesuffix(EDITOR).split()[-1:]
    key = regex.sub(r"\W", "", anyascii("".join([*surname, record.date[:4], *text.title.split()[:1]]))).lower()
    fields = {
        "title": f"{{{_escaped(text.title)}}}",  # the inner braces keep its capitals
        **{
            role: " and ".join([*map(_escaped, names), *["others"] * (OTHERS in record.authors)])
            for role, names in _people(record.authors).items()
            if names
        },
        "journal": _escaped(text.organisation),
        "year": record.date[:4],
        "doi": record.doi,
        "url": record.url,
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    return "\n".join([f"@{'article' if text.organisation else 'misc'}{{{key or 'untitled'},", *lines, "}"])


def scholarly_tags(text: Translation, pdf: str) -> list[tuple[str, str]]:
    record = text.record
    entries = bibtexparser.parse_string(record.bibtex, append_middleware=[NormalizeFieldKeys()]).entries
    given = {name: str(value) for entry in entries[:1] for name, value in entry.items()}
    first, _, last = regex.sub(r"\s*+[-–]++\s*+", "-", given.get("pages", "")).partition("-")
    tags = [
        ("title", text.title),
        *((role, name) for role, names in _people(record.authors).items() for name in names),
        ("publication_date", record.date.replace("-", "/")),
        (_VENUES.get(given.get("ENTRYTYPE", ""), "journal_title"), text.organisation),
        ("volume", given.get("volume", "")),
        ("issue", given.get("number", "")),
        ("firstpage", first),
        ("lastpage", last),
        ("doi", record.doi),
        ("pdf_url", pdf),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]
