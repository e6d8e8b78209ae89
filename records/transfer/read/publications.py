"""A paper may be in a bibliography, have a page, and stand in the CV. The site has it once."""

from collections.abc import Iterator
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.models import Kind
from records.text.slugs import slugify
from records.text.words import normalise
from records.transfer.entries import BLANKS, Entry, Fields
from records.transfer.generated.front_matter import gather_materials
from records.transfer.generated.owner_resume import is_someone_else, sample_reason
from records.transfer.generated.project import JEKYLL, Project
from records.transfer.generated.samples import names_sample_person
from records.transfer.images import Images
from records.transfer.read.bibliography import citations
from records.transfer.read.documents import LONGEST_STEM, Document, read_document
from records.transfer.read.generators import Location, is_machinery
from records.transfer.report import Invalid

_LISTING = regex.compile(r"\{%-?\s*+bibliography\b")
_USUAL = ("references.bib", "papers.bib")  # jekyll-scholar's, and al-folio's


def _title(words: Any) -> str:
    return regex.sub(r"\W", "", normalise(str(words or "")))


def _is_published(project: Project, file: str) -> bool:
    """Beside a generator's own, a .bib file is as likely a post's references, or a copy."""
    if project.generator != JEKYLL:
        return not project.generator and "/" not in file
    folder, named = (
        str(project.setting("scholar.source") or "_bibliography").strip("./"),
        project.setting("scholar.bibliography"),
    )
    asked = regex.findall(r"\{%-?\s*+bibliography\b[^%]*?(?:-f|--file) ([\w.-]++)", project.templates)
    return file in (
        f"{folder}/{str(name).removesuffix('.bib')}.bib" for name in [*([named] if named else _USUAL), *asked]
    )


def _fill(document: Document, front: dict[str, Any]) -> None:
    for name in ("bibtex", "authors"):
        document.text.shared[name] = document.text.shared.get(name) or front[name]


def bibliography_documents(project: Project, pages: list[Document], default: str, images: Images) -> Iterator[Document]:
    report = project.report
    known = {_title(page.text.own.get("title")): page for page in pages if page.location.kind == Kind.PUBLICATION}
    files = [file for file in project.files.openers if file.lower().endswith(".bib") and not is_machinery(file)]
    # The pages that would list it, if all of them are hidden.
    listing = [file for file in sorted(project.hidden) if _LISTING.search(project.source(file))]
    unshown = listing[0] if listing and not (project.has_build or _LISTING.search(project.templates)) else ""
    for file in (file for file in files if not file.endswith("/cite.bib")):
        published = _is_published(project, file)
        try:
            found = list(citations(file, project.files.text(file), report)) if published else []
        except Invalid as error:
            report.error(file, error.field, str(error))
            continue
        if not published:
            report.warn(
                file,
                "",
                _("Left out: the original does not list it as the owner's. To add it, import the file by itself."),
            )
        for position, citation in enumerate(found):
            front: dict[str, Any] = citation.front | {"weight": position}
            if page := known.get(_title(front["title"])) or known.get(_title(citation.main_title)):
                _fill(page, front)
                continue
            front["image"] = front.pop("preview", "")
            gather_materials(front, Kind.PUBLICATION, file, images)
            slug = (slugify(regex.sub(r"[:/.]", "-", citation.key)) or slugify(front["title"]))[:LONGEST_STEM]
            location = Location("bibliography", Kind.PUBLICATION, slug, f"{file} {position:05}", "", "")
            fields = Fields(
                {key: value for key, value in front.items() if key not in ("language", "lang", "file")},
                file,
                f"{citation.key}.",
                report,
            )
            if document := read_document(fields, "", location, default, images):
                if names_sample_person(front["authors"]) and project.generator:
                    message = _("It is a draft, because it looks like the theme's sample: %s.")
                    document.text.hold_back(message % front["authors"][0])
                elif unshown:
                    document.text.hold_back(_("It is a draft, because the original does not publish it: %s.") % unshown)
                yield document


def hold_back_cited(entries: list[Entry]) -> None:
    """A generator's bibliography also serves its posts' references, so a paper there must have the owner's name."""
    names = (text.own.get("title") for entry in entries if entry.kind == Kind.PROFILE for text in entry.texts.values())
    owner = next(filter(None, names), "")
    for entry in (entry for entry in entries if entry.kind == Kind.PUBLICATION):
        text = entry.texts[entry.original]
        is_anothers = is_someone_else(", ".join(entry.shared.get("authors") or ()), owner)
        if is_anothers and text.file.endswith(".bib") and not text.held:
            text.hold_back(sample_reason())


def without_repeats(entries: list[Entry]) -> list[Entry]:
    """A CV's line about a paper gives way to the paper's page, and fills its gaps."""
    papers = [entry for entry in entries if entry.kind == Kind.PUBLICATION]
    shown = (entry for entry in papers if entry.slug and not entry.texts[entry.original].own.get("draft"))
    paged = {_title(entry.texts[entry.original].own.get("title")): entry for entry in shown}
    repeats = []
    for entry in (entry for entry in papers if not entry.slug and len(entry.texts) == 1):
        [text] = entry.texts.values()
        if page := paged.get(_title(text.own.get("title"))):
            own = page.texts[page.original].own
            own |= {
                name: text.own[name]
                for name in ("summary", "organisation")
                if own.get(name) in BLANKS and text.own.get(name) and not text.own.get("draft")
            }
            repeats.append(id(entry))
    return [entry for entry in entries if id(entry) not in repeats]
