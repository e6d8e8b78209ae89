"""What Jekyll publishes, and at which address."""

import datetime
import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import regex

from records.transfer.field_parsers import language_of
from records.transfer.generated.project import Project, at, is_on, listed, stem
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.read.generators import DATED, HTML, MARKDOWN

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_PARTS = {"year": "%Y", "short_year": "%y", "month": "%m", "i_month": "%-m", "short_month": "%b", "day": "%d"}
_DATE_PARTS |= {"long_month": "%B", "i_day": "%-d", "y_day": "%j", "week": "%V", "short_day": "%a", "long_day": "%A"}
_CHANGES_PAGES = regex.compile(
    r"\b(?:docs|documents|pages|posts)(?:\.(?:reject!|select!|filter!|delete|keep_if|clear|replace|slice!)|\s*+-?=[^=])"
    r"""|\.(?:content|output)\.(?:g?sub|slice)|["'](?:published|hidden|sitemap|robots|noindex)["']\]\s*+=[^=]"""
    r"|def (?:publish|published|write|hidden_in_the_future)\?|\b(?:Publisher|EntryFilter|PostReader)\b"
)
_CHANGES_ADDRESSES = regex.compile(
    r"""(?:["'](?:permalink|slug)["']\]|@url|\.url)\s*+(?:\|\|)?=[^=~]|def (?:url|permalink)|\bUrlDrop\b"""
)
_HOME = regex.compile(r"""(?m)^permalink:\s*+["']?/(?:index\.html)?["']?\s*?$""")
_TRANSLATES = regex.compile(r"polyglot|language|i18n")


def _slug(name: str, kept: str = "") -> str:
    return regex.sub(rf"[^\p{{M}}\p{{L}}\p{{Nd}}{kept}]++", "-", name).strip("-")


def _matches(path: str, patterns: Any) -> bool:
    names = (str(pattern).removeprefix("./").strip("/") for pattern in listed(patterns))
    names = (spelling for name in names for spelling in (name, name.removeprefix("**/")))
    return any(
        name and (fnmatchcase(path, name) or path.startswith(name) or fnmatchcase(path, f"{name}/*")) for name in names
    )


def _collections(project: Project) -> dict[str, Any]:
    given = project.setting("collections")
    return given if isinstance(given, dict) else dict.fromkeys(map(str, listed(given)))


def _collection(project: Project, file: str) -> tuple[str, list[str], str]:
    """Its name, the folders above it, and the file's path within it. A page has no name."""
    parts = file.removeprefix(f"{project.setting('collections_dir')}/").split("/")
    for depth, folder in enumerate(parts[:-1]):
        if folder in ("_posts", "_drafts") or (not depth and folder[:1] == "_" and folder[1:] in _collections(project)):
            return folder[1:], parts[:depth], "/".join(parts[depth + 1 :])
    return "", [], file


def type_of(project: Project, page: SourcePage) -> str:
    """As a default's scope names it."""
    return _collection(project, page.file)[0] or "pages"


def is_excluded(project: Project, file: str) -> bool:
    inside = file.removeprefix(f"{project.setting('collections_dir')}/")
    excluded = any(_matches(path, project.setting("exclude")) for path in (file, inside))
    return excluded and file not in listed(project.setting("include"))


def is_served(project: Project, file: str) -> bool:
    """Of a file that is copied as it is."""
    return not _unpublished(project, file)


def _own_plugins(project: Project) -> Iterator[str]:
    folder = str(project.setting("plugins_dir") or "_plugins").strip("./")
    return (file for file in project.files.openers if file.startswith(f"{folder}/") and file.endswith(".rb"))


def plugin_in_doubt(project: Project) -> str:
    """One of the site's own that may take pages or words out of it."""
    return next((file for file in _own_plugins(project) if _CHANGES_PAGES.search(project.source(file))), "")


def _unpublished(project: Project, file: str) -> str:
    name, above, inside = _collection(project, file)
    included = listed(project.setting("include"))
    if is_excluded(project, file):
        return "exclude"
    if name == "posts" and not DATED.fullmatch(stem(file)):
        return "_posts/YYYY-MM-DD-"
    if name not in ("", "posts", "drafts") and not is_on(at(_collections(project)[name], "output")):
        return f"collections.{name}.output"
    hidden = (
        part
        for part in [*above, *inside.split("/")]
        if (part[:1] in "_#~" or part[-1:] == "~") and not _matches(part, included)
    )
    return "" if name == "drafts" or file in included else next(hidden, "")


def _days(project: Project, page: SourcePage) -> list[datetime.date | None]:
    """Jekyll goes by the site's time zone, or else by that of the machine which built it."""
    moment = page.moment("date")
    if not (moment and regex.search(r":\d\d\s*+(?:Z|[-+]\d)", str(page.get("date")))):
        return [page.day("date")]
    return [moment.astimezone(project.zone or datetime.UTC).date(), page.day("date")]


def _filled(pattern: str, values: dict[str, str], day: datetime.date | None) -> str:
    parts = values | {key: day.strftime(form) for key, form in _DATE_PARTS.items() if day}
    return regex.sub(
        "//++", "/", "/" + regex.sub(r":(\L<names>)", lambda key: parts[key[1]], pattern, names=list(parts))
    )


def _own_addresses(project: Project, page: SourcePage) -> list[str]:
    name, above, inside = _collection(project, page.file)
    dated = DATED.fullmatch(stem(inside)) if name else None
    title = str(page.get("slug") or (dated[2] if dated else stem(inside)))
    given = page.get("categories") or page.get("category")
    categories = [
        *above,
        *map(str, given.split() if isinstance(given, str) and not page.get("category") else listed(given)),
    ]
    values = {
        "collection": name,
        "path": posixpath.splitext(inside)[0] if name else posixpath.dirname(inside),
        "basename": stem(inside),
        "name": _slug(stem(inside)).lower(),
        "title": _slug(title, r"._~!$&'()+,;=@"),
        "slug": _slug(title).lower(),
        "categories": "/".join(dict.fromkeys(map(str.lower, categories))),
        "slugified_categories": "/".join(dict.fromkeys(_slug(one).lower() for one in categories)),
        "output_ext": ".html",
    }
    style = str(project.setting("permalink") or "date")
    ending = "/" if _STYLES.get(style, style).endswith("/") else ".html"
    if name:
        usual = style if name in ("posts", "drafts") else f"/:collection/:path{ending}"
    else:
        usual = "/:path/" if stem(inside) == "index" or inside == home_readme(project) else f"/:path/:basename{ending}"
    pattern = str(page.get("permalink") or at(_collections(project).get(name), "permalink") or usual)
    return [_filled(_STYLES.get(pattern, pattern), values, day) for day in _days(project, page)]


def _address_plugins(project: Project) -> Iterator[str]:
    """The site's own that may set an address."""
    return (file for file in _own_plugins(project) if _CHANGES_ADDRESSES.search(project.source(file)))


def _guessed(project: Project, page: SourcePage, address: str) -> str:
    """What we do not understand of its address: a token, or a plugin that sets it."""
    if token := regex.search(r":[a-z_]++", address):
        return f"permalink {token[0]}"
    plugins = map(str, [*listed(project.setting("plugins")), *listed(project.setting("gems"))])
    default = str(project.setting("default_lang") or project.setting("lang") or "en")
    translating = (name for name in plugins if _TRANSLATES.search(name) and page.lang != language_of(default))
    return next(translating, "") or ("" if page.get("permalink") else min(project.once(_address_plugins), default=""))


def renders_plain_markdown(project: Project) -> bool:
    """Whether Markdown with no front matter is a page, as on GitHub Pages."""
    named = f"{project.setting('plugins')} {project.setting('gems')} {project.source('Gemfile')}"
    by_github = str(project.setting("theme")).startswith("jekyll-theme-") and not project.files.find("Gemfile")
    on = by_github or regex.search(r"(?m)^[^#\n]*?(?:github-pages|jekyll-optional-front-matter)", named)
    return bool(on) and project.setting("optional_front_matter.enabled") is not False


def home_readme(project: Project) -> str:
    """The README that GitHub Pages shows as the home page of a site with no other."""
    return min(project.once(_home_readmes), default="")


def _home_readmes(project: Project) -> Iterator[str]:
    texts = [file for file in project.files.openers if posixpath.splitext(file)[1] in MARKDOWN | HTML]
    if renders_plain_markdown(project) and project.setting("readme_index.enabled") is not False:
        homes = (
            file
            for file in texts
            if file == f"index{posixpath.splitext(file)[1]}" or _HOME.search(project.source(file))
        )
        yield from () if any(homes) else (file for file in texts if file.lower() == "readme.md")


def fate(project: Project, page: SourcePage) -> Fate:
    waits = _collection(project, page.file)[0] and not is_on(project.setting("future"))
    own = _own_addresses(project, page)
    guessed = _guessed(project, page, own[0])
    addresses = [*(own[:1] if guessed else own), *map(str, listed(page.get("redirect_from")))]
    blank = "published" if page.front.get("published", True) is None else ""  # Ruby takes it for false
    limited = type_of(project, page) == "posts" and project.setting("limit_posts")
    due = page.moment("date", zone=project.zone) if waits else None
    unpublished = _unpublished(project, page.file) or blank
    return Fate(addresses, unpublished, "limit_posts" if limited else "", due=due, guessed=guessed)
