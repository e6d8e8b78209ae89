"""A record as the files give it: a text for each language, and what they share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from records.languages import FALLBACK
from records.models import FOLDERS, Kind, Record, Translation
from records.text.markdown_plain import comment_out_tags, template_tags
from records.transfer import field_parsers
from records.transfer.read.switches import read_switches
from records.transfer.report import Invalid, Report, quoted
from records.transfer.schema import DATES, PLACE, PRESENTATION, READERS, SHOW_BRACES, WHOLE_RESUME, Names, folded

TAGS_SHOWN = 8
BLANKS: tuple[Any, ...] = (None, "", [], {})


@dataclass
class Text:
    """One file's account of a record. A field that the file does not mention is absent."""

    file: str
    lang: str
    place: str = ""  # within the file, such as "work[2]."
    own: dict[str, Any] = field(default_factory=dict)  # fields of Translation
    shared: dict[str, Any] = field(default_factory=dict)  # fields of Record
    private: dict[str, str] = field(default_factory=dict)  # fields of PrivateDetails
    outdated: bool = False
    held: str = ""  # why the import keeps it from the public, as a message for the owner

    def hold_back(self, reason: str) -> None:
        self.own["draft"], self.held = True, reason

    @property
    def has_words(self) -> bool:
        return any(self.own.get(name) for name in Translation.TEXT_FIELDS)


@dataclass
class Entry:
    kind: str
    original: str
    shared: dict[str, Any]
    texts: dict[str, Text]  # the original first
    slug: str = ""
    former_slugs: list[str] = field(default_factory=list)
    private: dict[str, dict[str, str]] = field(default_factory=dict)  # by language
    gathered: bool = False  # from a site's settings and pages, which unlike a resume do not claim to be the whole CV
    source: str = ""  # of an accepted suggestion: the source of its review
    corrections: dict[str, Any] = field(default_factory=dict)  # what the owner typed over that suggestion


class Fields:
    """Front matter or a resume's entry. Reading a field takes it out, and what is left is `extra`."""

    def __init__(self, data: dict[str, Any], file: str, place: str, report: Report) -> None:
        self.rest, self.file, self.place, self.report = dict(data), file, place, report

    def keys(self, names: Iterable[str]) -> list[str]:
        present = [(folded(key), key) for key in self.rest]
        return [key for name in map(folded, names) for spelling, key in present if spelling == name]

    def take(self, names: Iterable[str], read: Callable[[Any], Any]) -> Any:
        """The first of these fields that has a value. None if there is no such field, or it is faulty."""
        for key in self.keys(names):
            if self.rest[key] in BLANKS:
                del self.rest[key]
                continue
            try:
                value = read(self.rest[key])
            except field_parsers.Unusable as error:
                self.warn(key, " ".join([str(error), _("It is kept for export, and not shown.")]))
                return None
            except Invalid as error:
                self.error(key, str(error))
                value = None
            del self.rest[key]
            return value
        return None

    def extra(self) -> dict[str, Any]:
        ours = (PLACE, WHOLE_RESUME)
        return {key: value for key, value in self.rest.items() if value not in BLANKS and key not in ours}

    def error(self, key: str, message: str) -> None:
        self.report.error(self.file, self.place + key, message)

    def warn(self, key: str, message: str) -> None:
        self.report.warn(self.file, self.place + key, message)


def limited(model: type[Model], name: str, value: Any) -> Any:
    limit = getattr(model._meta.get_field(name), "max_length", None)
    if limit and len(value) > limit:
        sizes = {"length": len(value), "limit": limit}
        raise Invalid(_("It has %(length)d characters, and the limit is %(limit)d.") % sizes)
    return value


def read_links(value: Any) -> list[dict[str, Any]]:
    links = []
    for link in value if isinstance(value, list) else [value]:
        given = link if isinstance(link, dict) else {"url": link}
        link = {key: written for key in sorted(given) if (written := field_parsers.joined(given[key]))}
        if "url" in link:
            try:
                link["url"] = field_parsers.profile_link(link["url"])
            except field_parsers.Unusable:
                link["unusable url"] = link.pop("url")
        links.append(link)
    return [link for link in links if link]


def read_text(fields: Fields, lang: str, names: Names) -> Text:
    """Every field but the image, which needs the folder, and `extra`, which the caller takes last."""
    text = Text(fields.file, lang, fields.place)
    for name, read in (READERS | {"links": read_links}).items():
        model, into = (Translation, text.own) if name in Translation.TEXT_FIELDS else (Record, text.shared)
        mentioned = fields.keys(names[name])
        value = fields.take(names[name], lambda given: limited(model, name, read(given)))  # noqa: B023 called at once
        if value is not None or (mentioned and model is Translation):
            into[name] = read("") if value is None else value
    if any("unusable url" in link for link in text.shared.get("links", [])):
        fields.warn(names["links"][0], _("A link is not a web address. It is kept for export, and not shown."))
    settings: list[tuple[dict[str, Any], str, list[str], Callable[[Any], Any]]] = [
        (text.own, "draft", ["draft", "isDraft"], field_parsers.flag),
        (text.own, "publish_at", ["publish_at"], field_parsers.moment),
        (text.own, "origin", ["published_at_address"], field_parsers.url),
        (text.own, "feed_id", ["feed_id"], field_parsers.text),
        (text.own, "anchors", ["anchors"], field_parsers.anchors),
        (text.shared, "excluded", ["excluded"], field_parsers.flag),
        (text.own, "follows", ["follows_original"], field_parsers.flag),
        (text.shared, "unlisted", ["unlisted"], field_parsers.flag),
        (text.shared, "speaks", ["speaks_for_owner"], field_parsers.flag),
        (text.shared, "expires_at", ["expires_at"], field_parsers.moment),
        (text.shared, "original", ["original_language"], field_parsers.language),
    ]
    for into, name, keys, reader in settings:
        if (value := fields.take(keys, reader)) is not None:
            into[name] = value
    text.outdated = bool(fields.take(["translation_outdated"], field_parsers.flag))
    start, end = text.shared.get("start"), text.shared.get("end")
    if start and end and end < start[: len(end)]:
        fields.warn(names["end"][0], _("The end is before the start."))
    return text


def _some(pieces: list[str]) -> str:
    pieces = list(dict.fromkeys(pieces))
    return ", ".join(map(quoted, pieces[:TAGS_SHOWN])) + (", …" if pieces[TAGS_SHOWN:] else "")


def warn_of_held_text(pieces: list[str], file: str, report: Report) -> None:
    if pieces:
        message = _("Some text is held back as a comment, because we cannot tell that the original showed it: %s")
        report.warn(file, "", message % _some(pieces))


def warn_of_tags(tags: list[str], file: str, report: Report) -> None:
    if tags:
        message = _("Template tags are neither shown nor indexed: %s") % _some(tags)
        report.warn(file, "", " ".join([message, _("To show them as text, add “%s: true”.") % SHOW_BRACES]))


def report_tags(text: Text, report: Report) -> None:
    warn_of_tags(template_tags(text.own.get("body", "")), text.file, report)


def hide_tags(fields: Fields, text: Text) -> None:
    """Call it once the images are found, since a tag may be part of an image's address."""
    if not fields.take([SHOW_BRACES], field_parsers.flag) and text.own.get("body"):
        report_tags(text, fields.report)
        text.own["body"] = comment_out_tags(text.own["body"])


def _has_content(value: Any) -> bool:
    if isinstance(value, dict):
        return any(folded(key) not in PRESENTATION and _has_content(inner) for key, inner in value.items())
    if isinstance(value, list):
        return any(map(_has_content, value))
    return value not in BLANKS and str(value).lower() not in ("true", "false")


def report_unshown(text: Text, report: Report) -> None:
    """Name the fields that say something, and that the site has no place for."""
    told = {remark.field for remark in report.warnings[-50:] if remark.file == text.file}
    extra = text.own.get("extra", {})
    if names := [
        key for key in extra if key[:1] != "/" and text.place + key not in told and _has_content({key: extra[key]})
    ]:
        report.warn(text.file, text.place + ", ".join(names), _("It is kept for export, and not shown."))


def _essence(value: Any) -> Any:
    """Links are the same if they lead to the same places, whatever a language calls the network."""
    return [link.get("url") if isinstance(link, dict) else link for link in value] if isinstance(value, list) else value


def combine(kind: str, texts: list[Text], default: str, names: Names, report: Report) -> Entry:
    """The original's dates and links stand. A translation may fill a gap, unless the gap means "current"."""
    named = [text.shared["original"] for text in texts if "original" in text.shared]
    order = [*named, default, FALLBACK, *sorted(text.lang for text in texts)]
    first, *others = texts = sorted(texts, key=lambda text: order.index(text.lang))
    shared = {name: value for name, value in first.shared.items() if value not in BLANKS}
    for text in others:
        for name, value in text.shared.items():
            if value in BLANKS or _essence(value) == _essence(shared.get(name)):
                continue
            if name in ("excluded", "unlisted"):
                shared[name] = value or shared.get(name, False)
            elif name == "expires_at":
                shared[name] = min(value, shared.get(name, value))
            elif name not in shared and not (
                name in DATES and (kind not in (*FOLDERS, Kind.PUBLICATION) or name == "end")
            ):
                shared[name] = value
            elif name in names:
                message = _("It differs from %s, whose value is used for every language.") % first.file
                report.warn(text.file, text.place + names[name][0], message)
    return Entry(kind, shared.pop("original", first.lang), shared, {text.lang: text for text in texts})


def obey_switches(fields: Fields, text: Text) -> None:
    """Of an entry in a list, which has no page of its own to be unlisted at."""
    found = read_switches(fields.rest)
    if name := next(iter(found.withheld + found.unlisted), ""):
        text.hold_back(_("It is a draft, because the original does not publish it: %s.") % name)
        fields.rest = {key: value for key, value in fields.rest.items() if key not in found.spent}
