"""One request at a time: conditional, unhurried, and bounded in bytes and seconds."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from time import sleep
from typing import Any
from urllib.parse import urlsplit

import regex
from bs4 import UnicodeDammit
from django.utils.translation import gettext as _
from httpx2 import Client, HTTPError, InvalidURL, Response

from records.transfer.built.build_pages import header_forbids_index
from records.transfer.live.copies import Reply, keep_body
from records.transfer.live.public_hosts import PublicTransport
from records.transfer.live.web_addresses import is_this_machine, resolved
from records.transfer.read.files import MB, too_large

USER_AGENT = "Vouchfolio (reads a site for its owner's assistant; obeys robots.txt)"
MOST_MEGABYTES, MOST_MINUTES = 500, 15  # of one crawl
SILENT_SECONDS, REPLY_SECONDS = 20, 120  # without a byte, and for a whole reply
LONGEST_PAUSE, LONGEST_RETRY = 1, 60  # in seconds
REVIEW_SECONDS = 3600
_TEXT = regex.compile(r"text/(?:html|css)|application/xhtml\+xml")


@dataclass(frozen=True)
class Wanted:
    """The body of any other type is not downloaded."""

    types: str  # a pattern
    limit: int

    def takes(self, media_type: str) -> bool:
        return bool(regex.fullmatch(self.types, media_type))


class Unread(Exception):
    """The reply tells nothing of whether the address has a page."""


class LimitMet(Unread):
    """Nothing more is asked for in this crawl."""


def _retry_seconds(given: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return float(given) if given.isdecimal() else max(0, parsedate_to_datetime(given).timestamp() - time.time())
    return None


def _as_utf8(body: bytes, charset: str | None, is_html: bool) -> bytes:
    """A file has no header to name its encoding. The byte order mark outranks a meta tag that names another."""
    charset = "windows-1252" if (charset or "").lower() in ("iso-8859-1", "latin1", "us-ascii") else charset
    text = UnicodeDammit(body, user_encodings=[charset] if charset else [], is_html=is_html).unicode_markup or ""
    return text.encode("utf-8-sig" if is_html else "utf-8", "replace")


class Fetcher:
    def __init__(self, address: str, copies: dict[str, Reply], *, public_only: bool, reuse: bool) -> None:
        """With `reuse`, what a dry run has just read is not asked for again."""
        direct = public_only or is_this_machine(urlsplit(address).hostname or "")
        self.client = Client(
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"},
            timeout=SILENT_SECONDS,
            transport=PublicTransport() if public_only else None,
            trust_env=not direct,
        )
        self.copies, self.reuse = copies, reuse
        self.delay = 0.0  # robots.txt's Crawl-delay
        self.bytes_left, self.deadline = MOST_MEGABYTES * MB, time.monotonic() + MOST_MINUTES * 60
        self.limit_met = ""
        self._ended, self._pause = 0.0, 0.0  # of the last request
        self._streams: list[Any] = []

    def _wait(self) -> None:
        start = max(time.monotonic(), self._ended + max(self._pause, self.delay))
        if not self.limit_met and start >= self.deadline:
            self.limit_met = _("The limit of %d minutes was reached.") % MOST_MINUTES
        if not self.limit_met and self.bytes_left <= 0:
            self.limit_met = _("The limit of %d MB was reached.") % MOST_MEGABYTES
        if self.limit_met:
            raise LimitMet(self.limit_met)
        sleep(max(0, start - time.monotonic()))

    def _note_stream(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._streams.append(details["return_value"])

    @contextmanager
    def _in_time(self) -> Iterator[None]:
        """The client's timeout is for each read, so a server that sends a byte now and then would never meet it."""
        late = threading.Event()

        def cut() -> None:
            late.set()
            for stream in self._streams:
                with suppress(OSError):
                    stream.get_extra_info("socket").shutdown(socket.SHUT_RDWR)

        (timer := threading.Timer(REPLY_SECONDS, cut)).start()
        began = time.monotonic()
        try:
            yield
        except (HTTPError, InvalidURL, UnicodeError) as error:
            if not late.is_set():
                raise Unread(_("There was no proper reply: %s") % (str(error) or type(error).__name__)) from error
        finally:
            timer.cancel()
            # A server that is slow to answer gets as long again to rest.
            self._ended, self._pause = time.monotonic(), min(time.monotonic() - began, LONGEST_PAUSE)
        if late.is_set():
            raise Unread(_("The reply took over %d seconds.") % REPLY_SECONDS)

    def _body(self, response: Response, limit: int) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            self.bytes_left -= len(chunk)
            if len(body) > limit:
                raise Unread(too_large(limit))
        return bytes(body)

    def _reply(self, address: str, response: Response, wanted: Wanted, copy: Reply | None) -> Reply:
        headers, status = response.headers, response.status_code
        noindex = any(map(header_forbids_index, headers.get_list("x-robots-tag")))
        if status == 304 and copy:
            response.read()  # or the connection would be closed
            self.bytes_left -= copy.size
            return replace(copy, asked=time.time(), noindex=noindex, reviewed=False)
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        location = resolved(headers["location"], address) if response.has_redirect_location else ""
        reply = Reply(address, status, time.time(), media_type, location, noindex)
        if status != 200 or not wanted.takes(media_type):
            return reply
        body = self._body(response, wanted.limit)
        if _TEXT.fullmatch(media_type):
            body = _as_utf8(body, response.charset_encoding, "html" in media_type)
        etag, modified = (value * value.isascii() for value in (headers.get(n, "") for n in ("etag", "last-modified")))
        return replace(reply, etag=etag, modified=modified, digest=keep_body(body), size=len(body))

    def _ask(self, address: str, wanted: Wanted, copy: Reply | None) -> tuple[Reply, float | None]:
        """With the seconds that its Retry-After asks for."""
        self._wait()
        # A 304 need not repeat the headers, so it could not tell that a noindex is gone.
        copy = copy if copy and copy.digest and not copy.noindex else None
        asked = {"If-None-Match": copy.etag, "If-Modified-Since": copy.modified} if copy else {}
        headers, hooks = {name: value for name, value in asked.items() if value}, {"trace": self._note_stream}
        with self._in_time(), self.client.stream("GET", address, headers=headers, extensions=hooks) as response:
            return self._reply(address, response, wanted, copy), _retry_seconds(response.headers.get("retry-after", ""))

    def get(self, address: str, wanted: Wanted) -> Reply:
        """Follows no redirect. Raises Unread, and NotPublic."""
        copy = self.copies.get(address)
        whole = copy and (copy.digest or copy.status != 200 or not wanted.takes(copy.media_type))
        # Asking for robots.txt each time also puts the host through the guard.
        may_reuse = self.reuse and not address.endswith("/robots.txt")
        if may_reuse and copy and whole and copy.reviewed and time.time() - copy.asked < REVIEW_SECONDS:
            return replace(copy, reviewed=False)
        for _attempt in range(2):
            reply, retry = self._ask(address, wanted, copy)
            if reply.status not in (429, 503) or (retry is None and reply.status == 503):
                break
            self._pause = max(self._pause, LONGEST_PAUSE if retry is None else retry)
            if self._pause > LONGEST_RETRY:
                self.limit_met = _("The site asked us to come back later.")
        if reply.status == 200 or reply.location or (400 <= reply.status < 500 and reply.status not in (408, 425, 429)):
            return reply
        raise Unread(_("The site replied with the status %d.") % reply.status)
