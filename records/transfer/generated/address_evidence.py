"""Old addresses that the settings do not tell us. A sitemap may, and otherwise the page gets no redirect."""

import posixpath
from collections import Counter, defaultdict
from dataclasses import replace

import regex
from django.utils.translation import gettext as _

from records.models import Kind
from records.presentation.addresses import old_address
from records.text.slugs import slugify
from records.transfer.built.build_pages import in_sitemap
from records.transfer.field_parsers import language_of
from records.transfer.generated.project import JEKYLL, Project
from records.transfer.generated.source_page import SourcePage
from records.transfer.read.files import Files
from records.transfer.read.generators import DATED

_OF_A_TERM = regex.compile(r"/(?:tags?|categor(?:y|ies)|series|topics?|authors?|page)/[^/]++$")


def mapped_addresses(project: Project) -> set[str]:
    """Those of a sitemap among the sources, without the site's base path. A theme's sitemap is of its demo."""
    own = {file: opener for file, opener in project.files.openers.items() if not file.startswith("themes/")}
    base = old_address(project.base).rstrip("/")
    found = (address for address in in_sitemap(Files(project.files.name, own)) if "{" not in address)
    return {address.removeprefix(base) or "/" for address in found if f"{address}/".startswith(f"{base}/")}


def _own(page: SourcePage) -> str:
    return old_address(page.fate.addresses[0])


def _published(pages: list[SourcePage]) -> list[SourcePage]:
    return [page for page in pages if page.fate.addresses and not (page.fate.unpublished or page.location.draft)]


def doubt_shared_addresses(project: Project, pages: list[SourcePage]) -> None:
    """The generator lets one such page overwrite the other, and does not say which. Translations may share one."""
    sure = [page for page in _published(pages) if page.fate.is_listed and not page.fate.guessed]
    documents = [page for page in sure if page.location.kind != Kind.PAGE]
    claims = Counter((_own(page), page.location.tag or page.lang) for page in documents)
    for page in documents:
        if claims[_own(page), page.location.tag or page.lang] > 1:
            page.fate = replace(page.fate, guessed="permalink" if project.generator == JEKYLL else "slug")


def _names(page: SourcePage) -> set[str]:
    """What an address of its own may end in."""
    name = page.location.name
    given = [name, dated[2] if (dated := DATED.fullmatch(name)) else f"{page.location.date}-{name}"]
    given += [posixpath.basename(str(page.get("slug", "postSlug") or "").strip("/")), str(page.get("title") or "")]
    return set(map(slugify, given)) - {""}


def _fitting(page: SourcePage, by_name: dict[str, list[str]], default: str) -> set[str]:
    """The addresses that bear its name and language. Of several, those that also name its folder."""
    named = {address for name in _names(page) for address in by_name.get(name, [])}
    found = {address for address in named if (language_of(address.split("/")[1]) or default) == page.lang}
    folders = set(map(slugify, page.location.below.split("/")[:-1]))
    return {address for address in found if folders & set(address.split("/")[:-1])} or found


def place_by_sitemap(project: Project, pages: list[SourcePage], default: str) -> None:
    """A page takes an address only if it fits no other, and no other page fits that address."""
    live = _published(pages)
    free = project.addresses - {_own(page) for page in live if not page.fate.guessed}
    by_name = defaultdict(list)
    for address in (address for address in free if not _OF_A_TERM.search(address)):
        by_name[slugify(posixpath.basename(address))].append(address)
    fits = []
    for page in (page for page in live if page.fate.guessed or _own(page) not in project.addresses):
        canonical = page.get("canonical", "canonicalURL")
        stated = {old_address(canonical).removeprefix(project.base.lower())} if isinstance(canonical, str) else set()
        fits.append((page, stated & free or _fitting(page, by_name, default)))
    claims = Counter(address for _page, found in fits for address in found)
    for page, found in fits:
        if len(found) == 1 and claims[min(found)] == 1 and _own(page) != "/":
            page.fate = replace(page.fate, addresses=[min(found), *page.fate.sure_addresses], guessed="")


def warn_of_guesses(project: Project, pages: list[SourcePage]) -> None:
    left = (page for page in _published(pages) if page.fate.guessed and _own(page) != "/")
    for setting, count in Counter(page.fate.guessed for page in left).items():
        message = _(
            "We cannot tell what this does to old addresses. Pages that get no redirect: %d. "
            "With --built, the build tells their addresses."
        )
        project.report.warn(project.file, setting, message % count)
