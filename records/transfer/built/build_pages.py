"""The pages of a build as a reader sees them, and which of them the site keeps out of its lists."""

import html
import warnings
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import regex
from bs4 import BeautifulSoup, UnusualUsageWarning

from records.presentation.addresses import old_address
from records.text.unseen import hiding_selectors
from records.transfer.built.html_page import HtmlPage
from records.transfer.read.crawl_rules import CrawlRules
from records.transfer.read.files import MB, Files
from records.transfer.read.generators import HTML
from records.transfer.report import Invalid, Progress, Report

PAGE_LIMIT = 10 * MB
_ROBOTS = ("robots", "googlebot", "bingbot", "vouchfolio", "x-robots-tag")
_NO_INDEX = regex.compile(r"(?:^|[\s,;])(?:noindex|(?<!:\s*)none)(?:$|[\s,;])", regex.I)


@dataclass(frozen=True)
class BuildPages:
    pages: list[HtmlPage]
    unlisted: dict[HtmlPage, str]  # with the reason
    unlinked: set[HtmlPage]  # that no other page links to


def html_files(files: Files) -> list[str]:
    return [file for file in files.openers if "." + file.rpartition(".")[2].lower() in HTML]


def _in_sitemap(files: Files) -> set[str]:
    maps = (files.clue(file) for file in files.openers if regex.search(r"sitemap[^/]*\.xml$", file))
    return {old_address(html.unescape(found)) for text in maps for found in regex.findall(r"<loc>([^<]++)", text)}


def read_pages(files: Files, base: str, report: Report, progress: Progress) -> BuildPages:
    """`base` is the site's address, with its closing slash."""
    names, pages, linked = html_files(files), [], set()
    selectors = hiding_selectors("\n".join(files.clue(file) for file in files.openers if file.endswith(".css")))
    for done, file in enumerate(names):
        progress("reading", done, len(names))
        try:
            with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
                soup = BeautifulSoup(files.read(file, PAGE_LIMIT), "lxml")
        except Invalid as error:
            report.error(file, "", str(error))
            continue
        page = HtmlPage(file, base + quote(regex.sub(r"(?<=^|/)index\.html?$", "", file), errors="replace"), soup)
        linked |= {old_address(link) for link in page.links("a")} - {old_address(page.address)}
        page.drop_unseen(selectors)
        pages.append(page)
    rules, mapped = CrawlRules(files, urlsplit(base).path), _in_sitemap(files)
    unlinked = {page for page in pages if old_address(page.address) not in linked and page.address != base}
    has_map = any(old_address(page.address) in mapped for page in pages)

    def why_unlisted(page: HtmlPage) -> str:
        if any(_NO_INDEX.search(given) for name in _ROBOTS for given in page.metas(name)):
            return "noindex"
        unmapped = has_map and page in unlinked and old_address(page.address) not in mapped
        return rules.against("/" + page.address.removeprefix(base)) or ("sitemap.xml" if unmapped else "")

    return BuildPages(pages, {page: reason for page in pages if (reason := why_unlisted(page))}, unlinked)
