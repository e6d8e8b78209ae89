"""Jobs and degrees that a site keeps in one list, or as a page each, in sections for the career reader."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.headings import is_known_heading, topic_of
from records.transfer.generated.conventions import CV_FIELDS, TIMELINES
from records.transfer.generated.project import Project, at, tables
from records.transfer.generated.samples import sample_mark
from records.transfer.generated.source_page import SourcePage
from records.transfer.schema import folded

_NAMES = (*CV_FIELDS["title"], *CV_FIELDS["organisation"], "subtitle")
_FACTS = {folded(key) for key in (*_NAMES, *CV_FIELDS["location"], *CV_FIELDS["start"], *CV_FIELDS["end"])}
_DAY = regex.compile(r"^(\d{4}-\d\d)-\d\d\b.*")


def _topic(item: dict[str, Any]) -> str:
    """By the words of its names. Nothing for a milestone that is neither a job nor a degree."""
    names = " · ".join(value for key in _NAMES if isinstance(value := at(item, key), str))
    return "work" if cv_words.has("roles", names) else "education" * cv_words.has("degrees", names)


def _lasts(item: dict[str, Any]) -> bool:
    periods = (period for key in CV_FIELDS["date"] for period in periods_in(str(at(item, key) or "")))
    return any(at(item, key) for key in CV_FIELDS["start"]) or any(not period.lone for period in periods)


def is_timeline(name: str, data: Any) -> bool:
    return bool(regex.fullmatch(TIMELINES, name, regex.I) and isinstance(data, list) and tables(data))


def parted(items: Any) -> dict[str, list[dict[str, Any]]]:
    """Of a timeline. What lasted no period is news, such as "Met the director"."""
    sections = defaultdict(list)
    for item in tables(items):
        if _lasts(item) and (topic := _topic(item)):
            sections[topic].append(item)
    return dict(sections)


def _facts(project: Project, page: SourcePage) -> dict[str, Any]:
    """Its title, and the fields that a template names. Its `date` may only be the day on which it was written."""
    return {
        key: _DAY.sub(r"\1", str(value))
        for key, value in page.front.items()
        if folded(key) in _FACTS and value and not isinstance(value, dict | list)
        if key == "title" or regex.search(rf"(?i)(?<!site)\.{regex.escape(key)}\b", project.templates)
    }


def of_pages(project: Project, pages: list[SourcePage]) -> Iterator[tuple[str, dict[str, list[dict[str, Any]]]]]:
    """Each public page in a folder such as `experience`. It is read alone, since undated entries would run together."""
    for page in pages:
        heading = regex.sub(r"[-_]", " ", page.location.below.rpartition("/")[0].partition("/")[0]).strip()
        if page.location.kind != Kind.ARTICLE or not (page.fate.is_listed and page.fate.may_be_shown):
            continue
        if not is_known_heading(heading) or topic_of(heading) not in ("work", "education"):
            continue
        facts = _facts(project, page)
        if (topic := _topic(facts)) and not sample_mark(page.get("title"), page.get("tags"), page.body):
            yield page.file, {"education" if topic_of(heading) == "education" else topic: [facts]}
