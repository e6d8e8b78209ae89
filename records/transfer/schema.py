"""What each field is called in the files. Export writes the first name; import also reads the others."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from records.models import FOLDERS, Kind, Translation
from records.transfer import field_parsers

Names = dict[str, tuple[str, ...]]

SECTIONS: dict[str, str] = {
    Kind.PROFILE: "basics",
    Kind.WORK: "work",
    Kind.VOLUNTEER: "volunteer",
    Kind.EDUCATION: "education",
    Kind.AWARD: "awards",
    Kind.CERTIFICATE: "certificates",
    Kind.PUBLICATION: "publications",
    Kind.SKILL: "skills",
    Kind.LANGUAGE: "languages",
    Kind.INTEREST: "interests",
    Kind.REFERENCE: "references",
    Kind.PROJECT: "projects",
    Kind.ANSWER: "x-questions",  # JSON Resume has no such section
}
SECTION_ALIASES: Names = {
    Kind.WORK: ("experience", "workExperience", "employment"),
    Kind.VOLUNTEER: ("volunteering",),
    Kind.CERTIFICATE: ("certifications",),
}
# Keys of a translation's `extra` that are not fields of its entry.
WHOLE_RESUME = "/"
PLACE = "/location"
OVERRIDES_REFUSAL, NOT_FOR = "x-overrides-refusal", "x-not-for"  # of an answer
SHOW_BRACES = "show_braces"  # a file's word that what looks like a template tag is text

DATES = ("date", "start", "end")
SHARED = (*DATES, "url", "email", "links", "image", "file", "authors", "doi", "bibtex")
LENT_NAMES = ("title", "organisation")  # a translation that leaves one out has the original's
PRIVATE: Names = {
    "phone": ("phone", "phoneNumber", "phones", "telephone", "tel", "mobile", "mobilePhone", "mobileNumber", "cell",
              "cellPhone", "homePhone", "workPhone", "contactNumber", "fax"),
    "address": ("address", "street", "streetAddress", "homeAddress", "address1", "address2", "addressLine1",
                "addressLine2"),
    "postal_code": ("postalCode", "postCode", "zip", "zipCode", "postalZip", "pinCode"),
    "birth_date": ("birthDate", "dateOfBirth", "birthday", "birth", "dob", "born", "birthYear", "yearOfBirth"),
}  # fmt: skip
# Front matter that tells a generator how to draw a page or where to put it, and says nothing itself.
PRESENTATION = {
    *("layout", "permalink", "url", "aliases", "redirectfrom", "slug", "collection", "type", "toc", "menu", "navorder"),
    *(
        "build",
        "cascade",
        "focalpoint",
        "placement",
        "design",
        "view",
        "lastmod",
        "outputs",
        "sitemap",
        "align",
        "icon",
    ),
}
READERS: dict[str, Callable[[Any], Any]] = {
    "title": field_parsers.text,
    "subtitle": field_parsers.joined,
    "organisation": field_parsers.joined,
    "location": field_parsers.joined,
    "summary": field_parsers.paragraphs,
    "highlights": field_parsers.lines,
    "tags": field_parsers.tags,
    "body": field_parsers.body,
    "date": field_parsers.date,
    "start": field_parsers.date,
    "end": field_parsers.end_date,
    "url": field_parsers.url,
    "email": field_parsers.email,
    "score": field_parsers.joined,
    "authors": field_parsers.authors,
    "doi": field_parsers.doi,
    "bibtex": field_parsers.body,
}

_ENTRY: Names = {
    "location": ("location",),
    "url": ("url", "website", "link"),
    "date": ("date",),
    "start": ("startDate", "start"),
    "end": ("endDate", "end"),
    "summary": ("summary", "description"),
    "highlights": ("highlights",),
    "tags": ("keywords",),
}
_NAME = ("name", "title")
_POSITION = ("position", "title", "role")
_CV: dict[str, Names] = {
    Kind.PROFILE: {
        "title": ("name",),
        "subtitle": ("label", "headline"),
        "image": ("image", "picture", "photo"),
        "email": ("email",),
        "links": ("profiles",),
        # A date among the basics may be a birth date.
        **{name: (f"x-{name}",) for name in DATES},
    },
    Kind.WORK: {
        "organisation": ("name", "company", "organization", "employer"),
        "title": _POSITION,
        "subtitle": ("description",),
        "summary": ("summary",),
    },
    Kind.VOLUNTEER: {"organisation": ("organization", "organisation", "name"), "title": _POSITION},
    Kind.EDUCATION: {
        "organisation": ("institution", "school"),
        "subtitle": ("area",),
        "title": ("studyType", "degree"),
        "highlights": ("courses", "highlights"),
        "score": ("score", "gpa", "grade"),
    },
    Kind.AWARD: {"title": ("title", "name"), "organisation": ("awarder",)},
    Kind.CERTIFICATE: {"title": _NAME, "organisation": ("issuer",)},
    Kind.PUBLICATION: {
        "title": _NAME,
        "organisation": ("publisher",),
        "date": ("releaseDate", "date"),
        "authors": ("x-authors", "authors"),
        "doi": ("x-doi", "doi"),
    },
    Kind.SKILL: {"title": _NAME, "subtitle": ("level",)},
    Kind.LANGUAGE: {"title": ("language", "name"), "subtitle": ("fluency", "level")},
    Kind.INTEREST: {"title": _NAME},
    Kind.REFERENCE: {"title": ("name",), "summary": ("reference", "summary")},
    Kind.ANSWER: {"title": ("question",), "summary": ("answer",)},
    Kind.PROJECT: {
        "title": _NAME,
        "subtitle": ("roles",),
        "organisation": ("entity",),
        "summary": ("description", "summary"),
    },
}
_DOCUMENT: Names = {
    "title": ("title",),
    "summary": ("summary", "description", "excerpt", "abstract", "subtitle"),
    "date": ("date", "publishDate", "pubDate", "pubDatetime", "published", "publishedAt", "publishedDate",
             "datePublished", "publishedOn", "created", "createdAt", "added", "sort_date"),
    "tags": ("tags",),
    "image": ("image", "cover", "coverImage", "heroImage", "featuredImage", "featureImage", "img", "thumbnail",
              "banner", "header", "images", "ogImage", "headerImg"),
}  # fmt: skip
_CASE_STUDY: Names = {
    "organisation": ("client",),
    "subtitle": ("role",),
    "start": ("start", "startDate"),
    "end": ("end", "endDate"),
    "url": ("link", "externalLink", "website", "demoUrl"),
}
_EVENT: Names = {
    "location": ("location",),
    "subtitle": ("role", "type"),
    "start": ("start", "startDate"),
    "end": ("end", "endDate"),
    "links": ("links",),
    "file": ("pdf",),
}
_DOCUMENTS: dict[str, Names] = {
    Kind.CASE_STUDY: _CASE_STUDY,
    Kind.PUBLICATION: {
        "authors": ("authors", "author"),
        "organisation": ("venue", "publication", "journal", "booktitle", "conference", "publisher"),
        "summary": ("abstract", "summary", "description", "excerpt"),
        "date": (*_DOCUMENT["date"], "year"),
        "doi": ("doi",),
        "url": ("link",),
        "links": ("links",),
        "file": ("pdf",),
        "bibtex": ("bibtex",),
    },
    Kind.TALK: _EVENT
    | {"organisation": ("venue", "event", "conference"), "subtitle": ("type",), "url": ("link", "event_url")},
    Kind.TEACHING: _EVENT | {"organisation": ("institution", "venue", "university"), "url": ("link",)},
}


def names_of(kind: str, document: bool = False) -> Names:
    """Every field has a name, so that whatever the admin can hold survives an export.

    A publication is an entry of a resume, or with `document` a file of its own.
    """
    if kind in FOLDERS or document:
        names = _DOCUMENT | _DOCUMENTS.get(kind, {})
    else:
        names = _CV[kind] | {field: keys for field, keys in _ENTRY.items() if field not in _CV[kind]}
    return names | {field: (f"x-{field}",) for field in (*Translation.TEXT_FIELDS, *SHARED) if field not in names}


@lru_cache(maxsize=4096)  # every page looks up the same few keys
def folded(key: str) -> str:
    """`startDate`, `start_date` and `Start Date` are one key."""
    return "".join(letter for letter in key.lower() if letter not in "_- ")
