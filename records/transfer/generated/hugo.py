"""What Hugo publishes, and at which address."""

import posixpath
from typing import Any

import regex
from anyascii import anyascii

from records.transfer.generated.project import Project, at, is_on, listed, stem
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.read.generators import DATED, MARKDOWN

_DATE_PARTS = {"year": "%Y", "month": "%m", "monthname": "%B", "day": "%d", "yearday": "%-j", "weekdayname": "%A"}
_DATE_PARTS |= {"2006": "%Y", "06": "%y", "01": "%m", "1": "%-m", "02": "%d", "2": "%-d", "Jan": "%b", "January": "%B"}
_DATES = ("date", "publishDate", "pubdate", "published", "lastmod")
PATTERN_SECONDS = 0.1  # for one of the site's own regular expressions


def urlize(project: Project, words: str) -> str:
    kept = regex.sub(r"[^-._/+~#@\s\p{L}\p{N}\p{M}]", "", words.strip())
    if is_on(project.setting("removePathAccents")):
        kept = regex.sub(r"\p{Latin}", lambda letter: anyascii(letter[0]), kept)
    return regex.sub(r"-?\s++-?", "-", kept).lower()


def _is_ignored(project: Project, file: str) -> bool:
    for pattern in listed(project.setting("ignoreFiles")):
        try:
            if any(regex.search(str(pattern), path, timeout=PATTERN_SECONDS) for path in (f"/{file}", file)):
                return True
        except (regex.error, TimeoutError):
            return True  # in doubt, a draft
    return False


def _bundle_of(project: Project, page: SourcePage) -> str:
    """The index of a leaf bundle that holds this file, which is then a resource and no page."""
    folder = posixpath.dirname(page.file)
    if stem(page.file).partition(".")[0] == "index":
        folder = posixpath.dirname(folder)
    while folder.count("/"):
        names = (f"{folder}/index{tag}{kind}" for tag in ("", f".{page.lang}") for kind in (*sorted(MARKDOWN), ".html"))
        if found := next(filter(None, map(project.files.find, names)), None):
            return found
        folder = posixpath.dirname(folder)
    return ""


def _unpublished(project: Project, page: SourcePage) -> str:
    if str(page.get("build.render", "_build.render")).lower() in ("never", "link", "false"):
        return "build.render"
    if is_on(page.get("headless")):
        return "headless"
    if page.lang in listed(project.setting("disableLanguages")) or is_on(
        project.setting(f"languages.{page.lang}.disabled")
    ):
        return "disableLanguages"
    return "ignoreFiles" if _is_ignored(project, page.file) else _bundle_of(project, page)


def language_prefix(project: Project, tag: str) -> str:
    default = str(project.setting("defaultContentLanguage") or "en").lower()
    tag = tag.lower() or default
    return f"/{tag}" if tag != default or is_on(project.setting("defaultContentLanguageInSubdir")) else ""


def _by_pattern(pattern: str, page: SourcePage, folders: list[str], name: str) -> str:
    slug, title, day = page.get("slug"), str(page.get("title") or "").replace("/", "-"), page.day(*_DATES)
    values: dict[str, Any] = {
        "section": folders[0] if folders else "",
        "sections": "/".join(folders),
        "title": title,
        "slug": slug or title,
        **dict.fromkeys(["filename", "contentbasename"], name),
        **dict.fromkeys(["slugorfilename", "slugorcontentbasename"], slug or name),
        **{key: day.strftime(form) for key, form in _DATE_PARTS.items() if day},
    }
    return regex.sub(r":(\w++)", lambda key: str(values.get(key[1], "")), pattern)


def _paths(project: Project, page: SourcePage) -> list[str]:
    *folders, name = page.location.below.split("/")
    if name == "_index":
        return ["/".join(folders) + "/"]
    if name == "index":
        name = folders.pop() if folders else ""
    section = folders[0] if folders else "/"
    pattern = at(project.setting("permalinks.page"), section) or at(project.setting("permalinks"), section)
    if isinstance(pattern, str):
        return [_by_pattern(pattern, page, folders, name)]
    dated = DATED.fullmatch(name) if ":filename" in str(project.setting("frontmatter.date")) else None
    return ["/".join([*folders, str(page.get("slug") or (dated[2] if dated else name)), ""])]


def fate(project: Project, page: SourcePage) -> Fate:
    prefix = language_prefix(project, page.location.tag)
    if url := str(page.get("url") or ""):
        addresses = [url if url.startswith("/") else f"{prefix}/{url}"]
    else:
        addresses = [f"{prefix}/{urlize(project, path).lstrip('/')}" for path in _paths(project, page)]
    for alias in map(str, listed(page.get("aliases"))):
        beside = posixpath.join(posixpath.dirname(addresses[0].rstrip("/")), alias)
        addresses += [alias, f"{prefix}{alias}"] if alias.startswith("/") else [beside]
    due = None if is_on(project.setting("buildFuture")) else page.moment("publishDate", "pubdate", "published", "date")
    return Fate(addresses, _unpublished(project, page), due)
