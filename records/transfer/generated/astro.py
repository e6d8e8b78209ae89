"""What Astro publishes, and at which address. Its routes are code, so they are searched for clues and never run."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from records.models import Kind
from records.text.slugs import slugify
from records.transfer.generated.project import Project, constants
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.read.generators import SECTIONS

PAGES = "src/pages/"
_ROUTE = regex.compile(
    rf"{PAGES}(?P<folder>(?:[^_\[][^/]*+/|\[(?:\.\.\.)?(?:lang|locale)\]/)*)\[(?P<name>[^/]+)\](?:/index)?\.astro"
)
_LISTS = regex.compile(r"tag|categor|author|series|^(?:\.\.\.)?page$")
_COLLECTION = regex.compile(r"""get(?:Collection|Entry)\(\s*+["'`]([\w-]++)""")
_LOADER = regex.compile(
    r"""(\w++)\s*+[=:]\s*+defineCollection\((?:(?!defineCollection).)*?base:\s*+["'`]([^"'`]++)""", regex.S
)


@dataclass(frozen=True)
class Route:
    folder: str
    collections: set[str]  # those that it names
    renders: bool


def _routes(project: Project) -> Iterator[Route]:
    for found in filter(None, map(_ROUTE.fullmatch, project.files.openers)):
        if not (_LISTS.search(found["name"]) or _LISTS.search(found["folder"].rstrip("/").rpartition("/")[2])):
            source = project.source(found[0])
            yield Route(found["folder"], set(_COLLECTION.findall(source)), "render(" in source)


def _collection(project: Project, file: str) -> tuple[set[str], str]:
    """The names that its collection may go by, and its path within it."""
    settings = (name for name in project.files.openers if regex.fullmatch(r"src/content[./]config\.\w+", name))
    source = "\n".join(map(project.source, settings))
    for variable, base in _LOADER.findall(source):
        if file.startswith(folder := posixpath.normpath(base) + "/"):
            exported = regex.findall(rf"""([\w-]++)["']?\s*+:\s*+{variable}\b""", source)
            return {variable, posixpath.basename(folder[:-1]), *exported}, file.removeprefix(folder)
    name, _, inside = regex.sub(r"^(?:src/)?(?:content/|data/)?", "", file).partition("/")
    return {name}, inside or name


def _route_of(project: Project, page: SourcePage, names: set[str]) -> Route | None:
    """A route may get its entries through a helper. Its folder's name then has to tell which they are."""
    routes, kinds = list(_routes(project)), {SECTIONS.get(name) for name in names} - {None}
    unnamed = [route for route in routes if not route.collections]
    fitting = [route for route in routes if route.collections & names]
    fitting += [
        route
        for route in unnamed
        if (last := route.folder.rstrip("/").rpartition("/")[2]) in names or SECTIONS.get(last) in kinds
    ]
    fitting += [route for route in unnamed if route.renders and not route.folder and Kind.ARTICLE in kinds]
    return max(fitting, key=lambda route: route.renders, default=None)


def _forwarded(project: Project, address: str) -> list[str]:
    """The addresses that the settings' `redirects` send to this one."""
    pairs = regex.findall(r"""["'](/[^"'\n]*+)["']\s*+:\s*+["'](/[^"'\n]*+)["']""", project.source(project.file))
    found = [old for old, new in pairs if new.rstrip("/") == address.rstrip("/")]
    starts = ((old.partition("[")[0], new.partition("[")[0]) for old, new in pairs if new.endswith("]"))
    return found + [old + address.removeprefix(new) for old, new in starts if address.startswith(new)]


def fate(project: Project, page: SourcePage) -> Fate:
    hidden = next((part for part in page.file.split("/") if part.startswith("_")), "")
    if page.file.startswith(PAGES):
        path = regex.sub(r"(?:^|/)index$", "", posixpath.splitext(page.file.removeprefix(PAGES))[0])
    else:
        names, inside = _collection(project, page.file)
        if not (route := _route_of(project, page, names)):
            # A collection of single pages, such as "about", is shown by routes that name each entry.
            entry = posixpath.splitext(inside)[0]
            own = project.files.find(f"{PAGES}{entry}.astro") or project.files.find(f"{PAGES}{entry}/index.astro")
            return Fate([f"/{entry}/"], hidden) if own else Fate([], hidden or PAGES)
        entry = "/".join(map(slugify, posixpath.splitext(inside)[0].split("/"))).removesuffix("/index")
        folder = regex.sub(r"\[[^/]*+/", f"{page.location.tag}/", route.folder)
        path = folder + str(page.get("slug", "postSlug") or entry).strip("/")
    address = regex.sub("//++", "/", f"/{path}/")
    return Fate([address, *_forwarded(project, address)], hidden)


def component_page(source: str) -> tuple[dict[str, str], str]:
    """The front matter and the HTML of a .astro page, less what only running it could tell."""
    script, markup = found.groups() if (found := regex.match(r"(?s)\s*+---(.*?)\n---(.*)", source)) else ("", source)
    markup = regex.sub(r"(?s)<(script|style)\b.*?</\1\s*+>", "", markup)
    title = regex.search(r"""<[A-Z]\w*+\s[^<>]*?\btitle=["']([^"'\n]++)""", markup)
    for name, path in regex.findall(r"""import (\w++) from ["']([^"'\n]++)""", script):
        markup = markup.replace(f"src={{{name}}}", f'src="{path}"')
    markup = regex.sub(r"""\{(["'`])\s\1\}""", " ", regex.sub(r"<Image\b", "<img", markup))
    markup = regex.sub(r"(\{(?:[^{}]++|(?1))*+\})", "{}", markup, timeout=5)
    markup = regex.sub(r"(?s)<(p|li|h\d)\b[^<>]*+>(?:(?!</?\1\b).)*?\{\}.*?</\1\s*+>", "", markup)
    markup = regex.sub(r"</?[A-Z][\w.]*+[^<>]*+>|<img\b[^<>]*?src=\{\}[^<>]*+>", "", markup).replace("{}", "")
    return {"title": title[1] if title else constants(script).get("title", "")}, markup
