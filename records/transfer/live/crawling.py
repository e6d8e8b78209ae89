"""Which pages a site has, by its sitemaps and its links."""

import heapq
import mimetypes
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import islice
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from records.transfer.built.html_page import page_key
from records.transfer.images import IS_PDF
from records.transfer.live.copies import Reply, body_of
from records.transfer.live.fetching import Wanted
from records.transfer.live.page_glance import Glance, css_imports, glance_at
from records.transfer.live.site_replies import PAGE, PAGE_OR_PDF, PDF, SiteReplies
from records.transfer.live.sitemaps import SITEMAP_LIMIT, read_sitemap
from records.transfer.report import Progress

MOST_PAGES, MOST_SITEMAPS = 2000, 50
MOST_CVS, MOST_STYLESHEETS = 20, 100  # of a site, and of a page
MOST_QUERIES = 200  # of one path, by links alone. A calendar's have no end.
MOST_REPEATS, DEEPEST = 3, 12  # of a linked path's folders
NO_SUCH_PAGE = "vouchfolio-checks-that-this-page-is-missing/"
_SITEMAP = Wanted(r"(?!text/html).*+", SITEMAP_LIMIT)
_STYLESHEET = Wanted("text/css", PAGE.limit)
_USUAL_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz")
_NO_PAGES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip", "text/css", "text/xml")


def _is_a_file(address: str) -> bool:
    return (mimetypes.guess_type(urlsplit(address).path)[0] or "").startswith(_NO_PAGES)


def _is_endless(address: str) -> bool:
    folders = [name for name in urlsplit(address).path.split("/") if name]
    names = Counter(name for name in folders if not name.isdecimal())
    return len(folders) > DEEPEST or max(names.values(), default=0) > MOST_REPEATS


class Crawl:
    def __init__(self, site: SiteReplies, known: Collection[str], progress: Progress) -> None:
        """`known` are the addresses of the pages that were imported before. No limit on pages shuts these out."""
        self.site, self.progress, self.home = site, progress, site.home.address
        self.known = {address for address in known if site.scope.holds(address)}
        self.pages: dict[str, Glance] = {}
        self.aliases = dict(site.redirects)  # an address -> the one that has its page
        self._linked: set[str] = set()
        self.stylesheets: dict[str, Reply] = {}
        self.lacking: set[str] = set()  # pages that could not be read, and of which there is no copy
        self.cvs: list[str] = []
        self.missing = site.scope.base + NO_SUCH_PAGE
        self._seen: set[str] = set()
        self._new = 0
        self._imports: dict[str, list[str]] = {}  # by stylesheet
        self._waiting: list[tuple[float, bool, int, str]] = []
        self._queries: Counter[str] = Counter()
        self._alike: dict[str, list[str]] = defaultdict(list)  # by the digest of what they show
        self._error = self._error_page()

    def _error_page(self) -> tuple[str, Glance] | None:
        """What a site shows that answers 200 for any address, or redirects."""
        reply = self.site.follow(self.missing, PAGE) if self.site.allows(self.missing) else None
        self.site.unread.pop(self.missing, None)
        if not reply or reply.address == self.home:
            return None
        error = glance_at(reply)
        # A site that shows its home page instead has copies of that page, which are found as any copy is.
        return None if error.digest == glance_at(self.site.home).digest else (reply.address, error)

    def _add(self, link: str, guessed: bool = False) -> None:
        """`guessed`: only a link vouches for it."""
        address = self.site.scope.own(link)
        if not address or address in self._seen or not self.site.scope.holds(address) or _is_a_file(address):
            return
        path, has_query, _query = address.partition("?")
        if address not in self.known and address != self.home:
            if guessed and _is_endless(address):
                return
            if guessed and has_query and self._queries[path] >= MOST_QUERIES:
                self.site.limits.add(_("The limit of %d pages was reached.") % MOST_QUERIES + f" ({path}?…)")
                return
            if len(self.known | {self.home}) + self._new >= MOST_PAGES:
                self.site.limits.add(_("The limit of %d pages was reached.") % MOST_PAGES)
                return
            self._new += 1
        self._queries[path] += bool(guessed and has_query)
        self._seen.add(address)
        # What was asked for longest ago comes first, so each page of a slow site gets its turn some day.
        copy = self.site.fetcher.copies.get(address)
        heapq.heappush(self._waiting, (copy.asked if copy else 0, bool(has_query), len(self._seen), address))

    def _read_sitemaps(self) -> bool:
        """Whether one of them names a page of the site."""
        scope, mapped = self.site.scope, False
        named = list(filter(None, map(scope.own, self.site.rules.sitemaps(scope.origin))))
        usual = [scope.base + name for name in _USUAL_SITEMAPS] + [f"{scope.origin}/sitemap.xml"]
        waiting, read = [*named, usual.pop(0)], set[str]()
        while waiting or (usual and not mapped):
            address = (waiting or usual).pop(0)
            if address in read or not self.site.allows(address):
                continue
            if len(read) == MOST_SITEMAPS:
                self.site.limits.add(_("The limit of %d sitemaps was reached.") % MOST_SITEMAPS)
                break
            read.add(address)
            if reply := self.site.follow(address, _SITEMAP):
                sitemap = read_sitemap(body_of(reply))
                for link in filter(None, map(scope.own, sitemap.addresses)):
                    if sitemap.is_index:
                        waiting.append(link)
                    elif scope.holds(link):
                        mapped = True
                        self._add(link)
        return mapped

    def _is_error(self, address: str, page: Glance) -> bool:
        if self._error and address != self.home and (address == self._error[0] or page.is_like(self._error[1])):
            return True
        return page.says_not_found

    def _missed_stylesheet(self, page: Glance) -> str:
        """Fetches the page's own. Without one of them, we could not tell what the page hides."""
        site = self.site
        waiting = list(dict.fromkeys(filter(None, map(site.scope.own, page.stylesheets))))
        for address in islice(waiting, MOST_STYLESHEETS):
            if reply := site.follow(address, _STYLESHEET):
                if reply.address not in self._imports:
                    self._imports[reply.address] = css_imports(body_of(reply).decode(), reply.address)
                self.stylesheets[reply.address] = reply
                waiting += set(filter(None, map(site.scope.own, self._imports[reply.address]))) - set(waiting)
            elif address in site.unread and address not in site.replies:
                return address
        return ""

    def _fetch_cvs(self, page: Glance) -> None:
        """At once, before a limit can be met."""
        site = self.site
        for address in filter(None, map(site.scope.own, [] if page.noindex else page.cvs)):
            is_pdf = IS_PDF.search(urlsplit(address).path)
            if address in self.cvs or len(self.cvs) >= MOST_CVS or not (is_pdf or site.scope.holds(address)):
                continue
            reply = site.follow(address, PDF if is_pdf else PAGE_OR_PDF)
            self.cvs += [address] if reply and PDF.takes(reply.media_type) else []

    def _visit(self, address: str) -> None:
        site = self.site
        if not (reply := site.get(address, PAGE)):
            self.lacking |= {address} & site.unread.keys()
            return
        page = glance_at(reply) if reply.digest and PAGE.takes(reply.media_type) else None
        onward = reply.location or (page.forwards_to if page else "")
        if page and (canonical := site.scope.own(page.canonical)) == address.partition("?")[0] != address:
            # Such as ?sort=date. Its links may still be the only way to some page.
            onward = onward or canonical
            self._follow_links(page)
        if onward and (reply.location or site.scope.own(onward) != address):
            self.aliases[address] = site.scope.own(onward) or onward
            self._add(onward, guessed=True)
        elif not page:
            if reply.status != 200:
                site.left_out[str(reply.status)].append(address)
        elif page.is_shell:
            site.left_out["JavaScript"].append(address)
            self._follow_links(page)
        elif self._is_error(address, page):
            site.left_out["404"].append(address)
        elif not page.noindex and (missed := self._missed_stylesheet(page)):
            site.unread[address] = site.unread[missed]
            self.lacking.add(address)
        else:
            self.pages[address] = page
            self._fetch_cvs(page)
            (alike := self._alike[page.digest]).append(address)
            # A copy's relative links lead to more copies. But /a and /a/ resolve theirs differently, and one is right.
            if page_key(alike[0]) == page_key(address) or address == self.home or address in self.known:
                self._follow_links(page)

    def _follow_links(self, page: Glance) -> None:
        for link in page.links:
            if link not in self._linked:
                self._linked.add(link)
                self._add(link, guessed=True)

    def _visit_waiting(self) -> None:
        while self._waiting:
            self.progress("fetching", len(self._seen) - len(self._waiting), len(self._seen))
            self._visit(heapq.heappop(self._waiting)[-1])

    def _drop_copies(self) -> None:
        def rank(address: str) -> tuple[bool, bool, bool, bool, int, str]:
            named = self.site.scope.own(self.pages[address].canonical) == address
            return address != self.home, address not in self.known, not named, "?" in address, len(address), address

        for alike in self._alike.values():
            first, *others = sorted(alike, key=rank)
            for address in others:
                self.aliases[address] = first
                del self.pages[address]

    def run(self) -> None:
        self._seen.add(self.home)
        self._visit(self.home)
        mapped = self._read_sitemaps()
        self._visit_waiting()
        whole = not (self.site.limits or self.site.unread)
        for address in sorted(self.known - self._seen):
            if mapped and whole:  # as in a build, a page that is neither in the sitemap nor linked to is unlisted
                self.site.left_out["sitemap.xml"].append(address)
            else:
                self._add(address)
        self._visit_waiting()
        self._drop_copies()
