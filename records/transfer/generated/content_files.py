"""The content files of a site, each with what its generator makes of it."""

from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.models import Kind
from records.transfer.built.build_pages import forbids, parsed_page
from records.transfer.built.build_verdicts import Build
from records.transfer.field_parsers import language_of
from records.transfer.formats import check_characters, parse_markdown
from records.transfer.generated import address_evidence, astro, hugo, jekyll
from records.transfer.generated.fates import Fates, both, by_generator, settled
from records.transfer.generated.owner_resume import block_prose
from records.transfer.generated.page_markup import converted
from records.transfer.generated.printed_fields import with_printed_fields
from records.transfer.generated.project import ASTRO, HUGO, JEKYLL, Project
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.generated.theme import Theme
from records.transfer.read.generators import HTML, MARKDOWN, OTHER_TEXT, SECTIONS, Layouts, Location, is_machinery
from records.transfer.report import Invalid, Progress
from records.transfer.schema import folded, names_of

MOST_NULLS = 20
_NOT_CONTENT = regex.compile(r"(?:readme|licen[sc]es?|changelog|contributing|code_of_conduct)\b.*", regex.I)


def repeated(project: Project, file: str, key: str) -> None:
    project.report.warn(file, key, _("It is given twice, and the last one counts."))


def _settled(page: SourcePage, has_sections: bool) -> Location:
    """The front matter has the last word on what kind of thing a file is."""
    location, named = page.location, str(page.get("collection") or "")
    if location.layout == "own" or location.kind == Kind.PAGE:
        return location
    if location.kind == Kind.ARTICLE and named in SECTIONS:
        return replace(location, kind=SECTIONS[named], name=location.key.rpartition("/")[2])
    if location.kind == Kind.ARTICLE and page.get("authors") and page.get("venue", "journal", "doi"):
        return replace(location, kind=Kind.PUBLICATION)
    is_page = "page" in (page.get("type"), page.get("layout")) or has_sections or page.get("menu", "sections")
    if location.loose and (is_page or not (location.date or page.get(*names_of(Kind.ARTICLE)["date"]))):
        return replace(location, kind=Kind.PAGE)
    return location


def _read_dates_as_built(page: SourcePage, generator: str) -> None:
    """JavaScript puts the month first, and Ruby overlooks a stray mark after a date."""
    dates = {folded(name) for name in names_of(Kind.ARTICLE)["date"]}
    for key, value in page.front.items():
        if folded(key) not in dates or not isinstance(value, str):
            continue
        if generator == ASTRO and (found := regex.fullmatch(r"(\d\d?)/(\d\d?)/(?:20)?(\d\d)(?:,? .*)?", value)):
            page.front[key] = f"20{found[3]}-{found[1]}-{found[2]}"
        elif generator == JEKYLL:
            page.front[key] = value.rstrip("\"',;")


def _needs_no_front_matter(project: Project, file: str, location: Location) -> bool:
    """Whether the original shows the file all the same. Any other HTML is a demo or a tool, and no page."""
    if location.below in ("index", "_index"):
        return True
    if PurePosixPath(file).suffix.lower() not in MARKDOWN:
        return False
    if location.layout == "jekyll":
        return location.kind != Kind.PAGE or jekyll.renders_plain_markdown(project)
    return location.layout == "own" or file.startswith(astro.PAGES) or project.generator == HUGO


def _whole_page(file: str, html: str, theme: Theme) -> tuple[dict[str, Any], str]:
    """A home page that no layout wraps has its own head, menu and footer."""
    page = parsed_page(file, "/", html.encode("utf-8-sig"))  # the mark outranks the encoding that the page names
    page.drop_unseen(theme.selectors)
    front = {"noindex": True} if forbids(page, "noindex") else {}
    return front, "" if page.forwards_to else page.cut_to_content().decode_contents()


def _read(project: Project, theme: Theme, file: str, location: Location) -> tuple[dict[str, Any] | None, str]:
    check_characters(file, _("file name"))
    if file.endswith(".astro"):
        return astro.component_page(project.files.text(file), theme.wraps)
    text = project.files.text(file)
    if project.generator and 0 < text.count("\0") <= MOST_NULLS:  # a paste from a PDF leaves a few
        project.report.warn(file, "", _("A null character in it is left out."))
        text = text.replace("\0", "")
    front, body = parse_markdown(text, partial(repeated, project, file))
    if front is not None or not _needs_no_front_matter(project, file, location):
        return front, body
    return ({}, body) if PurePosixPath(file).suffix.lower() in MARKDOWN else _whole_page(file, body, theme)


def _located(project: Project, layouts: Layouts, file: str) -> Location | None:
    """A stray copy, which Hugo or Astro does not read, is no translation of the page that it was copied from."""
    location = layouts.locate(file)
    if not location or project.generator not in (HUGO, ASTRO):
        return location
    stray = astro.is_stray(project, file) if project.generator == ASTRO else hugo.content_path(project, file) is None
    return replace(location, layout="content", key=file) if stray else location


def _decide(project: Project, theme: Theme, pages: list[SourcePage], build: Build | None, default: str) -> None:
    def markdown(page: SourcePage) -> str:
        try:
            return converted(project, theme, page, f"{page.body}\n\n{block_prose(page)}").markdown
        except Invalid:  # reported when the page is read
            return ""

    fates = Fates(project, theme, pages)
    for page in pages:
        page.fate = fates.by_rules(page)
    address_evidence.doubt_shared_addresses(project, [page for page in pages if fates.marked(page).is_listed])
    project.addresses = set(build.by_address) if build else address_evidence.mapped_addresses(project)
    if build:
        build.decide([(page, markdown(page)) for page in pages])
    for page in pages:
        page.fate = settled(both(fates.marked(page), page.fate))
    if not build:
        address_evidence.place_by_sitemap(project, pages, default)
        for page in (page for page in pages if project.addresses and page.fate.addresses):
            page.fate = both(page.fate, Fate(unlisted=fates.crawl_rules.against(page.fate.addresses[0])))
    address_evidence.warn_of_guesses(project, pages)
    project.hidden = {page.file for page in pages if not page.fate.may_be_shown}
    if project.generator == JEKYLL:
        project.shown = {page.file for page in pages if page.location.kind == Kind.PAGE} - project.hidden


def source_pages(
    project: Project, theme: Theme, build: Build | None, default: str, progress: Progress
) -> list[SourcePage]:
    files, report, pages = project.files, project.report, []
    own = [file for file in files.openers if not is_machinery(file)]
    roots = hugo.content_roots(project) if project.generator == HUGO else {}
    layouts = Layouts(files.name, own, project.generator, roots)
    paths = [file for file in own if PurePosixPath(file).suffix.lower() in MARKDOWN | OTHER_TEXT]
    for done, file in enumerate(paths):
        progress("reading", done, len(paths))
        path, location = PurePosixPath(file), _located(project, layouts, file)
        suffix = path.suffix.lower()
        if (
            _NOT_CONTENT.fullmatch(path.name)
            and (not location or location.kind == Kind.PAGE or not project.source(file).startswith(("---", "+++")))
            and not (project.generator == JEKYLL and file == jekyll.home_readme(project))
        ):
            continue
        if not location:
            if suffix in MARKDOWN:
                report.warn(file, "", _("Left out: it is not in a folder of content."))
            continue
        component = suffix == ".astro" and file.startswith(astro.PAGES)
        if not (suffix in MARKDOWN or component or (suffix in HTML and location.layout != "own")):
            if suffix != ".txt" or location.kind != Kind.PAGE:
                report.warn(file, "", _("Left out: only Markdown and HTML are read."))
            continue
        if component and "[" in file:
            continue  # a route for other files
        page = SourcePage(file, {}, "", replace(location, kind=Kind.PAGE) if component else location, default)
        try:
            front, page.body = _read(project, theme, file, location)
        except Invalid as error:
            # What the generator never reads cannot have stopped it.
            (report.warn if by_generator(project, page).unpublished else report.error)(file, error.field, str(error))
            continue
        if front is None:
            if by_generator(project, page).unpublished != "exclude":
                report.warn(file, "", _("Left out: it has no front matter."))
            continue
        page.front = front
        _read_dates_as_built(page, project.generator)
        page.lang = language_of(location.tag or str(page.get("lang", "language", "locale"))) or default
        pages.append(page)
    has_sections = any(page.location.kind == Kind.ARTICLE and not page.location.loose for page in pages)
    for page in pages:
        page.location = _settled(page, has_sections)
    _decide(project, theme, pages, build, default)
    return with_printed_fields(project, theme, pages) if project.generator == HUGO and not build else pages
