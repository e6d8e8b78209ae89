"""A crawled site's pages become this site's own: with their files, their links and their old addresses."""

from collections import Counter
from functools import cached_property
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records.models import LISTS, Kind, Record
from records.presentation.addresses import old_address, same_page
from records.presentation.models import LONGEST_ADDRESS
from records.text.slugs import slugify
from records.transfer.built.served_files import Served
from records.transfer.entries import Entry, Text
from records.transfer.field_parsers import language_of
from records.transfer.generated.conventions import FEEDS
from records.transfer.generated.list_folders import LONGEST_NAME, divided, list_names
from records.transfer.generated.navigation import section_named
from records.transfer.images import Images, replace_addresses
from records.transfer.read.generators import SECTIONS
from records.transfer.read.site_file import Presentation
from records.transfer.report import Report


class MovingIn:
    def __init__(self, files: Served, entries: list[Entry], default: str, images: Images, report: Report) -> None:
        self.files, self.entries, self.default, self.images, self.report = files, entries, default, images, report
        texts = [(entry, text) for entry in entries if entry.slug for text in entry.texts.values()]
        self.texts = [text for _entry, text in texts if text.file in files.addresses]
        self.paths = {text.file: Record(kind=entry.kind, slug=entry.slug).path(text.lang) for entry, text in texts}
        self.kinds = {text.file: entry.kind for entry, text in texts if entry.kind in LISTS}
        places = {text.file: (entry.kind, self._folder(entry)) for entry, text in texts if text.file in files.addresses}
        self.names = list_names([places[text.file] for text in self.texts if text.lang == default])
        self.lists = {
            file: self.names.get(places.get(file, ("", "")), LISTS[kind]) for file, kind in self.kinds.items()
        }
        self.feeds = {files.name + feed: f"/{default}/feed.xml" for feed in FEEDS}
        self.fronts: dict[str, Text] = {}  # by language

    def _below(self, file: str) -> tuple[str, str]:
        """The language that its address names, and the rest of its path."""
        below = old_address(self.files.addresses[file]).removeprefix(old_address(self.files.name)).strip("/")
        first, _slash, rest = below.partition("/")
        return (code, rest) if (code := language_of(first)) else (self.default, below)

    def _folder(self, entry: Entry) -> str:
        """The folder that was its list, by its name or because it had a page. A post's category may be neither."""
        file = entry.texts[entry.original].file
        if file not in self.files.addresses:
            return ""
        folders = self._below(file)[1].split("/")[:-1]
        named = (name for name in folders if SECTIONS.get(name) == entry.kind)
        paged = (name for name in folders[:1] if name in self._tops and not name.isdigit())
        return slugify(unquote(next(named, "") or next(paged, "")))[:LONGEST_NAME]

    @cached_property
    def _tops(self) -> set[str]:
        return {self._below(file)[1] for file in self.files.addresses}

    def _list_for(self, file: str) -> str:
        """A page that was left out leads to the list that its pages are on now, or else to the front."""
        lang, below = self._below(file)
        folder = file.removesuffix(".html").removesuffix("/index") + "/"
        inside = Counter(listed for name, listed in self.lists.items() if name.startswith(folder))
        top = below.partition("/")[0]
        named = (name for (_kind, known), name in self.names.items() if known == slugify(unquote(top)))
        section = next((name for name, _count in inside.most_common(1)), None) or next(named, section_named(top))
        if not section and top.startswith(("tag", "categor", "archive", "page")) and self.kinds:
            section = LISTS[Counter(self.kinds.values()).most_common(1)[0][0]]
        filled = section in ("cv", "contact", *self.lists.values())
        return f"/{lang}/{section}/" if filled else f"/{lang}/"

    def _path(self, link: str) -> str:
        file = self.files.file_at(link)
        return (self.paths.get(file) or self._list_for(file)) if file and file.endswith(".html") else ""

    def _stored(self, file: str) -> str:
        """The new address of an image or a PDF. Nothing if it is faulty."""
        address = self.images.linked("/" + quote(file), "")
        return address if address.startswith(settings.MEDIA_URL) else ""

    def _relinked(self, text: Text) -> str:
        left = []

        def moved(link: str) -> str | None:
            file, anchor = self.files.file_at(link), link.partition("#")[2]
            if path := self._path(link):
                return path + (anchor and f"#{anchor}")
            if new := self._stored(file) if file else self.feeds.get(link):
                return new
            left.extend([unquote(urlsplit(link).path)] if self.files.is_own(link) else [])
            return None

        body = replace_addresses(text.own["body"], moved)
        if left:
            message = _("These were not copied, so their links still lead to the old site: %s.")
            self.report.warn(text.file, "", message % ", ".join(dict.fromkeys(left)))
        return body

    def _fill_front(self, profile: Entry) -> None:
        """The home page's words and its CV go to the front page, unless an earlier import made it a page of its own."""
        file = self.files.file_at(self.files.home)
        for home in (entry for entry in self.entries if file in [text.file for text in entry.texts.values()]):
            free = all(lang in profile.texts and not profile.texts[lang].own.get("body") for lang in home.texts)
            if home.slug and free and not Record.objects.filter(kind=home.kind, slug=home.slug).exists():
                for lang, text in home.texts.items():
                    self.paths[text.file], self.fronts[lang] = f"/{lang}/", text
                self.entries.remove(home)
                break
        cvs = set(filter(None, map(self.files.file_at, self.files.cvs)))
        if len(cvs) == 1 and not profile.shared.get("file") and (stored := self._stored(cvs.pop())):
            profile.shared["file"] = stored.removeprefix(settings.MEDIA_URL)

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
        moved = {old_address(address): new for address, new in self.feeds.items()} | moved
        moved = {old: new for old, new in moved.items() if old not in ("/", same_page(unquote(urlsplit(new).path)))}
        return {old: new for old, new in moved.items() if len(old) <= LONGEST_ADDRESS}

    def finish(self) -> Presentation:
        profile = next((entry for entry in self.entries if entry.kind == Kind.PROFILE), None)
        if profile:
            self._fill_front(profile)
        for text in self.texts:
            text.own |= {"body": self._relinked(text), "origin": "", "anchors": {}}
            if text.file in self.lists and (name := self.lists[text.file]) != LISTS[self.kinds[text.file]]:
                text.own["tags"] = [*text.own["tags"], f"{name}/"]
            if profile and self.fronts.get(text.lang) is text:
                profile.texts[text.lang].own["body"] = text.own["body"]
        menu = [
            {"target": f"{name}/", "labels": {self.default: capfirst(folder.replace("-", " "))}}
            for name, folder in divided(self.names).items()
        ]
        return Presentation(menu=menu, redirects=self._redirects())
