"""Images travel with the text that shows them, under names made from their content."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import regex
from django.conf import settings
from django.utils.translation import gettext as _

from config.aliases import forwarding
from records import uploads
from records.text.markdown_plain import CODE
from records.transfer.field_parsers import Unusable
from records.transfer.read.files import MB, Files
from records.transfer.report import Invalid, Report, quoted

IMAGE_LIMIT = 20 * MB
# Where each generator keeps the files that it serves from the site's root.
ROOTS = ("", "static", "public", "assets", "src", "src/assets", "content", "uploads")
_LIQUID = r"\{\{[^{}\n]{0,300}+\}\}"
_ADDRESS = regex.compile(
    rf"{CODE}(*SKIP)(*FAIL)"
    rf"|(?:\]\([ \t]{{0,9}}+|^[ ]{{0,3}}\[[^\]\n]{{1,200}}+\]:[ \t]*+)"
    rf"(?:<(?P<address>[^<>\n]{{1,500}}+)>|(?P<address>(?:{_LIQUID}|[^\s()\[\]]|\([^\s()]{{0,50}}+\)){{1,500}}+))"
    rf"|<img\s[^<>]{{0,1000}}?(?<![\w-])src=(?P<quote>[\"'])(?P<address>(?:{_LIQUID}|[^<>\"'\n]){{1,500}}+)(?P=quote)",
    regex.S | regex.M,
)
_IS_IMAGE = regex.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$", regex.I)
_IS_REMOTE = regex.compile(r"[a-z][a-z0-9+.-]*+:|//", regex.I)

__getattr__ = forwarding(__name__)


def replace_addresses(markdown: str, replace: Callable[[str], str | None]) -> str:
    """Offer `replace` the address of each link and image outside code."""

    def swap(found: regex.Match[str]) -> str:
        start, end = found.span("address")
        address = replace(found["address"]) or found["address"]
        return markdown[found.start() : start] + address + markdown[end : found.end()]

    return _ADDRESS.sub(swap, markdown)


def _path_in(address: str) -> str:
    """Without Jekyll's `{{ site.baseurl }}` or `{{ "…" | relative_url }}`, a query or a fragment."""
    if filtered := regex.fullmatch(r"\{\{\s*+[\"']([^\"']++)[\"'].*", address):
        address = filtered[1]
    address = regex.sub(r"^(?:\{\{\s*+site\.(?:base)?url\s*+\}\})++", "/", address)
    return unquote(regex.split(r"[?#]", address)[0]).replace("\\", "/").replace("///", "/")


class Images:
    """The images that an import refers to. Nothing is written until `stored()`."""

    def __init__(self, files: Files, report: Report) -> None:
        self.files, self.report = files, report
        self.names: dict[str, str] = {}  # a file of the import -> its name among the uploads

    def _locate(self, path: str, file: str, prefix: str) -> str | None:
        folder, bare = posixpath.dirname(file), path.lstrip("@~/")
        places = [f"{folder}/{path}", f"{posixpath.splitext(file)[0]}/{path}"] if path == bare else []
        ancestors = ["/".join(folder.split("/")[:depth]) for depth in range(folder.count("/") + 2)]
        # The last spelling drops a base path, as in /blog/assets/a.png.
        spellings = [*([f"{prefix}/{bare}"] if prefix else []), bare, bare.partition("/")[2]]
        places += [f"{top}/{root}/{spelling}" for spelling in spellings for top in ancestors for root in ROOTS]
        return next(filter(None, (self.files.find(posixpath.normpath(f"./{place}")) for place in places)), None)

    def _prepared(self, file: str) -> uploads.Prepared:
        try:
            return uploads.prepare(self.files.read(file, IMAGE_LIMIT))
        except Invalid as error:
            raise Unusable(f"{file}: {error}") from error
        except uploads.TooManyPixels as error:
            limits = uploads.too_large(IMAGE_LIMIT // MB, uploads.MOST_IMPORTED_MEGAPIXELS)
            raise Unusable(f"{file}: {limits}") from error
        except uploads.NotAnImage as error:
            raise Unusable(_("%s is not a PNG, JPEG, GIF, WebP, AVIF or SVG image.") % quoted(file)) from error

    def _name(self, address: str, file: str, prefix: str) -> str:
        path = _path_in(address)
        if _IS_REMOTE.match(address):
            raise Unusable(_("The image %s is on another site, and pages show only their own.") % quoted(address))
        if not (found := self._locate(path, file, prefix)):
            if path.startswith(settings.MEDIA_URL) and uploads.uploaded(name := path.removeprefix(settings.MEDIA_URL)):
                return name
            raise Unusable(_("The image %s is not in the folder.") % quoted(address))
        if found not in self.names:
            self.names[found] = self._prepared(found).name
        return self.names[found]

    def cover(self, value: Any, file: str, prefix: str = "") -> str | None:
        """Themes give an address, a list of them, or a table with one among its captions."""
        while isinstance(value, list | dict) and value:
            items = value if isinstance(value, list) else list(value.values())
            value = next((item for item in items if _IS_IMAGE.search(_path_in(str(item)))), items[0])
        return self._name(value.strip(), file, prefix) if isinstance(value, str) else None

    def rewrite(self, markdown: str, file: str, prefix: str = "") -> str:
        def local(address: str) -> str | None:
            if not _IS_IMAGE.search(_path_in(address)):
                return None
            try:
                return settings.MEDIA_URL + self._name(address, file, prefix)
            except Unusable as error:
                self.report.warn(file, "", str(error))
                return None

        return replace_addresses(markdown, local)

    def missing(self) -> dict[str, str]:
        return {name: file for file, name in self.names.items() if not uploads.uploaded(name)}

    @contextmanager
    def stored(self) -> Iterator[None]:
        """Write the new images, and take them away again if the block fails."""
        written: list[Path] = []
        try:
            for name, file in self.missing().items():
                written.append(uploads.write(uploads.Prepared(name, self._prepared(file).data)))
            yield
        except BaseException:
            for path in written:
                path.unlink(missing_ok=True)
            raise
