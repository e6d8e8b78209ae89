"""A site folder becomes records."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import frontmatter
from django.db import transaction

from records.languages import FALLBACK, languages
from records.models import FOLDERS, Kind, PrivateDetails, Record, Translation

SHARED = {"startDate": "start", "endDate": "end", "date": "date", "releaseDate": "date", "url": "url", "email": "email"}
COMMON = {"summary": "summary", "highlights": "highlights", "keywords": "tags", "location": "location"}
SECTIONS = {
    "basics": (Kind.PROFILE, {"name": "title", "label": "subtitle"}),
    "work": (Kind.WORK, {"position": "title", "description": "subtitle", "name": "organisation"}),
    "education": (
        Kind.EDUCATION,
        {"studyType": "title", "area": "subtitle", "institution": "organisation", "courses": "highlights"},
    ),
    "publications": (Kind.PUBLICATION, {"name": "title", "publisher": "organisation"}),
    "skills": (Kind.SKILL, {"name": "title", "level": "subtitle"}),
    "awards": (Kind.AWARD, {"title": "title", "awarder": "organisation"}),
    "languages": (Kind.LANGUAGE, {"language": "title", "fluency": "subtitle"}),
}
FRONT = {"title": "title", "summary": "summary", "tags": "tags", "draft": "draft", "client": "organisation"}


@dataclass(frozen=True)
class Report:
    records: int


def _files(folder: Path, pattern: str, default: str) -> list[tuple[Path, str, str]]:
    named = []
    for file in sorted(folder.glob(pattern), key=lambda file: (len(file.name), file.name)):
        stem, _, lang = file.stem.rpartition(".")
        named.append((file, stem, lang) if lang in languages() else (file, file.stem, default))
    return named


def _save(key: dict[str, Any], shared: dict[str, Any], lang: str, text: dict[str, Any]) -> Record:
    record, _ = Record.objects.get_or_create(**key, defaults={"original": lang, **shared})
    original = record.translations.filter(lang=record.original).exclude(lang=lang).first()
    digest = original.digest() if original else ""
    Translation.objects.get_or_create(record=record, lang=lang, defaults={**text, "original_digest": digest})
    return record


@transaction.atomic
def import_site(path: Path | str, *, demo: bool = False) -> Report:
    root = Path(path)
    site = root / "site.json"
    default = json.loads(site.read_bytes())["language"] if site.exists() else FALLBACK
    for file, _, lang in _files(root, "resume*.json", default):
        resume = json.loads(file.read_bytes())
        for section, (kind, names) in SECTIONS.items():
            entries = resume.get(section, [])
            for position, entry in enumerate([entries] if isinstance(entries, dict) else entries):
                text = {field: entry[key] for key, field in (COMMON | names).items() if key in entry}
                shared = {field: entry[key] for key, field in SHARED.items() if key in entry} | {"demo": demo}
                place = entry.get("location", {})
                if kind == Kind.PROFILE:
                    shared["links"] = entry.get("profiles", [])
                    text["location"] = ", ".join(place[key] for key in ("city", "countryCode") if key in place)
                record = _save({"kind": kind, "position": position}, shared, lang, text)
                if "phone" in entry:
                    private = {"address": place.get("address", ""), "postal_code": place.get("postalCode", "")}
                    PrivateDetails.objects.get_or_create(record=record, lang=lang, phone=entry["phone"], **private)
    for document_kind, folder in FOLDERS.items():
        for file, slug, lang in _files(root / folder, "*.md", default):
            front, body = frontmatter.parse(file.read_text(encoding="utf-8-sig"))
            text = {field: front[key] for key, field in (FRONT | {"role": "subtitle"}).items() if key in front}
            shared = {key: str(front[key]) for key in ("date", "start", "end") if key in front} | {"demo": demo}
            _save({"kind": document_kind, "slug": slug}, shared, lang, text | {"body": body})
    return Report(Record.objects.count())
