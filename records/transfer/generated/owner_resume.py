"""The person and their CV, gathered from a site's settings, data files and pages into one JSON Resume."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.text.words import normalise
from records.transfer.generated import conventions, jekyll, timelines, yaml_cvs
from records.transfer.generated.person import Person
from records.transfer.generated.project import ASTRO, JEKYLL, Project, at, is_on, stem, table, tables
from records.transfer.generated.samples import has_sample_entries, names_sample_person
from records.transfer.generated.source_page import SourcePage
from records.transfer.read.resumes import FROM_FILE
from records.transfer.read.switches import read_switches
from records.transfer.report import Report
from records.transfer.schema import PRIVATE, folded

_CV_FILE = regex.compile(r"(?:_data/|data/|src/data/)?(?:[^/]*[._ -])?(?:cv|resume)\.ya?ml", regex.I)
_PRIVATE_KEYS = {folded(key) for keys in PRIVATE.values() for key in keys}


@dataclass(frozen=True)
class Personal:
    """The pages that say who the owner is."""

    home: SourcePage | None
    author: SourcePage | None
    widgets: list[SourcePage]

    def all(self) -> list[SourcePage]:
        return [*filter(None, [self.home, self.author]), *self.widgets]


def personal_pages(pages: list[SourcePage]) -> Personal:
    """Of one language."""
    live, pages = [page for page in pages if page.fate.is_listed], [page for page in pages if page.fate.may_be_shown]
    homes = (
        page
        for page in live
        if page.fate.may_be_shown
        and page.location.kind == "page"
        and page.fate.addresses[:1] in (["/"], ["/index.html"], [f"/{page.lang}/"])
    )
    authors = [page for page in pages if regex.fullmatch(r"authors?/[^/]+/_?index", page.location.below)]
    owners = [page for page in authors if is_on(page.get("superuser")) or page.location.name in ("admin", "me")]
    widgets = [page for page in pages if page.get("widget") and page.location.below.startswith("home/")]
    return Personal(
        next(homes, None),
        next(iter(owners or authors[: len(authors) == 1]), None),
        sorted(widgets, key=lambda page: str(page.get("weight")).zfill(9)),
    )


def blocks_of(page: SourcePage) -> Iterator[tuple[str, Any, str]]:
    """Each block of a Hugo Blox page that is switched on: its kind, its settings and its prose."""
    if page.get("widget") and page.get("active") is not False and not is_on(page.get("draft")):
        yield str(page.get("widget")), page.front, page.body
    for block in tables(page.get("sections")):
        if not read_switches(block).withheld and not is_on(at(block, "demo")):
            yield str(at(block, "block")), at(block, "content"), str(at(block, "content.text") or "")


def block_prose(page: SourcePage) -> str:
    blocks = (
        (at(settings, "title"), text) for kind, settings, text in blocks_of(page) if kind in conventions.PROSE_BLOCKS
    )
    return "\n\n".join(f"## {title}\n\n{text}" if title else text for title, text in blocks if text.strip())


def is_someone_else(name: Any, owner: str) -> bool:
    """A name in another script may well be the owner's."""
    words, own = (set(regex.findall(r"[a-z]{3,}", normalise(str(one or "")))) for one in (name, owner))
    return names_sample_person(name) or (len(words) > 1 and len(own) > 1 and not words & own)


def _is_shown(project: Project, name: str, pages: list[SourcePage]) -> bool:
    """Whether a template reads the data file. A theme that is not among the files shows a CV on a CV page."""
    if project.generator == JEKYLL and jekyll.is_excluded(project, project.data_files.get(name, "")):
        return False
    has_cv_page = any(
        page.fate.is_listed and {page.location.name, page.get("layout")} & {"cv", "resume"}
        for page in pages
        if isinstance(page.get("layout"), str | None)
    )
    is_read = regex.search(rf"(?:site\.data\.|(?<!_)data/){regex.escape(name)}\b", project.templates, regex.I)
    has_layout = any(regex.fullmatch(r"_layouts/(?:cv|resume)\.\w+", file) for file in project.files.openers)
    if name in ("cv", "resume") and project.generator != ASTRO and (is_read or not has_layout):
        return (
            not project.generator
            or has_cv_page
            or (bool(is_read) and not any(page.location.name == name for page in pages))
        )
    return bool(is_read) or _is_included(project, name)


def _is_included(project: Project, name: str) -> bool:
    """Whether a page includes a template that bears the data file's name, from a theme that is not among the files."""
    included = regex.findall(rf"\{{%-?\s*+include\s++((?:[\w-]++/)*+{regex.escape(name)}\.\w++)", project.templates)
    has_theme = project.setting("remote_theme") or project.setting("theme")
    return bool(has_theme) and any(not project.files.find(f"_includes/{file}") for file in included)


def why_unshown(project: Project, file: str, pages: list[SourcePage], name: str = "") -> str:
    """Of a CV or a data file. Nothing if the original serves it or shows it. A build is asked later, entry by entry."""
    if project.has_build or project.files.lone or (not project.generator and "/" not in file):
        return ""
    if name or file in project.data_files.values():
        shown = _is_shown(project, name or stem(file), pages)
    elif project.generator == JEKYLL:
        shown = jekyll.is_served(project, file)
    else:
        named = posixpath.basename(file) in project.templates + project.files.clue("tsconfig.json")
        shown = not project.generator or file.startswith(("static/", "public/")) or named
    return (
        ""
        if shown
        else _(
            "No page of the original shows it, so its entries are drafts. To publish them, import the file by itself."
        )
    )


def sample_reason() -> str:
    return _("It is the theme's sample, or another person's, so its entries are drafts.")


def _data_sections(project: Project) -> Iterator[tuple[str, str, Any]]:
    """Each data file, or folder of them, that may be a section of a CV: its name, its file and its entries."""
    folders: dict[str, list[Any]] = {}
    quiet = replace(project, report=Report())
    for name, file in project.data_files.items():
        top = name.partition("/")[0]
        if yaml_cvs.kind_of(top) and not _CV_FILE.fullmatch(file):
            if top == name:
                yield name, file, project.data(name)
            else:
                folders.setdefault(file[: file.index(name)] + top, []).append(project.data(name))
        elif top == name and not (_CV_FILE.fullmatch(file) or file.endswith("resume.json")):
            yield name, file, quiet.data(name)
    yield from ((posixpath.basename(folder), folder, entries) for folder, entries in folders.items())


def _by_use(project: Project, file: str, data: dict[str, Any], before: str) -> Iterator[tuple[str, Any, str]]:
    """The keys that a template names after `before`, and then the rest, which it may well not show."""
    used = {key for key in data if regex.search(rf"(?i){before}{regex.escape(str(key))}\b", project.templates)}
    yield file, {key: value for key, value in data.items() if key in used}, ""
    yield file, {key: value for key, value in data.items() if key not in used}, _unsure()


def _unsure() -> str:
    return _("We cannot tell that the original shows it, so it is taken only if you tick it in the review.")


def _data_parts(project: Project, pages: list[SourcePage]) -> Iterator[tuple[str, Any, str]]:
    quiet = replace(project, report=Report())
    if project.files.lone and not project.files.name.lower().endswith(".bib"):
        yield project.files.name, quiet.parsed(project.files.name), ""
    for name, file in project.data_files.items():
        data = quiet.parsed(file)
        if isinstance(data, list | dict) and "/" not in name and yaml_cvs.is_understood(name, data):
            continue  # it was read exactly, and a guess could take a course that they taught for their degree
        if timelines.is_timeline(name, data):
            yield file, timelines.parted(data), _unsure() if why_unshown(project, file, pages, name) else ""
        elif why_unshown(project, file, pages, name):
            yield file, data, _unsure()
        elif isinstance(data, dict) and regex.search(rf"data[./]{regex.escape(name)}\b", project.templates, regex.I):
            yield from _by_use(project, file, data, r"""(?:\.|\[["'])""")
        else:
            yield file, data, ""
    if project.generator:
        yield from ((file, sections, "") for file, sections in timelines.of_pages(project, pages))
        settings = table(project.setting("params")) or project.settings
        own = {key: value for key, value in settings.items() if key not in conventions.MACHINERY}
        yield from _by_use(project, project.file, own, r"(?:site|params)\.")


def loose_data(project: Project, pages: list[SourcePage]) -> Iterator[tuple[str, Any, str]]:
    """For the career reader: each data file and the settings, with why the site may not show them."""
    for file, data, held in _data_parts(project, pages):
        yield file, data, sample_reason() if has_sample_entries(data) else held


def _author(project: Project, personal: Personal) -> tuple[dict[str, Any], str]:
    names = [name for name in project.data_files if name.startswith("authors/")]
    if personal.author:
        return personal.author.front, personal.author.file
    name = next((name for name in conventions.AUTHOR_FILES if name in names), names[0] if len(names) == 1 else "")
    data = project.data(name)
    return (data, project.data_files[name]) if isinstance(data, dict) else ({}, "")


def gathered_resume(project: Project, personal: Personal, pages: list[SourcePage], has_json: bool) -> dict[str, Any]:
    """`has_json`: a JSON Resume of the owner's is there, which a theme shows in place of a YAML one."""
    report, resume = project.report, dict[str, Any]()
    author, author_file = _author(project, personal)
    cvs = {
        file: project.parsed(file)
        for file in project.files.openers
        if _CV_FILE.fullmatch(file) or (project.files.lone and file.lower().endswith((".yml", ".yaml")))
    }
    if names_sample_person([at(author, key) for key in ("title", "name")]):
        yaml_cvs.add_file(resume, author, author_file, report, sample_reason())
        author = {}
    named = {
        name: next((page.front for page in pages if page.location.name == name and page.fate.is_listed), {})
        for name in ("about", "cv")
    }
    places = {**named, "home": personal.home.front if personal.home else {}, "author": author}
    blocks = [block for page in pages if page.fate.may_be_shown for block in blocks_of(page)]
    places["contact"] = next((at(block, "content") or block for kind, block, _text in blocks if kind == "contact"), {})
    home = project.source(personal.home.file) if personal.home else ""
    basics = Person(project, places).basics(pages, home)
    yaml_cvs.add_file(resume, author, author_file, report)
    for page in personal.all():
        for kind, settings, _text in blocks_of(page):
            items = next(filter(None, (at(settings, key) for key in ("items", "experience", "item", "feature"))), None)
            if kind not in (*conventions.BLOCKS, *conventions.PROSE_BLOCKS) and not regex.search(
                conventions.LIST_BLOCKS, kind
            ):
                report.warn(page.file, kind, " ".join([_("The site has no such section."), _("It is left out.")]))
            elif kind in conventions.BLOCKS and items:
                heading = conventions.BLOCKS[kind] or str(at(settings, "title"))
                held = sample_reason() if has_sample_entries(items) else ""
                yaml_cvs.add_sections(resume, [(heading, items)], page.file, report, held)
    for name, file, entries in _data_sections(project):
        if timelines.is_timeline(name, entries):
            report.warn(file, name, yaml_cvs.not_understood())
        elif yaml_cvs.tells_career(name, entries):
            yaml_cvs.add_loose_sections(resume, {name: entries}, file, report, why_unshown(project, file, pages, name))
    for file, data in cvs.items():
        head = yaml_cvs.basics_of(data)
        sample = is_someone_else(at(head, "name"), basics.get("name", "")) or has_sample_entries(data)
        held = sample_reason() if sample else why_unshown(project, file, pages)
        held = held or (_("A JSON Resume takes its place, so its entries are drafts.") if has_json else "")
        if not held:
            private = {key: value for key, value in head.items() if folded(key) in _PRIVATE_KEYS}
            website = {"url": head["website"]} if head.get("website") and not project.generator else {}
            basics = (
                Person(Project(project.files, report), {"author": head}).basics([], "") | private | website | basics
            )
        yaml_cvs.add_file(resume, data, file, report, held)
    if author_file and not basics.get("image"):
        beside = (f"{posixpath.dirname(author_file)}/avatar.{kind}" for kind in ("jpg", "jpeg", "png", "webp"))
        basics["image"] = next((f"/{found}" for found in map(project.files.find, beside) if found), "")
    basics = {key: value for key, value in (resume.get("basics", {}) | basics).items() if value}
    resume["basics"] = basics and basics | {FROM_FILE: author_file or project.file or next(iter(cvs), "")}
    return {key: value for key, value in resume.items() if value}
