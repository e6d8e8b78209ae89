"""Someone's website, on loopback, with a log of what it was asked."""

import hashlib
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote


@dataclass
class Website:
    """A reply is a body, a status, `(status, headers, body)`, or a function of the request that gives one."""

    replies: dict[str, Any]
    otherwise: object = 404
    validators: bool = True
    url: str = ""
    log: list[tuple[str, int, Any]] = field(default_factory=list)  # each request's path, status and headers

    def asked(self, status: int | None = None) -> list[str]:
        return [path for path, given, _headers in self.log if status in (None, given)]


class _Handler(BaseHTTPRequestHandler):
    server: Any
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self) -> None:
        site, path = self.server.site, unquote(self.path)
        reply = site.replies.get(path, site.otherwise)
        reply = reply(self) if callable(reply) else reply
        status, headers, body = (
            (reply, {}, "") if isinstance(reply, int) else reply if isinstance(reply, tuple) else (200, {}, reply)
        )
        body = body.encode() if isinstance(body, str) else body
        media_type, packed = mimetypes.guess_type(path.partition("?")[0])
        headers = {"Content-Type": "application/gzip" if packed else media_type or "text/html"} | headers
        if site.validators and status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            status, body = (304, b"") if self.headers["If-None-Match"] == headers["ETag"] else (status, body)
        site.log.append((path, status, self.headers))
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(OSError):  # the crawler hangs up on a body that it does not want
            super().handle()

    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def website(replies: dict[str, Any], **options: Any) -> Iterator[Website]:
    server: Any
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.site = Website(dict(replies), url=f"http://127.0.0.1:{server.server_port}", **options)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()
