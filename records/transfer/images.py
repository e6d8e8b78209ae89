"""Images and PDFs travel with the text that shows them, under names made from their content."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import regex
from django.conf import settings
from django.utils.translation import gettext as _

from records import uploads
from records.text.markdown_plain import CODE
from records.transfer.entries import Fields
from records.transfer.field_parsers import Unusable
from records.transfer.read.files import MB, Files
from records.transfer.report import Invalid, Report, quoted

IMAGE_LIMIT = 20 * MB
# Where each generator keeps the files that it serves from the site's root.
ROOTS: tuple[str, ...] = ("", "static", "public", "assets", "src", "src/assets", "content", "uploads")
# And where themes look for one that is given by its name alone.
ROOTS += (
    "images",
    "assets/img",
    "assets/media",
    "static/media",
    "static/img",
    "assets/pdf",
    "assets/img/publication_preview",
)
_LIQUID = r"\{\{[^{}\n]{0,300}+\}\}"
_ADDRESS = regex.compile(
    rf"{CODE}(*SKIP)(*FAIL)"
    rf"|(?:\]\([ \t]{{0,9}}+|^[ ]{{0,3}}\[(?!\^)[^\]\n]{{1,200}}+\]:[ \t]*+)"
    rf"(?:<(?P<address>[^<>\n]{{1,500}}+)>|(?P<address>(?:{_LIQUID}|[^\s()\[\]]|\([^\s()]{{0,50}}+\)){{1,500}}+))"
    rf"|<(?:img|a)\s[^<>]{{0,1000}}?(?<![\w-])(?:src|href)=(?P<quote>[\"'])(?P<address>(?:{_LIQUID}|[^<>\"'\n]){{1,500}}+)(?P=quote)",
    regex.S | regex.M,
)
_CAPTIONS = {
    "caption",
    "alt",
    "alt_text",
    "credit",
    "focal_point",
    "placement",
    "preview_only",
    "overlay_color",
    "width",
    "height",
}
IS_IMAGE = regex.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$", regex.I)
STYLE_ADDRESS = regex.compile(r"""(?<=url\(\s*["']?)[^\s"'()]++""")
_REMOTE_IMAGE = regex.compile(r"""(?:!\[[^\]\n]{0,500}+\]\(|<img\s[^<>]{0,1000}?src=["'])((?:https?:)?//[^\s)"']++)""")
IS_PDF = regex.compile(r"\.pdf$", regex.I)
_IS_REMOTE = regex.compile(r"[a-z][a-z0-9+.-]*+:|//", regex.I)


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
        self.hosts: set[str] = set()  # the site's own
        self.names: dict[str, str] = {}  # a file of the import -> its name among the uploads

    def _locate(self, path: str, file: str, prefix: str) -> str | None:
        folder, bare = posixpath.dirname(file), path.lstrip("@~/")
        places = [f"{folder}/{path}", f"{posixpath.splitext(file)[0]}/{path}"] if path == bare else []
        ancestors = ["/".join(folder.split("/")[:depth]) for depth in range(folder.count("/") + 2)]
        # The last spelling drops a base path, as in /blog/assets/a.png.
        spellings = [*([f"{prefix}/{bare}"] if prefix else []), bare, bare.partition("/")[2]]
        places += [f"{top}/{root}/{spelling}" for spelling in spellings for top in ancestors for root in ROOTS]
        found = next(filter(None, (self.files.find(posixpath.normpath(f"./{place}")) for place in places)), None)
        # A layout or an alias may supply the folder. Then only a name that one file has can tell.
        ending = "/" + bare.removeprefix("./").lower()
        named = (
            [] if found or path[:1] == "/" else [name for name in self.files.openers if name.lower().endswith(ending)]
        )
        return found or (named[0] if len(named) == 1 and named[0].startswith("src/") else None)

    def local(self, address: str) -> str:
        """Without the site's own host."""
        host = regex.match(r"(?:https?:)?//(?:www\.)?([^/?#]++)", address, regex.I)
        return (address[host.end() :] or "/") if host and host[1].lower() in self.hosts else address

    def _prepared(self, file: str) -> uploads.Prepared:
        try:
            if IS_PDF.search(file):
                if not uploads.is_pdf(data := self.files.read(file, uploads.MOST_PDF_MEGABYTES * MB)):
                    raise Invalid(_("%s is not a PDF.") % quoted(posixpath.basename(file)))
                return uploads.Prepared(uploads.hashed_name(data, "pdf"), data)
            return uploads.prepare(self.files.read(file, IMAGE_LIMIT))
        except Invalid as error:
            raise Unusable(f"{file}: {error}") from error
        except uploads.TooManyPixels as error:
            limits = uploads.too_large(IMAGE_LIMIT // MB, uploads.MOST_IMPORTED_MEGAPIXELS)
            raise Unusable(f"{file}: {limits}") from error
        except uploads.NotAnImage as error:
            raise Unusable(_("%s is not a PNG, JPEG, GIF, WebP, AVIF or SVG image.") % quoted(file)) from error

    def _name(self, address: str, file: str, prefix: str) -> str:
        path = _path_in(self.local(address))
        if _IS_REMOTE.match(self.local(address)):
            raise Unusable(_("The image %s is on another site, and pages show only their own.") % quoted(address))
        if (name := path.removeprefix(settings.MEDIA_URL)) in self.names.values() and name != path:
            return name
        if not (found := self._locate(path, file, prefix)):
            if path.startswith(settings.MEDIA_URL) and uploads.uploaded(name := path.removeprefix(settings.MEDIA_URL)):
                return name
            missing = (
                _("The link %s leads nowhere.") if IS_PDF.search(path) else _("The image %s is not in the folder.")
            )
            raise Unusable(missing % quoted(address))
        if found not in self.names:
            self.names[found] = self._prepared(found).name
        return self.names[found]

    def cover(self, value: Any, file: str, prefix: str = "") -> str | None:
        """Themes give an address, a list of them, or a table with one among its captions."""
        while isinstance(value, list | dict) and value:
            items = (
                value
                if isinstance(value, list)
                else [item for key, item in value.items() if key.lower() not in _CAPTIONS]
            )
            items = items or [None]
            value = next((item for item in items if IS_IMAGE.search(_path_in(str(item)))), items[0])
        return self._name(str(value).strip(), file, prefix) if value and str(value).strip() else None

    def is_own_pdf(self, address: str) -> bool:
        return not _IS_REMOTE.match(self.local(address)) and bool(IS_PDF.search(_path_in(address)))

    def pdf(self, value: Any, file: str) -> str:
        if not self.is_own_pdf(address := str(value).strip()):
            raise Unusable(_("%s is not a PDF.") % quoted(value))
        return self._name(address, file, "")

    def take_links(self, fields: Fields, names: Iterable[str]) -> None:
        """Bring along the PDFs that a list of links names."""
        for links in (fields.rest[key] for key in fields.keys(names) if isinstance(fields.rest[key], list)):
            for link in (link for link in links if isinstance(link, dict) and isinstance(link.get("url"), str)):
                link["url"] = self.linked(link["url"], fields.file)

    def linked(self, address: str, file: str, prefix: str = "") -> str:
        """The new address of an image or a PDF of the site's own. Any other stays as it is."""
        is_file = IS_IMAGE.search(_path_in(address)) or IS_PDF.search(_path_in(address))
        try:
            own = is_file and not _IS_REMOTE.match(self.local(address))
            return settings.MEDIA_URL + self._name(address, file, prefix) if own else address
        except Unusable as error:
            self.report.warn(file, "", str(error))
            return address

    def rewrite_styles(self, css: str) -> str:
        return STYLE_ADDRESS.sub(lambda found: self.linked(found[0], "site.json"), css)

    def rewrite(self, markdown: str, file: str, prefix: str = "") -> str:
        def local(address: str) -> str:
            return self.linked(address, file, prefix)

        for address in _REMOTE_IMAGE.findall(markdown):
            if _IS_REMOTE.match(self.local(address)):
                self.report.warn(
                    file, "", _("The image %s is on another site, and pages show only their own.") % quoted(address)
                )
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
