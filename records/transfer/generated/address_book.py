"""Where each old address leads now, and links between pages, however they were written."""

import posixpath
from urllib.parse import quote, unquote, urljoin

import regex
from django.conf import settings
from django.utils.translation import gettext as _

from records.languages import languages
from records.models import LISTS
from records.presentation.addresses import old_address, same_page
from records.presentation.models import LONGEST_ADDRESS
from records.transfer.generated.project import Project
from records.transfer.generated.source_page import SourcePage
from records.transfer.generated.tags import FILE_LINK
from records.transfer.images import IS_IMAGE, IS_PDF, Images, replace_addresses
from records.transfer.read.generators import MARKDOWN
from records.transfer.report import quoted

_ELSEWHERE = regex.compile(r"[a-z][a-z0-9+.-]*+:|//|#|\{", regex.I)
OWN_SECTIONS = (*LISTS.values(), "cv", "contact", "questions", "search")


def _file_key(path: str) -> str:
    """posts/a.md, posts/a/index.md and posts/a are one file to Hugo."""
    path = regex.sub(
        r"\.(?:\L<endings>|html?)$", "", path.lower().strip("/"), endings=[ending[1:] for ending in MARKDOWN]
    )
    return regex.sub(r"/_?index$", "", path)


class AddressBook:
    def __init__(self, project: Project, images: Images) -> None:
        self.project, self.images = project, images
        self.moved: dict[str, str] = {}  # an old address -> the new path
        self.guesses: dict[str, str] = {}  # likewise; these are no redirects, but a link that agrees with one is right
        self.files: dict[str, str] = {}  # a content file -> the new path

    def add(self, addresses: list[str], path: str, file: str = "", sure: bool = True) -> None:
        """The first to claim an address keeps it. The site may now stand at its old base path, or without it."""
        for address in addresses:
            for spelling in dict.fromkeys([self.project.base + "/" + address.lstrip("/"), address]):
                (self.moved if sure else self.guesses).setdefault(old_address(spelling), path)
        if file:
            self.files[_file_key(file)] = path

    def add_page(self, page: SourcePage, path: str) -> None:
        """Without its aliases, which give way to another page's own address."""
        self.add([one for one in page.fate.addresses[:1] if one != "/"], path, page.file, not page.fate.guessed)

    def redirects(self) -> dict[str, str]:
        moved = {old: new for old, new in self.moved.items() if old not in ("/", same_page(unquote(new)))}
        return {old: new for old, new in moved.items() if len(old) <= LONGEST_ADDRESS}

    def _of_file(self, name: str, file: str) -> str | None:
        beside = _file_key(posixpath.normpath(posixpath.join(posixpath.dirname(file), name)))
        key = _file_key(regex.sub(r"^(?:\.\.?/)++", "", name))
        endings = (path for known, path in self.files.items() if f"/{known}".endswith(f"/{key}"))
        return self.files.get(beside) or next(endings, None)

    def find(self, address: str, file: str = "", here: str = "/") -> str | None:
        """The new path for a link on the page that `file` put at `here`."""
        written, mark, anchor = self.images.local(address).partition("#")
        name = unquote(written.removeprefix(FILE_LINK).partition("?")[0])
        by_file = self._of_file(name, file)
        if written.startswith(FILE_LINK) or posixpath.splitext(name)[1].lower() in MARKDOWN:
            found = by_file
        else:
            # Themes with a <base> element, and owners who forget the slash, mean a relative link from the top.
            places = [urljoin(quote(here), quote(name)), *([] if name[:1] == "/" else [f"/{quote(name.lstrip('./'))}"])]
            known = (book.get(old_address(place)) for book in (self.moved, self.guesses) for place in places)
            found = next(filter(None, known), None)
        return found and found + mark + anchor

    def relink(self, markdown: str, file: str, here: str, told: bool) -> str:
        """`told`: a link that leads nowhere is reported."""

        def moved(address: str) -> str | None:
            local = self.images.local(address)
            path = regex.split("[?#]", local)[0]
            if (_ELSEWHERE.match(local) and not local.startswith(FILE_LINK)) or local.startswith(settings.MEDIA_URL):
                return None
            if IS_IMAGE.search(path) or IS_PDF.search(path):
                return None  # reported when it was not found
            first, _slash, rest = path.strip("/").partition("/")
            try:
                found = self.find(address, file, here)
            except ValueError:
                found = None
            ours = path[:1] == "/" and first in languages() and rest in ("", *OWN_SECTIONS)
            if not (found or ours) and told:
                self.project.report.warn(
                    file, "", _("The link %s leads nowhere.") % quoted(address.removeprefix(FILE_LINK))
                )
            return found or address.replace(FILE_LINK, "/", 1) if address.startswith(FILE_LINK) else found

        return regex.sub(
            rf"(?<![\w(\"']){FILE_LINK}(?!//)[^\s)]++",
            lambda bare: moved(bare[0]) or bare[0],
            replace_addresses(markdown, moved),
        )
