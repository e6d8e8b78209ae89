"""The documents of a site that may tell its owner's career. Only what the site shows is among them."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

import regex

from records.models import Kind
from records.presentation.addresses import old_address
from records.text.markdown_plain import visible
from records.transfer.built.html_page import HtmlPage, words_of
from records.transfer.built.served_files import Served
from records.transfer.career import cv_words
from records.transfer.career.component_lines import component_lines
from records.transfer.career.data_lines import data_lines
from records.transfer.career.html_lines import markdown_lines, shown_lines
from records.transfer.career.lines import Document
from records.transfer.career.opening import open_cv
from records.transfer.entries import Entry, Text
from records.transfer.field_parsers import language_of
from records.transfer.images import Images
from records.transfer.read.crawl_rules import CrawlRules
from records.transfer.read.files import Files
from records.transfer.report import Invalid, Report

MOST_PDFS, MOST_PAGES = 3, 12
DEEPEST = 2  # parts of a page's address, as in /about/cv/
PAGE, PDF, DATA, UPLOAD = "page", "pdf", "data", "upload"
_PAGES = ("cv", "about", "work", "education", "projects", "skills", "awards", "publications")
_SERVED_FROM = regex.compile(r"^(?:static|public|content)/|^")  # the folders that a generator copies to the top


@dataclass(frozen=True)
class Source:
    document: Document
    form: str
    lang: str  # the one that it is expected to be in
    held: str = ""  # why the site may not show it


def _tells_career(*names: str) -> bool:
    return any(cv_words.only(name.replace("_", " "), *_PAGES) for name in names)


def _pdfs(files: Files, linked: Iterable[str], lang: str, report: Report) -> Iterator[Source]:
    for file in list(dict.fromkeys(linked))[:MOST_PDFS]:
        try:
            yield Source(open_cv(files, file), PDF, lang)
        except Invalid as error:
            report.warn(file, "", str(error))


def _file_at(files: Files, address: str, base: str) -> str | None:
    """The file that the site serves at an address, unless its server keeps it from search engines."""
    if isinstance(files, Served):
        return None if files.final(address) in files.noindex else files.file_at(address)
    is_own = urlsplit(address).netloc == urlsplit(base).netloc
    return files.find(unquote(_path_below(base, address))) if is_own else None


def _path_below(base: str, address: str) -> str:
    return urlsplit(address).path.removeprefix(urlsplit(base).path).lstrip("/")


def _linked_cvs(files: Files, pages: list[HtmlPage], base: str) -> Iterator[str]:
    rules = CrawlRules(files, urlsplit(base).path)
    for page in pages:
        for link in page.soup.select("a[href], :is(iframe, embed)[src], object[data]"):
            address = page.resolved(link.get("href") or link.get("src") or link.get("data"))
            path, file = _path_below(base, address), _file_at(files, address, base)
            if not (file and file.lower().endswith(".pdf")) or rules.against(f"/{path}"):
                continue
            if cv_words.names_a_cv(f"{words_of(link)} {unquote(path)}"):
                yield file


def _career_name(page: HtmlPage, base: str) -> str | None:
    """The last part of its address, which is empty for the home page. None if that does not tell of a career."""
    path = old_address("/" + page.address.removeprefix(base))
    parts = [unquote(part) for part in path.split("/") if part and not language_of(part)]
    if not parts:
        return ""
    return parts[-1].replace("-", " ") if len(parts) <= DEEPEST and _tells_career(parts[-1]) else None


def built_sources(files: Files, pages: list[HtmlPage], base: str, lang: str, report: Report) -> list[Source]:
    """`pages` are those that the build lists, as a reader sees them."""
    sources, chosen = [], list[HtmlPage]()
    for page in sorted(pages, key=lambda page: len(page.address)):
        name = _career_name(page, base)
        if name is not None and (language_of(page.tag) or lang) == lang and len(chosen) < MOST_PAGES:
            chosen.append(page)
            sources.append(Source(Document.of(page.file, shown_lines(page), name), PAGE, lang))
    return [*sources, *_pdfs(files, _linked_cvs(files, chosen, base), lang, report)]


def _is_public(entry: Entry, text: Text) -> bool:
    hidden = (entry.shared.get(name) for name in ("unlisted", "excluded", "expires_at"))
    return not (any(hidden) or text.own.get("draft") or text.own.get("publish_at"))


def _career_texts(entries: list[Entry], lang: str) -> Iterator[tuple[Entry, Text]]:
    for entry in entries:
        if not (text := entry.texts.get(lang)) or not _is_public(entry, text):
            continue
        names = entry.slug.replace("-", " "), text.own.get("title", "")
        if entry.kind == Kind.PROFILE or (entry.kind == Kind.PAGE and _tells_career(*names)):
            yield entry, text


def _written_cvs(shown: str, images: Images) -> Iterator[str]:
    """The PDFs that the text links to, if the link's words or the file's name say that they are CVs."""
    rules = CrawlRules(images.files)
    for file, name in images.names.items():
        if not (name.endswith(".pdf") and name in shown) or rules.against(_SERVED_FROM.sub("/", file, count=1)):
            continue
        labels = regex.findall(rf"\[([^\[\]]*+)\]\([^()\s]*?{regex.escape(name)}", shown)
        if any(map(cv_words.names_a_cv, [*labels, posixpath.basename(file)])):
            yield file


def written_sources(entries: list[Entry], menu: list[dict[str, Any]], images: Images, lang: str) -> list[Source]:
    """Of a generator's sources: the text that its pages were imported with, and the PDFs that those link to."""
    sources, shown = [], [str(item) for item in menu if not item.get("hidden")]
    for entry, text in _career_texts(entries, lang):
        body = visible(text.own.get("body", ""))
        title = text.own.get("title", "") if entry.kind == Kind.PAGE else ""
        shown += [body, entry.shared.get("file", "")]
        sources.append(Source(Document.of(text.file, markdown_lines(body), title), PAGE, lang))
        if text.file.endswith((".astro", ".mdx")):
            lines = list(component_lines(images.files.clue(text.file), text.file, body))
            sources.append(Source(Document.of(text.file, lines, title), DATA, lang))
    pdfs = _pdfs(images.files, _written_cvs("\n".join(shown), images), lang, images.report)
    return [*sources[:MOST_PAGES], *pdfs]


def data_sources(found: Iterable[tuple[str, Any, str]], lang: str) -> list[Source]:
    """Of data files, each with why the site may not show it."""
    sources = []
    for file, data, held in found:
        if lines := data_lines(posixpath.basename(file).partition(".")[0], data):
            sources.append(Source(Document.of(file, lines), DATA, lang, held))
    return sources
