"""Static files, straight from the installation, under addresses that change when they do.

One hash of them all stands as a folder, as in /static/3f9a0c1d22be/chat/panel.js. A relative import in a module or a
style sheet therefore carries it too, and no file has to be rewritten or collected.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from mimetypes import guess_type
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from config.web.packed import Packed, pack, respond

FOR_EVER = "public, max-age=31536000, immutable"
BRIEFLY = "public, max-age=60"  # with no hash, or with that of another release
_ADDRESS = re.compile(r"(?:(?P<hash>[0-9a-f]{12})/)?(?P<name>.*)", re.S)
# The system's own table may say otherwise, and a browser runs no module of another type.
_TYPES = {".js": "text/javascript", ".css": "text/css"}

Handler = Callable[[HttpRequest], HttpResponseBase]


@cache
def _files() -> dict[str, Path]:
    """Of two files with one name, the first finder's counts."""
    found = [(name, storage) for finder in finders.get_finders() for name, storage in finder.list([])]
    return {name: Path(storage.path(name)) for name, storage in reversed(found)}


@cache
def version() -> str:
    digests = [(name, hashlib.sha256(path.read_bytes()).hexdigest()) for name, path in sorted(_files().items())]
    return hashlib.sha256(ascii(digests).encode()).hexdigest()[:12]


class HashedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name if settings.DEBUG else f"{version()}/{name}")


@cache
def _packed(path: Path, lifetime: str) -> Packed:
    kind = _TYPES.get(path.suffix) or guess_type(path)[0] or "application/octet-stream"
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        "Cache-Control": lifetime,
        "Access-Control-Allow-Origin": "*",
    }
    return pack(path.read_bytes(), headers)


@require_safe
def _file(request: HttpRequest, path: Path, hashed: str | None) -> HttpResponseBase:
    lifetime = "no-cache" if settings.DEBUG else FOR_EVER if hashed == version() else BRIEFLY
    return respond(request, _packed(path, lifetime))


def serve_static(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        before, _, rest = request.path_info.partition(settings.STATIC_URL)
        if not before and (asked := _ADDRESS.fullmatch(rest)):
            if settings.DEBUG:  # the files are being edited
                _files.cache_clear()
                _packed.cache_clear()
            if path := _files().get(asked["name"]):
                return _file(request, path, asked["hash"])
        return get_response(request)

    return middleware
