"""What Astro publishes, and at which address. Its routes are code, so they are searched for clues and never run."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import regex

from records.models import Kind
from records.presentation.addresses import old_address
from records.text.slugs import slugify
from records.transfer.generated.astro_filters import Test, route_tests
from records.transfer.generated.astro_plugins import plugin_in_doubt
from records.transfer.generated.globs import glob_matches
from records.transfer.generated.project import Project, constants
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.generated.tags import WRAPPERS
from records.transfer.read.generators import SECTIONS
from records.transfer.read.switches import is_decoration

PAGES = "src/pages/"
_ROUTE = regex.compile(
    rf"{PAGES}(?P<folder>(?:[^_\[][^/]*+/|\[(?:\.\.\.)?(?:lang|locale|year|month|day)\]/)*)\[(?P<name>[^/]+)\](?:/index)?\.astro"
)
_LISTS = regex.compile(r"tag|categor|author|series|^(?:\.\.\.)?page$")
_COLLECTION = regex.compile(r"""get(?:Collection|Entry)\(\s*+["'`]([\w-]++)""")
_PARAMS = regex.compile(r"\bparams:\s*+(?:\{\s*+\w++:\s*+\w++\.(id|slug|data\.slug)\s*+,?\s*+\})?")
_DEFINITION = regex.compile(
    r"""([\w-]++)["']?\s*+[=:]\s*+defineCollection\(((?:(?!\b[\w-]++["']?\s*+[=:]\s*+defineCollection).)*+)""", regex.S
)
_STRING = regex.compile(r"""(["'`])((?:(?!\1).)*+)\1""")
_DEFAULT = regex.compile(
    r"""(\w++)\s*+:\s*+z\s*+\.(?:(?!\w++\s*+:\s*+z\b).)*?\.default\((true|false|"[^"]*+"|'[^']*+')\)""", regex.S
)
_FRAMES = regex.compile(
    r"layout|main|container|page|base|prose|content|article|wrapper|link|heading|title|text", regex.I
)


@dataclass(frozen=True)
class Route:
    file: str
    folder: str
    collections: set[str]  # those that it names
    renders: bool
    passes: str  # the field of an entry that it puts into the address, or nothing if it works one out


@dataclass(frozen=True)
class Collection:
    names: set[str]  # that it may go by
    base: str  # its folder, with a slash
    definition: str = ""


def _routes(project: Project) -> Iterator[Route]:
    for found in filter(None, map(_ROUTE.fullmatch, project.files.openers)):
        if not (_LISTS.search(found["name"]) or _LISTS.search(found["folder"].rstrip("/").rpartition("/")[2])):
            source = project.source(found[0])
            fields = set(_PARAMS.findall(source) if "getStaticPaths" in source else ["slug"])
            passes = fields.pop() if len(fields) == 1 else ""
            yield Route(found[0], found["folder"], set(_COLLECTION.findall(source)), "render(" in source, passes)


def _collections(project: Project) -> Iterator[Collection]:
    settings = (name for name in project.files.openers if regex.fullmatch(r"src/content[./]config\.\w+", name))
    source = "\n".join(map(project.source, settings))
    for name, value in constants(source).items():
        source = regex.sub(rf"(?<=(?:base|pattern):\s*){name}\b", f'"{value}"', source.replace(f"${{{name}}}", value))
    for variable, definition in _DEFINITION.findall(source):
        names = {variable, *regex.findall(rf"""([\w-]++)["']?\s*+:\s*+{variable}\b""", source)}
        if base := regex.search(r"""base:\s*+["'`]([^"'`]++)""", definition):
            folder = posixpath.normpath(base[1]).strip("/")
            yield Collection({*names, posixpath.basename(folder)}, f"{folder}/", definition)
        elif "glob(" in definition:
            yield Collection(names, "", definition)
        else:
            yield from (Collection(names, f"src/content/{name}/", definition) for name in sorted(names))


def _collection(project: Project, file: str) -> Collection | None:
    """None for a file beside the collection that bears its folder's name."""
    defined = sorted(project.once(_collections), key=lambda one: -len(one.base))
    holding = [one for one in defined if one.base and file.startswith(one.base)]
    if holding := [one for one in holding if _is_loaded(one, file) is not False] or holding:
        return holding[0]
    base = regex.match(r"(?:src/)?(?:content/|data/)?(?:(?P<name>[^/]++)/)?", file)
    name = base["name"] if base and base["name"] else file.rpartition("/")[2]
    if named := next((one for one in defined if name in one.names), None):
        return None if named.base else named
    return Collection({name}, base[0]) if base and file.startswith("src/") else None


def is_stray(project: Project, file: str) -> bool:
    return not (file.startswith(PAGES) or _collection(project, file))


def paths_left_out(project: Project) -> Iterator[tuple[str, str]]:
    """Those that the settings' code filters or removes, such as from the sitemap. Each comes with the file."""
    for line in regex.findall(
        r".*\b(?:filter|includes|startsWith|endsWith|exclude|rm\w*+|unlink\w*+)\b.*", project.source(project.file)
    ):
        paths = (old_address(found[2]).strip("/") for found in _STRING.finditer(line) if "/" in found[2])
        yield from ((project.file, path) for path in paths if path)


def _is_loaded(collection: Collection, file: str) -> bool | None:
    """By its loader's patterns. None if we cannot tell."""
    if "loader" not in collection.definition:
        return True
    given = regex.search(
        rf"pattern:\s*+(\[(?:\s*+{_STRING.pattern.replace('1', '2')}\s*+,?)*+\s*+\]|\S++)", collection.definition
    )
    patterns = [found[2] for found in _STRING.finditer(given[1])] if given and "glob(" in collection.definition else []
    inside = file.removeprefix(collection.base)
    met = [(one[:1] == "!", glob_matches(one.lstrip("!").removeprefix("./"), inside)) for one in patterns]
    if not patterns or any(found is None for _negative, found in met):
        return None
    return (False, True) in met and (True, True) not in met


def schema_defaults(project: Project, file: str) -> dict[str, Any]:
    """What the collection's schema gives an entry that says nothing."""
    collection = None if file.startswith(PAGES) else _collection(project, file)
    found = _DEFAULT.findall(collection.definition) if collection else []
    return {name: {"true": True, "false": False}.get(value, value.strip("\"'")) for name, value in found}


def _route_of(project: Project, page: SourcePage, names: set[str]) -> Route | None:
    """A route may get its entries through a helper. Its folder's name then has to tell which they are."""
    routes, kinds = project.once(_routes), {SECTIONS.get(name) for name in names} - {None}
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


def _address(project: Project, path: str) -> list[str]:
    address = regex.sub("//++", "/", f"/{path}/")
    return [address, *_forwarded(project, address)]


def _all_tests(project: Project) -> Iterator[tuple[str, list[Test] | None]]:
    return ((route.file, route_tests(project, route.file)) for route in project.once(_routes))


def _lists(project: Project) -> Iterator[tuple[set[str], list[Test]]]:
    """Of each other page that reads collections: their names, and what an entry must pass to stand on it."""
    routes = {route.file for route in project.once(_routes)}
    for file in (file for file in project.files.openers if file.startswith(PAGES) and file.endswith(".astro")):
        if file not in routes and (names := set(_COLLECTION.findall(project.source(file)))):
            yield names, [test for test in route_tests(project, file) or [] if not is_decoration(test.field)]


def _failed(page: SourcePage, tests: list[Test]) -> str:
    failed = (test for test in tests if not (page.moment(test.field) or test.passes(page.front.get(test.field))))
    return next((test.field for test in failed), "")


def _by_route(project: Project, page: SourcePage, route: Route, names: set[str]) -> Fate:
    if (tests := dict(project.once(_all_tests))[route.file]) is None:
        return Fate(doubt=route.file)
    dates = filter(None, (page.moment(test.field, zone=project.zone) for test in tests))
    lists = [_failed(page, wanted) for read, wanted in project.once(_lists) if read & names]
    return Fate([], _failed(page, tests), unlisted=min(lists, default=""), due=max(dates, default=None))


def _guessed(page: SourcePage, route: Route, collection: Collection, slug: str) -> str:
    """We understand a route that names the collection and hands on an entry's own id, where that is a plain name."""
    if "generateId" in collection.definition:
        return "generateId"
    folder = route.folder.rstrip("/").rpartition("/")[2].removesuffix("s")
    is_its_own = route.collections & collection.names or folder in (name.removesuffix("s") for name in collection.names)
    # With no loader, an id keeps its file's ending.
    understood = {"slug", "id" if "loader" in collection.definition else "", "data.slug" if page.get("slug") else ""}
    if not (is_its_own and route.passes in understood - {""}) or "[" in route.folder:
        return route.file
    is_plain = page.get("slug") or all(part == slugify(part) for part in slug.split("/"))
    return "" if is_plain and slug and ("/" not in slug or "[..." in route.file) else "slug"


def _fate_of_file(project: Project, page: SourcePage) -> Fate:
    hidden = next((part for part in page.file.split("/") if part.startswith("_")), "")
    if page.file.startswith(PAGES):
        path = regex.sub(r"(?:^|/)index$", "", posixpath.splitext(page.file.removeprefix(PAGES))[0])
        return Fate(_address(project, path), hidden)
    if not (collection := _collection(project, page.file)):
        return Fate([], "src/content")
    loaded, entry = _is_loaded(collection, page.file), posixpath.splitext(page.file.removeprefix(collection.base))[0]
    hidden = hidden or ("loader" if loaded is False else "")
    doubt = "loader" if loaded is None else ""
    if not (route := _route_of(project, page, collection.names)):
        # A collection of single pages, such as "about", is shown by routes that name each entry.
        own = project.files.find(f"{PAGES}{entry}.astro") or project.files.find(f"{PAGES}{entry}/index.astro")
        return Fate([f"/{entry}/"], hidden, doubt) if own else Fate([], hidden or PAGES)
    slug = str(page.get("slug") or entry.lower().replace(" ", "-").removesuffix("/index")).strip("/")
    guessed = _guessed(page, route, collection, slug)
    addresses = _address(project, regex.sub(r"\[[^/]*+/", f"{page.location.tag}/", route.folder) + slug)
    chosen = _by_route(project, page, route, collection.names)
    return replace(
        chosen,
        addresses=addresses[:1] if guessed else addresses,
        unpublished=hidden or chosen.unpublished,
        doubt=doubt or chosen.doubt,
        guessed=guessed,
    )


def fate(project: Project, page: SourcePage) -> Fate:
    found = _fate_of_file(project, page)
    return replace(found, doubt=found.doubt or plugin_in_doubt(project, page.body))


def component_page(source: str, wraps: Callable[[str], bool | None]) -> tuple[dict[str, Any], str]:
    """The front matter and the HTML of a .astro page, less what only running it could tell.

    `wraps` says whether a component of the site's own shows what it encloses.
    """
    script, markup = found.groups() if (found := regex.match(r"(?s)\s*+---(.*?)\n---(.*)", source)) else ("", source)
    markup = regex.sub(r"(?s)<(script|style)\b.*?</\1\s*+>", "", markup)
    title = regex.search(r"""<[A-Z]\w*+\s[^<>]*?\btitle=["']([^"'\n]++)""", markup)
    for name, path in regex.findall(r"""import (\w++) from ["']([^"'\n]++)""", script):
        markup = markup.replace(f"src={{{name}}}", f'src="{path}"')
    markup = regex.sub(r"""\{(["'`])\s\1\}""", " ", regex.sub(r"<Image\b", "<img", markup))
    markup = regex.sub(r"(\{(?:[^{}]++|(?1))*+\})", "{}", markup, timeout=5)
    markup = regex.sub(r"(?s)<(p|li|h\d)\b[^<>]*+>(?:(?!</?\1\b).)*?\{\}.*?</\1\s*+>", "", markup)
    front: dict[str, Any] = {"title": title[1] if title else constants(script).get("title", "")}
    front |= {"noindex": True} if regex.search(r"<[^<>]*?\bno-?index\b(?!=\{false)", source, regex.I) else {}
    front |= {"redirect": "Astro.redirect"} if regex.search(r"Astro\.(?:redirect|rewrite)|new Response", script) else {}
    for name in set(regex.findall(r"</([A-Z][\w.]*+)>", markup)):
        if not (wraps(name) or (wraps(name) is None and (_FRAMES.search(name) or name.lower() in WRAPPERS))):
            markup = regex.sub(rf"(?s)<{regex.escape(name)}\b.*</{regex.escape(name)}>", "", markup)
    markup = regex.sub(r"</?[A-Z][\w.]*+[^<>]*+>|<img\b[^<>]*?src=\{\}[^<>]*+>", "", markup).replace("{}", "")
    return front, markup
