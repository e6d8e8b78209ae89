"""The pages of a build as a reader sees them, and which of them the site keeps out of its lists."""

import html
import warnings
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import regex
from bs4 import BeautifulSoup, UnusualUsageWarning

from records.presentation.addresses import old_address
from records.text.unseen import hiding_selectors
from records.transfer.built.html_page import HtmlPage
from records.transfer.built.served_files import Served
from records.transfer.read.crawl_rules import CrawlRules
from records.transfer.read.files import MB, Files
from records.transfer.read.generators import HTML
from records.transfer.report import Invalid, Progress, Report

PAGE_LIMIT = 10 * MB
_OF_THE_HEAD = ("title", "meta", "link", "base", "style", "script", "noscript", "template")
_ROBOTS = ("robots", "googlebot", "bingbot", "vouchfolio", "x-robots-tag")


@dataclass(frozen=True)
class BuildPages:
    pages: list[HtmlPage]
    unlisted: dict[HtmlPage, str]  # with the reason
    unlinked: set[HtmlPage]  # that no other page links to


def html_files(files: Files) -> list[str]:
    return [file for file in files.openers if "." + file.rpartition(".")[2].lower() in HTML]


def _says(rules: str, word: str) -> bool:
    return bool(regex.search(rf"(?:^|[\s,;:]){word}(?:$|[\s,;])|(?:^|[\s,;])(?<!:\s*)none(?:$|[\s,;])", rules, regex.I))


def forbids(page: HtmlPage, word: str) -> bool:
    """Whether its meta tags say `noindex`, or `nofollow`."""
    return any(_says(given, word) for name in _ROBOTS for given in page.metas(name))


def header_forbids_index(value: str) -> bool:
    """Of one X-Robots-Tag, which may begin with the name of the robot that it is meant for."""
    named = regex.match(r"\s*+(?!max-|unavailable_after)([\w-]++)\s*+:(.*)", value.lower())
    if named and named[1] not in _ROBOTS:  # a proxy may have joined several headers with commas
        return any(header_forbids_index(rest) for rest in regex.findall(r",\s*+([\w-]++\s*+:[^:]*+$)", named[2]))
    return _says(named[2] if named else value, "noindex")


def parsed_page(file: str, address: str, data: bytes) -> HtmlPage:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(data, "lxml")
    # A minifier may drop the <body> tag. The parser then leaves <main> and <nav> in the head, as no browser would.
    if soup.head and (strays := [tag for tag in soup.head.find_all(recursive=False) if tag.name not in _OF_THE_HEAD]):
        if not (body := soup.body):
            soup.head.insert_after(body := soup.new_tag("body"))
        body.insert(0, *strays)
    return HtmlPage(file, address, soup)


def _styles(files: Files) -> str:
    sheets = []
    for file in (file for file in files.openers if file.endswith(".css")):
        with suppress(Invalid):
            sheets.append(files.read(file, PAGE_LIMIT).decode("utf-8-sig", "replace"))
    return "\n".join(dict.fromkeys(sheets))


def in_sitemap(files: Files) -> set[str]:
    maps = (files.clue(file) for file in files.openers if regex.search(r"sitemap[^/]*\.xml$", file))
    return {old_address(html.unescape(found)) for text in maps for found in regex.findall(r"<loc>([^<]++)", text)}


def read_pages(files: Files, base: str, report: Report, progress: Progress) -> BuildPages:
    """`base` is the site's address, with its closing slash."""
    names, pages, linked = html_files(files), [], set()
    selectors = hiding_selectors(_styles(files))
    served = files if isinstance(files, Served) else None
    for done, file in enumerate(names):
        progress("reading", done, len(names))
        address = base + quote(regex.sub(r"(?<=^|/)index\.html?$", "", file), errors="replace")
        try:
            page = parsed_page(file, served.addresses[file] if served else address, files.read(file, PAGE_LIMIT))
        except Invalid as error:
            report.error(file, "", str(error))
            continue
        linked |= {old_address(link) for link in page.links("a")} - {old_address(page.address)}
        page.drop_unseen(selectors)
        pages.append(page)
    rules, mapped = CrawlRules(files, urlsplit(base).path), in_sitemap(files)
    unlinked = {page for page in pages if old_address(page.address) not in linked and page.address != base}
    has_map = any(old_address(page.address) in mapped for page in pages)

    def why_unlisted(page: HtmlPage) -> str:
        if forbids(page, "noindex") or (served and page.address in served.noindex):
            return "noindex"
        if served:  # the crawl has obeyed robots.txt and the sitemap
            return ""
        unmapped = has_map and page in unlinked and old_address(page.address) not in mapped
        return rules.against("/" + page.address.removeprefix(base)) or ("sitemap.xml" if unmapped else "")

    return BuildPages(pages, {page: reason for page in pages if (reason := why_unlisted(page))}, unlinked)
