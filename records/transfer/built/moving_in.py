"""A crawled site's pages become this site's own: with their files, their links and their old addresses."""

from collections import Counter
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from records.models import LISTS, Record
from records.presentation.addresses import old_address, same_page
from records.presentation.models import LONGEST_ADDRESS
from records.transfer.built.served_files import Served
from records.transfer.entries import Entry
from records.transfer.field_parsers import language_of
from records.transfer.generated.conventions import FEEDS
from records.transfer.generated.navigation import section_named
from records.transfer.images import Images, replace_addresses
from records.transfer.read.site_file import Presentation
from records.transfer.report import Report, quoted


class MovingIn:
    def __init__(self, files: Served, entries: list[Entry], default: str, images: Images, report: Report) -> None:
        self.files, self.entries, self.default, self.images, self.report = files, entries, default, images, report
        texts = [(entry, text) for entry in entries if entry.slug for text in entry.texts.values()]
        self.texts = [text for _entry, text in texts if text.file in files.addresses]
        self.paths = {text.file: Record(kind=entry.kind, slug=entry.slug).path(text.lang) for entry, text in texts}
        self.kinds = {text.file: entry.kind for entry, text in texts if entry.kind in LISTS}

    def _list_for(self, file: str) -> str:
        """A page that was left out leads to the list that its pages are on now, or else to the front."""
        below = old_address(self.files.addresses[file]).removeprefix(old_address(self.files.name)).strip("/")
        first, _slash, rest = below.partition("/")
        lang, below = (code, rest) if (code := language_of(first)) else (self.default, below)
        folder = file.removesuffix(".html").removesuffix("/index") + "/"
        inside = Counter(kind for name, kind in self.kinds.items() if name.startswith(folder))
        top = below.partition("/")[0]
        section = next((LISTS[kind] for kind, _count in inside.most_common(1)), None) or section_named(top)
        if not section and top.startswith(("tag", "categor", "archive", "page")) and self.kinds:
            section = LISTS[Counter(self.kinds.values()).most_common(1)[0][0]]
        filled = section in ("cv", "contact", *(LISTS[kind] for kind in self.kinds.values()))
        return f"/{lang}/{section}/" if filled else f"/{lang}/"

    def _path(self, link: str) -> str:
        file = self.files.file_at(link)
        return (self.paths.get(file) or self._list_for(file)) if file and file.endswith(".html") else ""

    def _relink(self, link: str, file: str) -> str:
        found, anchor = self.files.file_at(link), link.partition("#")[2]
        if path := self._path(link):
            return path + (anchor and f"#{anchor}")
        if found:
            stored = self.images.linked("/" + quote(found), "")
            return stored if stored.startswith(settings.MEDIA_URL) else link
        if self.files.is_own(link):
            self.report.warn(file, "", _("%s was not copied, so it still leads to the old site.") % quoted(link))
        return link

    def _redirects(self) -> dict[str, str]:
        files, moved = self.files, dict[str, str]()
        pages = sorted(files.addresses.items(), key=lambda pair: pair[0] not in self.paths)
        for address in [*(address for _file, address in pages), *files.aliases]:
            file = files.file_at(address) or ""
            stored = self.images.names.get(file)
            # A redirect knows no query, and ?p=1 must not claim the address of the page that has none.
            if (new := settings.MEDIA_URL + stored if stored else self._path(address)) and "?" not in address:
                old = old_address(address)
                below = "/" + old.removeprefix(old_address(files.name)).lstrip("/")
                for spelling in [old, *([below] if files.is_own(address) else [])]:
                    moved.setdefault(spelling, f"/{self.default}/" if below == "/" else new)
        for feed in FEEDS:
            moved.setdefault(old_address(files.name + feed), f"/{self.default}/feed.xml")
        moved = {old: new for old, new in moved.items() if old not in ("/", same_page(unquote(urlsplit(new).path)))}
        return {old: new for old, new in moved.items() if len(old) <= LONGEST_ADDRESS}

    def finish(self) -> Presentation:
        for text in self.texts:
            body = replace_addresses(text.own["body"], lambda link, file=text.file: self._relink(link, file))  # type: ignore[misc]
            text.own |= {"body": body, "origin": "", "anchors": {}}
        return Presentation(redirects=self._redirects())
