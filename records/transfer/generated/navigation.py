"""The original's menu, and the addresses of what it made by itself: lists, tags and feeds."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

import regex
from django.utils.translation import gettext as _

from records.models import LISTS, Kind
from records.transfer.entries import Entry
from records.transfer.field_parsers import language_of
from records.transfer.generated import hugo
from records.transfer.generated.address_book import AddressBook
from records.transfer.generated.conventions import FEEDS, LIST_NAMES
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


def add_generated_pages(
    book: AddressBook, project: Project, pages: list[SourcePage], entries: list[Entry], lang: str
) -> None:
    for page in pages:
        folder = LISTS.get(page.location.kind)
        if not (folder and page.fate.addresses):
            continue
        prefix = hugo.language_prefix(project, page.location.tag) if project.generator == HUGO else ""
        sections = page.location.below.split("/")[:-1] if project.generator == HUGO else []
        above = page.fate.addresses[0].removeprefix(prefix).strip("/").split("/")[:-1]
        for name in {*sections[:1], *(name for name in above[:1] if name in SECTIONS)}:
            book.add([f"{prefix}/{name}/", f"{prefix}/{name}/page/1/"], f"/{page.lang}/{folder}/")
            book.add(
                [f"{prefix}/{name}/{feed}" for feed in FEEDS[1:2] if project.generator == HUGO],
                f"/{page.lang}/feed.xml",
            )
        for term in listed(page.get("categories")) if project.generator == HUGO and page.fate.is_listed else ():
            place = prefix + str(project.setting("permalinks.categories") or "/categories/").partition(":")[0]
            book.add([place, place + hugo.urlize(project, str(term))], f"/{page.lang}/{folder}/")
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
        book.add([place], f"/{lang}/{LISTS[entry.kind]}/")
        for text in (text for text in entry.texts.values() if not text.own.get("draft")):
            for tag in text.own.get("tags", []):
                book.add(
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


def menu_of(
    book: AddressBook, project: Project, pages: list[SourcePage], entries: list[Entry], lang: str
) -> list[dict[str, Any]]:
    """As site.json gives it. A page that the original kept out of its menu stays out."""
    items: dict[str, dict[str, Any]] = {}
    for _place, code, name, address in sorted(_links(project, pages, lang), key=lambda link: link[0]):
        local = book.images.local(address)
        last = regex.sub(r".*[/#]", "", local.rstrip("/"))
        if regex.match("https?://", local):
            target = local
        elif local.lower().endswith(".pdf"):
            target = book.images.linked(local, project.file)
        elif ("#" not in local and (found := book.find(local) or book.find(f"/{code}/{local}"))) or (
            found := section_named(last) and f"/{code}/{section_named(last)}/"
        ):
            target = unquote(found).split("/", 2)[2]
        else:
            target = ""
            if last not in ("", "about", "search", "divider") and "#" not in local:
                project.report.warn(project.file, name, _("The link %s leads nowhere.") % quoted(address))
        if target not in ("", "search/") and code and name.strip():
            items.setdefault(target, {"target": target, "labels": {}})["labels"].setdefault(code, name.strip()[:100])
    unlisted = (
        f"{entry.slug}/"
        for entry in entries
        if items and entry.kind == Kind.PAGE and section_named(entry.slug) != entry.slug
    )
    return [*items.values(), *({"target": target, "hidden": True} for target in unlisted if target not in items)]
