"""CVs as al-folio, RenderCV and Hugo Blox write them, and loose data files, in the shape of a JSON Resume."""

from collections.abc import Iterator
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.models import OCCUPATIONS, Kind, Translation
from records.text.markdown_plain import plain, visible
from records.text.words import normalise
from records.transfer import field_parsers
from records.transfer.career.headings import KINDS, topic_of
from records.transfer.entries import BLANKS
from records.transfer.generated.conventions import CV_FIELDS, NO_SECTIONS
from records.transfer.generated.project import at, listed, table, tables
from records.transfer.read.resumes import FROM_FILE, HELD
from records.transfer.read.switches import read_switches
from records.transfer.read.typed_dates import clear_period
from records.transfer.report import Invalid, Report
from records.transfer.schema import DATES, SECTIONS, folded, names_of

Section = tuple[str, Any]  # its heading, and what stands under it
_TYPES: dict[str, Any] = {"highlights": list, "summary": (str, int, float)}
_NAMED_LISTS = (Kind.SKILL, Kind.INTEREST)


def kind_of(heading: str) -> str | None:
    words = heading.replace("_", " ")
    unpaid = Kind.VOLUNTEER if regex.search(r"\bservice\b", words, regex.I) else None  # such as "Academic service"
    return (KINDS | {"references": Kind.REFERENCE}).get(topic_of(words), unpaid)


def sections_of(data: Any) -> list[Section]:
    """al-folio lists its sections, RenderCV has them under `cv.sections`. `add_loose_sections` reads the others."""
    if isinstance(data, list):
        return [
            (str(at(part, "title") or ""), at(part, "contents"))
            for part in tables(data)
            if not read_switches(part).withheld
        ]
    inner = table(at(data, "cv.sections")) or table(at(data, "sections"))
    return list(inner.items())


def basics_of(data: Any) -> dict[str, Any]:
    """Under the keys of an author's file."""
    if isinstance(data, list):
        rows = (row for part in tables(data) if at(part, "type") == "map" for row in tables(at(part, "contents")))
        pairs = {folded(str(at(row, "name"))).replace("full", ""): at(row, "value") for row in rows}
        return {key: value for key, value in pairs.items() if value not in BLANKS}
    head = table(at(data, "cv"))
    return (
        {key: value for key, value in head.items() if key != "sections"} | {"role": at(head, "label")} if head else {}
    )


def _items(contents: Any) -> list[Any]:
    if isinstance(contents, dict):  # a list under one more key, such as `courses`, or one file for each entry
        lists = [value for value in contents.values() if isinstance(value, list)]
        return lists[0] if len(lists) == len(contents) == 1 else tables(list(contents.values())) or [contents]
    return listed(contents)


def _lines(value: Any) -> list[str]:
    """Nested lists, as one. Of a table, its words and not its icon."""
    if isinstance(value, dict):
        head = next((value[key] for key in ("name", "title", "label") if value.get(key)), None)
        if read_switches(value).withheld:
            return []
        return [*_lines(head), *_lines(value.get("contents") or value.get("items"))]
    return (
        [line for item in value for line in _lines(item)]
        if isinstance(value, list)
        else [str(value)] * (value not in BLANKS)
    )


def _dates(kind: str, found: dict[str, Any]) -> dict[str, str]:
    """Raises Invalid."""
    start, end, date = (field_parsers.joined(found.get(name)) for name in ("start", "end", "date"))
    if (period := clear_period(f"{date} present" if regex.search(r"\p{Pd}$", date) else date)) and period[0] != period[
        1
    ]:
        start, end, date = *period, ""
    elif kind in OCCUPATIONS and date and not (start or end):  # a lone year is no start of something that goes on
        start, end, date = "" if kind == Kind.EDUCATION else date, date, ""
    elif kind in (Kind.AWARD, Kind.CERTIFICATE, Kind.PUBLICATION) and not (date or end):
        start, date = "", start
    return {"start": field_parsers.date(start), "end": field_parsers.end_date(end), "date": field_parsers.date(date)}


def _entry(kind: str, item: dict[str, Any]) -> dict[str, Any]:
    rest, found = {key: value for key, value in item.items() if value not in BLANKS}, {}
    if kind == Kind.EDUCATION and not any(at(rest, key) for key in CV_FIELDS["title"][:-1]):
        found["title"] = rest.pop("area", "")
    own = [key for key in rest if kind_of(key) == kind and isinstance(rest[key], str)]  # such as `award: Best talk`
    for name, keys in CV_FIELDS.items():
        keys = ("title", "name", *keys, *own) if name == "title" and kind not in OCCUPATIONS else keys
        spellings = (key for wanted in keys for key in rest if folded(key) == folded(wanted))
        key = next((key for key in spellings if isinstance(rest[key], _TYPES.get(name, object))), None)
        if key and name not in found:
            found[name] = rest.pop(key)
    try:
        found |= _dates(kind, found)
    except Invalid:  # such as "Summers 2019, 2020". It is shown as written, and so never taken for current.
        written = " – ".join(
            field_parsers.joined(found.pop(name)) for name in ("start", "end", "date") if name in found
        )
        found["summary"] = "\n".join(filter(None, [written, str(found.get("summary", ""))]))
    for name in ("title", "subtitle", "organisation", "location"):
        found[name] = plain(visible(", ".join(_lines(found.get(name))), "", html=False))
    found["highlights"] = _lines(found.get("highlights"))
    found["tags"] = _lines(found["tags"]) if isinstance(found.get("tags"), list) else found.get("tags")
    if len(found["title"]) > (Translation._meta.get_field("title").max_length or 0):
        found["summary"], found["title"] = found["title"], ""
    names = names_of(kind)
    taken = {folded(key) for keys in names.values() for key in keys}
    unread = {f"other-{key}" if folded(key) in taken else key: value for key, value in rest.items()}
    return unread | {names[name][0]: value for name, value in found.items() if value not in BLANKS}


def _entries(kind: str, heading: str, contents: Any) -> Iterator[dict[str, Any]]:
    items = _items(contents)
    if (
        kind in _NAMED_LISTS
        and items
        and all(isinstance(item, str) or set(table(item)) <= {"name", "icon", "icon_pack"} for item in items)
    ):
        yield {
            "name": heading.replace("_", " ").strip().capitalize(),
            "keywords": [plain(line) for line in _lines(items)],
        }
        return
    for item in items:
        if isinstance(item, dict) and at(item, "items") and kind not in _NAMED_LISTS:  # grouped, as by year
            shared = {key: value for key, value in item.items() if key in CV_FIELDS["date"] or isinstance(value, bool)}
            yield from (
                _entry(kind, shared | (inner if isinstance(inner, dict) else {"title": inner}))
                for inner in listed(at(item, "items"))
            )
        elif item not in BLANKS:
            yield _entry(kind, item if isinstance(item, dict) else {"title": item})


def is_understood(heading: str, contents: Any) -> bool:
    """Whether known keys name each entry. Any other section is for the career reader, which only suggests."""
    kind = kind_of(heading) or ""
    wanted = (
        [names_of(kind)[name][0] for name in ("title", "organisation")[: 1 + (kind in OCCUPATIONS)]] if kind else []
    )
    entries = list(_entries(kind, heading, contents)) if kind else []
    return bool(entries) and all(any(entry.get(key) for entry in entries) for key in wanted)


def _is_repeat(kind: str, entry: dict[str, Any], others: list[dict[str, Any]]) -> bool:
    """A site may give one degree in two files."""

    def identity(one: dict[str, Any]) -> list[str]:
        names = names_of(kind)
        said = [normalise(str(one.get(names[name][0], ""))) for name in ("title", "organisation")]
        return [*said, next((str(one[names[name][0]])[:4] for name in DATES if one.get(names[name][0])), "")]

    return any(other.get(FROM_FILE) != entry[FROM_FILE] and identity(other) == identity(entry) for other in others)


def add_sections(resume: dict[str, Any], sections: list[Section], file: str, report: Report, held: str = "") -> None:
    """`held` is the reason why its entries are drafts."""
    for heading, contents in sections:
        if regex.match(r"(?:general|basic|contact|personal) (?:info|detail)", heading, regex.I):
            continue  # read by `basics_of`
        if kind := kind_of(heading):
            known = resume.setdefault(SECTIONS[kind], [])
            entries = (
                entry | {FROM_FILE: file} | ({HELD: held} if held else {})
                for entry in _entries(kind, heading, contents)
            )
            known += [entry for entry in entries if not _is_repeat(kind, entry, known)]
        elif regex.search(r"summary|about|profile", heading, regex.I) and not held:
            resume.setdefault("basics", {}).setdefault("summary", "\n\n".join(_lines(contents)))
        elif contents not in BLANKS:
            report.warn(file, heading, " ".join([_("The site has no such section."), _("It is left out.")]))


def tells_career(name: str, contents: Any) -> bool:
    """Whether a key or a data file is a CV's section, by its name or its dates. We may have no kind for it."""
    if not (contents and isinstance(contents, list | dict)):
        return False
    dated = any(at(item, key) for item in tables(_items(contents)) for field in DATES for key in CV_FIELDS[field])
    likely = dated or topic_of(name.replace("_", " ")) == "other"
    return bool(kind_of(name)) or (likely and not regex.search(NO_SECTIONS, name, regex.I))


def not_understood() -> str:
    return _("Its entries were not understood. They are left out, unless the review suggests them.")


def add_loose_sections(resume: dict[str, Any], data: Any, file: str, report: Report, held: str = "") -> None:
    """Of keys that stand among others, so that not each is a section."""
    for name, contents in table(data).items():
        if isinstance(contents, list | dict) and is_understood(name, contents):
            add_sections(resume, [(name, contents)], file, report, held)
        elif tells_career(name, contents) and kind_of(name):
            report.warn(file, name, not_understood())
        elif tells_career(name, contents):
            report.warn(file, name, " ".join([_("The site has no such section."), _("It is left out.")]))


def add_file(resume: dict[str, Any], data: Any, file: str, report: Report, held: str = "") -> None:
    """A CV, or an author's file."""
    if sections := sections_of(data):
        add_sections(resume, sections, file, report, held)
    else:
        add_loose_sections(resume, data, file, report, held)
