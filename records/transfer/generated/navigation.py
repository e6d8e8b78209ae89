"""The original's menu, and the addresses of what it made by itself: lists, tags and feeds."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

import regex
from django.utils.encoding import iri_to_uri
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records.models import LISTS, Kind
from records.presentation.addresses import old_address
from records.presentation.own_lists import subjects
from records.transfer.entries import Entry
from records.transfer.field_parsers import language_of
from records.transfer.generated import hugo
from records.transfer.generated.address_book import AddressBook
from records.transfer.generated.conventions import FEEDS, LIST_NAMES
from records.transfer.generated.list_folders import ListFolders, divided
from records.transfer.generated.project import HUGO, Project, at, is_on, listed, table, tables
from records.transfer.generated.source_page import SourcePage
from records.transfer.read.generators import SECTIONS
from records.transfer.report import quoted

Link = tuple[int, str, str, str]  # its weight, language, name and address
_IN_CODE = regex.compile(
    r"""\{(?=[^{}]*?\b(?:label|title|name|text):\s*+["']([^"']++))(?=[^{}]*?\b(?:href|path|url|link):\s*+["']((?!http|mailto)[^"']*+))"""
)


def section_named(name: str) -> str | None:
    """Our section for a name such as "post", "publication" or "resume"."""
    name = name.lower().strip("_")
    return LISTS.get(SECTIONS.get(name, "")) or LIST_NAMES.get(name) or (name if name in ("cv", "contact") else None)


def _infer(book: AddressBook, addresses: list[str], path: str) -> None:
    """Where a setting may have moved the lists, only the build or the sitemap can tell that one stood there."""
    project = book.project
    moved = project.generator == HUGO and (
        hugo.unknown_address_setting(project)
        or any(isinstance(project.setting(f"permalinks.{key}"), dict) for key in ("section", "term", "taxonomy"))
    )
    book.add(addresses, iri_to_uri(path), sure=not moved or old_address(addresses[0]) in project.addresses)


def _add_lists(book: AddressBook, lists: ListFolders, pages: list[SourcePage]) -> None:
    """Hugo gives each folder a list. Elsewhere, a list stands above its pages if its name or the build says so."""
    project, found = book.project, dict[tuple[bool, str], tuple[str, str]]()
    for page in sorted(pages, key=lambda page: lists.list_of(page) != LISTS[page.location.kind]):
        prefix = hugo.language_prefix(project, page.location.tag) if project.generator == HUGO else ""
        leads_to, folder = (page.lang, lists.list_of(page)), lists.folder_of(page)
        if project.generator == HUGO and "/" in page.location.below.removesuffix("/index"):
            top = page.location.below.partition("/")[0]
            found.setdefault((False, f"{prefix}/{hugo.urlize(project, top)}"), leads_to)
        for name in page.fate.addresses[0].removeprefix(prefix).strip("/").split("/")[:-1][:1]:
            place = old_address(f"{prefix}/{name}")
            is_built = place in project.addresses and lists.above.get(place) and not language_of(name)
            if name == folder or (not page.fate.guessed and (name in SECTIONS or (is_built and not name.isdigit()))):
                found.setdefault((True, place), leads_to)
    for (_above, place), (lang, name) in sorted(found.items()):
        _infer(book, [place, f"{place}/page/1/"], f"/{lang}/{name}/")
        if project.generator == HUGO:
            _infer(book, [f"{place}/{FEEDS[1]}"], f"/{lang}/feed.xml")


def add_generated_pages(
    book: AddressBook, lists: ListFolders, pages: list[SourcePage], entries: list[Entry], lang: str
) -> None:
    project = book.project
    pages = [page for page in pages if page.location.kind in LISTS and page.fate.addresses]
    _add_lists(book, lists, sorted(pages, key=lambda page: not page.fate.is_listed))
    for page in pages if project.generator == HUGO else ():
        prefix = hugo.language_prefix(project, page.location.tag)
        for term in listed(page.get("categories")) if page.fate.is_listed else ():
            place = prefix + str(project.setting("permalinks.categories") or "/categories/").partition(":")[0]
            _infer(book, [place], f"/{page.lang}/{LISTS[page.location.kind]}/")
            _infer(book, [place + hugo.urlize(project, str(term))], f"/{page.lang}/{lists.list_of(page)}/")
        if prefix:
            book.add([f"{prefix}/{FEEDS[1]}"], f"/{page.lang}/feed.xml")
            book.add([prefix], f"/{page.lang}/")
    book.add([f"/{feed}" for feed in FEEDS], f"/{lang}/feed.xml")
    book.add(["/"], f"/{lang}/")
    prefix = hugo.language_prefix(project, "") if project.generator == HUGO else ""
    routes = (regex.fullmatch(r"src/pages(/.*tags?/)\[.*", file) for file in project.files.openers)
    usual = str(project.setting("permalinks.tags") or "/tags/").partition(":")[0] if project.generator == HUGO else ""
    place = next((route[1] for route in routes if route), usual and prefix + usual)
    for entry in (entry for entry in entries if place and entry.kind in LISTS and entry.kind != Kind.PUBLICATION):
        _infer(book, [place], f"/{lang}/{LISTS[entry.kind]}/")
        for text in (text for text in entry.texts.values() if not text.own.get("draft")):
            for tag in subjects(text.own.get("tags", [])):
                _infer(
                    book,
                    [place + hugo.urlize(project, tag).replace("#", "")],
                    f"/{text.lang}/{LISTS[entry.kind]}/?tag={quote(tag, safe='')}",
                )


def _weight(value: Any) -> int:
    return value if isinstance(value, int) else 0


def _listed_links(items: Any, lang: str) -> Iterator[Link]:
    for item in tables(items):
        name = next(filter(None, (at(item, key) for key in ("name", "title"))), "")
        if address := next(filter(None, (at(item, key) for key in ("url", "pageRef", "link", "permalink"))), ""):
            yield _weight(at(item, "weight")), lang, str(name), str(address)
        yield from _listed_links(at(item, "children") or at(item, "sublinks"), lang)


def _links(project: Project, pages: list[SourcePage], lang: str) -> Iterator[Link]:
    navigation = project.data("navigation") or project.data("menu")
    yield from _listed_links(at(navigation, "main") if isinstance(navigation, dict) else navigation, lang)
    for code, settings in [(lang, project.settings), *table(project.setting("languages")).items()]:
        yield from _listed_links(at(settings, "menu.main") or at(settings, "menus.main"), language_of(code) or "")
    named = [*listed(project.setting("header_pages")), *listed(project.setting("minima.nav_pages"))]
    for page in (page for page in pages if page.fate.addresses):
        menu = page.get("menu", "menus")
        if is_on(page.get("nav")) or "main" in (menu if isinstance(menu, dict) else listed(menu)) or page.file in named:
            weight = (
                named.index(page.file)
                if page.file in named
                else _weight(page.get("nav_order", "menu.main.weight", "weight"))
            )
            yield weight, page.lang, str(page.get("menu.main.name", "linkTitle", "title") or ""), page.fate.addresses[0]
            yield from ((weight, *link[1:]) for link in _listed_links(page.get("children"), page.lang))
    for script in project.scripts():
        yield from ((0, lang, name, address) for name, address in _IN_CODE.findall(script))


def _list_items(lists: ListFolders, pages: list[SourcePage], lang: str) -> Iterator[dict[str, Any]]:
    """Beside Notes and Reviews, "Articles" would not tell which list it is. So each keeps the name that it had."""
    over = [(lists.shown_by(page), page) for page in pages if page.location.kind == Kind.PAGE and page.get("title")]
    for name, folder in divided(lists.lists).items():
        titles = {page.lang: str(page.get("linkTitle", "title")).strip()[:100] for shown, page in over if shown == name}
        yield {"target": f"{name}/", "labels": {lang: capfirst(folder.replace("-", " "))} | titles}


def menu_of(
    book: AddressBook, lists: ListFolders, pages: list[SourcePage], entries: list[Entry], lang: str
) -> list[dict[str, Any]]:
    """As site.json gives it. A page that the original kept out of its menu stays out."""
    project, items = book.project, dict[str, dict[str, Any]]()
    for _place, code, name, address in sorted(_links(project, pages, lang), key=lambda link: link[0]):
        local = book.images.local(address)
        last = regex.sub(r".*[/#]", "", local.rstrip("/"))
        section = lists.named(last) or section_named(last)
        if regex.match("https?://", local):
            target = local
        elif local.lower().endswith(".pdf"):
            target = book.images.linked(local, project.file)
        elif ("#" not in local and (found := book.find(local) or book.find(f"/{code}/{local}"))) or (
            found := section and f"/{code}/{section}/"
        ):
            target = unquote(found).split("/", 2)[2]
        else:
            target = ""
            if last not in ("", "about", "search", "divider") and "#" not in local:
                project.report.warn(project.file, name, _("The link %s leads nowhere.") % quoted(address))
        if target not in ("", "search/") and code and name.strip():
            items.setdefault(target, {"target": target, "labels": {}})["labels"].setdefault(code, name.strip()[:100])
    unlisted = [
        f"{entry.slug}/"
        for entry in entries
        if items and entry.kind == Kind.PAGE and section_named(entry.slug) != entry.slug
    ]
    for item in _list_items(lists, pages, lang):
        items.setdefault(item["target"], item)
    return [*items.values(), *({"target": target, "hidden": True} for target in unlisted if target not in items)]
