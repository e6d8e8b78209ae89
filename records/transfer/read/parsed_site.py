"""Everything in the files, checked, before anything is saved."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.languages import FALLBACK
from records.transfer import field_parsers
from records.transfer.built.build_verdicts import Build
from records.transfer.career.site_sources import Source, built_sources, data_sources, written_sources
from records.transfer.entries import BLANKS, Entry, Fields, report_unshown
from records.transfer.formats import parse_json
from records.transfer.generated.content_files import repeated, source_pages
from records.transfer.generated.fates import hold_back_data
from records.transfer.generated.moving import Move
from records.transfer.generated.owner_resume import is_someone_else, loose_data, sample_reason, why_unshown
from records.transfer.generated.project import Project, at, tables
from records.transfer.generated.settings_files import read_project
from records.transfer.generated.theme import Theme
from records.transfer.images import Images
from records.transfer.read.documents import document_entries
from records.transfer.read.files import Files
from records.transfer.read.generators import is_machinery, resume_tag
from records.transfer.read.linkedin_export import is_linkedin_export, read_linkedin
from records.transfer.read.publications import bibliography_documents, hold_back_cited, without_repeats
from records.transfer.read.reactive_resume import as_json_resume, is_reactive_resume
from records.transfer.read.resumes import FROM_FILE, HELD, Resume, cv_entries, is_resume, read_resume
from records.transfer.read.site_file import Presentation, read_site_file
from records.transfer.report import Invalid, Progress, Report, quoted
from records.transfer.schema import SECTIONS

_CONFIG = regex.compile(r"(?:config/_default/|src/)?(?:_?config|hugo|astro\.config|site\.config)\.\w+", regex.I)
# Hugo, Jekyll's Polyglot and Astro name the default language; failing that, themes name the site's only one.
_LANGUAGE_KEYS = ("defaultContentLanguage|default_lang|defaultLocale", "lang|locale|languageCode")


@dataclass(frozen=True)
class ParsedSite:
    entries: list[Entry]
    resumes: list[Resume]  # the original first
    language: str
    images: Images
    presentation: Presentation = field(default_factory=Presentation)
    published_at: str = ""  # of a built site, which stays where it is
    kinds: frozenset[str] | None = None  # of an export that may be partial: the kinds of CV entry that it has files for
    careers: list[Source] = field(default_factory=list)  # for the career reader
    source: str = ""  # of accepted suggestions: the source of their review


@contextmanager
def _reading(file: str, report: Report) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        report.error(file, error.field, str(error))


def _json(project: Project, file: str) -> dict[str, Any]:
    return parse_json(project.files.text(file), partial(repeated, project, file))


def _site_file(project: Project, images: Images) -> tuple[str | None, Presentation]:
    if file := project.files.find("site.json"):
        with _reading(file, project.report):
            return read_site_file(Fields(_json(project, file), file, "", project.report), images)
    return None, Presentation()


def _declared_language(project: Project) -> str | None:
    files, report = project.files, project.report
    for keys in _LANGUAGE_KEYS:
        pattern = regex.compile(
            rf"^[ \t]*+\"?({keys})\"?[ \t]*+[:=][ \t]*+[\"']?([a-z]{{2}}\b[\w-]*+)", regex.I | regex.M
        )
        for key in keys.split("|"):
            with _reading(project.file, report):
                if regex.match(r"[a-z]{2}\b", given := str(project.setting(key)), regex.I):
                    return field_parsers.language(given)
        for file in filter(_CONFIG.fullmatch, files.openers):
            with _reading(file, report):
                if found := pattern.search(files.text(file)):
                    return field_parsers.language(found[2])
    return None


def json_resumes(project: Project, default: str) -> dict[str, tuple[str, dict[str, Any]]]:
    """The file and the data of each, by language."""
    files, report = project.files, project.report
    tags = {file: resume_tag(file) for file in files.openers if not is_machinery(file.removeprefix("public/"))}
    found = [file for file, tag in tags.items() if tag is not None or (files.lone and file.lower().endswith(".json"))]
    # A site folder's own resume outranks copies further down, and resume.json outranks old-resume.json.
    found = [file for file in found if "/" not in file] or found
    plain = [file for file in found if posixpath.basename(file).lower().startswith("resume")]
    resumes: dict[str, tuple[str, dict[str, Any]]] = {}
    for file in sorted(found, key=len):
        tag = tags[file] or ""
        if files.lone:
            tag = (
                field_parsers.language_of(PurePosixPath(file).stem.rpartition(".")[2])
                or field_parsers.language_of(tag)
                or ""
            )
        lang = field_parsers.language_of(tag or default)
        if not lang or (plain and file not in plain):
            report.warn(
                file, "", _("Left out: a resume is named resume.json, or like resume.fa.json in a site language.")
            )
            continue
        with _reading(file, report):
            data = _json(project, file)
            data = as_json_resume(data, file, report) if is_reactive_resume(data) else data
            if not is_resume(data) and not (tag and data.keys() <= {"$schema", "meta"}):
                complain = report.warn if "/" in file else report.error
                complain(file, "", _("This is not a JSON Resume: it has no section such as “basics” or “work”."))
            elif lang in resumes:
                report.error(file, "", _("%s is a resume in the same language. Import one of them.") % resumes[lang][0])
            else:
                resumes[lang] = file, data
    return resumes


def merged_resumes(
    project: Project,
    given: dict[str, tuple[str, dict[str, Any]]],
    gathered: dict[str, dict[str, Any]],
    default: str,
    images: Images,
) -> list[Resume]:
    """A JSON Resume has the last word, and what was gathered from the site fills its gaps. The original comes first."""
    resumes = []
    for lang in dict.fromkeys([*given, *gathered]):
        file, data = given.get(lang, (project.file, {}))
        extra = gathered.get(lang, {})
        if isinstance(basics := data.get("basics", {}), dict) and "basics" in extra:
            own = {key: value for key, value in basics.items() if value not in BLANKS}
            data = data | {"basics": extra["basics"] | own | ({FROM_FILE: file} if own else {})}
        data = {key: value for key, value in extra.items() if len(given) <= 1} | {
            key: value for key, value in data.items() if value not in BLANKS or key not in extra
        }
        with _reading(file, project.report):
            resumes.append(replace(read_resume(file, lang, data, images, project.report), gathered=not given))
    return sorted(resumes, key=lambda resume: (resume.lang != default, resume.lang != FALLBACK, resume.lang))


def _resumes(move: Move, default: str) -> list[Resume]:
    project, given = move.project, json_resumes(move.project, default)
    owner = move.owner_name() if project.generator else ""
    reasons = {
        lang: sample_reason()
        if project.generator and is_someone_else(at(data, "basics.name"), owner)
        else why_unshown(project, file, move.pages)
        for lang, (file, data) in given.items()
    }
    held = {lang: given.pop(lang) for lang, reason in reasons.items() if reason}
    gathered = move.gather(has_json=bool(given))
    for lang, (file, data) in held.items():
        if given or lang != min(held, key=lambda lang: lang != default):
            project.report.warn(file, "", " ".join([reasons[lang], _("It is left out.")]))
            continue
        for name, entries in data.items():
            if name in SECTIONS.values() and isinstance(entries, list) and tables(entries):
                drafts = (entry | {HELD: reasons[lang], FROM_FILE: file} for entry in tables(entries))
                gathered.setdefault(default, {}).setdefault(name, []).extend(drafts)
    return merged_resumes(project, given, gathered, default, move.images)


def _linkedin_site(files: Files, language: str, report: Report) -> ParsedSite:
    images = Images(Files(files.name, {}), report)  # it has none of the files, so a link in a text can open none
    resume, kinds = read_linkedin(files, language, images, report)
    entries = cv_entries([resume], report)
    report.raise_errors()
    return ParsedSite(entries, [resume], language, images, kinds=kinds)


def read_site(
    files: Files, language: str | None, report: Report, progress: Progress, built: Files | None = None
) -> ParsedSite:
    """Raises ImportFailed with every error. `built` is the files' build, which then decides what is public."""
    if is_linkedin_export(files):
        return _linkedin_site(files, language or FALLBACK, report)
    project = read_project(files, report)
    project.has_build = built is not None
    theme, images = Theme(project), Images(project.files, report)
    build = Build(built, project.base, report, progress) if built else None
    images.hosts = project.hosts
    declared, presentation = _site_file(project, images)
    default = language or declared or (not files.find("site.json") and _declared_language(project)) or FALLBACK
    move = Move(project, theme, images, default, source_pages(project, theme, build, default, progress))
    resumes = _resumes(move, default)
    documents = move.documents()
    documents += bibliography_documents(project, documents, default, images)
    entries = [*(cv_entries(resumes, report) if resumes else []), *document_entries(documents, default, report)]
    if project.generator:
        hold_back_cited(entries)
    if build:
        build.hold_back_data(entries, move.pages)
    elif project.generator:
        hold_back_data(entries, theme)
    entries = entries if files.find("site.json") else without_repeats(entries)
    moved = move.finish(entries)
    presentation = presentation if files.find("site.json") else moved
    for text in (text for entry in entries for text in entry.texts.values() if not text.own.get("draft")):
        report_unshown(text, report)
    careers = []
    if not (files.find("site.json") or any(not resume.gathered for resume in resumes)):
        if build:
            listed = [page for page in build.shown if page not in build.read.unlisted]
            careers = built_sources(build.files, listed, build.top, default, report)
        else:
            careers = written_sources(entries, presentation.menu, images, default)
            careers += data_sources(loose_data(project, move.pages), default)
    if not (entries or careers or report.errors or files.find("site.json")):
        message = _(
            "Found nothing to import in %s. Expected a resume.json, or Markdown in articles, _posts or content."
        )
        report.errors += report.warnings
        report.error("", "", message % quoted(files.name))
    report.raise_errors()
    return ParsedSite(entries, resumes, default, images, presentation, careers=careers)
