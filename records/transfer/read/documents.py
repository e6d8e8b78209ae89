"""Markdown files as documents: articles, case studies, publications and the rest."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

import regex
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from records.models import DOCUMENT_FOLDERS, RESERVED_SLUGS, WAITING_KINDS, Kind, Record
from records.text.markdown_plain import plain, visible
from records.text.slugs import SLUG, slugify
from records.transfer import field_parsers
from records.transfer.entries import BLANKS, Entry, Fields, Text, combine, hide_tags, limited, obey_switches, read_text
from records.transfer.images import Images
from records.transfer.read.generators import Location
from records.transfer.report import Invalid, Report, quoted
from records.transfer.schema import names_of

_HEADING = regex.compile(r"#[ \t]++([^\n]++)")
_BUNDLE_COVERS = [
    f"{name}.{kind}" for name in ("feature", "featured", "cover") for kind in ("jpg", "jpeg", "png", "webp")
]
LONGEST_HEADLINE = 160  # of a news item that has only a text
LONGEST_STEM = 190  # of a slug that is given a number, within the column's 200


@dataclass(frozen=True)
class Document:
    location: Location
    text: Text
    slug: str
    key: str
    former_slugs: list[str]


def _slug(name: str) -> str:
    if not (slug := name if SLUG.fullmatch(name) else slugify(name.replace(".", "-"))):
        raise Invalid(_("%s cannot be a page's address. Use letters, digits and hyphens.") % quoted(name), "slug")
    return str(limited(Record, "slug", slug))


def _due(fields: Fields, kind: str) -> datetime | None:
    """The hour of its date, or a `publishDate` beside it. A page waits for a bare day without a schedule."""
    dates = [fields.rest[key] for key in fields.keys(names_of(kind, True)["date"]) if fields.rest[key]]
    given = [date for date in dates[:1] if kind in WAITING_KINDS and ":" in str(date)]
    given += [fields.rest[key] for key in fields.keys(["publishDate", "pubdate"]) if dates[1:]]
    try:
        return max(filter(None, map(field_parsers.moment, given)), default=None)
    except Invalid:  # reported when the field is read
        return None


def _fall_back(fields: Fields, body: str, location: Location) -> str:
    """Supply the date and title that the front matter lacks. Returns the body, less a heading that became the title."""
    dates = fields.keys(names_of(location.kind, True)["date"])
    undated = not dates if location.layout == "own" else not any(fields.rest[key] for key in dates)
    if location.date and undated:
        fields.rest["date"] = location.date
    if any(str(fields.rest[key]).strip() for key in fields.keys(["title"]) if fields.rest[key] not in BLANKS):
        return body
    if location.layout != "jekyll" and (heading := _HEADING.match(body)):
        fields.rest["title"] = heading[1]
        return field_parsers.body(body[heading.end() :])
    if location.kind == Kind.NEWS and (opening := plain(visible(body, blank="").strip().partition("\n\n")[0])):
        fields.rest["title"] = Truncator(opening).chars(LONGEST_HEADLINE, truncate="…")
    elif location.layout == "own" and not location.date:
        fields.error("title", _("This field is required."))
    else:
        words = location.name.removeprefix(location.date).split("-")
        fields.rest["title"] = " ".join(word.capitalize() for word in words)
    return body


def _take_images(fields: Fields, text: Text, location: Location, images: Images) -> None:
    prefix = fields.take(["media_subpath", "img_path"], field_parsers.text) or ""
    cover = fields.take(names_of(location.kind, True)["image"], partial(images.cover, file=text.file, prefix=prefix))
    if not cover and location.layout == "content" and posixpath.basename(text.file).startswith("index."):
        beside = [name for name in _BUNDLE_COVERS if images.files.find(f"{posixpath.dirname(text.file)}/{name}")]
        cover = Fields({"image": beside}, text.file, "", fields.report).take(
            ["image"], partial(images.cover, file=text.file)
        )
    if cover:
        text.shared["image"] = cover
    if pdf := fields.take(names_of(location.kind, True)["file"], partial(images.pdf, file=text.file)):
        text.shared["file"] = pdf
    text.own["body"] = images.rewrite(text.own["body"], text.file, prefix)


def read_document(
    fields: Fields, body: str, location: Location, default: str, images: Images, due: datetime | None = None
) -> Document | None:
    """`due` is when the generator would publish it, which it knows better than the dates alone tell."""
    declared = fields.keys(["lang", "language", "locale"])
    # `language` may as well be a project's programming language.
    tags = [fields.rest.pop(key) for key in declared if field_parsers.language_of(str(fields.rest[key]))]
    tags += [fields.rest[key] for key in fields.keys(["lang"]) if fields.rest[key] not in BLANKS]
    if not (lang := field_parsers.language_of(tag := location.tag or str(tags[0] if tags else default))):
        fields.warn("", _("Left out: the site does not have the language %s.") % quoted(tag))
        return None
    if location.layout == "jekyll":
        for key in fields.keys(["tags"]):
            if isinstance(words := fields.rest[key], str) and "," not in words:
                fields.rest[key] = words.split()
    body = _fall_back(fields, field_parsers.body(body), location)
    images.take_links(fields, names_of(location.kind, True)["links"])
    due = due or _due(fields, location.kind)
    text = read_text(fields, lang, names_of(location.kind, True))
    text.own |= {"body": body, "draft": location.draft or text.own.get("draft", False)}
    fields.take(["publishDate", "pubdate"], field_parsers.moment)
    if due and due > timezone.now():
        text.own.setdefault("publish_at", due)
    if location.layout == "bibliography":
        obey_switches(fields, text)
    _take_images(fields, text, location, images)
    hide_tags(fields, text)
    if (position := fields.take(["weight", "order", "importance"], field_parsers.position)) is not None:
        text.shared["position"] = position
    name, key = location.name, location.key
    if location.layout != "own":
        name = (fields.take(["slug"], field_parsers.text) or "").strip("/").rpartition("/")[2] or name
        key = fields.take(["translationKey", "page_id", "lang-ref"], field_parsers.joined) or key
    former = fields.take(["former_slugs"], lambda names: list(map(_slug, field_parsers.lines(names)))) or []
    text.own["extra"] = fields.extra()
    return Document(location, text, _slug(name), key, former)


def _one_a_language(group: list[Document], report: Report) -> dict[str, Document]:
    chosen: dict[str, Document] = {}
    for document in sorted(group, key=lambda one: (bool(one.text.held), one.location.tag.lower(), one.text.file)):
        first = chosen.setdefault(document.text.lang, document)
        if first is not document:
            # pt-BR beside pt-PT is no mistake, but the site has room for one.
            regional = document.location.tag.lower() not in (first.location.tag.lower(), first.text.lang)
            message = _("%s is the same page in the same language.") % first.text.file
            if regional or document.location.layout != "own":  # a generator builds such a site all the same
                report.warn(document.text.file, "", " ".join([message, _("It is left out.")]))
            else:
                report.error(document.text.file, "", message)
    return chosen


def _entry(slug: str, group: dict[str, Document], default: str, report: Report) -> Entry:
    kind = next(iter(group.values())).location.kind
    entry = combine(kind, [document.text for document in group.values()], default, names_of(kind, True), report)
    entry.slug = slug
    entry.former_slugs = sorted({former for document in group.values() for former in document.former_slugs})
    for text in entry.texts.values():
        # The date is shared, but a translation dated later must not appear before its day.
        if (day := text.shared.get("date") or "")[: len(shared := entry.shared.get("date", ""))] > shared:
            text.own.setdefault("publish_at", field_parsers.moment(day))
        text.own.setdefault("publish_at", None)
    return entry


def document_entries(documents: list[Document], default: str, report: Report) -> list[Entry]:
    groups: dict[Any, list[Document]] = defaultdict(list)
    for document in documents:
        groups[document.location.kind, document.key].append(document)
    pages: dict[tuple[str, str], dict[str, Document]] = {}
    # Of two pages with one name, the public one keeps it.
    for (kind, _key), group in sorted(
        groups.items(), key=lambda pair: (all(one.text.held for one in pair[1]), pair[0])
    ):
        by_language = _one_a_language(group, report)
        first = by_language.get(default) or next(iter(by_language.values()))
        slug, count = first.slug + "-page" * (kind == Kind.PAGE and first.slug in RESERVED_SLUGS), 1
        while clash := by_language.keys() & pages.get((kind, slug), {}).keys():
            count += 1
            other, slug = pages[kind, slug][min(clash)].text.file, f"{first.slug[:LONGEST_STEM]}-{count}"
        if count > 1 and first.location.layout == "own":
            report.error(first.text.file, "", _("%s is the same page in the same language.") % other)
        elif count > 1:
            names = {"file": other, "doc": f"{DOCUMENT_FOLDERS[kind]}/{slug}"}
            report.warn(first.text.file, "", _("%(file)s has the same address, so this one is %(doc)s.") % names)
        pages.setdefault((kind, slug), {}).update(by_language)
    return [_entry(slug, group, default, report) for (_kind, slug), group in pages.items()]
