"""JSON Resume files, one a language, as the entries of one CV."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from records.models import Kind, Translation
from records.transfer import field_parsers
from records.transfer.entries import BLANKS, Entry, Fields, Text, combine, hide_tags, obey_switches, read_text
from records.transfer.images import Images
from records.transfer.matching import Clues, clues, pair
from records.transfer.read.private_details import place_name, take_private
from records.transfer.report import Report
from records.transfer.schema import (
    DATES,
    LENT_NAMES,
    NOT_FOR,
    OVERRIDES_REFUSAL,
    PLACE,
    SECTION_ALIASES,
    SECTIONS,
    WHOLE_RESUME,
    names_of,
)

ENTRIES_LIMIT = 1000  # in one section
FROM_FILE = "/file"  # in a gathered entry: the file that it came from
HELD = "/held"  # and why it is a draft
BOOKKEEPING = {"$schema", "meta"}
_OF_AN_ANSWER = (
    ("overrides_refusal", OVERRIDES_REFUSAL, field_parsers.flag),
    ("not_for", NOT_FOR, field_parsers.digests),
)


@dataclass(frozen=True)
class Resume:
    file: str
    lang: str
    sections: dict[str, list[Text]]
    private: dict[str, str]
    gathered: bool = False  # put together from a site's settings and pages


def is_resume(data: dict[str, Any]) -> bool:
    return any(key.lower() in SECTIONS.values() for key in data)


def _entry(kind: str, data: dict[str, Any], fields: Fields, lang: str, images: Images) -> Text:
    names, extra, held = names_of(kind), {}, fields.rest.pop(HELD, "")
    if kind == Kind.PROFILE and isinstance(place := data.get("location"), dict):
        place = {key: value for key, value in place.items() if value not in BLANKS}
        fields.rest["location"] = place_name(place, lang)
        extra = {PLACE: place} if place.keys() - {"city"} else {}
    room = Translation._meta.get_field("subtitle").max_length or 0
    if kind == Kind.WORK and len(str(data.get("description"))) > room and not data.get("summary"):
        fields.rest["summary"] = fields.rest.pop("description")  # it describes the job, not the employer
    images.take_links(fields, names["links"])
    text = read_text(fields, lang, names)
    for name, key, read in _OF_AN_ANSWER if kind == Kind.ANSWER else ():
        if (value := fields.take([key], read)) is not None:
            text.shared[name] = value
    if pdf := fields.take(names["file"], partial(images.pdf, file=fields.file)):
        text.shared["file"] = pdf
    if image := fields.take(names["image"], partial(images.cover, file=fields.file)):
        text.shared["image"] = image
    for name in ("body", "summary"):
        if text.own.get(name):
            text.own[name] = images.rewrite(text.own[name], fields.file)
    hide_tags(fields, text)
    if kind != Kind.PROFILE:
        obey_switches(fields, text)
    if held:
        text.hold_back(held)
    text.own["extra"] = fields.extra() | extra
    return text


def _section(kind: str, resume: Fields, lang: str, images: Images) -> list[Text]:
    name = SECTIONS[kind]
    given = resume.take([name, *SECTION_ALIASES.get(kind, ())], lambda value: value)
    if given is None:
        return []
    if kind == Kind.PROFILE:
        given = [given]
    if not isinstance(given, list) or len(given) > ENTRIES_LIMIT:
        resume.error(name, _("Expected a list of at most %d entries, in square brackets.") % ENTRIES_LIMIT)
        return []
    texts = []
    for index, data in enumerate(given):
        place = name if kind == Kind.PROFILE else f"{name}[{index}]"
        if isinstance(data, str) and kind in (Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST):
            data = {"name": data}
        if not isinstance(data, dict):
            if data not in BLANKS:
                resume.error(place, _("Expected named fields, such as a title."))
            data = {}
        texts.append(
            _entry(kind, data, Fields(data, data.pop(FROM_FILE, resume.file), f"{place}.", resume.report), lang, images)
        )
    return texts


def read_resume(file: str, lang: str, data: dict[str, Any], images: Images, report: Report) -> Resume:
    fields = Fields(data, file, "", report)
    private = take_private(fields)
    sections = {kind: _section(kind, fields, lang, images) for kind in SECTIONS}
    rest = fields.extra()
    keeper = next((text for text in sections[Kind.PROFILE] if text.has_words), None)
    if keeper and rest:
        keeper.own["extra"][WHOLE_RESUME] = rest
    for key in sorted(rest.keys() - BOOKKEEPING):
        fate = _("It is kept for export, and not shown.") if keeper else _("It is left out.")
        fields.warn(key, " ".join([_("The site has no such section."), fate]))
    return Resume(file, lang, sections, private)


def _clues(text: Text) -> Clues:
    return clues(text.own | text.shared)


def _contradicts(one: Text, other: Text) -> bool:
    dated = any(one.shared.get(name) and other.shared.get(name) for name in DATES)
    return dated and not _clues(one) & _clues(other)


def _counterparts(kind: str, main: Resume, other: Resume, report: Report) -> dict[int, int]:
    """Translations follow the original's order. Where that has moved on, dates and names tell which is which."""
    originals, texts = main.sections[kind], other.sections[kind]
    if len(texts) == len(originals) and not any(map(_moved, texts, originals)):
        return {index: index for index in range(len(texts))}
    pairs = pair(list(map(_clues, texts)), list(map(_clues, originals)))
    unpaired = [index for index in range(len(texts)) if index not in pairs]
    free = sorted(set(range(len(originals))) - set(pairs.values()))
    if len(unpaired) == len(free):
        pairs |= {i: j for i, j in zip(unpaired, free, strict=True) if not _contradicts(texts[i], originals[j])}
    for text in (texts[index] for index in unpaired if index not in pairs and texts[index].has_words):
        if not free:
            report.warn(text.file, text.place[:-1], _("Left out: %s has no such entry.") % main.file)
        elif len(texts) == len(originals):
            name = next((name for name in ("start", "date", "end") if text.shared.get(name)), "title")
            message = _("No entry of %s has this date. Give every language the same entries and dates.")
            report.error(text.file, text.place + names_of(kind)[name][0], message % main.file)
        else:
            counts = {"here": len(texts), "file": main.file, "there": len(originals)}
            message = _(
                "Entries here: %(here)d, and in %(file)s: %(there)d. List the same entries in the same order,"
                " with {} for one that is not translated."
            )
            report.error(text.file, SECTIONS[kind], message % counts)
    return pairs


def _moved(text: Text, original: Text) -> bool:
    """Whether the two give different dates or links. With neither, only the order can tell."""
    given = [(text.shared.get(name), original.shared.get(name)) for name in (*DATES, "url")]
    return any(mine and theirs and mine != theirs for mine, theirs in given)


def _borrow_names(entry: Entry) -> None:
    """A translation that leaves out a name means the same name. An unpublished original lends nothing."""
    original, *others = entry.texts.values()
    if not (original.own.get("draft") or original.own.get("publish_at")):
        for text in others:
            text.own = {name: original.own.get(name, "") for name in LENT_NAMES} | text.own


def cv_entries(resumes: list[Resume], report: Report) -> list[Entry]:
    """The first resume is the original, and says which entries there are."""
    main, *others = resumes
    entries = []
    for kind in SECTIONS:
        groups = [[text] for text in main.sections[kind]]
        for other in others:
            if kind == Kind.PROFILE:
                groups = [[text for group in groups for text in group] + other.sections[kind]]
                continue
            for index, counterpart in _counterparts(kind, main, other, report).items():
                groups[counterpart].append(other.sections[kind][index])
        worded = [group for group in groups if any(text.has_words for text in group)]
        for position, group in enumerate(worded):
            # The original gives the dates even if it has no text. A translation with no text is dropped.
            entry = combine(
                kind, [text for text in group if text.has_words or text.shared], main.lang, names_of(kind), report
            )
            entry.texts = {lang: text for lang, text in entry.texts.items() if text.has_words}
            if not any("original" in text.shared for text in group):
                entry.original = next(iter(entry.texts))
            entry.shared["position"] = position
            entry.gathered = main.gathered
            _borrow_names(entry)
            entries.append(entry)
        for text in (group[0] for group in groups if group and group not in worded):
            if text.shared or text.own["extra"]:
                report.warn(text.file, text.place[:-1], _("Left out: the entry has no name or text."))
    private = {resume.lang: resume.private for resume in resumes if resume.private}
    if entries and entries[0].kind == Kind.PROFILE:
        entries[0].private = private
        if not (main.gathered or any(text.own.get("title") for text in entries[0].texts.values())):
            report.warn(main.file, "basics.name", _("The resume gives no name, so the site has none."))
    elif private:
        report.error(main.file, "basics.name", _("This field is required."))
    return entries
