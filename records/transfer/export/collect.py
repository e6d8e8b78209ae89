"""The site as the files of a site folder. Importing them gives the same records, and so the same files."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.db import transaction

from config.postgres.schema_and_locks import exclusively
from records.following import is_taken_to_follow
from records.languages import FALLBACK, languages
from records.models import DOCUMENT_FOLDERS, Kind, Look, MenuItem, Record, Redirect, Translation
from records.presentation.left_out import left_out, own_pages
from records.text.markdown_plain import template_tags
from records.transfer import field_parsers
from records.transfer.entries import BLANKS, read_links
from records.transfer.formats import write_json, write_markdown
from records.transfer.images import STYLE_ADDRESS, replace_addresses
from records.transfer.importing import LOCK
from records.transfer.read.generators import DATED
from records.transfer.read.private_details import place_name
from records.transfer.read.site_file import LOOK_FIELDS
from records.transfer.schema import (
    LENT_NAMES,
    NOT_FOR,
    OVERRIDES_REFUSAL,
    PLACE,
    PRIVATE,
    SECTIONS,
    SHARED,
    SHOW_BRACES,
    WHOLE_RESUME,
    folded,
    names_of,
)
from records.transfer.store.edit_tracking import value_of
from records.uploads import extension_of, hashed_name, is_pdf, uploaded

# An import may have kept a value for one of these among the extra fields, and that is exported.
UNSHOWN_IF_FAULTY = ("url", "email", "image", "file", "doi", "score", "authors")


def _in_order(value: Any) -> Any:
    """PostgreSQL keeps the keys of JSON in an order of its own."""
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value)}
    return list(map(_in_order, value)) if isinstance(value, list) else value


def _has_words(text: Translation) -> bool:
    return any(value_of(text, name) for name in Translation.TEXT_FIELDS)


def _texts(record: Record) -> dict[str, Translation]:
    return {text.lang: text for text in record.translations.all() if record.is_document or _has_words(text)}


@dataclass
class Export:
    language: str
    private: bool
    files: dict[str, bytes | Path] = field(default_factory=dict)
    missing_images: set[str] = field(default_factory=set)
    _images: dict[str, str | None] = field(default_factory=dict)

    def content(self, name: str) -> bytes:
        found = self.files[name]
        return found.read_bytes() if isinstance(found, Path) else found

    def _image(self, name: str, up: str) -> str | None:
        """The address of an upload, from a file that is `up` from the folder's top."""
        if name not in self._images:
            self._images[name] = None
            if (path := uploaded(name)) and (
                extension := "pdf" if is_pdf(data := path.read_bytes()) else extension_of(data)
            ):
                self._images[name] = hashed = hashed_name(data, extension)
                self.files[hashed] = path
            else:
                self.missing_images.add(name)
        return self._images[name] and f"{up}{self._images[name]}"

    def _relative(self, address: str, up: str = "") -> str:
        local = address.startswith(settings.MEDIA_URL)
        return (local and self._image(unquote(address.removeprefix(settings.MEDIA_URL)), up)) or address

    def _body(self, text: Translation, up: str, name: str = "body") -> str:
        return replace_addresses(value_of(text, name), lambda address: self._relative(address, up))

    def _settings(self, record: Record, text: Translation) -> dict[str, Any]:
        texts = _texts(record)
        usual = next(lang for lang in [self.language, FALLBACK, *sorted(texts)] if lang in texts)
        original = texts.get(record.original)
        return {
            "draft": text.draft,
            "publish_at": text.publish_at and text.publish_at.astimezone(datetime.UTC).isoformat(),
            "excluded": record.excluded,
            "unlisted": record.unlisted,
            "expires_at": record.expires_at and record.expires_at.astimezone(datetime.UTC).isoformat(),
            # In the original alone, so that taking it out there is enough.
            OVERRIDES_REFUSAL: original in (text, None) and record.overrides_refusal,
            NOT_FOR: original in (text, None) and record.not_for,
            "original_language": record.original != usual and record.original,
            "translation_outdated": bool(original and original != text and text.original_digest != original.digest()),
            SHOW_BRACES: bool(template_tags(text.body)),
            "published_at_address": text.origin,
            "anchors": _in_order(text.anchors),
            "feed_id": text.feed_id,
            "weight": record.is_document and record.position,
            "former_slugs": sorted(
                old.slug for old in record.former_slugs.all() if old.kind == record.kind and old.slug != record.slug
            ),
        }

    def _fields(self, record: Record, text: Translation) -> dict[str, Any]:
        names, up = names_of(record.kind, record.is_document), "../" if record.is_document else ""
        held = {name: value_of(record if name in SHARED else text, name) for name in names}
        held["links"] = [
            link | {"url": self._relative(link["url"], up)} if "url" in link else link
            for link in read_links(held["links"])
        ]
        held |= {name: held[name] and self._image(held[name], up) for name in ("image", "file")}
        held["summary"] = held["summary"] if record.is_document else self._body(text, up, "summary")
        held["body"] = "" if record.is_document else self._body(text, up)
        if record.is_document:
            held["title"] = held["title"] or record.slug
        elif record.kind == Kind.PROJECT and held["subtitle"] == field_parsers.joined(
            roles := held["subtitle"].split(", ")
        ):
            held["subtitle"] = list(filter(None, roles))
        # Left out, a name would be taken from the original, and a date from the file's name.
        lent = [] if record.is_document else list(LENT_NAMES)
        lent = [name for name in lent if any(value_of(other, name) for other in _texts(record).values())]
        lent += ["date"] if DATED.fullmatch(record.slug) else []
        fields = {keys[0]: held[name] for name, keys in names.items() if held[name] or name in lent}
        fields |= {key: value for key, value in self._settings(record, text).items() if value}
        fields |= {} if record.speaks is None else {"speaks_for_owner": record.speaks}
        original = _texts(record).get(record.original, text)
        if text != original and text.follows != is_taken_to_follow(text, original):
            fields["follows_original"] = text.follows
        # An imported `description` must not come back as the summary that the owner has since cleared.
        cleared = [keys for name, keys in names.items() if not held[name] and name not in UNSHOWN_IF_FAULTY]
        taken = {folded(key) for key in [*fields, PLACE, WHOLE_RESUME, *(key for keys in cleared for key in keys)]}
        return fields | {key: value for key, value in _in_order(text.extra).items() if folded(key) not in taken}

    def _basics(self, profile: Record, lang: str) -> dict[str, Any]:
        text = _texts(profile).get(lang)
        basics = self._fields(profile, text) if text else {}
        place = _in_order(text.extra.get(PLACE, {})) if text else {}
        if place_name(place, lang) != (shown := basics.pop("location", "")):
            place = {"city": shown} if shown else {}
        for details in profile.private_details.all():
            for name in PRIVATE if self.private and details.lang == lang else ():
                if value := field_parsers.text(getattr(details, name)):
                    (place if name in ("address", "postal_code") else basics)[PRIVATE[name][0]] = value
        return basics | ({"location": place} if place else {})

    def _resume(self, records: list[Record], lang: str) -> dict[str, Any]:
        resume: dict[str, Any] = {}
        rest: dict[str, Any] = {}
        for kind, section in SECTIONS.items():
            entries = [(record, _texts(record).get(lang)) for record in records if record.kind == kind]
            if kind == Kind.PROFILE and entries:
                [(profile, text)] = entries
                resume[section] = self._basics(profile, lang)
                rest = _in_order(text.extra.get(WHOLE_RESUME, {})) if text else {}
            elif lang == self.language or any(text for _, text in entries):
                resume[section] = [self._fields(record, text) if text else {} for record, text in entries]
        return {key: value for key, value in (resume | rest).items() if value not in BLANKS}

    def _suffix(self, lang: str) -> str:
        return "" if lang == self.language else f".{lang}"

    def _site_file(self) -> dict[str, Any]:
        look = {name: value for row in Look.objects.all() for name in LOOK_FIELDS if (value := value_of(row, name))}
        look |= {"logo": self._image(look["logo"], "")} if "logo" in look else {}
        if "stylesheet" in look:
            look["stylesheet"] = STYLE_ADDRESS.sub(lambda found: self._relative(found[0]), look["stylesheet"])
        menu = list(MenuItem.objects.all())
        gone = left_out(own_pages() - {item.target for item in menu})  # or they would join the new site's menu
        items = (
            {"target": self._relative(item.target), "labels": _in_order(item.labels), "hidden": item.hidden}
            for item in (*menu, *(MenuItem(target=target, hidden=True) for target in sorted(gone)))
        )
        given = {
            "language": self.language,
            "look": look,
            "menu": [{key: value for key, value in item.items() if value} for item in items],
            "redirects": {old: self._relative(new) for old, new in sorted(Redirect.objects.values_list("old", "new"))},
        }
        return {key: value for key, value in given.items() if value}

    def add(self, records: list[Record]) -> None:
        self.files["site.json"] = write_json(self._site_file()).encode()
        cv = [record for record in records if not record.is_document]
        for lang in languages():
            if resume := self._resume(cv, lang):
                self.files[f"resume{self._suffix(lang)}.json"] = write_json(resume).encode()
        for record in (record for record in records if record.is_document):
            for lang, text in _texts(record).items():
                markdown = write_markdown(self._fields(record, text), self._body(text, "../"))
                self.files[f"{DOCUMENT_FOLDERS[record.kind]}/{record.slug}{self._suffix(lang)}.md"] = markdown.encode()
        self.files = dict(sorted(self.files.items()))


def collect(private: bool = True) -> Export:
    """Drafts included. Without `private`, the phone, street address and birth date are left out."""
    with transaction.atomic(), exclusively(LOCK):
        stored = Record.objects.order_by("position", "pk")
        records = list(filter(_texts, stored.prefetch_related("translations", "private_details", "former_slugs")))
    originals = [record.original for record in records if record.kind == Kind.PROFILE]
    originals = originals or sorted(record.original for record in records) or [FALLBACK]
    export = Export(max(originals, key=originals.count), private)
    export.add(records)
    return export
