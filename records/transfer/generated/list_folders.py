"""Which list each page stood in. Of a kind's folders, one becomes its section and each other a list of its own."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection

import regex

from records.models import LISTS, Kind
from records.presentation.addresses import old_address
from records.presentation.own_lists import LISTED_KINDS, TAKEN_NAMES
from records.text.slugs import slugify
from records.transfer.generated.project import JEKYLL, Project, listed
from records.transfer.generated.source_page import SourcePage
from records.transfer.read.generators import SECTIONS

LONGEST_NAME = 100
_BLOGS = ("blog", "posts", "post", "blogs")
_CATEGORY = regex.compile(r"""\{%[^%]*?\bsite\.categories(?:\.|\[["'])([\w-]++)""")
_ALL_POSTS = regex.compile(r"\{%[^%]*?\b(?:site|paginator)\.posts\b")


def _place(page: SourcePage) -> str:
    return old_address(page.fate.addresses[0]) if page.fate.addresses else ""


def _category_pages(pages: list[SourcePage]) -> dict[str, str]:
    """By file, the one category that a Jekyll page lists. Beside a page of all posts, these only filter that one."""
    tops = [
        page
        for page in pages
        if page.location.kind == Kind.PAGE and page.fate.is_listed and regex.fullmatch(r"/[^/]++", _place(page))
    ]
    named = {page.file: set(map(slugify, _CATEGORY.findall(page.body))) for page in tops}
    has_blog = any(_ALL_POSTS.search(page.body) and "archive" not in _place(page) for page in tops)
    return {file: min(names) for file, names in named.items() if len(names) == 1 and not has_blog}


def list_names(places: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The list for each kind and folder, given those of every page."""
    lists: dict[tuple[str, str], str] = {}
    for kind in LISTED_KINDS:
        sizes = Counter(folder for its_kind, folder in places if its_kind == kind)
        usual = (name for name in (LISTS[kind], *_BLOGS, "") if name in sizes)
        main = next(usual, max(sorted(sizes), key=sizes.__getitem__, default=""))
        for name in sorted(filter(None, sizes), key=lambda name: (name != main, name)):
            taken = name in TAKEN_NAMES or name in lists.values()
            lists[kind, name] = LISTS[kind] if name == main else f"{name}-{LISTS[kind]}" if taken else name
    return lists


def divided(lists: dict[tuple[str, str], str]) -> dict[str, str]:
    """The lists of each kind that has several, with their folders' names."""
    kinds = {kind for (kind, _folder), name in lists.items() if name != LISTS[kind]}
    return {name: folder for (kind, folder), name in lists.items() if kind in kinds}


class ListFolders:
    """A list is named as its address is here, such as "articles" or "notes"."""

    def __init__(self, project: Project, pages: list[SourcePage], default: str) -> None:
        self.project = project
        self.category_pages = _category_pages(pages) if project.generator == JEKYLL else {}
        documents = [page for page in pages if page.location.kind in LISTED_KINDS and not page.fate.unpublished]
        # A translation's folder may have a translated name.
        self.lists = list_names(
            [(page.location.kind, self.folder_of(page)) for page in documents if page.lang == default]
        )
        above = defaultdict(set)
        for page in (page for page in documents if page.fate.addresses and not page.fate.guessed):
            above[posixpath.dirname(_place(page))].add(self.list_of(page))
        self.above = {place: min(names) for place, names in above.items() if len(names) == 1}

    def folder_of(self, page: SourcePage) -> str:
        """Nothing for a page that stands in no folder, or in one named for a year."""
        below = page.location.below.removeprefix(f"{self.project.setting('collections_dir')}/")
        names = [slugify(name)[:LONGEST_NAME] for name in below.removesuffix("/index").split("/")[:-1]]
        if page.location.kind != Kind.ARTICLE:
            return next((name for name in names if SECTIONS.get(name) == page.location.kind), "")
        given = " ".join(map(str, listed(page.get("categories", "category"))))
        categories = (name for name in map(slugify, given.split()) if name in self.category_pages.values())
        folder = next(categories, names[0] if names else "")
        return "" if folder.isdigit() or folder == "drafts" else folder

    def list_of(self, page: SourcePage) -> str:
        kind = page.location.kind
        return self.lists.get((kind, self.folder_of(page)), LISTS.get(kind, ""))

    def named(self, folder: str) -> str | None:
        return next((name for (_kind, known), name in self.lists.items() if known == slugify(folder)), None)

    def shown_by(self, page: SourcePage, looped: Collection[str] = ()) -> str | None:
        """The list that a free page stood over. `looped` names the collections that its text goes through."""
        path = regex.sub(r"^_?pages/|/_?index$", "", page.location.below)
        loops = {self.named(name) for name in looped} - {None}
        return (
            self.named(self.category_pages.get(page.file, ""))
            or ("/" not in path and self.named(path))
            or (page.location.name in SECTIONS and self.above.get(_place(page)))
            or (loops.pop() if len(loops) == 1 else None)
        )

    def around(self, page: SourcePage) -> str | None:
        """The list that holds the folder which a free page stands in."""
        return self.named(page.location.below.partition("/")[0])
