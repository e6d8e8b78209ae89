"""Caddy, which takes every request under `up`. It sends files itself, and parts the rest between two processes."""

import json
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.conf import settings

from config import folders
from config.launcher.commands import socket_of
from config.launcher.https import Public
from config.services.download import CADDY
from config.web import static_files
from config.web.body_limit import MAX_FORM_BODY
from config.web.sent_files import HANDED_OVER

# These stream or use a local model, so the assistant's process serves them. Any other would load a second copy.
ASSISTANT_PATHS = (
    *("/api/*", "/*/lab/", "/*/ask/"),
    "/*/cv.pdf",  # a crowd that waited for the typesetter would take all the pages' threads
    *("/admin/assistant/console/", "/admin/assistant/languagecontrols/*"),
    *("/admin/records/answer/*", "/admin/start/answers/"),
)
_FILE_HEADERS = ("Content-Type", "Content-Disposition", "Content-Security-Policy", "Cache-Control")
_SITE_HEADERS = ("X-Content-Type-Options", "Strict-Transport-Security", "Referrer-Policy", "X-Frame-Options")
Route = dict[str, Any]


def _set(headers: Mapping[str, str]) -> Route:
    return {"handler": "headers", "response": {"set": {name: [value] for name, value in headers.items()}}}


def _static() -> Route:
    def lifetime(is_current: bool) -> Route:
        return _set({"Cache-Control": static_files.lifetime(is_current)})

    anyone = _set({"Access-Control-Allow-Origin": "*", "X-Content-Type-Options": "nosniff"})
    files = [{"handler": "file_server", "root": str(root), "pass_thru": True} for root in static_files.roots()]
    missing = {"handler": "static_response", "status_code": 404, "headers": {"Cache-Control": ["no-cache"]}}
    steps = [
        {"handle": [anyone, lifetime(False), {"handler": "encode", "encodings": {"gzip": {}}}]},
        {"match": [{"path": [f"{static_files.current_folder()}*"]}], "handle": [lifetime(True)]},
        {"handle": [{"handler": "rewrite", "path_regexp": [{"find": static_files.FOLDER.pattern, "replace": "/"}]}]},
        {"handle": [*files, missing]},
    ]
    return {"match": [{"path": [f"{settings.STATIC_URL}*"]}], "handle": [{"handler": "subroute", "routes": steps}]}


def _upload() -> Route:
    """Django has decided that it is public, and chosen its headers."""
    steps = [
        {"handler": "copy_response_headers", "include": [*_FILE_HEADERS, *_SITE_HEADERS]},
        {"handler": "rewrite", "uri": f"{{http.reverse_proxy.header.{HANDED_OVER}}}"},
        {"handler": "file_server", "root": str(settings.MEDIA_ROOT)},
    ]
    return {"match": {"headers": {HANDED_OVER: []}}, "routes": [{"handle": steps}]}


def _proxy(process: str, **options: Any) -> Route:
    # No `flush_interval`: event streams pass at once without it, and with it a visitor's leaving is not passed on.
    return {
        "handler": "reverse_proxy",
        "upstreams": [{"dial": f"unix/{socket_of(process)}"}],
        # Shorter than the processes' own time-outs, or a POST could meet a connection that is just being closed.
        "transport": {
            "protocol": "http",
            "compression": False,
            "keep_alive": {"idle_timeout": "20s", "max_idle_conns_per_host": 512},
        },
        **options,
    }


def _routes() -> list[Route]:
    patient = {"load_balancing": {"try_duration": "60s", "try_interval": "50ms"}}  # while a process starts
    # A form is read whole first, so that a slow sender holds none of the few threads.
    pages = _proxy("pages", request_buffers=MAX_FORM_BODY + 1, handle_response=[_upload()], **patient)
    length = "{http.request.header.Content-Length}"
    large = {"not": [{"method": ["GET", "HEAD"]}], "expression": f"{length} == '' || int({length}) > {MAX_FORM_BODY}"}
    return [
        _static(),
        {"match": [{"path": ["/healthz"]}], "handle": [_proxy("assistant")]},
        {"match": [{"path": list(ASSISTANT_PATHS)}, large], "handle": [_proxy("assistant", **patient)]},
        {"handle": [pages]},
    ]


def configuration(listeners: Mapping[str, socket.socket], public: Public | None) -> dict[str, Any]:
    """`listeners` has "local", and for a public site also "secure" and "plain"."""
    servers: dict[str, dict[str, Any]] = {"local": {"routes": _routes(), "protocols": ["h1"]}}
    if settings.TRUSTED_PROXIES and not public:  # the owner's own, whose forwarded headers are passed on
        servers["local"]["trusted_proxies"] = {"source": "static", "ranges": ["127.0.0.0/8"]}
    apps: dict[str, Any] = {"http": {"servers": servers, "grace_period": "3s"}}
    if public:
        servers |= public.servers(_routes())
        apps["http"] |= {"http_port": public.http_port, "https_port": public.https_port}
        apps |= {"tls": public.certificates(), "pki": {"certificate_authorities": {"local": {"install_trust": False}}}}
    for name, server in servers.items():
        server |= {"listen": [f"fd/{listeners[name].fileno()}"], "automatic_https": {"disable": True}}
        server["enable_full_duplex"] = True  # or a refusal of a large body would wait for that body
        # An HTTP/2 reader can stall while the kernel sees nothing wrong, so there is also a limit for a whole reply.
        server |= {"read_header_timeout": "30s", "idle_timeout": "3m", "read_timeout": "30m", "write_timeout": "30m"}
    # The entry for a failed request would hold the visitor's address.
    encoder = {"format": "filter", "wrap": {"format": "json"}, "fields": {"request": {"filter": "delete"}}}
    return {
        "admin": {"disabled": True, "config": {"persist": False}},
        "logging": {"logs": {"default": {"level": "ERROR", "encoder": encoder, "exclude": ["http.log.error"]}}},
        "storage": {"module": "file_system", "root": str(caddy_folder() / "certificates")},
        "apps": apps,
    }


def caddy_command(listeners: Mapping[str, socket.socket], public: Public | None) -> list[str]:
    caddy_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    (file := caddy_folder() / "caddy.json").write_text(json.dumps(configuration(listeners, public), indent=1))
    return [str(CADDY.programs() / "caddy"), "run", "--config", str(file)]


def caddy_folder() -> Path:
    return folders.home() / "https"
