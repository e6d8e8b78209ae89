"""Reactive Resume's JSON, of versions 3 to 5, as a JSON Resume. Only named fields are taken, so notes never are."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import regex
from bs4 import BeautifulSoup
from django.utils.translation import gettext as _

from records.record_kinds import OCCUPATIONS, Kind
from records.text.words import normalise
from records.transfer import field_parsers
from records.transfer.career.cv_words import any_of, has
from records.transfer.generated.project import at, table, tables
from records.transfer.read.exported_entries import described, escaped, unclear
from records.transfer.read.html_markdown import markdown_of
from records.transfer.read.resumes import HELD
from records.transfer.read.typed_dates import clear_date, clear_period
from records.transfer.report import Invalid, Report
from records.transfer.schema import SECTIONS

Data = dict[str, Any]

_KINDS = {name: kind for kind, name in SECTIONS.items() if kind not in (Kind.PROFILE, Kind.ANSWER)}
_KINDS |= {"experience": Kind.WORK, "certifications": Kind.CERTIFICATE}
# A custom item has no field for an employer or a school, so only these sections can be told by their heading.
_BY_HEADING = ("skills", "languages", "interests", "projects", "awards", "certificates", "publications", "references")
_NAME = "name title"
# For each field of JSON Resume, its names in the three versions. "subtitle" is also a short description.
_FIELDS: dict[str, dict[str, str]] = {
    Kind.WORK: {"name": "company name", "position": "position"},
    Kind.VOLUNTEER: {"organization": "organization", "position": "position"},
    Kind.EDUCATION: {
        "institution": "institution school",
        "studyType": "studyType degree",
        "area": "area",
        "score": "score grade",
    },
    Kind.AWARD: {"title": _NAME, "awarder": "awarder", "x-subtitle": "subtitle"},
    Kind.CERTIFICATE: {"name": _NAME, "issuer": "issuer", "x-subtitle": "subtitle"},
    Kind.PUBLICATION: {"name": _NAME, "publisher": "publisher", "x-subtitle": "subtitle"},
    Kind.PROJECT: {"name": _NAME, "roles": "subtitle"},
    Kind.SKILL: {"name": _NAME, "level": "proficiency subtitle level"},
    Kind.LANGUAGE: {"language": "language name title", "fluency": "fluency subtitle level"},
    Kind.INTEREST: {"name": _NAME, "x-subtitle": "subtitle"},
    Kind.REFERENCE: {"name": _NAME, "x-subtitle": "position relationship subtitle"},
}
_CONTACT = regex.compile(r"@|://|www\.|\]\(|\w\.(?:com|org|net)\b|\d(?:[\s()./-]{0,3}+\d){4}")
_YEARS = regex.compile(r"(?<![\d-])(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d(?![\d-])")
_HIDING_STYLE = regex.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden", regex.I)
_PRIVATE_LABELS = {"birth_label": "birthDate", "phone_label": "mobile", "address_label": "address"}


@dataclass(frozen=True)
class _Source:
    file: str
    report: Report
    version: int
    date_format: str  # version 3 keeps whole days, and shows only this much of them

    def markdown(self, item: Data, key: str) -> str:
        """Version 3 holds Markdown, and the later ones HTML."""
        text = _text(item, key)
        return text if self.version == 3 else markdown_of(BeautifulSoup(text, "html.parser")) if "<" in text else text


@dataclass(frozen=True)
class _Section:
    place: str  # in the file
    type: str
    heading: str
    shown: bool
    items: list[Data]


def is_reactive_resume(data: Data) -> bool:
    sections = table(data.get("sections")).values()
    return "basics" in data and any(table(one).keys() & {"items", "visible", "hidden"} for one in sections)


def _text(item: Data, keys: str) -> str:
    return next((text for key in keys.split() if isinstance(item.get(key), str) and (text := item[key].strip())), "")


def _is_shown(part: Any) -> bool:
    """A switch with a value that we do not know hides."""
    return table(part).get("visible", True) is True and table(part).get("hidden", False) is False


def _address(item: Data) -> str:
    links = (item.get(key) for key in ("url", "website"))
    return next(filter(None, (_text(one if isinstance(one, dict) else {"url": one}, "href url") for one in links)), "")


def _placed(layout: Any) -> set[str]:
    """A page of version 5 that takes the full width shows no sidebar."""
    if isinstance(layout, dict):
        layout = [layout.get("pages"), layout.get("main"), None if layout.get("fullWidth") else layout.get("sidebar")]
    return set().union(*map(_placed, layout)) if isinstance(layout, list) else {layout} if layout else set()


def _sections(data: Data, version: int) -> Iterator[_Section]:
    given, layout = dict(data["sections"]), table(data.get("metadata")).get("layout")
    given |= {f"custom.{key}": one for key, one in table(given.pop("custom", None)).items()}
    found = [(f"sections.{key}", key, one) for key, one in given.items()]
    found += [("summary", "summary", data["summary"])] if "summary" in data else []
    found += [
        (f"customSections[{n}]", _text(one, "id"), one) for n, one in enumerate(tables(data.get("customSections")))
    ]
    placed = _placed(layout)
    for place, key, section in found:
        items = section.get("items", [{"content": section.get("content")}]) if isinstance(section, dict) else None
        if not isinstance(items, list):
            raise Invalid(_("Expected named fields, such as a title."), place)
        # Version 3 names a copy of a section like "work-2".
        type_ = _text(section, "type") if place.startswith("custom") else regex.sub(r"-\d++$", "", key)
        heading = _text(section, _NAME)
        if version < 5 and type_ not in (*_KINDS, "profiles", "summary"):
            type_ = next((topic for topic in _BY_HEADING if _is_about(heading, topic)), "custom")
        shown = _is_shown(section) and (layout is None or key in placed)
        yield _Section(place, type_, heading, shown, tables(items))


def _is_about(heading: str, topic: str) -> bool:
    return bool(regex.fullmatch(any_of(topic), normalise(heading)))


def _written_dates(item: Data, source: _Source) -> str:
    if source.version > 3:
        return _text(item, "period date")
    given = item.get("date")
    ends = [_text(given, key) for key in ("start", "end")] if isinstance(given, dict) else [_text(item, "date")] * 2
    length = 10 if "D" in source.date_format else 7 if "M" in source.date_format else 4
    start, end = (clear_date(one)[:length] or one for one in ends)
    return start if start in ("", end) else f"{start} – {end or 'present'}"


def _dates(kind: str, written: str) -> dict[str, str] | None:
    if not written or not (period := clear_period(written)):
        return None if written else {}
    start, end = period
    if start == end and kind not in OCCUPATIONS:
        return {"date": end}
    return {"startDate": "" if start == end and kind == Kind.EDUCATION else start, "endDate": end}


def _without_contact(text: str, separator: str) -> str:
    """Referees' numbers and addresses are often typed into a field that is meant for something else."""

    def is_contact(piece: str) -> bool:
        is_street = regex.search(r"\d", piece) and has("streets", piece)
        return bool(is_street or _CONTACT.search(_YEARS.sub("", piece)))

    return separator.join(piece for piece in text.split(separator) if not is_contact(piece)).strip()


def _entry(kind: str, item: Data, place: str, source: _Source) -> Data:
    entry: Data = {field: _text(item, keys) for field, keys in _FIELDS[kind].items()}
    text = source.markdown(item, "summary")
    if kind == Kind.REFERENCE:
        entry = {field: _without_contact(value, ",") for field, value in entry.items()}
        return entry | {"reference": _without_contact(text, "\n")}
    dates = _dates(kind, written := _written_dates(item, source))
    entry |= dates or {}
    entry |= described("" if dates is not None else unclear(written, source.file, place, source.report), text)
    entry["highlights"] = [*entry.get("highlights", []), *field_parsers.lines(item.get("courses"))]
    return entry | {"url": _address(item), "location": _text(item, "location"), "keywords": item.get("keywords")}


def _items(section: _Section, source: _Source) -> Iterator[tuple[str, Data, bool]]:
    """With its place and whether it is shown. Each role at one employer is an item, and its text is "summary"."""
    for index, item in enumerate(section.items):
        roles = tables(item.get("roles"))
        for role in roles or [{}]:
            # The years at an employer are those of a role only if it is the only one.
            whole = item | role | {"period": _text(role, "period") or _text(item, "period") * (len(roles) < 2)}
            whole.setdefault("summary" if source.version == 5 else "subtitle", whole.get("description"))
            shown = section.shown and _is_shown(item) and _is_shown(role)
            yield f"{section.place}.items[{index}]", whole, shown


def _as_prose(item: Data, source: _Source) -> str:
    """An item of a section that the CV has no kind of entry for."""
    facts = [_text(item, "subtitle"), _text(item, "level"), _text(item, "location"), _written_dates(item, source)]
    name, address = escaped(_text(item, _NAME)), _address(item)
    parts = [
        name and f"### {name}",
        escaped(", ".join(filter(None, facts))),
        source.markdown(item, "summary content"),
        escaped(field_parsers.joined(item.get("keywords"))),
        f"<{address}>" if regex.fullmatch(r"https?://[^\s<>]++", address) else escaped(address),
    ]
    return "\n\n".join(filter(None, parts))


def _profile(item: Data) -> Data:
    return {"network": _text(item, "network"), "username": _text(item, "username"), "url": _address(item)}


def _add_custom_fields(basics: Data, fields: list[Data], source: _Source) -> None:
    """They often hold a birth date or a nationality, so only a link is made public."""
    for index, field in enumerate(fields):
        text = _text(field, "value text")
        label = _text(field, "name") or text.partition(":")[0] * (": " in text)
        address, value = _text(field, "link") or text, text.removeprefix(f"{label}: ")
        icon = _text(field, "icon").replace("cake", "birth")
        if key := next((key for key in _PRIVATE_LABELS if has(key, f"{label} {icon}")), None):
            basics[_PRIVATE_LABELS[key]] = "; ".join(filter(None, [basics.get(_PRIVATE_LABELS[key]), value]))
        elif regex.fullmatch(r"(?:https?://|tel:)\S++", address):
            basics["profiles"].append({"network": label, "url": address})
        elif text:
            source.report.warn(source.file, f"basics.customFields[{index}]", _("It is left out."))


def _basics(data: Data, source: _Source) -> Data:
    given = table(data["basics"])
    picture = table(data.get("picture") or given.get("picture") or given.get("photo"))
    summary = given["summary"] if isinstance(given.get("summary"), dict) else {"body": given.get("summary")}
    basics = {
        **{key: _text(given, key) for key in ("name", "headline", "email", "phone")},
        "birthDate": _text(given, "birthdate").partition("T")[0],
        "location": given.get("location"),
        "url": _address(given),
        "image": _text(picture, "url") if _is_shown(picture) and _is_shown(picture.get("effects")) else "",
        "summary": source.markdown(summary, "body") if _is_shown(summary) else "",
        "profiles": [_profile(one) for one in tables(given.get("profiles")) if _is_shown(one)],
    }
    _add_custom_fields(basics, tables(given.get("customFields")), source)
    return basics


def _version(data: Data) -> int:
    if data.keys() & {"customSections", "picture"} or any("hidden" in table(one) for one in data["sections"].values()):
        return 5
    is_third = "public" in data or "work" in data["sections"] or "photo" in table(data["basics"])
    return 3 if is_third else 4


def as_json_resume(data: Data, file: str, report: Report) -> Data:
    """What the resume hides becomes a draft if it is an entry, and is otherwise left out."""
    source = _Source(file, report, _version(data), str(at(data, "metadata.date.format") or "D"))
    basics = _basics(data, source)
    resume: Data = {"basics": basics}
    prose: list[str] = []
    for section in _sections(data, source.version):
        items = list(_items(section, source))
        shown = [item for _place, item, is_shown in items if is_shown]
        if kind := _KINDS.get(section.type):
            for place, item, is_shown in items:
                reason = _("It is a draft, because the original does not publish it: %s.") % place
                entry = _entry(kind, item, place, source) | ({} if is_shown else {HELD: reason})
                resume.setdefault(SECTIONS[kind], []).append(entry)
        elif section.type == "profiles":
            basics["profiles"] += map(_profile, shown)
        elif section.place in ("summary", "sections.summary"):
            basics["summary"] = "".join(source.markdown(item, "content") for item in shown)
        elif section.type not in ("custom", "summary") or any(
            has(topic, section.heading) for topic in ("personal", "references")
        ):
            report.warn(file, section.place, _("It is left out."))
        elif texts := [text for item in shown if (text := _as_prose(item, source))]:
            prose += [f"## {escaped(section.heading)}"] * bool(section.heading) + texts
    css = at(data, "metadata.css")
    styles = [css if at(css, "visible") or at(css, "enabled") else "", at(data, "metadata.stylesheet")]
    if _HIDING_STYLE.search(str(styles)):
        report.warn(file, "metadata", _("Its own styles hide something. Check that it is not made public here."))
    basics["x-body"] = "\n\n".join(prose)
    return resume
