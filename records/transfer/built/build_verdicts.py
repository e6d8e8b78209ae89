"""With the sources' build at hand, it decides what is public and where. The sources add only Markdown and data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

import regex
from django.utils import timezone
from django.utils.translation import gettext as _

from records.models import Kind
from records.presentation.addresses import old_address
from records.text.markdown_plain import visible
from records.transfer.built.build_pages import html_files, read_pages
from records.transfer.built.html_page import HtmlPage, words_of
from records.transfer.built.shown_words import Shown, letters, runs_of
from records.transfer.entries import Entry, Text
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.read.files import Files
from records.transfer.report import Progress, Report, quoted

FOLDERS = ("public", "_site", "dist")
NOT_BUILT = "--built"  # the reason for a page that the build lacks
LEAST_SHARE = 0.5  # of a text's letters that a built page must hold to be that text's page
RARE_WORDS, CANDIDATES = 12, 8  # the pages that hold most of a text's rarest words are compared with it
_WORD = regex.compile(r"\p{Han}|[\p{L}\p{N}\p{M}]++")


def build_among(files: Files) -> str:
    """The folder beside the sources that holds their build. Astro's public/ holds files that it only copies."""
    copied = any(file.startswith("astro.config.") for file in files.openers)
    folders = (folder for folder in FOLDERS if not (copied and folder == "public"))
    built = {file.partition("/")[0] for file in html_files(files)} if not files.find("site.json") else ()
    return next((folder for folder in folders if folder in built), "")


class Build:
    def __init__(self, files: Files, base: str, report: Report, progress: Progress) -> None:
        """`base` is the path that the site stands under. Raises ImportFailed."""
        self.files, self.report, self.top = files, report, f"https://site{base}/"
        if not html_files(files):
            report.error(
                "",
                "--built",
                _("Found no page to read in %s. Expected the HTML files of a built site.") % quoted(files.name),
            )
        self.read = read_pages(files, self.top, report, progress)
        report.raise_errors()
        self.shown = {page: Shown.on(page) for page in self.read.pages if not page.forwards_to}
        self.by_address = {old_address(self._address(page)): page for page in self.shown}
        self.aliases = defaultdict(list)
        for page in self.read.pages:
            if target := page.forwards_to or self._original_of(page):
                self.aliases[old_address(target)].append(self._address(page))
        copies = {address for addresses in self.aliases.values() for address in addresses}
        self.shown = {page: shown for page, shown in self.shown.items() if self._address(page) not in copies}
        self.by_address = {address: page for address, page in self.by_address.items() if page in self.shown}

    def _original_of(self, page: HtmlPage) -> str:
        """The address of another page that it names as canonical, and whose words it repeats."""
        for link in page.links("link[rel~=canonical]")[:1]:
            other = self.by_address.get(old_address(link).removeprefix(old_address(self.top).rstrip("/")))
            if other and other is not page and self.shown[other].words == self.shown[page].words:
                agrees = old_address(link) in map(old_address, other.links("link[rel~=canonical]"))
                return other.address if agrees else ""
        return ""

    def _address(self, page: HtmlPage) -> str:
        return "/" + page.address.removeprefix(self.top)

    @cached_property
    def anywhere(self) -> Shown:
        """All that the listed pages show, and say of themselves in their heads."""
        listed = [page for page in self.shown if page not in self.read.unlisted]
        heads = (letters(page.meta("description", "og:description")) for page in listed)
        words = " ".join([*(self.shown[page].words for page in listed), *heads])
        return Shown(words, " ".join(self.shown[page].addresses for page in listed))

    @cached_property
    def _holders(self) -> dict[str, list[HtmlPage]]:
        holders = defaultdict(list)
        for page in self.shown:
            for word in set(_WORD.findall(page.soup.get_text(" ").casefold())):
                holders[word].append(page)
        return holders

    def _candidates(self, text: str) -> list[HtmlPage]:
        words = sorted(set(_WORD.findall(text.casefold())) & self._holders.keys())
        rare = sorted(words, key=lambda word: len(self._holders[word]))[:RARE_WORDS]
        held = Counter(page for word in rare for page in self._holders[word])
        return sorted(held, key=lambda page: (-held[page], len(self.shown[page].words)))[:CANDIDATES]

    def _fits(self, source: SourcePage, markdown: str) -> Iterator[tuple[tuple[float, ...], HtmlPage]]:
        """The built pages that may be the source's own, each with how well it fits."""
        runs, title = runs_of(markdown), str(source.get("title") or "")
        expected = self.by_address.get(old_address(source.fate.addresses[0])) if source.fate.addresses else None
        sure = expected and runs and self.shown[expected].share_of(runs) == 1
        for page in dict.fromkeys(
            filter(None, [expected, *([] if sure else self._candidates(f"{title} {visible(markdown)}"))])
        ):
            shown, share = self.shown[page], self.shown[page].share_of(runs)
            heads = " ".join(map(words_of, page.soup.select("title, h1")))
            named = bool(letters(title)) and letters(title) in letters(heads)
            if not runs:
                titled = bool(letters(title)) and letters(title) in shown.words
                fits = named or (page is expected and (source.location.kind == Kind.PAGE or titled))
            else:  # a list may hold the whole text too, but it has another title, and much else
                fills = share * sum(map(len, runs)) >= LEAST_SHARE * len(shown.words)
                fits = share >= LEAST_SHARE and (page is expected or named or fills)
            if fits:
                at_its_name = letters(source.location.name) in letters(unquote(page.address))
                yield (share, page is expected, source.fate.is_listed, named, at_its_name, -len(shown.words)), page

    def _fate(self, source: SourcePage, page: HtmlPage | None) -> Fate:
        fate = source.fate
        if page:
            own = self._address(page)
            aliases = [*self.aliases[old_address(page.address)], *self.aliases[old_address(own)]]
            # What we do not understand may be why no list leads to it.
            left_out = page in self.read.unlinked and len(self.read.unlinked) < len(self.shown) - 1
            unlisted = self.read.unlisted.get(page) or fate.unlisted or (fate.doubt if left_out else "")
            return Fate([unquote(own), *aliases, *fate.addresses[1:]], "", "", unlisted, fate.due, fate.expires)
        if fate.due and fate.due > timezone.now():  # no build could show it yet
            return fate
        if not source.body.strip() and fate.is_listed and self.anywhere.shows(str(source.get("title") or source.file)):
            return fate  # only a list shows it, with a link to somewhere else
        return replace(fate, unpublished=NOT_BUILT, doubt="")

    def decide(self, sources: list[tuple[SourcePage, str]]) -> None:
        """Each comes with its Markdown. A built page is one source's at most."""
        fits = [(fit, at, page) for at, (source, text) in enumerate(sources) for fit, page in self._fits(source, text)]
        pages: dict[int, HtmlPage] = {}
        taken = set()
        for _fit, at, page in sorted(fits, key=lambda one: one[0], reverse=True):
            if at not in pages and page not in taken:
                pages[at] = page
                taken.add(page)
        for at, (source, _text) in enumerate(sources):
            source.fate = self._fate(source, pages.get(at))
            source.shown = self.shown[pages[at]] if at in pages else self.anywhere if source.fate.may_be_shown else None

    def _hold_back_fields(self, text: Text, page: SourcePage | None) -> None:
        for name in ("summary", "highlights"):
            given = text.own.get(name) or []
            lines = given if isinstance(given, list) else [given]
            shown = [
                line for line in lines if self.anywhere.shows(line) or (page and page.shown and page.shown.shows(line))
            ]
            if shown != lines:
                text.own[name] = shown if isinstance(given, list) else ""
                text.own.setdefault("extra", {})[f"unshown-{name}"] = [line for line in lines if line not in shown]

    def hold_back_data(self, entries: list[Entry], sources: list[SourcePage]) -> None:
        """A CV entry, a paper or a summary is public only if some page shows it, or the build serves its file."""
        pages = {source.file: source for source in sources}
        for entry, text in ((one, text) for one in entries for text in one.texts.values()):
            page, served = pages.get(text.file), regex.sub(r"^(?:static|public)/", "", text.file)
            if (
                text.own.get("draft")
                or (page and entry.slug and not page.shown)
                or (not page and self.files.find(served))
            ):
                continue
            names = [text.own.get(name, "") for name in ("title", "organisation")][: 1 if entry.slug else 2]
            if (
                (page and entry.slug)
                or entry.kind == Kind.PROFILE
                or all(letters(name) in self.anywhere.words for name in names)
            ):
                self._hold_back_fields(text, page)
            else:
                text.hold_back(_("It is a draft, because the build does not show it."))
