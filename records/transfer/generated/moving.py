"""The steps of moving a generator's site in: its owner, then its pages, and last what points from one to another."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import regex
from django.conf import settings
from django.utils.encoding import iri_to_uri

from records.models import LISTS, Kind, Record
from records.presentation.addresses import old_address
from records.text.markdown_plain import visible
from records.transfer.entries import Entry
from records.transfer.generated import conventions, navigation
from records.transfer.generated.address_book import AddressBook
from records.transfer.generated.list_folders import ListFolders
from records.transfer.generated.owner_resume import Personal, gathered_resume, personal_pages
from records.transfer.generated.page_reading import PageReader
from records.transfer.generated.project import Project, at
from records.transfer.generated.source_page import SourcePage
from records.transfer.generated.theme import Theme
from records.transfer.images import Images
from records.transfer.read.documents import Document
from records.transfer.read.site_file import Presentation
from records.transfer.report import Invalid, Report


@dataclass
class Move:
    project: Project
    theme: Theme
    images: Images
    default: str
    pages: list[SourcePage]
    _biographies: dict[str, SourcePage] = field(default_factory=dict)  # by language: where its links are relative to

    @cached_property
    def _lists(self) -> ListFolders:
        return ListFolders(self.project, self.pages, self.default)

    @cached_property
    def _reader(self) -> PageReader:
        filled = {LISTS[page.location.kind] for page in self.pages if page.location.kind in LISTS}
        filled |= {LISTS[Kind.PUBLICATION] for file in self.project.files.openers if file.endswith(".bib")}
        return PageReader(self.project, self.theme, self.images, self.default, self._lists, filled=filled)

    @cached_property
    def _personal(self) -> dict[str, Personal]:
        spoken = dict.fromkeys([self.default, *(page.lang for page in self.pages)])
        generated = [page for page in self.pages if page.location.layout != "own"]
        return {lang: personal_pages([page for page in generated if page.lang == lang]) for lang in spoken}

    def owner_name(self) -> str:
        quiet = replace(self.project, report=Report())
        return str(at(gathered_resume(quiet, self._personal[self.default], self.pages, True), "basics.name") or "")

    def _biography(self, lang: str) -> str:
        personal = self._personal[lang]
        texts = []
        for page in [*filter(None, [personal.author, personal.home]), *personal.widgets]:
            try:
                texts.append(self._reader.prose(page))
            except Invalid as error:
                self.project.report.error(page.file, error.field, str(error))
            if any(texts):
                self._biographies.setdefault(lang, page)
        return "\n\n".join(filter(None, texts))

    def gather(self, has_json: bool) -> dict[str, dict[str, Any]]:
        """A resume for each language that says anything of the owner."""
        if self.project.files.find("site.json"):
            return {}
        resumes = {self.default: gathered_resume(self.project, self._personal[self.default], self.pages, has_json)}
        for lang, personal in self._personal.items():
            basics = resumes.setdefault(lang, {}).get("basics", {})
            if lang != self.default and personal.author:
                basics |= {
                    ours: personal.author.get(theirs)
                    for ours, theirs in (("name", "title"), ("label", "role"), ("summary", "bio"))
                }
            if biography := self._biography(lang):
                basics |= {"x-body": biography, "show_braces": True}
            resumes[lang] |= {"basics": basics} if basics else {}
        author, name = self._personal[self.default].author, at(resumes[self.default], "basics.name")
        self._reader.owner = (author.location.name if author else "admin", str(name or "admin"))
        return {lang: resume for lang, resume in resumes.items() if resume}

    def documents(self) -> list[Document]:
        personal, documents = [page for one in self._personal.values() for page in one.all()], []
        # The page of a list's own folder has the first claim to introduce it, and then one that bears its name.
        for page in sorted(
            self.pages,
            key=lambda page: (not self._lists.shown_by(page), not navigation.section_named(page.location.name)),
        ):
            try:
                if not any(page is other for other in personal) and (document := self._reader.read(page)):
                    documents.append(document)
            except Invalid as error:
                self.project.report.error(page.file, error.field, str(error))
        return documents

    def _destinations(self, entries: list[Entry]) -> Iterator[tuple[SourcePage, str, bool]]:
        """Each page with its new path, and whether it is kept from the public."""
        by_file = {page.file: page for page in self.pages}
        for entry in (entry for entry in entries if entry.slug):
            for page, text in ((by_file[one.file], one) for one in entry.texts.values() if one.file in by_file):
                held = text.own.get("draft") or text.own.get("publish_at")
                yield page, Record(kind=entry.kind, slug=entry.slug).path(text.lang), bool(held)
        for lang, personal in self._personal.items():
            yield from ((page, f"/{lang}/", False) for page in filter(None, [personal.home, personal.author]))
        for page, section in self._reader.forwards:
            if not page.fate.unpublished and page.location.name != "404":
                yield page, iri_to_uri(f"/{page.lang}/{section}/".replace("//", "/")), False

    def _address_book(self, entries: list[Entry]) -> AddressBook:
        """What visitors found at an address has the first claim to it, and a draft has the last."""
        book, destinations = AddressBook(self.project, self.images), list(self._destinations(entries))

        def claim(pages: list[tuple[SourcePage, str]]) -> None:
            for page, path in pages:
                book.add_page(page, path)
            for page, path in pages:
                book.add([address for address in page.fate.addresses[1:] if address != "/"], path)

        for entry in (entry for entry in entries if entry.slug):
            for path in map(Record(kind=entry.kind, slug=entry.slug).path, entry.texts):
                book.moved.setdefault(old_address(path), path)
        claim([(page, path) for page, path, held in destinations if not held])
        for lang, personal in self._personal.items():
            for page in personal.widgets:
                book.add([], f"/{lang}/", page.file)
        if has_addresses := any(page.fate.addresses for page in self.pages):
            navigation.add_generated_pages(book, self._lists, self.pages, entries, self.default)
        claim([(page, path) for page, path, held in destinations if held])
        if has_addresses:
            for file, name in self.images.names.items():
                book.add(
                    [regex.sub(r"^(?:static|public|content)/|^", "/", file, count=1)] * name.endswith(".pdf"),
                    settings.MEDIA_URL + name,
                )
        return book

    def _offer_cv(self, entries: list[Entry]) -> None:
        """The PDF that the home page or the CV page links to as the CV."""
        profile = next((entry for entry in entries if entry.kind == Kind.PROFILE), None)
        if not profile or profile.shared.get("file") or not self.project.generator:
            return
        pages = [entry for entry in entries if entry.kind == Kind.PAGE and entry.slug in ("cv", "about")]
        shown = " ".join(
            visible(text.own.get("body", ""))
            for entry in [*pages, profile]
            for text in entry.texts.values()
            if not (text.own.get("draft") or text.own.get("publish_at") or entry.shared.get("unlisted"))
        )
        linked = [
            name
            for file, name in self.images.names.items()
            if regex.search(conventions.CV_FILES, file, regex.I) and name in shown
        ]
        if linked:
            profile.shared["file"] = min(linked, key=shown.index)

    def finish(self, entries: list[Entry]) -> Presentation:
        book, by_file = self._address_book(entries), {page.file: page for page in self.pages}
        for entry in entries:
            for text in entry.texts.values():
                page = self._biographies.get(text.lang) if entry.kind == Kind.PROFILE else by_file.get(text.file)
                if page and text.own.get("body"):
                    told = not text.own.get("draft") and page.location.layout != "own"
                    text.own["body"] = book.relink(text.own["body"], page.file, (page.fate.addresses or ["/"])[0], told)
                if entry.kind == Kind.PROFILE and page and (portrait := entry.shared.get("image")):  # it is shown above
                    shown = rf"!\[[^\]]*+\]\({regex.escape(settings.MEDIA_URL + portrait)}\)\s*+"
                    text.own["body"] = regex.sub(shown, "", text.own.get("body", "")).rstrip()
        self._offer_cv(entries)
        menu = navigation.menu_of(
            book, self._lists, [page for page in self.pages if page.fate.is_listed], entries, self.default
        )
        return Presentation(menu=menu, redirects=book.redirects())
