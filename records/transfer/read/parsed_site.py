"""Everything in the files, checked, before anything is saved."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.languages import FALLBACK
from records.transfer import field_parsers
from records.transfer.entries import Entry, Fields
from records.transfer.formats import check_characters, parse_json, parse_markdown
from records.transfer.images import Images
from records.transfer.read.documents import Document, document_entries, read_document
from records.transfer.read.files import Files
from records.transfer.read.generators import MARKDOWN, OTHER_TEXT, Layouts, is_machinery, resume_tag
from records.transfer.read.inherited_drafts import inherited_rules, with_inherited
from records.transfer.read.resumes import Resume, cv_entries, is_resume, read_resume
from records.transfer.report import Invalid, Report, quoted

Progress = Callable[[str, int, int], None]  # the step ("reading" or "saving"), how much is done, and of how much

_CONFIG = regex.compile(r"(?:config/_default/|src/)?(?:_?config|hugo|astro\.config|site\.config)\.\w+", regex.I)
# Hugo, Jekyll's Polyglot and Astro name the default language; failing that, themes name the site's only one.
_LANGUAGE_KEYS = ("defaultContentLanguage|default_lang|defaultLocale", "lang|locale|languageCode")
_NOT_CONTENT = regex.compile(r"(?:readme|licen[sc]es?|changelog|contributing|code_of_conduct|_index)\b.*", regex.I)


@dataclass(frozen=True)
class ParsedSite:
    entries: list[Entry]
    resumes: list[Resume]  # the original first
    language: str
    images: Images


@contextmanager
def _reading(file: str, report: Report) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        report.error(file, error.field, str(error))


def _repeated(report: Report, file: str, key: str) -> None:
    report.warn(file, key, _("It is given twice, and the last one counts."))


def _json(files: Files, file: str, report: Report) -> dict[str, Any]:
    return parse_json(files.text(file), partial(_repeated, report, file))


def _declared_language(files: Files, report: Report) -> str | None:
    if file := files.find("site.json"):
        with _reading(file, report):
            fields = Fields(_json(files, file, report), file, "", report)
            language: str | None = fields.take(["language", "lang"], field_parsers.language)
            for key in fields.rest:
                fields.warn(key, _("There is no such setting. The one setting is “language”."))
            return language
    for keys in _LANGUAGE_KEYS:
        pattern = regex.compile(
            rf"^[ \t]*+\"?({keys})\"?[ \t]*+[:=][ \t]*+[\"']?([a-z]{{2}}\b[\w-]*+)", regex.I | regex.M
        )
        for file in filter(_CONFIG.fullmatch, files.openers):
            with _reading(file, report):
                if found := pattern.search(files.text(file)):
                    return field_parsers.language(found[2])
    return None


def _resumes(files: Files, default: str, images: Images, report: Report) -> list[Resume]:
    tags = {file: resume_tag(file) for file in files.openers if not is_machinery(file.removeprefix("public/"))}
    found = [file for file, tag in tags.items() if tag is not None or files.lone]
    # A site folder's own resume outranks copies further down, and resume.json outranks old-resume.json.
    found = [file for file in found if "/" not in file] or found
    plain = [file for file in found if posixpath.basename(file).lower().startswith("resume")]
    resumes: dict[str, Resume] = {}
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
            data = _json(files, file, report)
            if not is_resume(data) and not (tag and data.keys() <= {"$schema", "meta"}):
                complain = report.warn if "/" in file else report.error
                complain(file, "", _("This is not a JSON Resume: it has no section such as “basics” or “work”."))
            elif lang in resumes:
                report.error(
                    file, "", _("%s is a resume in the same language. Import one of them.") % resumes[lang].file
                )
            else:
                resumes[lang] = read_resume(file, lang, data, images, report)
    return sorted(resumes.values(), key=lambda resume: (resume.lang != default, resume.lang != FALLBACK, resume.lang))


def _documents(files: Files, default: str, images: Images, report: Report, progress: Progress) -> Iterator[Document]:
    paths = [file for file in files.openers if PurePosixPath(file).suffix.lower() in MARKDOWN | OTHER_TEXT]
    paths = [file for file in paths if not is_machinery(file)]
    layouts = Layouts(files.name, [file for file in files.openers if not is_machinery(file)])
    rules = inherited_rules(files, report)
    for done, file in enumerate(paths):
        progress("reading", done, len(paths))
        path, location = PurePosixPath(file), layouts.locate(file)
        if path.suffix.lower() not in MARKDOWN:
            if location:
                report.warn(file, "", _("Left out: only Markdown is read."))
        elif not location:
            if not _NOT_CONTENT.fullmatch(path.name):
                report.warn(file, "", _("Left out: it is not a post, a project or a service."))
        else:
            with _reading(file, report):
                check_characters(file, _("file name"))
                front, body = parse_markdown(files.text(file), partial(_repeated, report, file))
                if front is None and (_NOT_CONTENT.fullmatch(path.name) or location.layout == "content"):
                    report.warn(file, "", _("Left out: it has no front matter."))
                    continue
                fields = Fields(with_inherited(front or {}, file, rules), file, "", report)
                if document := read_document(fields, body, location, default, images):
                    yield document


def read_site(files: Files, language: str | None, report: Report, progress: Progress) -> ParsedSite:
    """Raises ImportFailed with every error."""
    default = language or _declared_language(files, report) or FALLBACK
    images = Images(files, report)
    resumes = _resumes(files, default, images, report)
    entries = cv_entries(resumes, report) if resumes else []
    entries += document_entries(list(_documents(files, default, images, report, progress)), default, report)
    if not (entries or report.errors or files.find("site.json")):
        message = _(
            "Found nothing to import in %s. Expected a resume.json, or Markdown in articles, _posts or content."
        )
        report.errors += report.warnings
        report.error("", "", message % quoted(files.name))
    report.raise_errors()
    return ParsedSite(entries, resumes, default, images)
