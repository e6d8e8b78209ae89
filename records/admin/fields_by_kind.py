"""Which fields each kind of record has, and what its owner would call them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from records.models import DOCUMENT_FOLDERS, Kind, Record, Translation


@dataclass(frozen=True)
class Layout:
    text: Mapping[str, Any]  # a translation's fields, with their labels
    shared: tuple[str, ...] = ()  # the record's fields


_SUMMARY = {"summary": _("Summary")}
_HIGHLIGHTS = {"highlights": _("Highlights")}
_KEYWORDS = {"tags": _("Keywords")}
_PAGE = {**_SUMMARY, "body": _("Text"), "tags": _("Tags")}
_BIOGRAPHY = {"body": _("Biography")}
_PERIOD = ("start", "end", "url")
_DATED = ("date", "url")

LAYOUTS: dict[str, Layout] = {
    Kind.PROFILE: Layout(
        {"title": _("Name"), "subtitle": _("What you do"), "location": _("Place"), **_SUMMARY, **_BIOGRAPHY},
        ("email", "url", "links", "image", "file"),
    ),
    Kind.WORK: Layout(
        {
            "title": _("Job title"),
            "organisation": _("Employer"),
            "subtitle": _("What the employer does"),
            "location": _("Place"),
            **_SUMMARY,
            **_HIGHLIGHTS,
        },
        _PERIOD,
    ),
    Kind.VOLUNTEER: Layout({"title": _("Role"), "organisation": _("Organisation"), **_SUMMARY, **_HIGHLIGHTS}, _PERIOD),
    Kind.EDUCATION: Layout(
        {
            "title": _("Degree"),
            "subtitle": _("Subject"),
            "organisation": _("Institution"),
            "score": _("Grade"),
            "highlights": _("Courses"),
        },
        _PERIOD,
    ),
    Kind.PUBLICATION: Layout(
        {"title": _("Title"), "organisation": _("Venue"), "summary": _("Abstract"), "body": _("Text")},
        ("slug", "authors", *_DATED, "doi", "file", "links", "bibtex"),
    ),
    Kind.TALK: Layout(
        {"title": _("Title"), "subtitle": _("Type"), "organisation": _("Venue"), "location": _("Place"), **_PAGE},
        ("slug", *_DATED, "file", "links", "image"),
    ),
    Kind.TEACHING: Layout(
        {"title": _("Title"), "subtitle": _("Role"), "organisation": _("Institution"), "location": _("Place"), **_PAGE},
        ("slug", "date", *_PERIOD, "file", "links"),
    ),
    Kind.NEWS: Layout({"title": _("Title"), "body": _("Text")}, ("slug", "date", "image")),
    Kind.PAGE: Layout({"title": _("Title"), **_SUMMARY, "body": _("Text")}, ("slug", "image")),
    Kind.PROJECT: Layout(
        {
            "title": _("Name"),
            "subtitle": _("Role"),
            "organisation": _("Organisation"),
            **_SUMMARY,
            **_HIGHLIGHTS,
            **_KEYWORDS,
        },
        _PERIOD,
    ),
    Kind.SKILL: Layout({"title": _("Name"), "subtitle": _("Level"), **_KEYWORDS}),
    Kind.AWARD: Layout({"title": _("Title"), "organisation": _("Awarded by"), **_SUMMARY}, _DATED),
    Kind.CERTIFICATE: Layout({"title": _("Name"), "organisation": _("Issued by")}, _DATED),
    Kind.LANGUAGE: Layout({"title": _("Language"), "subtitle": _("Fluency")}),
    Kind.INTEREST: Layout({"title": _("Name"), **_KEYWORDS}),
    Kind.REFERENCE: Layout({"title": _("Name"), "summary": _("What they say")}),
    Kind.CASE_STUDY: Layout(
        {"title": _("Title"), "organisation": _("Client"), "subtitle": _("Role"), **_PAGE},
        ("slug", "date", *_PERIOD, "image"),
    ),
    Kind.ARTICLE: Layout({"title": _("Title"), **_PAGE}, ("slug", "date", "image")),
    Kind.SERVICE: Layout({"title": _("Title"), **_PAGE}, ("slug", "image")),
    Kind.ANSWER: Layout({"title": _("Question"), "summary": _("Your answer")}),
}
SHARED_FIELDS = ("slug", "authors", "date", "start", "end", "email", "url", "doi", "links", "image", "file", "bibtex")
REACH_FIELDS = ("unlisted", "expires_at", "speaks")


def text_labels(record: Record) -> dict[str, Any]:
    """The kind's fields, and any other that an import filled: what visitors can read must be editable."""
    texts = list(record.translations.all()) if record.pk else []
    labels = dict(LAYOUTS[record.kind].text)
    for name in Translation.TEXT_FIELDS:
        if name not in labels and any(getattr(text, name) for text in texts):
            labels[name] = Translation._meta.get_field(name).verbose_name.capitalize()  # type: ignore[union-attr]
    return labels


def shared_fields(record: Record) -> list[str]:
    usual = LAYOUTS[record.kind].shared
    filled = [name for name in SHARED_FIELDS[1:] if getattr(record, name)]
    return [name for name in SHARED_FIELDS if name in usual or name in filled]


def reach_fields(record: Record) -> list[str]:
    usual = REACH_FIELDS if record.kind in DOCUMENT_FOLDERS else ("expires_at",) * (record.kind == Kind.ANSWER)
    return [name for name in REACH_FIELDS if name in usual or getattr(record, name)]
