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
from records.transfer.career import vocabulary
from records.transfer.career.data_lines import data_lines
from records.transfer.career.html_lines import markdown_lines, shown_lines
from records.transfer.career.lines import MOST_LINES, Document
from records.transfer.career.opening import open_cv
from records.transfer.entries import Entry, Text
from records.transfer.field_parsers import language_of
from records.transfer.images import Images
from records.transfer.read.crawl_rules import CrawlRules
from records.transfer.read.files import Files
from records.transfer.report import Invalid, Report

MOST_PDFS, MOST_PAGES = 3, 12
PAGE, PDF, DATA, UPLOAD = "page", "pdf", "data", "upload"
_PAGES = ("cv", "about", "work", "education", "projects", "skills", "awards", "publications")


@dataclass(frozen=True)
class Source:
    document: Document
    form: str
    lang: str  # the one that it is expected to be in
    held: str = ""  # why the site may not show it


def _tells_career(*names: str) -> bool:
    return any(vocabulary.only(name.replace("_", " "), *_PAGES) for name in names)


def _pdfs(files: Files, linked: Iterable[str], lang: str, report: Report) -> Iterator[Source]:
    for file in list(dict.fromkeys(linked))[:MOST_PDFS]:
        try:
            yield Source(open_cv(files, file), PDF, lang)
        except Invalid as error:
            report.warn(file, "", str(error))


def _linked_cvs(files: Files, pages: list[HtmlPage], base: str) -> Iterator[str]:
    rules = CrawlRules(files, urlsplit(base).path)
    for page in pages:
        for link in page.soup.select("a[href], :is(iframe, embed)[src], object[data]"):
            address = page.resolved(link.get("href") or link.get("src") or link.get("data"))
            path = urlsplit(address).path.removeprefix(urlsplit(base).path)
            if isinstance(files, Served):
                file = files.file_at(address) if files.final(address) not in files.noindex else None
            else:
                file = files.find(unquote(path)) if urlsplit(address).netloc == urlsplit(base).netloc else None
            named = (
                file and file.lower().endswith(".pdf") and vocabulary.names_a_cv(f"{words_of(link)} {unquote(path)}")
            )
            if file and named and not rules.against(f"/{path.lstrip('/')}"):
                yield file


def built_sources(files: Files, pages: list[HtmlPage], base: str, lang: str, report: Report) -> list[Source]:
    """`pages` are those that the build lists, as a reader sees them."""
    chosen = []
    for page in pages:
        parts = [part for part in old_address("/" + page.address.removeprefix(base)).split("/") if part]
        parts = [unquote(part) for part in parts if not language_of(part)]
        if (language_of(page.tag) or lang) == lang and len(parts) < 3 and (not parts or _tells_career(parts[-1])):
            chosen.append((page, "".join(parts[-1:]).replace("-", " ")))
    chosen = sorted(chosen, key=lambda one: len(one[0].address))[:MOST_PAGES]
    documents = (Document.of(page.file, shown_lines(page)[:MOST_LINES], name) for page, name in chosen)
    pdfs = _pdfs(files, _linked_cvs(files, [page for page, _name in chosen], base), lang, report)
    return [*(Source(document, PAGE, lang) for document in documents), *pdfs]


def _is_public(entry: Entry, text: Text) -> bool:
    hidden = (entry.shared.get(name) for name in ("unlisted", "excluded", "expires_at"))
    return not (any(hidden) or text.own.get("draft") or text.own.get("publish_at"))


def written_sources(entries: list[Entry], menu: list[dict[str, Any]], images: Images, lang: str) -> list[Source]:
    """Of a generator's sources: the text that its pages were imported with, and the PDFs that those link to."""
    sources, shown = [], [str(item) for item in menu if not item.get("hidden")]
    for entry in (entry for entry in entries if entry.kind in (Kind.PROFILE, Kind.PAGE)):
        text = entry.texts.get(lang)
        title, is_home = text.own.get("title", "") if text else "", entry.kind == Kind.PROFILE
        if text and _is_public(entry, text) and (is_home or _tells_career(entry.slug.replace("-", " "), title)):
            body = visible(text.own.get("body", ""))
            shown += [body, entry.shared.get("file", "")]
            sources.append(
                Source(Document.of(text.file, markdown_lines(body)[:MOST_LINES], title * (not is_home)), PAGE, lang)
            )
    whole = "\n".join(shown)
    linked = (
        file
        for file, name in images.names.items()
        if name.endswith(".pdf") and name in whole
        for words in [
            *regex.findall(rf"\[([^\[\]]*+)\]\([^()\s]*?{regex.escape(name)}", whole),
            posixpath.basename(file),
        ]
        if vocabulary.names_a_cv(words)
    )
    return [*sources[:MOST_PAGES], *_pdfs(images.files, linked, lang, images.report)]


def data_sources(found: Iterable[tuple[str, Any, str]], lang: str) -> list[Source]:
    """Of data files, each with why the site may not show it."""
    named = ((file, posixpath.basename(file).partition(".")[0], data, held) for file, data, held in found)
    documents = ((Document.of(file, data_lines(name, data)[:MOST_LINES]), held) for file, name, data, held in named)
    return [Source(document, DATA, lang, held) for document, held in documents if document.lines]
