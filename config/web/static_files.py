"""Static files, straight from the installation, under addresses that change when they do.

One hash of them all stands as a folder, as in /static/3f9a0c1d22be/chat/panel.js. A relative import in a module or a
style sheet therefore carries it too, and no file has to be rewritten or collected. Under `up`, Caddy serves them.
"""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from servestatic import ServeStaticASGI

FOR_EVER = "public, max-age=31536000, immutable"
BRIEFLY = "public, max-age=60"  # with no hash, or with that of another release
FOLDER = re.compile(r"^/static/([0-9a-f]{12}/)?")


def roots() -> list[Path]:
    """Of two files with one name, the earlier folder's counts."""
    storages = (storage for finder in finders.get_finders() for storage in vars(finder)["storages"].values())
    return [Path(storage.location) for storage in storages]


@cache
def version() -> str:
    files = ((path.relative_to(root), path) for root in roots() for path in sorted(root.rglob("*")) if path.is_file())
    digests = [(str(name), hashlib.sha256(path.read_bytes()).hexdigest()) for name, path in files]
    return hashlib.sha256(ascii(digests).encode()).hexdigest()[:12]


def current_folder() -> str:
    return f"{settings.STATIC_URL}{version()}/"


def lifetime(is_current: bool) -> str:
    return "no-cache" if settings.DEBUG else FOR_EVER if is_current else BRIEFLY


class HashedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name if settings.DEBUG else f"{version()}/{name}")


class WithStaticFiles(ServeStaticASGI):
    """For `config.asgi`, which must serve the whole site by itself."""

    def __init__(self, application: Any) -> None:
        super().__init__(application, autorefresh=settings.DEBUG)
        for root in reversed(roots()):
            for folder in (settings.STATIC_URL, current_folder()):
                self.add_files(root, folder)

    def add_cache_headers(self, headers: Any, path: str, url: str) -> None:
        headers["Cache-Control"] = lifetime(url.startswith(current_folder()))
        headers["X-Content-Type-Options"] = "nosniff"

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A page that was opened before an upgrade still imports modules from the old folder.
        if not scope.get("path", current_folder()).startswith(current_folder()):
            scope = scope | {"path": FOLDER.sub(settings.STATIC_URL, scope["path"])}
        await super().__call__(scope, receive, send)
