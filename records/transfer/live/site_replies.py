"""A site's replies, as far as its robots.txt allows. Where none comes, the last copy stands in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from django.utils.translation import gettext as _

from records.transfer.built.build_pages import PAGE_LIMIT
from records.transfer.live.copies import Reply, open_body
from records.transfer.live.fetching import Fetcher, Unread, Wanted
from records.transfer.live.page_glance import glance_at
from records.transfer.live.web_addresses import Scope, normalised, origin_of
from records.transfer.read.crawl_rules import CrawlRules
from records.transfer.read.files import MB, TEXT_LIMIT, Files
from records.transfer.report import Invalid, Remark, printable
from records.uploads import MOST_PDF_MEGABYTES

MOST_REDIRECTS = 8
NAMED = 10  # addresses in one warning
HTML = r"text/html|application/xhtml\+xml"
PAGE = Wanted(HTML, PAGE_LIMIT)
UNTYPED = r"(?:application|binary)/octet-stream"
PDF = Wanted(f"application/(?:x-)?pdf|{UNTYPED}", MOST_PDF_MEGABYTES * MB)
PAGE_OR_PDF = Wanted(f"{HTML}|application/pdf", PAGE_LIMIT)
_ROBOTS = Wanted(r".*+", TEXT_LIMIT)


class SiteReplies:
    def __init__(self, fetcher: Fetcher, typed: str) -> None:
        """Finds the home page. Raises Invalid, and NotPublic."""
        self.fetcher = fetcher
        self.replies: dict[str, Reply] = {}
        self.unread: dict[str, str] = {}  # each with the reason
        self.left_out: dict[str, list[str]] = defaultdict(list)  # by the reason
        self.limits: set[str] = set()  # the messages of those that were met
        self.redirects: dict[str, str] = {}
        self.home = self._find_home(typed)
        self.scope = Scope.of(typed, self.home.address)

    def _must_get(self, address: str, wanted: Wanted) -> Reply:
        try:
            self.replies[address] = self.fetcher.get(address, wanted)
        except Unread as error:
            raise Invalid(str(error), address) from error
        return self.replies[address]

    def _read_rules(self, origin: str) -> None:
        """A robots.txt that is missing allows everything, and one that fails allows nothing."""
        reply = self._must_get(f"{origin}/robots.txt", _ROBOTS)
        for _hop in range(MOST_REDIRECTS):
            reply = self._must_get(reply.location, _ROBOTS) if reply.location else reply
        self.robots = {"robots.txt": partial(open_body, reply.digest)} if reply.digest else {}
        self.rules = CrawlRules(Files("", dict(self.robots)))
        self.fetcher.delay = self.rules.delay

    def allows(self, address: str) -> bool:
        return not self.rules.against(address.removeprefix(origin_of(address)))

    def _find_home(self, address: str) -> Reply:
        origin = ""
        for _hop in range(MOST_REDIRECTS):
            if origin != origin_of(address):
                self._read_rules(origin := origin_of(address))
            if not self.allows(address):
                message = _("robots.txt forbids reading it. Add “User-agent: Vouchfolio” and “Allow: /” to that file.")
                raise Invalid(message, address)
            reply = self._must_get(address, PAGE_OR_PDF)
            is_page = reply.digest and PAGE.takes(reply.media_type)
            onward = reply.location or (normalised(glance_at(reply).forwards_to) if is_page else "")
            if reply.status != 200 and not onward:
                raise Invalid(_("The site replied with the status %d.") % reply.status, address)
            if not onward or (is_page and onward == address):
                if not reply.digest:
                    raise Invalid(_("This is not a web page."), address)
                return reply
            self.redirects[address], address = onward, onward
        raise Invalid(_("Its redirects do not end."), address)

    def get(self, address: str, wanted: Wanted) -> Reply | None:
        """Follows no redirect. Nothing if it may not or could not be read."""
        known = self.replies.get(address)
        if known and (known.digest or known.status != 200 or not wanted.takes(known.media_type)):
            return known
        if address in self.unread:
            return known
        if not self.allows(address):
            self.left_out["robots.txt"].append(address)
            return None
        try:
            self.replies[address] = self.fetcher.get(address, wanted)
        except Unread as error:
            self.unread[address] = str(error)
            if address not in self.fetcher.copies:
                return None
            self.replies[address] = replace(self.fetcher.copies[address], reviewed=False)
        return self.replies[address]

    def follow(self, address: str, wanted: Wanted) -> Reply | None:
        """A body of the wanted type, through redirects that stay on the origin."""
        for _hop in range(MOST_REDIRECTS):
            reply = self.get(address, wanted) if address else None
            if not (reply and reply.location):
                return reply if reply and reply.digest and wanted.takes(reply.media_type) else None
            address = self.scope.own(reply.location)
        return None

    def some_of(self, addresses: Iterable[str]) -> str:
        paths = [unquote(address.removeprefix(self.scope.origin)) for address in sorted(set(addresses))]
        return printable(", ".join(paths[:NAMED])) + (f" … ({len(paths)})" if paths[NAMED:] else "")

    def remarks(self) -> list[Remark]:
        unread = defaultdict(list)
        for address, reason in self.unread.items():
            unread[reason].append(address)
        found = [Remark("", "", printable(message)) for message in sorted(self.limits)]
        for reason, addresses in unread.items():
            message = _("Not read this time, so left as before: %s.") % self.some_of(addresses)
            found.append(Remark("", "", f"{printable(reason)} {message}"))
        for reason, addresses in self.left_out.items():
            message = _("Left out: %s.") % self.some_of(addresses)
            if reason == "JavaScript":
                message += " " + _(
                    "These pages show no text without JavaScript. Have the site’s generator render them as HTML, or"
                    " import its sources or your CV."
                )
            found.append(Remark("", reason, message))
        return found
